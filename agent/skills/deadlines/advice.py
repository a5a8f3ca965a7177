"""The model's own answer to a question about deadlines. It is shown only if each date and number has a source."""

import re
from collections.abc import Collection, Sequence

from ...phrase import Phrase
from ...reading.grounding import ungrounded
from ...text.folding import fold
from ...turn import Turn
from .card import Item
from .prompt import Steps
from .tools import FIND_DATES, Mention, Moment

_MAX_ANSWER, _MAX_SOURCES = 1000, 12_000


async def checked(turn: Turn, reading: Steps, items: Collection[Item], window: int) -> Phrase | None:
    words = f"{reading.answer}\n{reading.translation}"
    if not (reading.answer and reading.translation) or len(words) > _MAX_ANSWER:
        return None
    sources = await _sources(turn, items, window)
    said, given = [
        (await turn.call(FIND_DATES, text=text, now=turn.now.isoformat())).mentions for text in (words, sources)
    ]
    # An earlier "tomorrow" may have been said on another day.
    known: list[Item | Mention | Moment] = [
        *items,
        *_of_series(items),
        *(m for m in given if m.end <= len(turn.message) or _has_digit(m)),
    ]
    days = {(day.month, day.day) for day in [turn.now.date(), *(each.date for each in known)] if day}
    times, quotable = (
        {None, *(each.time for each in known), *(m.end_time for m in given)},
        {fold(m.text) for m in given},
    )

    rules = {item.repeat.rule.pattern for item in items if item.repeat}

    def has_source(mention: Mention) -> bool:
        if mention.problem in ("weekday", "impossible"):
            return False
        loose = (
            not mention.dated
            or bool(mention.repeat and mention.repeat.pattern in rules)
            or ((mention.period or not mention.date) and not _has_digit(mention))
        )
        day = loose or (mention.date and (mention.date.month, mention.date.day) in days)
        return fold(mention.text) in quotable or bool(day and {mention.time, mention.end_time} <= times)

    if not all(map(has_source, said)) or ungrounded(_without(said, words), "", _without(given, sources)):
        return None
    en, zh = (reading.translation if turn.translation == language else "" for language in ("en", "zh"))
    return Phrase(reading.answer, en, zh)


def _of_series(items: Collection[Item]) -> list[Moment]:
    series = [item.repeat for item in items if item.repeat]
    ends = [Moment(date=each.rule.until) for each in series if each.rule.until]
    return [*ends, *(moment for each in series for moment in each.coming)]


async def _sources(turn: Turn, items: Collection[Item], window: int) -> str:
    """What the model was shown, beginning with the message."""
    recalled = await turn.recall()
    texts = [
        turn.message,
        *(f"{item.title} | {item.course} | {item.company}" for item in items),
        *(fact.text for fact in recalled.facts),
        *(said.content for said in reversed((await turn.history())[-window:])),
        *(hit.text for hit in recalled.hits),
        turn.state["history_summary"] or "",
    ]
    return "\n|\n".join(texts)[:_MAX_SOURCES]


def _has_digit(mention: Mention) -> bool:
    return bool(re.search(r"\d", mention.text))


def _without(mentions: Sequence[Mention], text: str) -> str:
    """The 12 of a date is no source for "12 days"."""
    for mention in mentions:
        text = text[: mention.start] + " " * (mention.end - mention.start) + text[mention.end :]
    return text
