"""How the tools take and give an employer. Their results are in `agent.skills.companies.tools`."""

from typing import Annotated

from pydantic import Field

from agent.tools.employers import Company

from .registry import Employer
from .spelling import short_name

Name = Annotated[
    str, Field(pattern=r"\S", max_length=200, description="A name in any language, a brand, a ticker or an id.")
]


def company_of(employer: Employer) -> Company:
    return Company(
        id=employer.id,
        name=employer.name,
        short_name=short_name(employer.name),
        ticker=employer.ticker,
        industry=employer.industry,
        address=employer.address,
    )
