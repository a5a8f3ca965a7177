"""From everything the sources say about an employer to the one figure in use for each metric."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from agent.skills.companies.tools import is_doubtful

from .catalogue import METRICS, SOURCES, Record, checked

GROWTH_YEARS = range(3, 6)
_PRIORITY = {source: -place for place, source in enumerate(SOURCES)}
# A staff group that stands for the employer: everyone, or the regular staff that a graduate would join.
_EVERYONE = re.compile(r"^全|すべて|全て|全体|^対象(?:と[すな]る)?(?:労働者|者)|合計")
_REGULAR = re.compile(r"^(?:対象)?(?:正社員|正規(?:雇用)?(?:労働者|社員|従業員|職員)?|正職員|社員|従業員)$")


class Reading(NamedTuple):
    metric: str
    value: float
    scope: str
    record: Record
    group: bool = False

    @property
    def own(self) -> bool:
        return SOURCES[self.record.source] == "own"

    @property
    def one_group(self) -> bool:
        return self.group and not (_EVERYONE.search(self.scope) or _REGULAR.search(self.scope))

    @property
    def rankable(self) -> bool:
        return not (self.one_group or is_doubtful(self.metric, self.value, self.own))


@dataclass
class Chosen:
    figures: dict[str, Reading] = field(default_factory=dict)
    others: list[Reading] = field(default_factory=list)
    withheld: set[str] = field(default_factory=set)
    salaries: list[Reading] = field(default_factory=list)


def _preference(reading: Reading) -> tuple[object, ...]:
    """The user's word, then a figure for all staff, then the newest. No order of import can change it."""
    record = reading.record
    date = record.updated if reading.own else record.as_of
    everyone = not reading.group or bool(_EVERYONE.search(reading.scope))
    # The ministry's head counts and ages are self-reported at any date; a filing's are audited and comparable.
    filed = SOURCES[record.source] in ("edinet", "jfinance") and not reading.metric.startswith("women")
    career_track = reading.group and "総合職" in reading.scope
    return reading.own, reading.rankable, filed, date, everyone, career_track, _PRIORITY[record.source], record.updated


def choose(records: Sequence[Record], own_first: bool = True) -> Chosen:
    chosen = Chosen()
    readings: dict[str, list[Reading]] = {}
    for record in records:
        for metric, value, scope, group in record.figures:
            if value is None:
                chosen.withheld.add(metric)
            else:
                readings.setdefault(metric, []).append(Reading(metric, value, scope, record, group))
    if salaries := readings.get("average_salary"):
        readings["average_salary"] = _in_line(salaries)
        chosen.withheld.add("average_salary")
    for metric, found in readings.items():
        official = [reading for reading in found if not reading.own]
        if not (pool := found if own_first else official or found):
            continue
        best = chosen.figures[metric] = max(pool, key=_preference)
        published = max(official, key=_preference, default=best)
        beside = [r for r in official if r is published or (r.group and r.record is published.record)]
        chosen.others += [reading for reading in beside if reading is not best]
    chosen.withheld -= chosen.figures.keys()
    chosen.salaries = _yearly(readings.get("average_salary", []))
    staff = _yearly(readings.get("employees", []))
    for metric, series in (("salary_growth", chosen.salaries), ("staff_growth", staff)):
        if not _reorganised(staff) and (growth := _growth(metric, series)):
            chosen.figures[metric] = growth
    chosen.figures = {metric: chosen.figures[metric] for metric in METRICS if metric in chosen.figures}
    return chosen


def _in_line(salaries: list[Reading]) -> list[Reading]:
    """Without the published salaries that are over twice or under half of the company's usual one."""
    years = _yearly(salaries)
    if len(years) < 3:
        return salaries
    usual = statistics.median(reading.value for reading in years)
    return [reading for reading in salaries if reading.own or usual / 2 <= reading.value <= usual * 2]


def _yearly(readings: Sequence[Reading]) -> list[Reading]:
    """One filed value a year, oldest first."""
    filed = [r for r in readings if SOURCES[r.record.source] in ("edinet", "jfinance") and r.record.as_of]
    return list({reading.record.as_of[:4]: reading for reading in sorted(filed, key=_preference)}.values())


def _recent(series: Sequence[Reading]) -> list[Reading]:
    return [r for r in series if int(series[-1].record.as_of[:4]) - int(r.record.as_of[:4]) <= GROWTH_YEARS[-1]]


def _reorganised(staff: Sequence[Reading]) -> bool:
    """Staff that halves or doubles in a year means a merger or a new holding company, not growth."""
    return any(not 0.5 <= later.value / earlier.value <= 2 for earlier, later in pairwise(_recent(staff)))


def _growth(metric: str, series: Sequence[Reading]) -> Reading | None:
    if not (recent := _recent(series)):
        return None
    first, last = recent[0], recent[-1]
    since, until = int(first.record.as_of[:4]), int(last.record.as_of[:4])
    if until - since not in GROWTH_YEARS:
        return None
    rate = checked(metric, round(((last.value / first.value) ** (1 / (until - since)) - 1) * 100, 1))[0].value
    return None if rate is None else Reading(metric, rate, f"{since}–{until}", last.record)
