"""Employers in words, for the model: their figures with sources and cautions, and what we lack."""

from collections.abc import Mapping, Sequence
from typing import Any

from .replies import figure_line, why_no_figures
from .terms import term
from .tools import Profile, Status
from .wording import DIMENSIONS, METRICS, amount, cautions, overall, standing

_EXPECTED = ("average_salary", "starting_salary", "overtime_hours", "paid_leave_rate", "average_tenure")
_BRIEF = (*_EXPECTED, "offered_salary", "scheduled_overtime_hours")
_IN_FULL = 3


def of_companies(companies: Sequence[Profile], status: Status) -> str:
    """With many employers only the main figures have their rank and source, so that a small model's context holds."""
    blocks = [_of(company, status, len(companies) <= _IN_FULL) for company in companies]
    return "\n".join([*blocks, *(f"Caution: {caution.en}" for caution in cautions(companies))])


def _of(company: Profile, status: Status, in_full: bool) -> str:
    listing = "" if company.listed is None else "listed" if company.listed else "not listed"
    about = filter(None, [company.english_name, term(company.industry).en, listing, company.ticker])
    found = [f"## {company.name} ({'; '.join(about) or 'nothing is known of it'})"]
    for metric, figure in company.figures.items():
        line = f"{METRICS[metric].en}: {amount(figure).en}"
        if in_full or figure.own or metric in _BRIEF:
            line = figure_line(figure).en
            if rank := figure.rank:
                line += f", {standing(rank).en}, median {amount(figure, rank.median).en}"
        found.append(f"- {line}")
    own = [metric for metric, figure in company.figures.items() if figure.own]
    found += [f"- Official: {figure_line(figure).en}" for figure in company.other_figures if figure.metric in own][:4]
    if company.rating.overall is not None:
        scores = [f"{DIMENSIONS[name].en} {d.score}" for name, d in company.rating.dimensions.items() if d.score]
        found.append(f"- Our score, from these ranks: {overall(company.rating).en}; {', '.join(scores)}")
    if lacking := [METRICS[metric].en for metric in _EXPECTED if metric not in company.figures]:
        found.append(f"- We lack: {', '.join(lacking)}. {why_no_figures(company, status).en}")
    return "\n".join(found)


def in_words(data: Mapping[str, Any]) -> str:
    """What a card shows beyond the reply's text, which has the main figures."""
    if data.get("follow_up"):
        return ""
    found = [
        f"{company['short_name']}, {kind}: {'; '.join(point['en'] for point in company[kind])}"
        for company in data.get("comparison_data") or ()
        for kind in ("strengths", "weaknesses")
        if company[kind]
    ]
    if rating := data.get("company_rating"):
        scores = [f"{title.en} {rating[name]}" for name, title in DIMENSIONS.items() if rating[name]]
        found += [f"Scores out of 5: {', '.join(scores)}"] * bool(scores)
    if opinion := data.get("impression") or data.get("advice"):
        found.insert(0, f"Unverified opinion: {opinion['text']}")
    return "\n".join(found)
