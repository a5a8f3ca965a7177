"""A search as it stands in a thread, and the changes that a message makes to it."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from ....phrase import Phrase
from ....skill import StateKey
from ....turn import Turn
from ..names import as_written
from ..tools import LOWER_IS_BETTER, Bound, Criteria
from .measures import MEASURES, Side
from .sectors import SECTORS

PAGE, LONGEST_PAGE, REMEMBERED = 10, 30, 60
KEY = StateKey("company_search", Phrase("企業検索", "Employer search", "企业搜索"), dict)
OTHER_CRITERIA = ("industry", "place", "listed", "no_holdings")


class Limit(Bound):
    vague: str = ""
    """The user's words, if they gave no number."""


class Wish(BaseModel):
    """A limit as it was asked for."""

    metric: str
    side: Side
    value: float | None = None
    strict: bool = False
    words: str = ""


class Change(BaseModel):
    """What a message asks, once it is checked."""

    action: Literal["new", "refine", "more"] = "refine"
    industries: list[str] = []
    not_industries: list[str] = []
    prefectures: list[str] = []
    not_prefectures: list[str] = []
    also: bool = False
    """The industries and prefectures join those that stand."""
    of_listed: bool = False
    """It speaks of the employers that were listed: "which of those"."""
    only: list[str] = []
    wishes: list[Wish] = []
    drop: list[str] = []
    loosen: list[str] = []
    sort: str = ""
    descending: bool = True
    count: int = 0
    not_applied: list[str] = []

    @property
    def has_criteria(self) -> bool:
        return bool(
            self.model_dump(exclude={"action", "also", "of_listed", "count", "not_applied"}, exclude_defaults=True)
        )


class Shown(BaseModel):
    id: str
    name: str


class Query(BaseModel):
    industries: list[str] = []
    not_industries: list[str] = []
    prefectures: list[str] = []
    not_prefectures: list[str] = []
    only: list[str] = []
    limits: list[Limit] = []
    sort: str = ""
    descending: bool = True
    not_applied: list[str] = []
    offset: int = 0
    """How many matches come before `shown`."""
    shown: list[Shown] = []
    picked: bool = False
    """The user asked for that many, so `shown` is a set of its own and no first page."""
    among: list[str] = []
    """The employers to which the last question was confined."""

    def criteria(self) -> Criteria:
        return Criteria(
            **self.model_dump(include={"prefectures", "not_prefectures", "sort", "descending", "among"}),
            industries=[name for key in self.industries for name in SECTORS[key].official],
            not_industries=[name for key in self.not_industries for name in SECTORS[key].official],
            listed="listed" in self.only,
            no_holdings="no_holdings" in self.only,
            bounds=[Bound(**limit.model_dump()) for limit in self.limits],
        )

    def changed(self, change: Change) -> "Query":
        new = Query() if change.action == "new" else self.model_copy(update={"offset": 0, "shown": []}, deep=True)
        new.among = self._among(change)
        new.picked = bool(change.count or new.among)
        for field, name in (("industries", "industry"), ("prefectures", "place")):
            wanted, unwanted = getattr(change, field), getattr(change, f"not_{field}")
            old, old_not = ([], []) if name in change.drop else (getattr(new, field), getattr(new, f"not_{field}"))
            kept = [*old, *wanted] if change.also or not wanted else wanted
            setattr(new, field, [each for each in dict.fromkeys(kept) if each not in unwanted])
            setattr(new, f"not_{field}", [each for each in dict.fromkeys([*old_not, *unwanted]) if each not in wanted])
        new.only = [each for each in dict.fromkeys([*new.only, *change.only]) if each not in change.drop]
        earlier = [limit for limit in new.limits if limit.metric not in change.drop]
        asked = {(wish.metric, wish.side): _limit(wish, earlier) for wish in change.wishes}
        kept_limits = [
            _moved(limit, -1) if limit.metric in change.loosen else limit
            for limit in earlier
            if not any(_replaces(other, limit) for other in asked.values())
        ]
        new.limits = [*kept_limits, *asked.values()]
        if change.sort:
            new.sort, new.descending = change.sort, change.descending
        new.not_applied = list(dict.fromkeys([*new.not_applied, *change.not_applied]))[-6:]
        return new

    def _among(self, change: Change) -> list[str]:
        """ "Of those, the ones in Osaka" narrows the whole search if only its first page was shown."""
        if not change.of_listed or change.action == "new" or not (change.sort or self.picked):
            return []
        listed = [each.name if each.id == as_written(each.name) else each.id for each in self.shown]
        return self.among if self.among and len(listed) < 2 else listed


def better_side(metric: str) -> Side:
    """Which limit a bare number is."""
    return "max" if metric in LOWER_IS_BETTER or metric == "average_age" else "min"


def _limit(wish: Wish, earlier: list[Limit]) -> Limit:
    if wish.value is not None:
        return Limit(metric=wish.metric, side=wish.side, value=wish.value, strict=wish.strict, vague=wish.words)
    measure, most = MEASURES[wish.metric], wish.side == "max"
    value = measure.low if most else measure.high
    for limit in earlier:
        if (limit.metric, limit.side) == (wish.metric, wish.side):  # "even less overtime"
            return _moved(limit, 1).model_copy(update={"vague": wish.words})
    return Limit(metric=wish.metric, side=wish.side, value=value, strict=most, vague=wish.words)


def _moved(limit: Limit, tighter: int) -> Limit:
    step = MEASURES[limit.metric].step * tighter * (1 if limit.side == "min" else -1)
    value = limit.value + step if limit.value + step > 0 else limit.value / 2
    return limit.model_copy(update={"value": value, "vague": ""})


def _replaces(new: Limit, old: Limit) -> bool:
    """The same limit anew, or one that nobody could meet beside it."""
    return new.metric == old.metric and (new.side == old.side or not (old.admits(new.value) and new.admits(old.value)))


def standing(turn: Turn) -> Query | None:
    """The thread's search. None if there is none, or it was edited into something else."""
    try:
        query = Query.model_validate(turn.state.get(KEY.name) or None)
    except ValidationError:
        return None
    metrics = {query.sort, *(limit.metric for limit in query.limits)} - {""}
    sound = metrics <= MEASURES.keys() and {*query.industries, *query.not_industries} <= SECTORS.keys()
    return query if sound and query.offset >= 0 and {*query.only} <= {*OTHER_CRITERIA} else None


def just_searched(turn: Turn) -> bool:
    return bool(turn.pending.get(KEY.name))
