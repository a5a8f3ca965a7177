"""What differs between two runs of a turn. Pure."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import unified_diff
from itertools import zip_longest
from typing import Any, get_args

from ...storage.record_types import ModelCall
from ..labels import label_of, labelled, paired
from .report import Aspect, Changes, Pair, PromptChange, Replayed, ReplayTotals

_AFTER_THE_REPLY = ("memory", "summary")


@dataclass(frozen=True)
class Side:
    status: str
    path: Sequence[Any]
    reply: str
    calls: Sequence[ModelCall]
    state: Mapping[str, Any]


def compare(old: Side, new: Side) -> Changes:
    was, now = labelled(answering(old.calls), old.state), labelled(answering(new.calls), new.state)

    def both(read: Any, first: Any = was, second: Any = now) -> Any:
        return Pair(old=read(first), new=read(second))

    return Changes(
        status=Pair(old=old.status, new=new.status),
        route=both(lambda path: [leg["intent"] for leg in path], old.path, new.path),
        request=both(lambda path: [leg.get("request") for leg in path], old.path, new.path),
        prompts=_prompt_changes(was, now),
        reply=Pair(old=old.reply, new=new.reply),
        model=both(lambda calls: calls[-1]["model"] if calls else None),
        input_tokens=both(lambda calls: sum(call["usage"]["input_tokens"] for call in calls if call["usage"])),
        output_tokens=both(lambda calls: sum(call["usage"]["output_tokens"] for call in calls if call["usage"])),
        cost=both(lambda calls: _known_sum(call["cost"] for call in calls)),
    )


def changed(changes: Changes) -> list[Aspect]:
    def differs(aspect: Aspect) -> bool:
        if aspect == "prompt":
            return any(prompt["diff"] for prompt in changes["prompts"])
        return changes[aspect]["old"] != changes[aspect]["new"]

    return list(filter(differs, get_args(Aspect)))


def passed(turn: Replayed) -> bool:
    """Rules may give the same reply without the model, which says nothing for the model."""
    return not (turn["changed"] or turn["model_errors"])


def totals(turns: Sequence[Replayed], matching: int) -> ReplayTotals:
    counts = Counter(aspect for turn in turns for aspect in turn["changed"])

    def summed(name: Any, add: Any = sum) -> Any:
        pairs = [turn["changes"][name] for turn in turns]  # type: ignore[literal-required]
        return Pair(old=add(pair["old"] for pair in pairs), new=add(pair["new"] for pair in pairs))

    return ReplayTotals(
        matching=matching,
        replayed=len(turns),
        same=sum(map(passed, turns)),
        model_failed=sum(bool(turn["model_errors"]) for turn in turns),
        changed={aspect: counts[aspect] for aspect in get_args(Aspect)},
        not_run=sum(len(turn["not_run"]) for turn in turns),
        input_tokens=summed("input_tokens"),
        output_tokens=summed("output_tokens"),
        cost=summed("cost", _known_sum),
    )


def answering(calls: Sequence[ModelCall]) -> list[ModelCall]:
    """Without a request that the provider refused for an option, and that was sent again without it."""
    calls = [call for call in calls if call["purpose"] not in _AFTER_THE_REPLY]
    return [
        call
        for call, following in zip_longest(calls, calls[1:])
        if not (call["error"] and following and not call["reply"] and following["sections"] == call["sections"])
    ]


def _prompt_changes(was: Sequence[ModelCall], now: Sequence[ModelCall]) -> list[PromptChange]:
    # A job is told by the answer, so the same prompts can have other jobs. That is no change of a prompt.
    if list(map(_lines, was)) == list(map(_lines, now)):
        return list(map(_prompt_change, was, now))
    return [
        _prompt_change(None if old is None else was[old], None if new is None else now[new])
        for old, new in paired(was, now)
    ]


def _prompt_change(old: ModelCall | None, new: ModelCall | None) -> PromptChange:
    def both(read: Any) -> Any:
        return Pair(old=read(old) if old else None, new=read(new) if new else None)

    lines = list(unified_diff(_lines(old), _lines(new), lineterm="", n=2))[2:]
    return PromptChange(
        purpose=both(lambda call: call["purpose"]),
        job=both(lambda call: call["job"]),
        label=both(lambda call: label_of(call).to_json()),
        diff="\n".join(lines),
    )


def title_of(prompt: PromptChange, language: str = "en") -> str:
    """Such as "writing the reply · talk". What only one run has stands beside a dash."""
    labels = [label[language] if label else None for label in (prompt["label"]["old"], prompt["label"]["new"])]
    purposes = filter(None, (prompt["purpose"]["old"], prompt["purpose"]["new"]))
    jobs = " → ".join(dict.fromkeys(label or "—" for label in labels))
    return f"{jobs} · {' → '.join(dict.fromkeys(purposes))}"


def _lines(call: ModelCall | None) -> list[str]:
    if not call:
        return []
    lines = []
    for message in call["messages"]:
        rest = _without_ids({key: value for key, value in message.items() if key not in ("role", "content")})
        lines += [f"[{message['role']}]", *str(message.get("content") or "").split("\n"), *_json_lines(rest)]
    for name in ("tools", "response_format"):
        if name in call["parameters"]:
            lines += [f"[{name}]", *_json_lines(call["parameters"][name])]
    return lines


def _without_ids(rest: dict[str, Any]) -> dict[str, Any]:
    """A provider names each tool call anew, however alike its answers are."""
    if isinstance(calls := rest.get("tool_calls"), list):
        rest["tool_calls"] = [each.get("function") if isinstance(each, dict) else each for each in calls]
    rest.pop("tool_call_id", None)
    return rest


def _json_lines(value: Any) -> list[str]:
    return json.dumps(value, ensure_ascii=False, indent=1).split("\n") if value else []


def _known_sum(costs: Iterable[float | None]) -> float | None:
    known = [cost for cost in costs if cost is not None]
    return sum(known) if known else None
