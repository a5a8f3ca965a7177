"""`Idempotency-Key`: a request that is sent again acts once, on whichever replica and after whatever crash."""

import asyncio
import hashlib
import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Header, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.encoders import jsonable_encoder

from ..errors import BadInput, MadoguchiError, NotFound, explain
from ..runtime.deleting import discard
from ..runtime.live import Live, Outcome
from ..storage.leases import LEASE_SECONDS
from ..storage.requests import KEPT_SECONDS, Claim, Requests, acting
from ..storage.threads import NO_THREAD, Thread
from .caller import Body, Caller, From

Value = TypeVar("Value")
_LONGEST_KEY = 255
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0  # seconds between looks at what another is doing
_ABOUT = (
    f"Any text of up to {_LONGEST_KEY} characters, such as a UUID. For {KEPT_SECONDS // 3600} hours, the same user's "
    "same request under it acts once and gives the same turn or reply. Another request under it is refused."
)
_watchers: set[asyncio.Task[None]] = set()


class KeyReused(BadInput):
    code = "idempotency_key_reused"


class Once:
    """With no key, each method only does the work, and asks nothing of the database."""

    def __init__(self, caller: Caller, key: str | None, path: str) -> None:
        self._caller, self._assistant, self._key, self._path = caller, caller.assistant, key, path
        self._requests = Requests(caller.assistant.db)

    async def turn(self, body: Body, begin: Callable[[], Live]) -> Live:
        """The turn that `begin` starts, or the one that it started before. No reply is kept: the turn has it."""
        self._caller.user(body)
        if self._key is None:
            return await run_in_threadpool(begin)

        def first_or_again(claim: Claim) -> Live:
            if claim.turn is None:
                return begin()
            if live := self._rejoin(claim, after_failure=True):
                return live
            return _Elsewhere(claim.user_id, str(claim.thread_id), claim.turn)

        live = await self._holding(_asked(body), first_or_again)
        if isinstance(live, _Elsewhere):
            _watchers.add(watcher := asyncio.create_task(self._watch(body, live)))
            watcher.add_done_callback(_watchers.discard)
        return live

    async def on_thread(self, thread_id: str, body: Body, act: Callable[[Thread], Value]) -> Value:
        self._caller.user(body)

        def work() -> tuple[str, Value]:
            thread = self._caller.thread(thread_id)
            return thread.id, act(thread)

        return await self._reply(_asked(body), work)

    async def making(self, asked: list[Any], make: Callable[[], Value]) -> Value:
        """For a request that makes threads out of nothing. `asked` is what tells it from another."""
        return await self._reply(asked, lambda: ("", make()))

    async def _reply(self, asked: list[Any], work: Callable[[], tuple[str, Value]]) -> Value:
        def first_or_again(claim: Claim) -> Any:
            if claim.reply is not None:
                return claim.reply
            acted_on, reply = work()
            self._requests.answered(claim, next(iter(claim.made), acted_on), jsonable_encoder(reply))
            return reply

        return (await run_in_threadpool(work))[1] if self._key is None else await self._holding(asked, first_or_again)

    async def _holding(self, asked: list[Any], work: Callable[[Claim], Value]) -> Value:
        """Waits for the key without taking up a worker thread, of which all users share a few."""
        user_id, pause = self._caller.user(), _FIRST_PAUSE
        key, fingerprint = _digest(self._key), await run_in_threadpool(_digest, self._key, self._path, *asked)
        claims: list[Claim] = []

        def attempt() -> list[Value]:
            """All in one call, so that a cancelled request leaves no key held."""
            if not (claim := self._requests.claim(user_id, key, fingerprint)):
                return []
            claims.append(claim)
            try:
                if claim.fingerprint != fingerprint:
                    raise KeyReused(
                        "This Idempotency-Key was used for a different request: another route, thread or body. "
                        "Nothing was done. Send that request unchanged, or use a new key for this one."
                    )
                return [self._work(claim, work)]
            finally:
                with suppress(MadoguchiError):  # the lease then runs out by itself
                    self._requests.release(claim)

        async def renew() -> None:
            while True:
                await asyncio.sleep(LEASE_SECONDS / 4)
                for claim in claims:
                    with suppress(MadoguchiError):  # a lease that was lost shows at the next write
                        await run_in_threadpool(self._requests.renew, claim)

        renewing = asyncio.create_task(renew())
        try:
            while not (done := await run_in_threadpool(attempt)):
                await asyncio.sleep(pause := min(pause * 1.3, _LONGEST_PAUSE))
        finally:
            renewing.cancel()
        return done[0]

    def _work(self, claim: Claim, work: Callable[[Claim], Value]) -> Value:
        self._caller.finish.repeated = claim.acted
        self._discard_made(claim)
        token = acting.set(claim)
        try:
            return work(claim)
        except MadoguchiError:
            self._discard_made(claim)
            raise
        finally:
            acting.reset(token)

    def _discard_made(self, claim: Claim) -> None:
        """What an attempt that never answered left behind, such as half of an import."""
        for thread_id, turn_count in claim.made.items():
            discard(self._assistant.engine, claim.user_id, thread_id, turn_count)
        claim.made = {}

    def _rejoin(self, claim: Claim, after_failure: bool) -> Live | None:
        if claim.thread_id is None or claim.turn is None:
            raise NotFound(NO_THREAD)
        return self._assistant.rejoin(self._caller.thread(claim.thread_id), claim.turn, after_failure=after_failure)

    async def _watch(self, body: Body, watched: Live) -> None:
        """Ends `watched` as the other process ends the turn. If that one dies, the turn goes on here."""
        live, pause = None, _FIRST_PAUSE

        def running() -> bool:
            thread = self._caller.thread(watched.thread_id)
            return self._assistant.inspection.row(thread, watched.turn).status == "running"

        try:
            while not live:
                await asyncio.sleep(pause := min(pause * 1.3, _LONGEST_PAUSE))
                if not await run_in_threadpool(running):
                    live = await self._holding(_asked(body), partial(self._rejoin, after_failure=False))
        except Exception as error:
            watched.end(Outcome(watched.thread_id, watched.turn, "failed", error=explain(error)))
        else:
            outcome = live.outcome
            live.subscribe(
                lambda kind, event: watched.end(outcome.result()) if kind == "end" else watched.emit(kind, event)
            )


class _Elsewhere(Live):
    """Stands for a turn that another process is running."""


def _asked(body: Body) -> list[Any]:
    """As it was read, so that the order of fields, blanks and the place of `user_id` make no difference."""
    return [body.model_dump(exclude={"user_id"})]


def _digest(*parts: Any) -> str:
    hashed = [hashlib.sha256(part).hexdigest() if isinstance(part, bytes) else part for part in parts]
    return hashlib.sha256(json.dumps(hashed, sort_keys=True).encode()).hexdigest()


async def _once(
    request: Request,
    caller: From,
    key: Annotated[str | None, Header(alias="Idempotency-Key", description=_ABOUT)] = None,
) -> Once:
    if key and (quoted := re.fullmatch(r'"(.*)"', key.strip())):  # the IETF draft's form, a string of RFC 8941
        key = re.sub(r'\\(["\\])', r"\1", quoted[1])
    if key is not None and not 0 < len(key.strip()) <= _LONGEST_KEY:
        raise BadInput(f"An Idempotency-Key is 1 to {_LONGEST_KEY} characters, such as a UUID.")
    route = request.scope["route"].path.removesuffix("/stream")  # a stream that broke may be asked for again whole
    return Once(caller, key, json.dumps([route, request.path_params]))


Keyed = Annotated[Once, Depends(_once)]
