"""MCP servers, ours and anyone's, each on one held session."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .results import ToolInfo, ToolResult
    from .toolbox import Toolbox

__all__ = ["ToolInfo", "ToolResult", "Toolbox"]


def __getattr__(name: str) -> Any:
    """The MCP client takes a second to import, and `madoguchi mcp` needs none of it."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(importlib.import_module(".toolbox", __name__), name)
