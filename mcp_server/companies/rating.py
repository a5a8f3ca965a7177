"""Scores from 1 to 5, from where an employer's figures rank among its industry's. docs/companies.md has the method."""

import bisect
import re
import statistics
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache

from agent.skills.companies.tools import LOWER_IS_BETTER, Dimension, DimensionName, Figure, Profile, Rank, Rating, Year

from . import store
from .catalogue import METRICS, SOURCE_NAMES, SOURCES, Record
from .figures import Chosen, Reading, choose
from .names import employers_in
from .registry import Employer, registry
from .results import company_of

MIN_PEERS = 5
# Each part of a dimension: its weight, and the metrics that can fill it, the first available one being used.
DIMENSIONS: dict[DimensionName, list[tuple[int, tuple[str, ...]]]] = {
    "pay": [(2, ("average_salary",)), (1, ("starting_salary",))],
    "workplace": [
        (3, ("overtime_hours", "scheduled_overtime_hours")),
        (2, ("paid_leave_rate", "paid_leave_days")),
        (1, ("annual_holidays",)),
        (1, ("women_managers",)),
        (1, ("women_pay_ratio",)),
    ],
    "stability": [(2, ("average_tenure",)), (1, ("graduate_turnover",)), (1, ("group_employees", "employees"))],
    "prospects": [(1, ("salary_growth",)), (1, ("staff_growth",))],
}
RANKED = {metric for parts in DIMENSIONS.values() for _, metrics in parts for metric in metrics}
_SIZE = {"group_employees", "employees"}
_HOLDING_NAME = re.compile(r"(?i)ホールディング|フィナンシャル・?グループ|グループ本社|holdings")


class View:
    """A user, equal to every other who sees the same lists, so that they share cached peers."""

    def __init__(self, user: str) -> None:
        self.user = user
        self.key: Hashable = tuple(tuple(load) for load in store.loaded(user) if load.source != "chat")

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self.key == other.key


@lru_cache(maxsize=128)
def _peers(view: View, industry: str, filers: bool) -> dict[str, list[float]]:
    """Each metric's values, sorted: of an industry, or with none of all listed companies and the user's sheet."""
    groups: dict[str, list[Record]] = defaultdict(list)
    if filers:
        groups = store.records_of(view.user, registry().by_industry[industry])
    elif industry:
        for record in store.records_in_industry(view.user, industry):
            groups[record.employer_id].append(record)
    else:
        own = employers_in(record for record in store.own_records(view.user) if record.source == "sheet")
        groups = store.records_of(view.user, [*registry().by_ticker.values(), *own])
    values: dict[str, list[float]] = defaultdict(list)
    for records in groups.values():
        for metric, reading in choose([r for r in records if r.source != "chat"], own_first=False).figures.items():
            if reading.rankable:
                values[metric].append(reading.value)
    return {metric: sorted(found) for metric, found in values.items()}


def _rank(view: View, employer: Employer, reading: Reading) -> Rank | None:
    if reading.metric not in RANKED or not reading.rankable:
        return None
    for industry in dict.fromkeys([employer.industry, ""]):
        filers = bool(employer.edinet_code) and industry in registry().by_industry
        values = list(_peers(view, industry, filers).get(reading.metric, []))
        if len(values) < MIN_PEERS:
            continue
        if reading.value not in values:
            bisect.insort(values, reading.value)
        worse, better = (
            bisect.bisect_left(values, reading.value),
            len(values) - bisect.bisect_right(values, reading.value),
        )
        if reading.metric in LOWER_IS_BETTER:
            worse, better = better, worse
        ties = len(values) - 1 - worse - better
        percentile = round((worse + ties / 2) / (len(values) - 1), 3)
        median = round(statistics.median(values), 1)
        return Rank(position=better + 1, of=len(values), percentile=percentile, median=median, industry=industry)
    return None


def figure(reading: Reading, rank: Rank | None = None) -> Figure:
    unit, record = METRICS[reading.metric].unit, reading.record
    return Figure(
        metric=reading.metric,
        value=round(reading.value) if unit.startswith(("yen", "people")) else reading.value,
        unit=unit,
        source=SOURCE_NAMES[SOURCES[record.source]],
        source_id=SOURCES[record.source],
        date=record.as_of,
        scope=reading.scope,
        document=record.document,
        own=reading.own,
        one_group=reading.one_group,
        rank=rank,
    )


def rate(figures: dict[str, Figure]) -> Rating:
    ranks = {metric: figure.rank.percentile for metric, figure in figures.items() if figure.rank}
    dimensions = {}
    for name, parts in DIMENSIONS.items():
        used = {found[0]: weight for weight, metrics in parts if (found := [m for m in metrics if m in ranks])}
        # Size alone says too little about whether people stay.
        if used.keys() <= _SIZE:
            dimensions[name] = Dimension(score=None, based_on=[])
            continue
        percentile = statistics.fmean([ranks[metric] for metric in used], list(used.values()))
        dimensions[name] = Dimension(score=round(1 + 4 * percentile, 1), based_on=list(used))
    scores = [dimension.score for dimension in dimensions.values() if dimension.score is not None]
    overall = round(statistics.fmean(scores), 1) if scores else None
    return Rating(overall=overall, rests_on=len(scores), dimensions=dimensions)


def is_holding(employer: Employer, records: Sequence[Record], chosen: Chosen) -> bool:
    if any(record.holding for record in records) or _HOLDING_NAME.search(employer.name):
        return True
    if any(record.holding is False for record in records):
        return False
    # Trading houses and makers with factories abroad come down to about 4%.
    parent, group = chosen.figures.get("employees"), chosen.figures.get("group_employees")
    return bool(parent and group and parent.value < group.value * 0.03)


def profile(user: str, employer: Employer, known: bool = True) -> Profile:
    view, records = View(user), store.records_of(user, [employer])[employer.id]
    chosen = choose(records)
    figures = {metric: figure(reading, _rank(view, employer, reading)) for metric, reading in chosen.figures.items()}
    filer = employer.edinet_code in registry().by_id
    listing = next((r for r in records if SOURCES[r.source] != "own" and r.name), None)
    return Profile(
        **company_of(employer).model_dump(),
        known=known,
        abroad=employer.abroad,
        listed=employer.listed,
        holding=is_holding(employer, records, chosen),
        english_name=employer.english_name,
        edinet_code=employer.edinet_code,
        corporate_number=employer.corporate_number,
        capital_yen=employer.capital_yen,
        year_end=employer.year_end,
        facts_source="EDINET コードリスト" if filer else SOURCE_NAMES[SOURCES[listing.source]] if listing else "",
        facts_date=registry().date if filer else listing.as_of if listing else "",
        figures=figures,
        other_figures=[figure(reading) for reading in chosen.others],
        withheld=sorted(chosen.withheld),
        salary_history=[Year(date=r.record.as_of, average_salary=round(r.value)) for r in chosen.salaries[-10:]],
        rating=rate(figures),
    )
