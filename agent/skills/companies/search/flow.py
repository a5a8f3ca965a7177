"""A turn of a search: read the message, change the thread's search, and list the matches."""

from contextlib import suppress
from typing import Any

from ....errors import ModelError
from ....phrase import Phrase
from ....skill import Reply
from ....tools.employers import FIND_COMPANIES
from ....turn import Turn
from ..names import handle
from ..request import COMPARISON, RATING
from ..tools import SCREEN_COMPANIES, Criteria, Match, Matches
from ..vocabulary import COMPARING
from ..wording import lines
from . import pointing, reading, rules, wording
from .measures import MEASURES
from .query import KEY, LONGEST_PAGE, PAGE, REMEMBERED, Change, Query, Shown, just_searched, standing


async def by_rules(turn: Turn) -> tuple[rules.Ruled, list[str]]:
    """The rules' reading, and the employers that the message names or points at."""
    found = (await turn.call(FIND_COMPANIES, text=turn.text[: rules.MAX_TEXT])).mentions
    names = [m.text for m in found if m.known and (m.sure or not rules.is_one_term(m.text))]
    return rules.read(turn.text, names), [*names, *(each.text for each in pointing.pointed(turn, turn.text))]


async def run(turn: Turn) -> Reply:
    query = standing(turn)
    ruled, names = await by_rules(turn)
    change = ruled.change
    asks = change.has_criteria or bool(change.count) or (change.action == "more" and bool(query))
    if turn.has_model and not (ruled.plain and asks and not names and (query or ruled.plural)):
        with suppress(ModelError):
            read = await reading.read(turn, query)
            read.of_listed |= change.of_listed
            return await answer(turn, read)
    if names and not (ruled.plural and change.has_criteria):
        several = len(names) > 1 or COMPARING.search(turn.text.lower())
        turn.hand_on("It is about particular employers.", COMPARISON if several else RATING)
    if not (ruled.plural or (asks and (ruled.plain or just_searched(turn) or len(change.wishes) > 1))):
        turn.hand_on("It asks for no employers.")
    turn.understood(change)
    return await answer(turn, change)


async def answer(turn: Turn, change: Change) -> Reply:
    before = standing(turn)
    goes_on = before is not None and change.action == "more" and not change.has_criteria
    query = before if before and goes_on else (before or Query()).changed(change)
    asked, pending = query.criteria(), {KEY.name: True}
    if asked == Criteria() and not (change.count or change.drop or goes_on):
        text, choices = lines([*wording.not_applied(query), wording.WHAT]), [wording.EXAMPLE[turn.language]]
        data: dict[str, Any] = {"companies": [], "not_applied": query.not_applied}
        return Reply(text, data, choices=choices, state={KEY.name: query}, pending=pending)
    if asked == Criteria():  # "the top five"
        query.sort = asked.sort = "average_salary"
    earlier = query.shown
    offset = query.offset + len(earlier)
    found = await turn.call(
        SCREEN_COMPANIES, criteria=asked, offset=offset, limit=min(change.count or PAGE, LONGEST_PAGE)
    )
    if offset and not found.companies:
        return Reply(
            wording.NO_MORE.format(total=found.total), {"companies": [], "total": found.total}, pending=pending
        )
    shown = [*earlier, *(Shown(id=handle(company), name=company.name) for company in found.companies)]
    query.offset, query.shown = query.offset + max(0, len(shown) - REMEMBERED), shown[-REMEMBERED:]

    missing = await _missing(turn, asked, found)
    said = [*wording.understood(query), *wording.outcome(asked, found, offset)]
    said += [] if goes_on else wording.left_out(found)
    said += [wording.get_data(missing)] if missing else wording.cautions(found)
    data = {
        "companies": [_row(company, offset + place) for place, company in enumerate(found.companies, 1)],
        **found.model_dump(include={"total", "left_out", "lacking", "doubtful"}),
        "criteria": query.model_dump(exclude={"shown", "offset", "picked", "not_applied"}),
        "not_applied": query.not_applied,
        "columns": asked.shown,
        "needs_data": missing,
    }
    choices = [choice[turn.language] for choice in _next_steps(found, offset)]
    return Reply(lines(said), data, choices=choices, state={KEY.name: query}, pending=pending)


async def _missing(turn: Turn, asked: Criteria, found: Matches) -> list[str]:
    """The figures that the search needs and no employer has."""
    if found.total > found.unsorted:
        return []
    missing = []
    for metric in dict.fromkeys([bound.metric for bound in asked.bounds] or [asked.order[0]]):
        if not (await turn.call(SCREEN_COMPANIES, criteria=Criteria(sort=metric), limit=1)).total:
            missing.append(metric)
    return missing


def _row(company: Match, position: int) -> dict[str, Any]:
    values = {metric: figure.value for metric, figure in company.figures.items() if not figure.doubtful}
    return {"position": position, **company.model_dump(mode="json"), **values}


def _next_steps(found: Matches, offset: int) -> list[Phrase]:
    if not found.total:
        names = [name for name in found.near if name in (*MEASURES, "industry", "place")]
        return [wording.DROP.format(name=wording.NAMES[name]) for name in names[:3]]
    steps = [wording.MORE] * (offset + len(found.companies) < found.total)
    several = {1: [], 2: [wording.COMPARE_TWO]}.get(len(found.companies), [wording.COMPARE_THREE])
    return steps if offset else [*several, wording.RATE_FIRST, *steps]
