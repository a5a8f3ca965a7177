"""What every reply gets on its way out, whichever route made it and whether or not it is streamed."""

import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..storage.thread_ids import untagged

_NAMED = 20  # in the header, which proxies keep short
_DONE = "event: done\ndata: {"
_IGNORED = {
    "type": "array",
    "items": {"type": "string"},
    "description": "The request's fields that were not read, if there were any",
}


@dataclass
class Finish:
    user_id: str | None = None
    ignored: list[str] = field(default_factory=list)
    repeated: bool = False

    def mark(self, headers: MutableHeaders) -> None:
        if self.ignored:
            names = (quote(name[:40], safe="?", errors="replace") for name in self.ignored[:_NAMED])
            headers["Ignored-Fields"] = ", ".join(filter(None, names))[:1000].rstrip(", ")
        if self.repeated:
            headers["Idempotent-Replayed"] = "true"

    def applied_to(self, body: str) -> str:
        """To an object of JSON, or to whole events."""
        if self.ignored:
            named = f'"ignored":{json.dumps(self.ignored)},'
            body = "{" + named + body[1:] if body.startswith('{"') else body.replace(_DONE, _DONE + named)
        return untagged(self.user_id, body) if self.user_id else body


class Finishing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        finish = Finish()
        kind, held = "", list[Message]()

        async def sending(message: Message) -> None:
            nonlocal kind
            if message["type"] == "http.response.start":
                finish.mark(headers := MutableHeaders(scope=message))
                kind = headers.get("content-type", "").partition(";")[0]
                if kind == "application/json":  # its length may change
                    held.append(message)
                    return
            elif kind in ("application/json", "text/event-stream"):
                message["body"] = finish.applied_to(message.get("body", b"").decode()).encode()
                if held:
                    MutableHeaders(scope=held[0])["content-length"] = str(len(message["body"]))
                    await send(held.pop())
            await send(message)

        await self._app({**scope, "state": {**scope.get("state", {}), "finish": finish}}, receive, sending)


def describe_ignored(document: dict[str, Any]) -> None:
    """Adds `ignored` to the schema of each reply in the OpenAPI document."""

    def add(reference: dict[str, str]) -> None:
        schema = document["components"]["schemas"][reference["$ref"].rpartition("/")[2]]
        for each in schema.get("oneOf", ()):
            add(each)
        if "properties" in schema:
            schema["properties"]["ignored"] = _IGNORED

    for operation in (operation for verbs in document["paths"].values() for operation in verbs.values()):
        for response in operation["responses"].values():
            if reply := response["content"].get("application/json"):
                add(reply["schema"])
