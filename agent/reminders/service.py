"""What pages call, and the round that sends what is due."""

import asyncio
import datetime as dt
import logging
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from ..errors import BadInput, Conflict, Forbidden, MadoguchiError, NotFound
from ..phrase import Language, Phrase
from ..services import Services
from . import notices, sending
from .addresses import SERVICES, service_of
from .sending import PROBLEMS
from .store import Channel, Policy, Store

logger = logging.getLogger(__name__)

_AT_ONCE = 3
_BETWEEN_TESTS = 5
_NO_ADDRESS = Phrase("先にアドレスを保存してください。", "Save an address first.", "请先保存地址。")
_TOO_SOON = Phrase("数秒待ってから、もう一度試してください。", "Wait a few seconds, then try again.", "请等几秒再试。")


@dataclass(frozen=True)
class Status:
    """All that a page may know of a user's address."""

    service: str
    tried_at: float | None
    problem: Phrase | None
    retrying: int
    given_up: int


class Reminders:
    def __init__(self, services: Services, clock: Callable[[], float] | None = None) -> None:
        self._services, self._settings = services, services.settings
        self._store, self._clock = Store(services.db), clock or time.time

    @property
    def restricted(self) -> bool:
        """With sign-in on, an admin's policy holds."""
        return self._settings.flag("MADOGUCHI_MULTI_USER", False)

    @property
    def _round_seconds(self) -> float:
        return max(1, self._settings.number("MADOGUCHI_REMINDER_SECONDS", 60))

    def policy(self) -> Policy:
        return self._store.policy() if self.restricted else Policy([*SERVICES], private=True)

    def save_policy(self, policy: Policy) -> None:
        """The caller checks that an admin asks."""
        self._store.save_policy(Policy([key for key in SERVICES if key in policy.services], policy.private))

    def save(self, user_id: str, address: str) -> None:
        address = address.strip()
        if service_of(address) not in self.policy().services:
            raise Forbidden(PROBLEMS["not_allowed"])
        if problem := sending.send(self._settings.env, address):
            raise BadInput(PROBLEMS[problem])
        self._store.save(user_id, address)

    def remove(self, user_id: str) -> None:
        self._store.remove(user_id)

    def status(self, user_id: str) -> Status | None:
        if not (channel := next(iter(self._store.channels(user_id)), None)):
            return None
        problem = self._obstacle(channel) or channel.problem
        name = "?" if problem == "invalid" else SERVICES[service_of(channel.address)].name
        return Status(name, channel.tried_at, PROBLEMS.get(problem or ""), *self._store.unsent(user_id))

    def test(self, user_id: str) -> Phrase | None:
        """Sends a test message. Returns what went wrong, if anything."""
        if not (channel := next(iter(self._store.channels(user_id)), None)):
            raise NotFound(_NO_ADDRESS)
        if self.restricted and channel.tried_at and 0 <= self._clock() - channel.tried_at < _BETWEEN_TESTS:
            raise Conflict(_TOO_SOON)
        language = self._services.threads.preferences(user_id).language
        return PROBLEMS.get(self._obstacle(channel) or self._send(channel, language, notices.TEST[language]) or "")

    def keep_sending(self) -> Coroutine[Any, Any, None]:
        """Runs until cancelled. The setting is read at the call, so that a bad value stops the start."""
        return self._keep(self._round_seconds)

    async def _keep(self, seconds: float) -> None:
        while self._settings.web:
            await asyncio.sleep(min(seconds, 10))  # the first page comes first
            try:
                await self.send_due()
            except Exception as error:
                _log(error)
            await asyncio.sleep(max(0, seconds - 10))

    async def send_due(self) -> None:
        """One round, for every user. A fault with one does not keep the others waiting."""
        slots = asyncio.Semaphore(_AT_ONCE)

        async def serve(user_id: str) -> None:
            async with slots:
                try:
                    await self._serve(user_id)
                except Exception as error:
                    _log(error)

        await asyncio.gather(*(serve(channel.user_id) for channel in await asyncio.to_thread(self._store.channels)))

    async def _serve(self, user_id: str) -> None:
        preferences = await asyncio.to_thread(self._services.threads.preferences, user_id)
        zone = preferences.zone(self._settings.timezone)
        result = await self._services.toolbox.call(notices.LIST_DEADLINES.name, {}, user_id=user_id, timezone=zone.key)
        now = dt.datetime.fromtimestamp(self._clock(), zone)
        found = [notices.notice(each, now) for each in notices.Deadlines.model_validate(result.checked()).deadlines]
        # In one thread from claim to mark, which a shutdown lets finish.
        await asyncio.to_thread(self._deliver, user_id, found, preferences.language)

    def _deliver(self, user_id: str, found: list[notices.Notice], language: Language) -> None:
        channel = next(iter(self._store.channels(user_id)), None)
        if not channel or self._obstacle(channel):
            return
        token, claimed = self._store.claim(user_id, found, self._clock())
        if claimed:
            body = notices.body(claimed, language, SERVICES[service_of(channel.address)].markup)
            problem = self._send(channel, language, self._services.redact(body))
            self._store.settle(user_id, token, not problem, self._clock(), self._round_seconds)

    def _obstacle(self, channel: Channel) -> str | None:
        """Checked before each message: the policy may have changed, and a backup may bring any address."""
        try:
            service = service_of(channel.address)
        except BadInput:
            return "invalid"
        return "web_off" if not self._settings.web else None if service in self.policy().services else "not_allowed"

    def _send(self, channel: Channel, language: Language, body: str) -> str | None:
        public_only = SERVICES[service_of(channel.address)].any_host and not self.policy().private
        problem = sending.send(self._settings.env, channel.address, notices.TITLE[language], body, public_only)
        self._store.note(channel, self._clock(), problem)
        return problem


def _log(error: Exception) -> None:
    # Another library's text could quote a row, and so an address.
    logger.warning("Reminders will try again. %s", error if isinstance(error, MadoguchiError) else type(error).__name__)
