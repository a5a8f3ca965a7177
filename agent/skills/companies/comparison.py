"""The reply that sets employers side by side: strengths and weaknesses read off the figures, and whom each suits."""

from typing import Any

from ...phrase import Phrase, joined
from ...skill import Reply
from .replies import cautions_on, unanswered
from .tools import Comparison, Point, Profile, Status, Verdict
from .vocabulary import COMPARING, topics
from .wording import DOUBTFUL, METRICS, amount, cautions, lines, named, overall, standing

HEADLINE = (("offered_salary",), ("average_salary",), ("starting_salary",), ("overtime_hours",))
_INCOME = Phrase("収入を重視する人", "those who put income first", "看重收入的人")
_TIME = Phrase("自分の時間を大切にしたい人", "those who value their own time", "看重个人时间的人")
_STAY = Phrase("長く働きたい人", "those who want to stay long", "想长期任职的人")
_GROWTH = Phrase("伸びている会社で働きたい人", "those who want a growing company", "想去成长中的公司的人")
_EQUALITY = Phrase("男女の機会の差が小さい職場を選びたい人", "those who care about gender equality", "看重性别平等的人")
SUITS = {
    **dict.fromkeys(["offered_salary", "average_salary", "starting_salary"], _INCOME),
    **dict.fromkeys(["overtime_hours", "scheduled_overtime_hours", "paid_leave_rate", "paid_leave_days"], _TIME),
    **dict.fromkeys(["average_tenure", "graduate_turnover"], _STAY),
    **dict.fromkeys(["salary_growth", "staff_growth"], _GROWTH),
    **dict.fromkeys(["women_managers", "women_pay_ratio"], _EQUALITY),
    "annual_holidays": _TIME,
}
OPENING = Phrase("{names}を比べました。", "Here is how {names} compare.", "{names}的比较如下。")
NO_FIGURES = Phrase(
    "{names}の基本情報を並べました。数字はまだありません。"
    "「企業」ページでデータを追加するか、知っている数字を教えてください。",
    "Here are the basic facts on {names}; I have no figures for them yet. "
    "Add data on the Companies page, or tell me the ones you know.",
    "以下是{names}的基本信息，目前还没有数字。可在“企业”页面添加数据，或告诉我你知道的数字。",
)
ACROSS_INDUSTRIES = Phrase(
    "点数はそれぞれの業種の中での順位です。業種が違う会社は、数字そのものでも比べてください。",
    "Each score is a rank within the company's own industry, so across industries compare the figures too.",
    "分数是在各自行业内的排名；行业不同时，请同时比较数字本身。",
)
BEST = Phrase("(この中で最良)", "(best of these)", "(其中最好)")
LAST = Phrase("(この中では劣る)", "(last of these)", "(其中最弱)")


def suiting(verdict: Verdict) -> Phrase | None:
    suits = list(dict.fromkeys(SUITS[point.metric] for point in verdict.strengths))[:2]
    return joined(suits) if suits else None


def judged(company: Profile, verdict: Verdict) -> dict[str, Any]:
    def worded(point: Point) -> dict[str, Any]:
        figure = company.figures[point.metric]
        parts = [METRICS[point.metric], amount(figure)]
        if point.basis == "peers" and figure.rank:
            parts.append(Phrase.same("({rank})").format(rank=standing(figure.rank)))
        else:
            parts.append(BEST if point in verdict.strengths else LAST)
        if figure.own:
            parts.append(Phrase("(自分で入力)", "(your own figure)", "(自己提供)"))
        return {**dict(point), **joined(parts, Phrase.same(" ")).to_json()}

    suits = suiting(verdict)
    return {
        **company.model_dump(mode="json"),
        "strengths": [worded(point) for point in verdict.strengths],
        "weaknesses": [worded(point) for point in verdict.weaknesses],
        "suits": suits.to_json() if suits else None,
    }


def summary(company: Profile, question: str, only_asked: bool = False) -> Phrase:
    figures, parts = company.figures, []
    for metric in dict.fromkeys(
        metric for metrics in [*topics(question), *(() if only_asked else HEADLINE)] for metric in metrics
    ):
        if figure := figures.get(metric):
            own = Phrase("（自分で入力）", " (your own figure)", "（自己提供）") if figure.own else ""
            if figure.doubtful:
                own = Phrase("（{note}）", " ({note})", "（{note}）").format(note=DOUBTFUL)
            parts.append(
                Phrase.same("{name} {amount}{own}").format(name=METRICS[metric], amount=amount(figure), own=own)
            )
    parts += [
        Phrase("{name} データなし", "{name}: no data", "{name} 无数据").format(name=METRICS[metrics[0]])
        for metrics in topics(question)
        if figures and not figures.keys() & metrics
    ]
    if company.rating.overall is not None and not only_asked:
        parts.append(Phrase("総合 {score}", "overall {score}", "综合 {score}").format(score=overall(company.rating)))
    return Phrase("{name}：{parts}", "{name}: {parts}", "{name}：{parts}").format(
        name=named(company), parts=joined(parts) if parts else Phrase("数字なし", "no figures", "没有数字")
    )


def in_prose(company: dict[str, Any]) -> str:
    """What the card shows under a company, for those who read the reply without it."""
    parts = {
        "強み": "、".join(point["ja"] for point in company["strengths"]),
        "弱み": "、".join(point["ja"] for point in company["weaknesses"]),
        "向いている人": company["suits"] and company["suits"]["ja"],
    }
    return "".join(f"{label}：{text}。" for label, text in parts.items() if text)


def follow_up(compared: Comparison, text: str, status: Status) -> list[Phrase]:
    """Only what was asked. Which to choose is answered by whom each suits."""
    companies = compared.companies
    if topics(text):
        return [*(summary(company, text, only_asked=True) for company in companies), *cautions_on(companies, text)]
    line = Phrase("{name}：{suits}に向いています。", "{name} suits {suits}.", "{name}：适合{suits}。")
    suited = [
        line.format(name=named(company), suits=suits)
        for company, verdict in zip(companies, compared.verdicts, strict=True)
        if (suits := suiting(verdict)) and COMPARING.search(text.lower())
    ]
    return suited or unanswered(companies, text, status)


def reply(compared: Comparison, text: str, advice: dict[str, Any] | None, too_many: bool) -> tuple[list[Phrase], Reply]:
    """The lines of the text, and a reply with the table."""
    companies = compared.companies
    any_figures = any(company.figures for company in companies)
    said = [(OPENING if any_figures else NO_FIGURES).format(names=joined(map(named, companies)))]
    if too_many:
        said.append(Phrase("一度に比べられるのは6社までです。", "I can compare six at a time.", "一次最多比较六家。"))
    if any_figures:
        said += [summary(company, text) for company in companies]
    if len({company.industry for company in companies if company.rating.overall}) > 1:
        said.append(ACROSS_INDUSTRIES)
    said += cautions(companies)
    table = [judged(*pair) for pair in zip(companies, compared.verdicts, strict=True)]
    verdicts = [
        f"{c.short_name}の{points}" for c, row in zip(companies, table, strict=True) if (points := in_prose(row))
    ]
    data = {
        "companies_to_compare": [company.name for company in companies],
        "comparison_report": "\n".join([lines(said).ja, *verdicts]),
        "comparison_data": table,
        "advice": advice,
    }
    return said, Reply("", data)
