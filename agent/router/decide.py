"""Weighs the classifier's verdict against the conversation. Pure: no model, no tool, no clock."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..skill import Hint
from ..text.answers import Answer
from .classifier import Verdict
from .wording import is_bare

SURE = 0.4
"""The lead over the runner-up from which the chat model is not asked."""
FAMILIAR = 0.75
"""Wording this close to an example is that example, however short."""
CLEAR = 0.7
QUESTION, OFFER = 0.55, 0.25
"""Added to a skill that asked a question itself, and to one that another skill offered."""


@dataclass(frozen=True)
class Route:
    intent: str
    reason: str
    scores: dict[str, float]
    """For each intent, best first: the classifier's probability plus what the context added."""
    decided_by: Literal["classifier", "context", "model", "user", "lesson"]


@dataclass(frozen=True)
class Awaiting:
    intent: str
    offered: bool
    """Another skill offered this one, so a reply that ignores the offer is nothing unusual."""
    answer: Answer


@dataclass(frozen=True)
class Decision:
    route: Route
    sure: bool
    proposed: bool = True
    """False if nothing speaks for any skill."""


def decide(verdict: Verdict, hints: Mapping[str, Hint], awaiting: Awaiting | None, fallback: str) -> Decision:
    scores = {fallback: 0.0, **verdict.scores}
    reasons = {intent: hint.reason for intent, hint in hints.items() if hint.weight > 0}
    for intent, hint in hints.items():
        scores[intent] = scores.get(intent, 0) + hint.weight
    deciding = [intent for intent, hint in hints.items() if hint.weight >= 1]

    def settled(intent: str, reason: str) -> Decision:
        return Decision(Route(intent, reason, _ranked(scores), "context"), sure=True)

    if awaiting:
        scores[awaiting.intent] = scores.get(awaiting.intent, 0) + (OFFER if awaiting.offered else QUESTION)
        reasons.setdefault(awaiting.intent, "It follows the question just asked.")
    if deciding:
        intent = max(deciding, key=lambda intent: (hints[intent].weight, scores[intent]))
        return settled(intent, reasons[intent])
    if awaiting and (answered := _answered(awaiting, verdict, fallback)):
        return settled(*answered)

    best, *others = sorted(scores, key=lambda intent: -scores[intent])
    lead = scores[best] - (scores[others[0]] if others else 0)
    if best not in reasons and scores[best] < 1.8 / max(len(verdict.scores), 3):
        return Decision(Route(fallback, "No skill clearly applies.", _ranked(scores), "classifier"), False, False)
    if best != max(verdict.scores, key=lambda intent: verdict.scores[intent], default=best):
        reason = reasons.get(best) or "The context speaks against the other skills."
        return Decision(Route(best, reason, _ranked(scores), "context"), sure=lead >= SURE)
    like = f"Closest to the example “{verdict.closest[best].text}”." if best in verdict.closest else ""
    reason = f"{like} {reasons.get(best, '')}".strip()
    return Decision(Route(best, reason, _ranked(scores), "classifier"), sure=lead >= SURE)


def _answered(awaiting: Awaiting, verdict: Verdict, fallback: str) -> tuple[str, str] | None:
    """Where a reply to the question goes, or None if the message has something of its own to say."""
    asker, stance, rest = awaiting.intent, awaiting.answer.stance, awaiting.answer.rest
    if stance and not rest:
        return (asker, "A yes to the question just asked.") if stance == "yes" else (fallback, "A no to the question.")
    familiar = any(overlap >= FAMILIAR for intent, overlap in verdict.overlap.items() if intent != asker)
    clear = {intent for intent, score in verdict.scores.items() if score >= CLEAR} - {asker}
    # A question expects a name or a date, whichever skill it resembles; an offer expects neither.
    if is_bare(rest) and not familiar and not (awaiting.offered and clear):
        return asker, "A short answer to the question just asked."
    elsewhere = clear - {fallback}
    if stance == "yes" and not elsewhere:
        return asker, "A yes to the question just asked."
    if stance == "no" and not elsewhere and verdict.scores.get(asker, 0) < 0.5:
        return fallback, "A no to the question."
    return None


def _ranked(scores: Mapping[str, float]) -> dict[str, float]:
    return {intent: round(score, 3) for intent, score in sorted(scores.items(), key=lambda item: -item[1])}
