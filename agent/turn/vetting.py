"""Holds a model's answer to its checks: while it arrives, and once it is whole."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import BaseModel

from ..context.memory import WISH
from ..reading import envelope, prose
from ..reading.checks import Scene, Unusable, casts_doubt, vet
from ..storage.record_types import Dropped
from .prompt import Material

_PARTS_END = re.compile(r'"nothing_for_me"\s*:')
_NAMES, _MOST_NAMED = '"skill"', 10
_LOOKS_EVERY = 40  # characters


@dataclass
class Vetting:
    """For one question. Whatever fails is noted in the record of the turn's last call."""

    material: Material
    instructions: str
    intents: Sequence[str] = ()
    """The other skills that the answer may name."""
    _raw: list[str] = field(default_factory=list)
    _unseen: str = ""
    _tail: str = ""
    _named: int = 0
    _opened: bool = False

    def watch(self, piece: str) -> None:
        """Raises Unusable as soon as that is plain: a small model would go on for minutes."""
        self._unseen += piece
        if len(self._unseen) < _LOOKS_EVERY:
            return
        new, seen, self._unseen = self._unseen, self._tail, ""
        self._tail = (seen + new)[-prose.TAIL :]
        if self.intents:
            self._watch_parts(seen, new)
        if prose.is_stuck(self._tail) and not self._may_repeat:
            self._note([Dropped(field="", text=self._tail[-200:], check="", fault="loop", needed=True)])

    def _watch_parts(self, seen: str, new: str) -> None:
        self._raw.append(new)
        if not self._opened and (end := _PARTS_END.search(recent := seen + new)):
            self._opened, raw = True, "".join(self._raw)
            self.requests(f"{raw[: len(raw) - len(recent) + end.end()]} false}}")
        self._named += (seen[1 - len(_NAMES) :] + new).count(_NAMES)
        if self._named > _MOST_NAMED:
            named = "".join(self._raw)
            self._note([Dropped(field="for_other_skills", text=named, check="", fault="requests", needed=True)])

    @cached_property
    def _may_repeat(self) -> bool:
        return prose.wants_it_again(self.material.request.content)

    def requests(self, text: str) -> None:
        parts = envelope.opened(text, self.intents).for_other_skills
        urgent = {skill.intent for skill in self.material.skills if skill.urgent}
        if envelope.is_invented(parts, self.material.request.content, urgent):
            named = "; ".join(f"{part.skill}: {part.words}" for part in parts)
            self._note([Dropped(field="for_other_skills", text=named, check="", fault="requests", needed=True)])

    def fields(self, answer: BaseModel, *, hands_on: bool = False) -> None:
        """An answer that is in doubt sends the message nowhere else, so with `hands_on` it is unusable."""
        material, message = self.material, self.material.request.content
        said, recalled = material.state["messages"], material.run.recalled
        scene = Scene(
            message,
            material.language,
            material.translation,
            self.instructions,
            asked=[each.text for each in said if each.type == "human"],
            replies=[each.text for each in said if each.type == "ai"],
            wishes=[fact.text for fact in recalled.facts if fact.kind == WISH] if recalled else (),
        )
        dropped = vet(answer, scene)
        if hands_on and casts_doubt(dropped):
            dropped[0]["needed"] = True
        self._note(dropped)

    def _note(self, dropped: Sequence[Dropped]) -> None:
        if not dropped:
            return
        run = self.material.run
        run.failures.doubted |= casts_doubt(dropped)
        run.failures.dropped |= {each["field"] for each in dropped}
        for call in run.recorder.record["model_calls"][-1:]:
            call["dropped"] = list(dropped)
        if fault := next((each["fault"] for each in dropped if each["needed"]), None):
            run.failures.outage = Unusable(fault)
            raise run.failures.outage
