"""The overall limit on one attempt at a turn. It ends the turn as Stop does, so no skill can catch it and go on."""

import asyncio
from collections.abc import Awaitable, Callable

from .. import allowance
from ..errors import ConfigError, MadoguchiError
from ..models.chat import time_limit
from ..phrase import Phrase
from ..services import Services
from ..tools.blame import one_caller
from .job import Job

_KEPT = Phrase(
    "保存済みの内容はそのまま残っています。もう一度試すか、内容を分けて送ってください。",
    "Anything that it had saved is kept. Retry, or ask for less at a time.",
    "已保存的内容不受影响。请重试，或分几次提出。",
)
_TOO_SLOW = Phrase(
    "返事が上限の{seconds}秒以内に終わらなかったため、止めました。",
    "The reply was stopped, because it did not end within the limit of {seconds} seconds.",
    "回复未能在 {seconds} 秒的时限内完成，已停止。",
)
_TOO_MUCH = Phrase(
    "モデルとツールの出力が上限の{characters}文字を超えたため、止めました。",
    "The reply was stopped, because the model and the tools wrote more than the limit of {characters} characters.",
    "模型和工具的输出超过了 {characters} 字的上限，已停止。",
)


class OverLimit(MadoguchiError):
    status = 502
    code = "turn_limit"


class TurnLimit:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._characters = services.settings.number("MADOGUCHI_TURN_OUTPUT", 2_000_000)
        if not (self._characters and time_limit(services.settings, None)):
            raise ConfigError("MADOGUCHI_TURN_TIMEOUT and MADOGUCHI_TURN_OUTPUT must be above 0.")

    async def hold(self, job: Job, work: Callable[[], Awaitable[None]]) -> None:
        seconds = time_limit(self._services.settings, self._services.models.current())
        limit, too_much = asyncio.timeout(seconds), False

        def on_excess() -> None:
            nonlocal too_much
            if too_much := not limit.expired():
                limit.reschedule(0)

        try:
            async with limit:
                with allowance.allowed(self._characters, on_excess), one_caller():
                    await work()
        except TimeoutError:
            if not limit.expired():
                raise
            if any(step["node"] == "remember" for step in job.run.recorder.record["steps"][-1:]):
                return  # the reply is whole
            cause = _TOO_MUCH if too_much else _TOO_SLOW
            raise OverLimit(
                cause.format(seconds=f"{seconds:g}", characters=f"{self._characters:,.0f}") + _KEPT
            ) from None
