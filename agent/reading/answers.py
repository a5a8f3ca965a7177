"""How each skill's answer enters the state, until the last makes the reply whole. Pure."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..phrase import Phrase
from .parts import Json, joined, parts_of, with_line
from .path import MOST_PARTS, Leg, Path, answered, upcoming

_LEFT_OUT = Phrase(
    "一度に答えられるのは{most}つまでです。残りは、もう一度送ってください。",
    "I can answer {most} requests at a time. Please send the rest again.",
    "一次最多能回答{most}个请求，其余的请再发一次。",
).format(most=MOST_PARTS)


def heading(state: Mapping[str, Any], path: Path) -> Json:
    """The turn's intent is that of its first answer, or of the skill that is about to give one."""
    first = next(iter(answered(path.legs)), None) or upcoming(path.legs)
    assert first
    route = {**state["route"], "intent": first["intent"], "reason": first["reason"], "decided_by": first["decided_by"]}
    route |= {"left_out": True} if path.left_out else {}
    return {"path": path.legs, "intent": first["intent"], "route": route}


def with_answer(state: Mapping[str, Any], path: Path, data: Json, context: Json) -> Json:
    """The update for the running leg's answer. Until the last, every skill still sees the last turn's context."""
    parts = _so_far(state, answered(path.others))
    parts.insert([leg is path.leg for leg in answered(path.legs)].index(True), (path.leg["intent"], data))
    path.leg["context"] = context
    update = heading(state, path)
    if not upcoming(path.legs):
        update["context"] = _merged(state["context"], [leg.pop("context") for leg in answered(path.legs)])
        intent, last = parts[-1]
        if update["route"].get("left_out"):
            last = with_line(last, _LEFT_OUT)
        cleared = update["route"].get("slight") and any(leg["read_by"] == "model" for leg in path.legs)
        if (help_line := update["route"].get("help_line")) and not cleared:
            last = with_line(last, Phrase(**help_line)) | {"help_line": help_line}
        parts[-1] = intent, last
    return update | {"output": joined(parts)}


def _so_far(state: Mapping[str, Any], legs: Sequence[Leg]) -> list[tuple[str | None, Json]]:
    if len(legs) > 1:
        return parts_of(None, state["output"])
    return [(leg["intent"], state["output"]) for leg in legs]


def _merged(before: Mapping[str, Any], contexts: Sequence[Json]) -> Json:
    """Of two questions the later one waits, as its buttons are the reply's."""

    def last(key: str) -> Any:
        return next((context[key] for context in reversed(contexts) if context[key]), None)

    pending = {key: value for context in contexts for key, value in context["pending"].items()}
    emotion = last("last_emotion") or before.get("last_emotion")
    return {"last_emotion": emotion, "awaiting": last("awaiting"), "pending": pending}
