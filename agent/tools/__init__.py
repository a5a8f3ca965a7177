"""MCP servers, ours and anyone's, each on one held session."""

from .results import ToolInfo, ToolResult
from .toolbox import Toolbox

__all__ = ["ToolInfo", "ToolResult", "Toolbox"]
