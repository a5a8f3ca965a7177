"""What a tool is, and what a call gives back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mcp import types

from ..errors import ToolError
from .contract import REFUSAL_META

LONGEST = 200_000
"""Characters that are kept of another server's result. It is masked, recorded and shown, all on the one loop."""


@dataclass(frozen=True)
class ToolInfo:
    name: str
    """`server__tool`, valid in a model's API."""
    server: str
    tool: str
    description: str
    schema: dict[str, Any]
    read_only: bool = False
    own: bool = False
    always_allow: bool = False
    """Ours, or listed under `alwaysAllow` in the config file."""
    idempotent: bool = False
    keyed: bool = False
    open_world: bool = True
    """It may wait on the web."""

    @property
    def repeatable(self) -> bool:
        return self.read_only or self.idempotent

    def repeatable_with(self, arguments: Mapping[str, Any]) -> bool:
        return self.repeatable or (self.keyed and bool(arguments.get("key")))


@dataclass(frozen=True)
class ToolResult:
    server: str
    tool: str
    ok: bool
    data: Any
    """The structured result, or None."""
    text: str
    """The result as a model or a person reads it; after a failure, the cause."""
    refusal: str | None = None
    """The code, if one of our tools refused."""
    cut: bool = False
    """The text is only the beginning, and there is no data."""

    def checked(self) -> Any:
        """The structured result. Raises ToolError with the cause."""
        if not self.ok:
            raise ToolError(self.text, self.refusal)
        if self.cut:
            raise ToolError(f"The result of {self.tool} is too long to use. Ask for less at a time.")
        return self.data


def read_result(server: str, tool: str, result: types.CallToolResult, own: bool = False) -> ToolResult:
    text = "\n".join(_readable(block) for block in result.content)
    data: Any = result.structuredContent
    # A structured result must be an object, so servers wrap lists and plain values.
    if data is not None and data.keys() == {"result"}:
        data = data["result"]
    if result.structuredContent is not None and not _says(text, data):
        text = f"{text}\n{json.dumps(data, ensure_ascii=False)}".lstrip("\n")
    if not own and len(text) > LONGEST:
        text = f"{text[:LONGEST]}\n… (the rest is cut off)"
        return ToolResult(server, tool, not result.isError, None, text, cut=True)
    if result.isError:
        code = (result.meta or {}).get(REFUSAL_META)
        cause = text or "The tool failed and gave no reason."
        return ToolResult(server, tool, False, None, cause, code if isinstance(code, str) else None)
    return ToolResult(server, tool, True, data, text)


def _says(text: str, data: Any) -> bool:
    """Whether the text is the data once more, as the protocol advises, and no mere summary of it."""
    only = next(iter(data.values())) if isinstance(data, dict) and len(data) == 1 else data
    if only == text or (isinstance(only, list) and only and "\n".join(map(str, only)) == text):
        return True
    try:
        return json.loads(text) in (data, only, {"result": data})
    except (ValueError, RecursionError):
        return False


def _readable(block: types.ContentBlock) -> str:
    if isinstance(block, types.TextContent):
        return _unescaped(block.text)
    if isinstance(block, types.ResourceLink):
        return f"{block.name}: {block.uri}"
    if isinstance(block, types.EmbeddedResource):
        return getattr(block.resource, "text", None) or f"[binary file {block.resource.uri}, not shown]"
    return f"[{block.mimeType} {block.type}, not shown]"


def _unescaped(text: str) -> str:
    """Many servers write JSON with Japanese as \\uXXXX."""
    if "\\u" not in text:
        return text
    try:
        return json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace").decode()
    except (ValueError, RecursionError):
        return text
