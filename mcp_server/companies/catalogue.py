"""The figures we know of, the range in which each is believed, and the sources they come from."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple


class Metric(NamedTuple):
    unit: str
    low: float
    high: float


METRICS = {
    "average_salary": Metric("yen", 1_200_000, 50_000_000),
    "offered_salary": Metric("yen", 1_200_000, 50_000_000),
    "starting_salary": Metric("yen/month", 100_000, 1_500_000),
    "overtime_hours": Metric("hours/month", 0, 150),
    "scheduled_overtime_hours": Metric("hours/month", 0, 150),
    # Leave carried over from last year takes the rate past 100.
    "paid_leave_rate": Metric("%", 0, 200),
    "paid_leave_days": Metric("days", 0, 45),
    "annual_holidays": Metric("days", 50, 200),
    "women_managers": Metric("%", 0, 100),
    "women_pay_ratio": Metric("%", 10, 200),
    "average_age": Metric("years", 18, 75),
    "average_tenure": Metric("years", 0.1, 45),
    "graduate_turnover": Metric("%", 0, 100),
    "employees": Metric("people", 1, 3_000_000),
    "group_employees": Metric("people", 1, 3_000_000),
    "salary_growth": Metric("%/year", -30, 30),
    "staff_growth": Metric("%/year", -50, 100),
}

Family = Literal["edinet", "jfinance", "positivedb", "shokuba", "own"]

# Between figures of the same date, the earlier source here wins.
SOURCES: dict[str, Family] = {
    "chat": "own",
    "sheet": "own",
    "edinet_filing": "edinet",
    "edinet_prime": "edinet",
    "jfinance": "jfinance",
    "edinet_employees": "edinet",
    "edinet_history": "edinet",
    "edinet_list": "edinet",
    "positivedb": "positivedb",
    "positivedb_extract": "positivedb",
    "shokuba": "shokuba",
}

SOURCE_NAMES: dict[Family, str] = {
    "edinet": "EDINET 有価証券報告書",
    "jfinance": "EDINET 有価証券報告書 (jfinance)",
    "positivedb": "厚生労働省 女性の活躍推進企業データベース",
    "shokuba": "厚生労働省 しょくばらぼ",
    "own": "自分で入力した数字 (your own figure)",
}


class Value(NamedTuple):
    metric: str
    value: float | None
    """None for a value that was withheld."""
    scope: str = ""
    """Whom the figure covers, in the source's words."""
    group: bool = False
    """One of several staff groups, as opposed to the employer's overall figure."""


def checked(metric: str, value: float | None, scope: str = "", group: bool = False) -> list[Value]:
    """Nothing for a blank. A value outside its range is withheld, never repaired."""
    if value is None:
        return []
    believed = METRICS[metric].low <= value <= METRICS[metric].high
    return [Value(metric, round(value, 2) if believed else None, scope[:60], group)]


@dataclass(slots=True)
class Record:
    """What one source says about one employer."""

    employer_id: str
    source: str
    figures: list[Value]
    slot: str = ""
    name: str = ""
    edinet_code: str = ""
    industry: str = ""
    place: str = ""
    holding: bool | None = None
    as_of: str = ""
    updated: str = ""
    """Of two versions of a record, the later `updated` is kept."""
    document: str = ""

    @classmethod
    def from_row(cls, row: Any) -> "Record":
        fields = {name: row[name] for name in cls.__slots__}
        return cls(**{**fields, "figures": [Value(*figure) for figure in row["figures"]]})
