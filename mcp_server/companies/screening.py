"""Finds employers by criteria, and counts those that could not be judged."""

import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import isnan, nan
from typing import NamedTuple

import sqlalchemy as sa

from agent.skills.companies.tools import STAND_INS, Criteria, Match, Matches

from ..database import database
from . import store
from .catalogue import METRICS, SOURCES, Record
from .figures import choose
from .names import employers_in
from .prefectures import prefecture_of
from .rating import View, figure, is_holding
from .registry import Employer, registry
from .results import company_of
from .schema import records

_COLUMN = {metric: column for column, metric in enumerate(METRICS)}


class _Row(NamedTuple):
    """An employer in little memory: the ministry's lists hold over 100,000."""

    employer: Employer
    industry: str
    prefecture: str
    holding: bool
    values: "array[float]"
    """NaN where there is no figure to trust."""
    doubtful: tuple[str, ...]

    def value(self, metric: str) -> float | None:
        found = (self.values[_COLUMN[each]] for each in (metric, *STAND_INS.get(metric, ())))
        return next((value for value in found if not isnan(value)), None)


def _row(employer: Employer, found: Sequence[Record]) -> _Row:
    chosen = choose(found)
    trusted = {metric: reading.value for metric, reading in chosen.figures.items() if reading.rankable}
    reported = [record.place for record in found if SOURCES[record.source] in ("positivedb", "shokuba")]
    return _Row(
        employer,
        sys.intern(employer.industry or next((record.industry for record in found if record.industry), "")),
        next(filter(None, map(prefecture_of, [employer.address, *reported])), ""),
        is_holding(employer, found, chosen),
        array("d", (trusted.get(metric, nan) for metric in METRICS)),
        tuple(chosen.figures.keys() - trusted.keys()),
    )


def _rows(user: str, employers: Iterable[Employer], remarks: bool) -> Iterator[_Row]:
    for batch in store.batches(employers):
        stored = store.records_of(user, batch)
        for employer in batch:
            yield _row(employer, [record for record in stored[employer.id] if remarks or record.source != "chat"])


@lru_cache(maxsize=4)
def _published(view: View) -> dict[str, _Row]:
    """Listed companies and whoever a file names. It leaves out remarks, so that users can share it."""
    query = sa.select(records.c.employer_id, records.c.name, records.c.edinet_code, records.c.industry, records.c.place)
    with database().connect() as connection:
        named = connection.execute(query.where(store.visible(view.user), records.c.source != "chat").distinct())
        others = employers_in(Record(source="", figures=[], **row) for row in named.mappings())
    employers = {employer.id: employer for employer in (*registry().by_ticker.values(), *others)}
    return {row.employer.id: row for row in _rows(view.user, employers.values(), remarks=False)}


def _everyone(user: str) -> Iterable[_Row]:
    rows = _published(View(user))
    remarked = employers_in(record for record in store.own_records(user) if record.source == "chat")
    employers = [rows[each.id].employer if each.id in rows else each for each in remarked]
    return (rows | {row.employer.id: row for row in _rows(user, employers, remarks=True)}).values()


def _tests(row: _Row, criteria: Criteria) -> Iterator[tuple[str, bool | None]]:
    """For each criterion: met, not met, or None if the data does not say."""
    if criteria.industries or criteria.not_industries:
        wanted = not criteria.industries or any(part in row.industry for part in criteria.industries)
        unwanted = any(part in row.industry for part in criteria.not_industries)
        yield "industry", wanted and not unwanted if row.industry else None
    if criteria.prefectures or criteria.not_prefectures:
        wanted = not criteria.prefectures or row.prefecture in criteria.prefectures
        yield "place", wanted and row.prefecture not in criteria.not_prefectures if row.prefecture else None
    if criteria.listed:
        yield "listed", bool(row.employer.listed)
    if criteria.no_holdings:
        yield "no_holdings", not row.holding
    for bound in criteria.bounds:
        yield bound.metric, None if (value := row.value(bound.metric)) is None else bound.admits(value)
    if criteria.sort and not (criteria.bounds or criteria.among):  # a ranking of nothing else needs its figure
        yield criteria.sort, None if row.value(criteria.sort) is None else True


def screen(user: str, criteria: Criteria, offset: int, limit: int) -> Matches:
    matches, left_out, doubtful = [], 0, 0
    lacking: Counter[str] = Counter()
    near: Counter[str] = Counter()
    for row in _everyone(user):
        if criteria.among and row.employer.id not in criteria.among and row.employer.name not in criteria.among:
            continue
        tests = list(_tests(row, criteria))
        failed = {name for name, met in tests if met is False}
        unknown = {name for name, met in tests if met is None}
        if not (failed or unknown):
            matches.append(row)
        elif not failed:
            left_out += 1
            lacking.update(unknown)
            doubtful += any(each in row.doubtful for name in unknown for each in (name, *STAND_INS.get(name, ())))
        elif len(failed) == 1 and not unknown:
            near.update(failed)
    by, descending = criteria.order

    def place(row: _Row) -> tuple[bool, float, float, str]:
        value = row.value(by)
        return value is None, (value or 0) * (-1 if descending else 1), -(row.value("employees") or 0), row.employer.id

    page = sorted(matches, key=place)[offset : offset + limit]
    stored = store.records_of(user, [row.employer for row in page])
    shown = [each for metric in criteria.shown for each in (metric, *STAND_INS.get(metric, ()))]
    companies = []
    for row in page:
        figures = choose(stored[row.employer.id]).figures
        companies.append(
            Match(
                **company_of(row.employer).model_dump() | {"industry": row.industry},
                english_name=row.employer.english_name,
                prefecture=row.prefecture,
                holding=row.holding,
                figures={metric: figure(figures[metric]) for metric in shown if metric in figures},
            )
        )
    unsorted = sum(row.value(by) is None for row in matches)
    return Matches(
        companies=companies,
        total=len(matches),
        left_out=left_out,
        lacking=lacking,
        doubtful=doubtful,
        unsorted=unsorted,
        near=near,
    )
