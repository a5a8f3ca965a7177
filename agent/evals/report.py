"""Results as a table, and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from .matching import brief
from .run import Result


def totals(results: Sequence[Result]) -> dict[str, Any]:
    played = [result.played for result in results if result.played]
    calls = [call for turn in played for call in turn.calls]
    return {
        "turns": len(results),
        "passed": sum(result.result == "pass" for result in results),
        "failed": sum(result.result == "fail" for result in results),
        "skipped": sum(result.result == "skip" for result in results),
        "wrong_writes": sum(result.wrong_write for result in results),
        "fell_back": sum(bool(turn.data.get("retry")) for turn in played),
        "with_a_dropped_field": sum(bool(turn.dropped) for turn in played),
        "mean_calls_before_reply": round(sum(call.before_reply for call in calls) / max(len(played), 1), 2),
        "calls_after_reply": sum(not call.before_reply for call in calls),
        "input_tokens": sum(call.input_tokens for call in calls),
        "output_tokens": sum(call.output_tokens for call in calls),
        "seconds": round(sum(turn.seconds for turn in played), 1),
        "recorded_for_another_prompt": sum(call.other_prompt for call in calls),
    }


def as_json(result: Result) -> dict[str, Any]:
    fields = asdict(result)
    played = fields.pop("played") or {}
    played.pop("state", None)  # it repeats the whole window at every turn
    return fields | played | ({"calls_before_reply": result.played.calls_before_reply} if result.played else {})


def heading(width: int) -> str:
    return f"{'conversation':{width}}  turn  result  {'intent':20} calls  tokens  seconds"


def lines(result: Result, width: int) -> Iterator[str]:
    word = "FAIL" if result.failures else result.result
    row = f"{result.conversation:{width}}  {result.turn:4}  {word:6}"
    if played := result.played:
        tokens = sum(call.input_tokens + call.output_tokens for call in played.calls)
        row += f"  {played.intent or '-':20} {played.calls_before_reply:5}  {tokens:6}  {played.seconds:7.2f}"
    yield row
    if played and result.failures:
        yield f"    > {brief(played.said)}"
        yield f"    < {brief(played.data.get('text', ''))}"
    yield from (f"    - {d['field']} ({d['fault']}): {brief(d['text'])}" for d in (played.dropped if played else ()))
    yield from (f"    ! {failure}" for failure in result.failures)


def summary(total: Mapping[str, Any]) -> Iterator[str]:
    skipped = f" {total['skipped']} need a model and were checked at most for wrong writes." if total["skipped"] else ""
    yield f"Passed {total['passed']} of {total['turns'] - total['skipped']} turns.{skipped}"
    yield f"Turns with a wrong write: {total['wrong_writes']}."
    if total["fell_back"] or total["with_a_dropped_field"]:
        yield f"Turns with a failed check: {total['with_a_dropped_field']}. Fell back to rules: {total['fell_back']}."
    yield f"Mean calls before the reply: {total['mean_calls_before_reply']:.2f}."
    yield f"Calls after a reply: {total['calls_after_reply']}."
    yield f"Tokens: {total['input_tokens']:,} in, {total['output_tokens']:,} out. Seconds to reply: {total['seconds']}."
    if total["recorded_for_another_prompt"]:
        yield f"Replies recorded for another prompt: {total['recorded_for_another_prompt']}."
