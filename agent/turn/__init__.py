"""A skill's handle on the turn: what was said, the model, and the tools. Each use is recorded."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..context.memory import Recalled
from ..context.window import Said
from ..errors import ToolError
from ..reading.parts import parts_of
from ..reading.path import HandedOn
from ..storage.undo import Write
from .run import Run
from .with_model import WithModel
from .with_tools import WithTools

__all__ = ["Run", "Turn"]


class Turn(WithModel, WithTools):
    """Beside those: where the message goes next, and what was said before it."""

    def hand_on(self, reason: str, to: str | None = None, *, or_fallback: bool = True) -> None:
        """Leaves the message to the intent `to`, else to the classifier's next choice, else to the fallback.

        It returns only if the message cannot go on, and the skill must then answer it.
        """
        to = to or self._path.runner_up((self.state["route"] or {}).get("scores", {}))
        if or_fallback or any(skill.intent == to and not skill.fallback for skill in self._material.skills):
            self._reader.hand_on(reason, to, "context")

    def share(self, reason: str, *, goes_last: bool = False) -> None:
        """Has the message answered by others too: those that `read` named, else the fallback."""
        path = self._path
        fallback = next((skill.intent for skill in self._material.skills if skill.fallback), None)
        if fallback and fallback != path.leg["intent"] and not path.shared and not path.final:
            path.hand_to(fallback, reason, "context")["words"] = self.text
        path.leg["at"] = len(self.message) + 1 if goes_last else -1

    def step_aside(self, state: Mapping[str, Any]) -> None:
        """Sets the skill's state keys and leaves the reply to those still to answer. With none, it returns."""
        if self._path.shared:
            raise HandedOn(state)

    def take_back(self, write: Write) -> None:
        """Leaves the turn to the `undo` of the skill that wrote. It returns only if that skill is gone."""
        self._reader.hand_on("It made the change that is to be undone.", write.intent, "context", write.id)

    async def recall(self) -> Recalled:
        """The user's lasting facts, and past messages outside the window that bear on this one."""
        return await self._material.recall()

    async def known(self) -> str:
        """What other skills have stored that bears on the message, for `facts`, so that a model does not deny it."""
        found = []
        for skill in self._material.skills:
            if skill.knows and skill.intent != self._path.leg["intent"]:
                with suppress(ToolError):
                    found.append(await skill.knows(self))
        return "\n".join(filter(None, found))

    async def history(self) -> Sequence[Said]:
        """The window before this message as a model sees it, with what the replies' cards showed."""
        return await self._material.window()

    async def last_data(self) -> dict[str, Any]:
        """The data of the reply before this message, or of this skill's part in it. Empty in a new thread."""
        if not self.state["messages"]:
            return {}
        since = self.state["messages"][-1].additional_kwargs.get("turn", 0)
        replies = await asyncio.to_thread(self._material.replies, since)
        return self._own(replies[-1].intent, replies[-1].data) if replies else {}

    async def earlier_answers(self) -> list[dict[str, Any]]:
        """The data of this skill's replies to this very message on other branches: what Regenerate must vary."""
        run, intent = self._run, self._path.leg["intent"]

        def answers() -> list[dict[str, Any]]:
            replies = self._services.threads.replies_under(self.user_id, self.number, self.key)
            parts = (part for reply in replies for part in parts_of(reply.intent, reply.data or {}))
            return [data for kind, data in parts if kind == intent]

        # A copy of a first run stands on a branch too, and has no such read to repeat.
        if not (run.forked_from if run.dry is None else run.dry.has("earlier_answers", [intent])):
            return []
        return await asyncio.to_thread(self._reads.read, "earlier_answers", [intent], list[dict[str, Any]], answers)

    def _own(self, intent: str | None, data: Mapping[str, Any] | None) -> dict[str, Any]:
        parts = dict(parts_of(intent, data or {}))
        return parts.get(self._path.leg["intent"]) or dict(data or {})
