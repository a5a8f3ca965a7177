"""The figures that can be searched on: their names, and what a vague word is taken to mean."""

from typing import Literal, NamedTuple

Side = Literal["min", "max"]


class Measure(NamedTuple):
    unit: str
    words: str
    """A pattern, for lowered text."""
    low: float
    """Little means less than this."""
    high: float
    """Much means this or more."""
    step: float
    """How far "a bit more" moves a limit."""
    range: tuple[float, float]
    """A limit outside it was meant as something else."""


# Of two that fit an amount's unit, the first is meant unless the other is named.
MEASURES = {
    "average_salary": Measure(
        "yen",
        r"年収|年俸|給料|給与|待遇|収入|工资|薪资|薪水|薪酬|年薪|年?收入|年收"
        r"|(?:average )?(?:annual )?(?:salar(?:y|ies)|pay(?:s|ing)?)|paid|income|wages?",
        *(5e6, 7e6, 1e6, (1.2e6, 5e7)),
    ),
    "starting_salary": Measure(
        "yen/month",
        r"初任[給给]|月給|起薪|月薪|(?:starting|monthly) (?:salar(?:y|ies)|pay)",
        *(22e4, 25e4, 2e4, (1e5, 1.5e6)),
    ),
    "overtime_hours": Measure(
        "hours/month",
        r"残業(?![代手])(?:時間)?|加班(?!费)(?:时[间长])?|overtime(?! pay)(?: hours)?|ot",
        20,
        30,
        5,
        (0, 150),
    ),
    "paid_leave_rate": Measure(
        "%",
        r"(?:有給|有休)(?:休暇)?(?:取得率|消化率)?|(?:带薪年?假|年假)(?:使用率)?"
        r"|(?:paid )?leave(?! out)(?: taken| rate)?|pto",
        *(50, 70, 10, (0, 100)),
    ),
    "women_managers": Measure("%", r"女性の?管理[職者层](?:比率|比例)?|(?:women|female) managers?", 5, 15, 5, (0, 100)),
    "graduate_turnover": Measure("%", r"(?:新卒)?離職率|离职率|(?:graduate )?turnover", 10, 30, 5, (0, 100)),
    "annual_holidays": Measure("days", r"(?:年間)?休日|休み|年?休息日|假期|holidays|days off", 110, 120, 5, (50, 200)),
    "average_tenure": Measure("years", r"勤続(?:年数)?|工龄|tenure|length of service", 10, 15, 3, (0, 45)),
    "average_age": Measure("years", r"年齢|年龄|age", 38, 43, 3, (18, 75)),
    "employees": Measure(
        "people",
        r"従業員数?|社員数?|規模|员工(?:人?数)?|人数|规模|employees|staff|headcount|size",
        *(300, 1000, 500, (1, 3e6)),
    ),
    "salary_growth": Measure(
        "%/year", r"(?:年収|給料)の伸び|(?:年薪|工资)增长|(?:pay|salary) growth", 1, 3, 1, (0, 30)
    ),
    "staff_growth": Measure("%/year", r"従業員数の伸び|员工增长|staff growth", 1, 3, 1, (0, 100)),
}
NEXT_TO_NONE = 5
"""Hours a month that "no overtime" stands for, as a reported 0 is doubtful."""
