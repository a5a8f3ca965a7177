"""Holds a played turn against what was expected of it."""

from collections.abc import Iterator, Sequence

from . import replies
from .format import Expected
from .matching import Fields, brief, describe, fits, mentions, misfits
from .stage import Played
from .writes import BOOKKEEPING, Write


def check_writes(expected: Expected, writes: Sequence[Write], ignore: Sequence[str]) -> tuple[list[str], list[str]]:
    """The writes that should not have been made, and those that are missing."""
    wanted = [
        (table, kind, fields)
        for table, rows in expected.writes.items()
        for kind in ("added", "changed", "removed")
        for fields in getattr(rows, kind)
    ]
    pairs = _pair(wanted, writes)
    wrong = [
        f"wrong write: {write.kind} in {write.table}: {_shown(write)}"
        for at, write in enumerate(writes)
        if at not in pairs
        and not write.covered_by([*expected.may_write, *ignore])
        and (write.table in expected.writes or not write.covered_by(BOOKKEEPING))
    ]
    missing = [
        f"not {kind} in {table}: {describe(fields)}"
        for at, (table, kind, fields) in enumerate(wanted)
        if at not in pairs.values()
    ]
    return wrong, missing


def check_reply(expected: Expected, played: Played, earlier: Sequence[Played]) -> Iterator[str]:
    data = played.data
    if expected.intent and played.intent not in expected.intent:
        yield f"the intent should be {' or '.join(expected.intent)}; it is {played.intent}"
    parts = [part["type"] for part in data.get("parts") or ()] or [played.intent]
    yield from (f"the intent should not be {intent}" for intent in expected.not_intent if intent in parts)
    if expected.parts is not None and parts != expected.parts:
        yield f"the parts should be {brief(expected.parts)}; they are {brief(parts)}"
    if expected.language and (language := replies.language_of(data["text"])) != expected.language:
        yield f"the language should be {expected.language}; it is {language}"
    if expected.readable_in and not replies.readable_in(data, expected.readable_in):
        yield f"neither the text nor a translation is in {expected.readable_in}"
    yield from (f"it should say {brief(text)}" for text in expected.says if not mentions(data, text))
    if expected.says_any and not any(mentions(data, text) for text in expected.says_any):
        yield f"it should say one of {brief(expected.says_any)}"
    yield from (f"it should not say {brief(text)}" for text in expected.never_says if mentions(data, text))
    yield from (f"data.{each}" for each in misfits(expected.data, data, [turn.data for turn in earlier]))
    yield from (f"state.{each}" for each in misfits(expected.state, played.state, [turn.state for turn in earlier]))
    if expected.asks is not None and replies.asks(data, played.state) != expected.asks:
        yield "it should ask a question" if expected.asks else "it should ask nothing"
    for wish in expected.calls.unmet(played.calls_before_reply) if expected.calls else ():
        yield f"the calls before the reply should {wish}; they are {played.calls_before_reply}"


def faults(played: Played) -> Iterator[str]:
    """A failed call fails the turn even where rules stood in: the reply then says nothing about the model."""
    yield from (f"the model call for {call.purpose} failed: {call.error}" for call in played.calls if call.error)
    yield from (f"the model's answer was unusable ({each['fault']})" for each in played.dropped if each["needed"])
    if played.status != "done":
        yield f"the turn ended {played.status}: {played.error or 'there is no reply'}"


def _pair(wanted: Sequence[tuple[str, str, Fields]], writes: Sequence[Write]) -> dict[int, int]:
    """Write → expectation, for as many as can be paired: a loose expectation gives way to a stricter one."""
    pairs: dict[int, int] = {}

    def place(wish: int, tried: set[int]) -> bool:
        table, kind, fields = wanted[wish]
        for at, write in enumerate(writes):
            if at not in tried and (write.table, write.kind) == (table, kind) and fits(fields, write.row):
                tried.add(at)
                if at not in pairs or place(pairs[at], tried):
                    pairs[at] = wish
                    return True
        return False

    for wish in range(len(wanted)):
        place(wish, set())
    return pairs


def _shown(write: Write) -> str:
    row = brief({column: value for column, value in write.row.items() if value not in (None, "") and column != "id"})
    return f"{row}, from {brief(write.was)}" if write.was else row
