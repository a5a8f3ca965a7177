"""Routes that make threads from a file."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field
from typing_extensions import TypedDict

from ..inspection.transfer.contents import Contents
from ..inspection.transfer.importing import Offered
from ..settings import LOCAL_USER
from .caller import Body, From
from .fields import unknown_in
from .once import Keyed
from .replies import ImportedThread

router = APIRouter(tags=["threads"])
_OF_ANOTHER_APP = {"chat", "history", "mapping", "chat_messages"}
_READ = {"user_id", "format", "version", "title", "created_at", "messages", "turns", "conversations"}
_IMPORT_BODY = {
    "required": True,
    "content": {
        "application/json": {
            "schema": {"type": "object", "required": ["messages"], "properties": {"messages": {"type": "array"}}},
            "example": {"messages": [{"role": "user", "content": "経済学を勉強しています"}]},
        }
    },
}


class ImportedThreads(ImportedThread):
    """The first thread, and all of them."""

    threads: Annotated[list[ImportedThread], Field(description="One for each conversation, in the order chosen")]


class OfferedConversations(TypedDict):
    conversations: list[Offered]


@router.post("/threads/import", openapi_extra={"requestBody": _IMPORT_BODY})
async def import_thread(
    request: Request,
    caller: From,
    once: Keyed,
    conversations: Annotated[
        str | None, Query(pattern=r"^(all|[0-9]{1,9}(,[0-9]{1,9})*)$", description="Of several: `1,3` or `all`")
    ] = None,
) -> ImportedThreads:
    """Takes an export of ours or of another app, or `{messages: [{role, content, name?, id?, created_at?}]}`."""
    user_id, document = await _document(request, caller)
    imports = caller.assistant.imports

    def take() -> ImportedThreads:
        numbers: list[int] | None
        if conversations == "all":
            numbers = [each.number for each in imports.offered(document)]
        else:
            numbers = list(map(int, conversations.split(","))) if conversations else None
        taken = imports.take(user_id, document, numbers)
        made = [ImportedThread(thread_id=each.id, turns=each.turn_count, skipped=skipped) for each, skipped in taken]
        return {**made[0], "threads": made}

    return await once.making([conversations, await request.body()], take)


@router.post("/threads/import/list", openapi_extra={"requestBody": _IMPORT_BODY})
async def list_conversations(request: Request, caller: From) -> OfferedConversations:
    """The conversations in such a file. Nothing is stored."""
    _, document = await _document(request, caller)
    return {"conversations": await run_in_threadpool(caller.assistant.imports.offered, document)}


async def _document(request: Request, caller: From) -> tuple[str, Contents]:
    asker = caller.in_query or LOCAL_USER
    document = await run_in_threadpool(caller.assistant.imports.open, await request.body(), asker)
    named = None
    if not document.fields.keys() & _OF_ANOTHER_APP:
        named = document.fields.get("user_id")
        caller.ignore(unknown_in(document.fields, _READ, strict=caller.in_query is None))
    elif "user_id" in document.fields:
        caller.ignore(["user_id"])  # that app's name for the user
    return caller.user(Body(user_id=None if named is None else str(named))), document
