"""What the tools return."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from agent.tools.employers import Company

from .registry import Employer
from .spelling import short_name

DimensionName = Literal["pay", "workplace", "stability", "prospects"]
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


class Rank(BaseModel):
    position: int
    of: int
    percentile: float = Field(description="0 is the worst of the peers and 1 the best.")
    median: float
    industry: str = Field(description="Empty when the peers are of all industries.")


class Figure(BaseModel):
    metric: str
    value: int | float
    unit: str
    source: str
    source_id: str
    date: str
    scope: str = Field("", description="The staff or the years that it covers.")
    document: str = ""
    own: bool = False
    rank: Rank | None = None


class Dimension(BaseModel):
    score: float | None = Field(description="1 to 5; null without a figure to rank.")
    based_on: list[str]


class Rating(BaseModel):
    overall: float | None
    rests_on: int = Field(description="How many of the four dimensions have a score.")
    dimensions: dict[DimensionName, Dimension]


class Year(BaseModel):
    date: str
    average_salary: int


class Profile(Company):
    known: bool
    abroad: bool
    listed: bool | None
    holding: bool
    english_name: str
    edinet_code: str
    corporate_number: str
    capital_yen: int | None
    year_end: str
    facts_source: str
    facts_date: str
    figures: dict[str, Figure] = Field(description="The figure in use for each metric. Pay is in yen.")
    other_figures: list[Figure] = Field(description="Staff groups, and official figures behind the user's own.")
    withheld: list[str] = Field(description="Metrics whose published value is implausible.")
    salary_history: list[Year]
    rating: Rating


class Point(BaseModel):
    metric: str
    basis: Literal["compared", "peers"] = Field(description="Against the others compared, or against its peers.")


class Verdict(BaseModel):
    id: str
    strengths: list[Point]
    weaknesses: list[Point]


class Comparison(BaseModel):
    companies: list[Profile]
    verdicts: list[Verdict]
