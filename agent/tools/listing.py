"""Reads a server's list of tools one entry at a time. The SDK refuses a whole list for one fault in it."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from mcp import ClientSession, McpError, types
from pydantic import ValidationError

from ..phrase import Phrase
from .causes import is_lost

MAX_PAGES = 500
PAGE_TIMEOUT = 20.0
"""For pages after the first."""

_LEFT_OUT = Phrase(
    "ツール「{tool}」は {part} が正しくないため使えません。サーバーの作者に知らせてください。",
    "The tool {tool} is left out, because its {part} is not valid. Tell the server's author.",
    "工具“{tool}”的 {part} 无效，因此未加载。请告知服务器的作者。",
)
_CUT_SHORT = Phrase(
    "ツールの一覧を最後まで読めませんでした。足りないツールがあれば、再接続してください。",
    "Its list of tools could not be read to the end. If a tool is missing, reconnect.",
    "未能读完工具列表。如果缺少工具，请重新连接。",
)


@dataclass
class Listed:
    tools: dict[str, types.Tool] = field(default_factory=dict)
    faults: list[Phrase] = field(default_factory=list)

    def add(self, entry: Any) -> None:
        entry = entry if isinstance(entry, dict) else {}
        name = entry.get("name")
        if not (isinstance(name, str) and name):
            self.faults.append(_LEFT_OUT.format(tool="?", part="name"))
        elif not _is_object_schema(entry.get("inputSchema")):
            self.faults.append(_LEFT_OUT.format(tool=name[:100], part="inputSchema"))
        else:
            self.tools.setdefault(name, _tool(entry))


async def list_tools(session: ClientSession) -> Listed:
    listed, asked = Listed(), set[str]()
    page = await _page(session, None)
    while isinstance(entries := page.get("tools") or [], list):
        for entry in entries:
            listed.add(entry)
        if not (cursor := page.get("nextCursor")):
            return listed
        if not isinstance(cursor, str) or cursor in asked or len(asked) == MAX_PAGES:
            break
        asked.add(cursor)
        try:
            async with asyncio.timeout(PAGE_TIMEOUT):
                page = await _page(session, cursor)
        except (McpError, TimeoutError) as error:
            if is_lost(error):
                raise
            break
    listed.faults.append(_CUT_SHORT)
    return listed


async def _page(session: ClientSession, cursor: str | None) -> dict[str, Any]:
    request = types.ListToolsRequest(params=types.PaginatedRequestParams(cursor=cursor) if cursor else None)
    return (await session.send_request(types.ClientRequest(request), types.Result)).model_extra or {}


def _is_object_schema(schema: Any) -> bool:
    """A provider refuses the whole request if one tool's parameters are anything else."""
    if not isinstance(schema, dict) or schema.get("type", "object") != "object":
        return False
    properties, required = schema.get("properties") or {}, schema.get("required") or []
    return (
        isinstance(properties, dict)
        and all(isinstance(each, dict | bool) for each in properties.values())
        and isinstance(required, list)
        and all(isinstance(each, str) for each in required)
    )


def _tool(entry: dict[str, Any]) -> types.Tool:
    """Without any optional field that is faulty."""
    schema = {key: each for key, each in entry["inputSchema"].items() if each or key not in ("properties", "required")}
    entry = entry | {"inputSchema": schema}
    try:
        return types.Tool.model_validate(entry)
    except ValidationError as error:
        faulty = {problem["loc"][0] for problem in error.errors()}
        return types.Tool.model_validate({key: value for key, value in entry.items() if key not in faulty})
