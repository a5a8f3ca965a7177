"""The company tools and what they return. The server imports this, so it stays light."""

import datetime as dt
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from ...tools.contract import Tool
from ...tools.employers import Company, Named

DimensionName = Literal["pay", "workplace", "stability", "prospects"]
Step = Literal["downloading", "listing", "reading", "saving"]
Problem = Literal["implausible", "currency", "range", "period"]
LOWER_IS_BETTER = {"overtime_hours", "scheduled_overtime_hours", "graduate_turnover"}
STAND_INS = {"overtime_hours": ("scheduled_overtime_hours",)}
"""What a search goes by when an employer lacks the metric itself."""


def is_doubtful(metric: str, value: float, own: bool) -> bool:
    """Employers report their own overtime, and a 0 there may stand for a blank."""
    return value == 0 and metric.endswith("overtime_hours") and not own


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
    scope: str = Field(default="", description="The staff or the years that it covers.")
    document: str = ""
    own: bool = False
    one_group: bool = Field(default=False, description="It covers one staff group, and not all or the regular staff.")
    rank: Rank | None = None

    @property
    def doubtful(self) -> bool:
        return self.one_group or is_doubtful(self.metric, self.value, self.own)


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


class Listed(Company):
    holding: bool
    figures: dict[str, Figure]


class Found(BaseModel):
    companies: list[Listed]
    more: bool


class Bound(BaseModel):
    metric: str = Field(description="Such as average_salary, overtime_hours, paid_leave_rate or employees.")
    side: Literal["min", "max"] = Field(description="Whether `value` is the least or the most.")
    value: float = Field(allow_inf_nan=False, description="In the metric's unit: yen, hours a month, per cent.")
    strict: bool = Field(default=False, description="`value` itself does not pass.")

    def admits(self, value: float) -> bool:
        return not self.strict if value == self.value else (value > self.value) == (self.side == "min")


class Criteria(BaseModel):
    industries: list[str] = Field(default=[], description="Any of these parts of an industry's Japanese name.")
    not_industries: list[str] = Field(default=[], description="None of these.")
    prefectures: list[str] = Field(default=[], description="Where the head office is, such as 大阪府.")
    not_prefectures: list[str] = Field(default=[], description="Where it is not.")
    listed: bool = Field(default=False, description="Only listed companies.")
    no_holdings: bool = Field(default=False, description="No holding companies.")
    among: list[str] = Field(default=[], max_length=100, description="Only these employers, by id or exact name.")
    bounds: Sequence[Bound] = Field(default=[], max_length=40, description="Limits on figures.")
    sort: str = Field(default="", description="A metric. By default pay, or else the first that has a limit.")
    descending: bool = Field(default=True, description="The order of `sort`.")

    @property
    def order(self) -> tuple[str, bool]:
        """The metric, and whether the highest comes first."""
        if self.sort:
            return self.sort, self.descending
        limits = [bound for bound in self.bounds if bound.metric != "employees"]
        if not limits or any(bound.metric == "average_salary" for bound in limits):
            return "average_salary", True
        return limits[0].metric, limits[0].side == "min"

    @property
    def shown(self) -> list[str]:
        asked = [self.order[0], *(bound.metric for bound in self.bounds)]
        return list(dict.fromkeys([*asked, "average_salary", "overtime_hours"]))


class Match(Listed):
    english_name: str
    prefecture: str

    def figure(self, metric: str) -> Figure | None:
        """The one that a search went by, or else a doubtful one."""
        found = [self.figures[each] for each in (metric, *STAND_INS.get(metric, ())) if each in self.figures]
        return min(found, key=lambda figure: figure.doubtful, default=None)


class Matches(BaseModel):
    companies: list[Match]
    total: int
    left_out: int = Field(description="Employers that fail no criterion, but lack what one of them needs.")
    lacking: dict[str, int] = Field(description="Of those, how many lack each metric, the `industry` or the `place`.")
    doubtful: int = Field(description="Of those, how many have such a figure, but a doubtful one.")
    unsorted: int = Field(description="Matches that stand last, as they lack the figure that is sorted by.")
    near: dict[str, int] = Field(description="For each criterion, how many fail it alone.")


class OwnFigure(BaseModel):
    company: Company
    figure: Figure


class OwnFigures(BaseModel):
    figures: list[OwnFigure]


class Skipped(BaseModel):
    reason: str
    explanation: str
    rows: int = 0
    examples: list[str] = []


class Report(BaseModel):
    sources: list[str] = []
    taken: int = 0
    changed: int = Field(default=0, description="Records added or updated: 0 when the same file is imported again.")
    skipped: list[Skipped] = []
    withheld: int = Field(default=0, description="Implausible or unreadable values left out of rows that were taken.")
    withheld_examples: list[str] = []
    notes: list[str] = []


class Job(BaseModel):
    id: str
    kind: str
    title: str
    status: Literal["running", "done", "failed", "cancelled"] = "running"
    step: Step = "reading"
    fraction: float = 0
    report: Report | None = None
    error: str = ""


class Load(BaseModel):
    source: str
    family: str
    origin: str
    employers: int
    newest: str
    loaded_at: dt.datetime
    shared: bool


class Status(BaseModel):
    list_date: str
    listed_companies: int
    loads: list[Load]
    jobs: list[Job]
    industries: list[str]
    web: bool
    edinet_key: bool
    jfinance: bool


class Changed(BaseModel):
    records: int


class Noted(BaseModel):
    company: Company
    metric: str
    unit: str
    value: float | None
    problem: Problem | None = Field(description="Why it was not kept.")


class Notes(BaseModel):
    figures: list[Noted]


class Said(BaseModel):
    name: str = Field(description="The employer as the text names it. Empty if it names none.")
    words: str
    metric: str
    unit: str
    value: float | None
    problem: Problem | None = Field(description="Why it cannot be kept.")


class Stated(BaseModel):
    figures: list[Said]
    rest: str = Field(description="The text without its names, labels and figures. Empty for a quote.")


class Own(BaseModel):
    company: str = Field(pattern=r"\S", max_length=200, description="The employer's name or id.")
    metric: str = Field(description="As `read_company_figures` gives it.")
    value: float = Field(description="In the metric's unit: yen, hours a month, per cent.")


READ_COMPANY_FIGURES = Tool("read_company_figures", Stated)
KEEP_COMPANY_FIGURES = Tool("keep_company_figures", Changed)
RESOLVE_COMPANY = Tool("resolve_company", Named)
RATE_COMPANY = Tool("rate_company", Profile)
COMPARE_COMPANIES = Tool("compare_companies", Comparison)
SEARCH_COMPANIES = Tool("search_companies", Found)
SCREEN_COMPANIES = Tool("screen_companies", Matches)
LIST_OWN_FIGURES = Tool("list_own_company_figures", OwnFigures)
REMOVE_OWN_FIGURES = Tool("remove_own_company_figures", OwnFigures)
RESTORE_OWN_FIGURES = Tool("restore_own_company_figures", OwnFigures)
COMPANY_DATA_STATUS = Tool("company_data_status", Status)
IMPORT_COMPANY_FILE = Tool("import_company_file", Job)
DOWNLOAD_COMPANY_DATA = Tool("download_company_data", Job)
COMPANY_JOB = Tool("company_job", Job)
CANCEL_COMPANY_JOB = Tool("cancel_company_job", Job)
FETCH_COMPANY_PAY = Tool("fetch_company_pay", Changed)
SET_JFINANCE = Tool("set_jfinance", Status)
FORGET_COMPANY_FIGURES = Tool("forget_company_figures", Changed)
