"""The REST API, mounted on the UI's port under `PREFIX`."""

from collections.abc import Callable, Sequence
from typing import Any

from fastapi import FastAPI

from ..assistant import Assistant
from . import account, chat, conversations, imports, lessons, replays, threads, turns
from .errors import PREFIX, RESPONSES, handle_errors
from .finishing import Finishing, describe_ignored
from .guard import Guard

__all__ = ["PREFIX", "create_api"]


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """FastAPI gives all of a route's replies one media type, and the stream's errors are JSON."""
        document = super().openapi()
        for path in ("/chat/stream", "/turns/replay/stream"):
            streamed = document["paths"][path]["post"]["responses"]["200"]
            (described,) = streamed["content"].values()
            streamed["content"] = {"text/event-stream": described}
        describe_ignored(document)
        return document


def create_api(assistant: Callable[[], Assistant], allowed_hosts: Callable[[], Sequence[str]] = tuple) -> FastAPI:
    """Both arguments are asked at each request, because the app opens the assistant after its routes are built."""
    api = _Api(
        title="Madoguchi",
        summary="Chat, threads, turn records and memory. With MADOGUCHI_API_TOKEN set, send it as a Bearer token.",
        responses=RESPONSES,
        redoc_url=None,
        redirect_slashes=False,
    )
    api.state.assistant = assistant
    api.include_router(chat.router)
    api.include_router(imports.router)
    api.include_router(threads.router)
    api.include_router(conversations.router)
    api.include_router(turns.router)
    api.include_router(lessons.router)
    api.include_router(account.router)
    api.include_router(replays.router)
    handle_errors(api)
    api.add_middleware(Finishing)
    api.add_middleware(Guard, assistant=assistant, allowed_hosts=allowed_hosts)
    return api
