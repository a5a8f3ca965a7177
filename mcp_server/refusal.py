"""A tool's refusal: a sentence for people, and beside it a code for programs."""

from typing import Any

from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import ToolResult

from agent.tools.contract import REFUSAL_META
from agent.tools.refusal import Refusal


class RefusalCodes(Middleware):
    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, Any]) -> Any:
        try:
            return await call_next(context)
        except Refusal as refusal:
            return ToolResult(str(refusal), meta={REFUSAL_META: refusal.code}, is_error=True)
