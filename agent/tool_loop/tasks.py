"""Work outside the loop that must not be repeated. After an approval or a retry, a skill runs again from its start."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

from langgraph.func import task

from ..turn.journal import CURRENT

Json = TypeVar("Json")


async def once(name: str, work: Callable[[], Awaitable[Json]]) -> Json:
    """`work`'s result, which must be plain JSON, or what it gave before the turn was paused or failed.

    Results are matched by order and name. A skill wraps whatever it does before the loop in this, and never nests it.
    """
    if not (journal := CURRENT.get(None)):
        return await as_task(name, work)
    key = journal.next_key(name)
    return await as_task(name, lambda: journal.step(key, work))


async def as_task(name: str, work: Callable[[], Awaitable[Json]]) -> Json:
    """A LangGraph task, whose result is in the checkpoint."""

    async def run() -> Json:
        return await work()

    run.__name__ = name
    result: Json = await cast(Any, task(run))()
    return result
