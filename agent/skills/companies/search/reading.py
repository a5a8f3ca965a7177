"""The model reads a search. Code finds each of its quotations in the message, and reads the amounts itself."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from ....reading.envelope import Misread
from ....text.folding import lowered
from ....text.quotes import span
from ....turn import Turn
from ..request import Text, as_list
from . import wording
from .amounts import amounts
from .measures import MEASURES, Side
from .places import prefectures_in
from .query import OTHER_CRITERIA, Change, Query, Wish, better_side
from .rules import no_overtime
from .sectors import SECTORS

INSTRUCTIONS = """\
Turn the user's message into a search of employers in Japan. Code runs it and writes the reply.
`action`: new starts afresh; refine changes the current search, so give only what changes; more shows further results. \
If they ask again for something that was not listed, take the criteria from their earlier message.
`industries`, `prefectures`: those wanted; they replace the current ones. Copy a city or region as it is. \
`not_industries`, `not_prefectures`: those ruled out.
`limits`: one for each wish about a figure. `words` is the number with its unit, copied exactly, or else their vague \
words ("little overtime"). Never supply a number. `side` is min for at least or much, max for at most or little. \
A vague wish about a current limit tightens it. Work-life balance is max overtime_hours; big is min employees.
`drop`: current criteria that no longer matter. `loosen`: those to ease a little, if they give no number.
`of_listed`: they ask only about the employers just listed ("which of those"); the action is then refine.
`sort`, `order`: only if they ask for an order, a ranking, or the most or least. `count`: how many they ask for, else 0.
`not_searchable`: each wish that fits no field (visas, English, remote work, a job type, an industry that is narrower \
than ours), in a few words copied exactly. For a narrower industry also give the one that contains it, if one does.
Rating or comparing employers, also those in the results, and questions about their figures are for other skills."""
_WINDOW = 4
_NONE = ("none", "")


def _among(*names: str) -> Any:
    return Field(default=[], json_schema_extra={"items": {"type": "string", "enum": [*names]}})


Texts = Annotated[list[Text], BeforeValidator(as_list)]


class Quoted(BaseModel):
    metric: Text = Field(default="", json_schema_extra={"enum": [*MEASURES]})
    side: Text = Field(default="", json_schema_extra={"enum": ["min", "max"]})
    words: Text = ""


class Request(BaseModel):
    action: Text = Field(default="new", json_schema_extra={"enum": ["new", "refine", "more"]})
    industries: Texts = _among(*SECTORS)
    not_industries: Texts = _among(*SECTORS)
    prefectures: Texts = []
    not_prefectures: Texts = []
    only: Texts = _among("listed", "no_holdings")
    limits: Annotated[list[Quoted], BeforeValidator(as_list)] = []
    drop: Texts = _among(*MEASURES, *OTHER_CRITERIA)
    loosen: Texts = _among(*MEASURES)
    sort: Text = Field(default="none", json_schema_extra={"enum": ["none", *MEASURES]})
    order: Text = Field(default="best_first", json_schema_extra={"enum": ["best_first", "highest", "lowest"]})
    count: Annotated[int, BeforeValidator(lambda value: value if type(value) is int else 0)] = 0
    of_listed: Annotated[bool, BeforeValidator(lambda value: value is True)] = False
    not_searchable: Texts = []


async def read(turn: Turn, query: Query | None) -> Change:
    """Raises Misread if the request fails its check twice."""
    earlier = [message.text for message in turn.state["messages"][-_WINDOW:] if message.type == "human"]
    said = [lowered(text) for text in (turn.text, *reversed(earlier))]
    facts = "There is no current search."
    if query:
        facts = f"Current search: {'; '.join(line.en for line in wording.criteria(query)) or 'no criteria'}."

    async def check(request: Request) -> Change:
        return checked(request, said)

    return await turn.read(Request, INSTRUCTIONS, check=check, facts=facts, window=_WINDOW)


def checked(request: Request, said: list[str]) -> Change:
    """`said` is the user's messages, lowered, the newest first."""
    if strange := {*request.industries, *request.not_industries} - {*SECTORS, ""}:
        raise Misread(f"{sorted(strange)[0][:40]!r} is not among the industries. Use `not_searchable` for it.")
    change = Change(
        action="more" if request.action == "more" else "refine" if request.action == "refine" else "new",
        industries=[*filter(None, request.industries)],
        not_industries=[*filter(None, request.not_industries)],
        prefectures=[name for place in request.prefectures for name in prefectures_in(place)],
        not_prefectures=[name for place in request.not_prefectures for name in prefectures_in(place)],
        only=[each for each in request.only if each in ("listed", "no_holdings")],
        drop=[each for each in request.drop if each in (*MEASURES, *OTHER_CRITERIA)],
        loosen=[each for each in request.loosen if each in MEASURES],
        count=max(0, request.count),
        of_listed=request.of_listed,
    )
    if request.sort in MEASURES:
        best = better_side(request.sort) == "min"
        change.sort, change.descending = request.sort, {"highest": True, "lowest": False}.get(request.order, best)
    unknown = [place for place in (*request.prefectures, *request.not_prefectures) if not prefectures_in(place)]
    for quoted in request.limits[:12]:
        if wishes := _wishes(quoted, said):
            change.wishes += wishes
        else:
            unknown.append(quoted.words)
    # A paraphrase is named too: saying nothing would pass for having applied it.
    change.not_applied = [words[:60] for words in (*request.not_searchable, *unknown) if words not in _NONE]
    return change


def _wishes(quoted: Quoted, said: list[str]) -> list[Wish]:
    """Empty for an amount that the figure cannot have, such as dollars."""
    if quoted.metric not in MEASURES:
        raise Misread(f"`metric` must be one of: {', '.join(MEASURES)}.")
    text, place = next(((text, place) for text in said if (place := span(quoted.words, text))), ("", None))
    if not place:
        raise Misread(f"“{quoted.words[:60]}” is not in the user's words. Copy them exactly, and convert nothing.")
    side: Side = "min" if quoted.side == "min" else "max" if quoted.side == "max" else better_side(quoted.metric)
    found = [amount for amount in amounts(text) if amount.start < place[1] and place[0] < amount.end]
    if not found:
        return [Wish(metric=quoted.metric, side=side, words=quoted.words[:60])]
    wishes = []
    for amount in found:
        if (value := amount.of(quoted.metric)) is not None:
            # Both ends of a range may be quoted at once.
            meant = amount.side or side if len(found) > 1 else side
            strict = amount.strict if amount.side == meant else bool(amount.side) and not amount.strict
            none = (quoted.metric, meant, value) == ("overtime_hours", "max", 0)
            wish = Wish(metric=quoted.metric, side=meant, value=value, strict=strict)
            wishes.append(no_overtime(quoted.words[:60]) if none else wish)
    return wishes
