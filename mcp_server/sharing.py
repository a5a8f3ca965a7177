"""Keeps one user's slow calls from holding up another's."""

import asyncio
from typing import Any
from weakref import WeakValueDictionary

from anyio.to_thread import current_default_thread_limiter
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext

from .config import current_user

AT_ONCE = 8
_THREADS = 1000
_LONG = 4000  # characters


class FairShares(Middleware):
    """Plain functions run on anyio's 40 threads, as do the reading and writing of messages, so 40 slow calls would
    silence the server. The limit is put on each user instead.

    A user's calls with a long text take turns. Together they would end no sooner, and leave others little of the GIL.
    """

    def __init__(self) -> None:
        self._shares: WeakValueDictionary[tuple[str, bool], asyncio.Semaphore] = WeakValueDictionary()

    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, Any]) -> Any:
        current_default_thread_limiter().total_tokens = _THREADS
        long = any(isinstance(each, str) and len(each) > _LONG for each in (context.message.arguments or {}).values())
        share = self._shares.setdefault((current_user(), long), asyncio.Semaphore(1 if long else AT_ONCE))
        async with share:
            return await call_next(context)
