"""Strengths and weaknesses, read off the figures."""

from collections.abc import Sequence

from agent.skills.companies.tools import LOWER_IS_BETTER, Comparison, Figure, Point, Profile, Verdict

MAX_POINTS = 3
# The metrics that make a point, in the order a student would weigh them, and the gap that counts as a difference.
MARGINS = {
    "offered_salary": 100_000,
    "average_salary": 300_000,
    "starting_salary": 5_000,
    "overtime_hours": 2,
    "scheduled_overtime_hours": 2,
    "paid_leave_rate": 5,
    "annual_holidays": 3,
    "average_tenure": 1.5,
    "graduate_turnover": 5,
    "salary_growth": 0.7,
    "staff_growth": 1,
    "paid_leave_days": 1.5,
    "women_managers": 3,
    "women_pay_ratio": 5,
}


def _merit(figure: Figure) -> float:
    return -figure.value if figure.metric in LOWER_IS_BETTER else figure.value


def verdict(company: Profile, others: Sequence[Profile]) -> Verdict:
    """Clearly the best or worst of those compared; failing that, in the top or bottom quarter of its peers."""
    strengths, weaknesses = [], []
    for metric, margin in MARGINS.items():
        if not (figure := company.figures.get(metric)) or figure.doubtful:
            continue
        theirs = [other.figures[metric] for other in others if metric in other.figures]
        leads = [_merit(figure) - _merit(each) for each in theirs if not each.doubtful]
        standing = figure.rank.percentile if figure.rank else 0.5
        if leads and min(leads) >= 0 and max(leads) >= margin:
            strengths.append(Point(metric=metric, basis="compared"))
        elif leads and max(leads) <= 0 and min(leads) <= -margin:
            weaknesses.append(Point(metric=metric, basis="compared"))
        elif standing >= 0.75:
            strengths.append(Point(metric=metric, basis="peers"))
        elif standing <= 0.25:
            weaknesses.append(Point(metric=metric, basis="peers"))

    def foremost(points: list[Point]) -> list[Point]:
        return sorted(points, key=lambda point: point.basis != "compared")[:MAX_POINTS]

    return Verdict(id=company.id, strengths=foremost(strengths), weaknesses=foremost(weaknesses))


def compare(companies: Sequence[Profile]) -> Comparison:
    verdicts = [verdict(company, [other for other in companies if other is not company]) for company in companies]
    return Comparison(companies=list(companies), verdicts=verdicts)
