"""Filters employers by industry, pay and overtime."""

from collections.abc import Iterator

import sqlalchemy as sa

from agent.skills.companies.tools import Found, Listed

from ..database import database
from . import store
from .figures import choose
from .names import employers_in, resolve
from .rating import figure, is_holding
from .registry import Employer, registry
from .results import company_of
from .schema import records
from .spelling import name_key

SHOWN = (
    "average_salary",
    "starting_salary",
    "overtime_hours",
    "scheduled_overtime_hours",
    "paid_leave_rate",
    "average_tenure",
)


def industries(user: str) -> list[str]:
    """The stock exchange's, then those that only the ministry's lists or the user's sheet use."""
    with database().connect() as connection:
        stored = connection.scalars(sa.select(records.c.industry).distinct().where(store.visible(user))).all()
    filed = sorted(registry().by_industry, key=lambda name: -len(registry().by_industry[name]))
    return list(dict.fromkeys([*filed, *sorted(filter(None, stored))]))


def _candidates(
    user: str, name: str, industry: str, min_salary: int | None, max_overtime: float | None
) -> Iterator[Employer]:
    """Everyone who may match, best paid first. It goes by any of an employer's records, so the caller checks again."""
    filers = registry().by_industry.get(industry, []) if industry else list(registry().by_ticker.values())
    salary, overtime = sa.func.max(records.c.salary), sa.func.min(records.c.overtime)
    query = sa.select(records.c.employer_id).where(store.visible(user)).group_by(records.c.employer_id)
    if key := name_key(name):
        found = resolve(user, name)
        yield from [found.employer] if found.employer and found.known else found.candidates
        query = query.where(records.c.name_key.contains(key, autoescape=True))
        filers = [e for e in filers if key in name_key(e.name) or key in name_key(e.english_name)]
    if industry:
        query = query.where((records.c.industry == industry) | records.c.employer_id.in_([e.id for e in filers]))
    if min_salary:
        query = query.having(salary >= min_salary)
    if max_overtime is not None:
        query = query.having(overtime <= max_overtime)
    with database().connect() as connection:
        ids = connection.scalars(
            query.order_by(salary.desc().nulls_last(), overtime.nulls_last(), records.c.employer_id)
        ).all()
    for batch in store.batches(ids, 200):
        others = employers_in(store.records_with_ids(user, [id for id in batch if id not in registry().by_id]))
        named = {id: employer for employer in others for id in employer.ids}
        yield from (employer for id in batch if (employer := registry().by_id.get(id) or named.get(id)))
    if not min_salary and max_overtime is None:
        yield from sorted(filers, key=lambda employer: -(employer.capital_yen or 0))


def search(
    user: str, name: str, industry: str, min_salary: int | None, max_overtime: float | None, limit: int
) -> Found:
    found: dict[str, Listed] = {}
    for employers in store.batches(_candidates(user, name, industry, min_salary, max_overtime), 200):
        stored = store.records_of(user, employers)
        for employer in employers:
            chosen = choose(stored[employer.id])
            salary = chosen.figures.get("average_salary")
            overtime = next((r for m, r in chosen.figures.items() if m.endswith("overtime_hours") and r.rankable), None)
            if (
                (not industry or employer.industry == industry)
                and (not min_salary or (salary and salary.value >= min_salary))
                and (max_overtime is None or (overtime and overtime.value <= max_overtime))
            ):
                found[employer.id] = Listed(
                    **company_of(employer).model_dump(),
                    holding=is_holding(employer, stored[employer.id], chosen),
                    figures={metric: figure(chosen.figures[metric]) for metric in SHOWN if metric in chosen.figures},
                )
        if len(found) > limit:
            break
    companies = list(found.values())
    if not name:
        companies.sort(key=lambda c: -c.figures["average_salary"].value if "average_salary" in c.figures else 0)
    return Found(companies=companies[:limit], more=len(companies) > limit)
