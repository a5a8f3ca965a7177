"""The skills that one message visits. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from ..text.quotes import span

MOST_PARTS = 3
MOST_LEGS = 6
RUNNER_UP = 0.2
"""The score from which the classifier's next choice gets a message that was handed on to no skill in particular."""


class Leg(TypedDict):
    """One skill's dealing with the message, or with one request in it."""

    intent: str
    reason: str
    decided_by: str
    status: Literal["waiting", "answered", "handed_on", "failed"]
    words: str | None
    """None for the whole message. Else the request's own words, or "" if they could not be told apart."""
    at: int
    """Where in the message the request begins, which orders the answers."""
    request: dict[str, Any] | None
    """What the skill understood."""
    read_by: Literal["model", "rules"] | None
    undo: str | None
    """The write to take back, if that is what is asked of the skill."""
    context: NotRequired[dict[str, Any]]
    """What its answer leaves for the next turn, kept here until every part is answered."""


def new_leg(intent: str, reason: str, decided_by: str, words: str | None = None, at: int = 0) -> Leg:
    return Leg(
        intent=intent,
        reason=reason,
        decided_by=decided_by,
        status="waiting",
        words=words,
        at=at,
        request=None,
        read_by=None,
        undo=None,
    )


class HandedOn(Exception):
    """The skill leaves the message to others. A signal to the graph, which a skill must not catch."""

    def __init__(self, state: Mapping[str, Any] | None = None) -> None:
        self.state = state or {}


@dataclass
class Path:
    """The state's `path` while one leg runs."""

    legs: list[Leg]
    leg: Leg
    left_out: bool = False
    """The message held more requests than are answered."""

    @classmethod
    def of(cls, state: Mapping[str, Any], intent: str) -> "Path":
        """A turn that was paused before its state had a path gets one."""
        legs = [leg.copy() for leg in state.get("path") or ()]
        if not (leg := upcoming(legs)):
            route = state.get("route") or {}
            legs = [leg := new_leg(intent, route.get("reason", ""), route.get("decided_by", ""))]
        return cls(legs, leg)

    @property
    def others(self) -> list[Leg]:
        return [leg for leg in self.legs if leg is not self.leg]

    @property
    def passed(self) -> set[str]:
        """The skills that have handed this request on."""
        return {leg["intent"] for leg in self.legs if (leg["status"], leg["at"]) == ("handed_on", self.leg["at"])}

    @property
    def final(self) -> bool:
        """The skill must answer: the user chose or taught it, the message has come back, or has gone far enough."""
        chosen = self.leg["decided_by"] in ("user", "lesson")
        return chosen or self.leg["intent"] in self.passed or len(self.legs) >= MOST_LEGS

    @property
    def shared(self) -> bool:
        """Another skill has yet to answer."""
        return upcoming(self.others) is not None

    @property
    def key_suffix(self) -> str:
        """A second request that reaches the same feature is a write of its own, and no repeat of the first.

        A feature is the intent up to its dot, and has a journal of its own. Other features' parts must not count:
        Retry may find a part that the first run missed, and a key that shifted would write again.
        """
        feature = self.leg["intent"].partition(".")[0]
        before = sum(leg["intent"].partition(".")[0] == feature for leg in answered(self.others))
        return f"+{before}" if before and not self.leg["undo"] else ""

    @property
    def speaks_next(self) -> bool:
        """Whether its answer will stand right after those that are there."""
        at = self.leg["at"]
        return all(leg["at"] >= at for leg in self.others if leg["status"] == "waiting") and all(
            leg["at"] <= at for leg in answered(self.others)
        )

    def hand_to(self, intent: str, reason: str, decided_by: str) -> Leg:
        self.legs.append(leg := new_leg(intent, reason, decided_by, self.leg["words"], self.leg["at"]))
        return leg

    def drop_waiting(self) -> None:
        self.legs = [leg for leg in self.legs if leg is self.leg or leg["status"] != "waiting"]

    def runner_up(self, scores: Mapping[str, float]) -> str | None:
        tried = {self.leg["intent"], *self.passed}
        left = {intent: score for intent, score in scores.items() if intent not in tried and score >= RUNNER_UP}
        return max(left, key=lambda intent: left[intent], default=None) if self.leg["words"] is None else None

    def split(self, message: str, parts: Sequence[tuple[str, str]], keeps_one: bool) -> None:
        """Adds a leg for each (intent, quoted words). A skill gets one leg, so that one key writes once."""
        quotes: dict[str, list[tuple[int, int] | None]] = {}
        for intent, words in parts:
            quotes.setdefault(intent, []).append(span(words, message))
        room = MOST_PARTS - keeps_one
        self.left_out, spans = len(quotes) > room, []
        for intent, found in list(quotes.items())[:room]:
            known = sorted(place for place in found if place) if all(found) else []
            words = "\n".join(message[start:end] for start, end in known)
            reason = f"{self.leg['intent']} found this request in the message."
            self.legs.append(new_leg(intent, reason, "model", words, known[0][0] if known else len(message)))
            spans += known
        rest = (at for at, letter in enumerate(message) if letter.isalnum() and not any(a <= at < b for a, b in spans))
        self.leg["at"] = next(rest, len(message)) if keeps_one else -1


def upcoming(legs: Sequence[Leg]) -> Leg | None:
    return min((leg for leg in legs if leg["status"] == "waiting"), key=lambda leg: leg["at"], default=None)


def answered(legs: Sequence[Leg]) -> list[Leg]:
    """Those that have a part in the reply, in its order."""
    return sorted((leg for leg in legs if leg["status"] in ("answered", "failed")), key=lambda leg: leg["at"])
