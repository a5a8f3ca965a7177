"""The tools that look employers up. Those that bring figures in are in `data_tools` and `remarks`."""

import threading
from typing import Annotated

from fastmcp import FastMCP
from pydantic import Field

from agent.skills.companies.tools import Comparison, Criteria, Found, Matches, Profile
from agent.tools.employers import Mentioned, Mentions, Named

from ..config import current_user
from ..refusal import Refusal
from . import comparison, data_tools, mentions, own_tools, remarks, screening, search
from .catalogue import METRICS
from .names import Resolution, one_employer, resolve
from .rating import profile
from .registry import registry
from .results import Name, company_of

MAX_COMPARED = 6


def register(server: FastMCP) -> None:
    for tool in (find_companies, resolve_company, rate_company, compare_companies, search_companies, screen_companies):
        server.tool(tool, annotations={"readOnlyHint": True, "openWorldHint": False})
    data_tools.register(server)
    remarks.register(server)
    own_tools.register(server)
    # The list takes a third of a second to read, which the first question should not wait for.
    threading.Thread(target=registry, name="companies-list", daemon=True).start()


def _named(text: str, resolution: Resolution) -> Named:
    return Named(
        text=text,
        company=company_of(resolution.employer) if resolution.employer else None,
        candidates=[company_of(employer) for employer in resolution.candidates],
        known=resolution.known,
    )


def find_companies(text: str, guess: bool = False) -> Mentions:
    """The employers named in a sentence. With `guess`, also its likely subject when no list holds that name.

    Args:
        text: A sentence in Japanese, Chinese or English.
        guess: Whether the text is known to be about employers.
    """
    return Mentions(
        mentions=[
            Mentioned(
                **dict(_named(found.text, found.resolution)),
                start=found.start,
                end=found.end,
                sure=found.sure,
                related=found.related,
            )
            for found in mentions.find(current_user(), text, guess)
        ]
    )


def resolve_company(name: Name) -> Named:
    """Which employer a name means, or the candidates to ask about."""
    return _named(name, resolve(current_user(), name))


def rate_company(name: Name) -> Profile:
    """An employer's facts and figures, each with source and date, and its 1-5 scores from its rank in its industry.

    Average salary is for all staff of the filing company, in yen, and is not starting pay.
    """
    return profile(current_user(), *one_employer(current_user(), name))


def compare_companies(
    names: Annotated[list[Name], Field(min_length=2, max_length=MAX_COMPARED, description="The employers to compare.")],
) -> Comparison:
    """Employers' figures and scores side by side, with the strengths and weaknesses that the figures show."""
    companies = {company.id: company for company in map(rate_company, names)}
    if len(companies) < 2:
        raise Refusal("same_employer", "These names all mean the same employer. Name two different ones.")
    return comparison.compare(list(companies.values()))


def search_companies(
    name: Annotated[str, Field(max_length=200, description="A name, or a part of one.")] = "",
    industry: Annotated[str, Field(description="In Japanese, such as 情報・通信業 or 輸送用機器.")] = "",
    min_salary_yen: Annotated[int | None, Field(ge=0, le=10**9, description="Average annual pay.")] = None,
    max_overtime_hours: Annotated[float | None, Field(ge=0, description="A month.")] = None,
    limit: Annotated[int, Field(ge=1, le=300, description="How many to return.")] = 10,
) -> Found:
    """Employers that meet the conditions, best paid first. One without a figure that is filtered on is left out."""
    return search.search(current_user(), name.strip(), industry.strip(), min_salary_yen, max_overtime_hours, limit)


def screen_companies(
    criteria: Annotated[Criteria, Field(description="All of them must be met.")],
    offset: Annotated[int, Field(ge=0, description="How many matches to pass over.")] = 0,
    limit: Annotated[int, Field(ge=1, le=4000, description="How many to return.")] = 10,
) -> Matches:
    """Employers by industry, prefecture and any figure, with how many were left out. No doubtful figure matches."""
    if set(criteria.shown) - METRICS.keys():
        raise Refusal("no_such_metric", f"Each `metric`, and `sort`, must be one of: {', '.join(METRICS)}.")
    return screening.screen(current_user(), criteria, offset, limit)
