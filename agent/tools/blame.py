"""Which turn made a server stick. Its calls are not tried again, since each would stop the new server for everyone."""

import asyncio
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(eq=False)
class Caller:
    """The calls of one turn, which mostly carry the same words; or one call outside a turn."""

    suspicions: int = 0
    alibis: dict[str, list[asyncio.Future[bool]]] = field(default_factory=dict)
    """For each server on which it is accused: whether each other suspect then got through."""

    async def is_to_blame(self, server: str, patience: float) -> bool:
        if (alibis := self.alibis.get(server)) is None:
            return False
        if alibis:
            await asyncio.wait(alibis, timeout=patience)
        if all(alibi.done() and alibi.result() for alibi in alibis):
            return True
        self.alibis.pop(server, None)
        return False


_CALLER: ContextVar[Caller] = ContextVar("caller")


def current_caller() -> Caller:
    return _CALLER.get(None) or Caller()


@contextmanager
def one_caller() -> Iterator[None]:
    token = _CALLER.set(Caller())
    try:
        yield
    finally:
        _CALLER.reset(token)


def accuse(server: str, suspects: Collection[tuple[Caller, asyncio.Future[bool]]]) -> None:
    """A server cannot say what it is stuck on. So one caller waits while those as suspect run again.

    That is the one most often suspected, and of those the first: `suspects` has the oldest call first.
    """
    callers = dict.fromkeys(caller for caller, _ in suspects)
    for caller in callers:
        caller.suspicions += 1
    if accused := max(callers, key=lambda each: each.suspicions, default=None):
        rivals = {each for each in callers if each is not accused and each.suspicions == accused.suspicions}
        accused.alibis[server] = [cleared for caller, cleared in suspects if caller in rivals]
