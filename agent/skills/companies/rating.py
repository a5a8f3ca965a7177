"""The reply about one employer: its facts and figures with their sources, and its scores."""

from collections.abc import Sequence
from typing import Any

from ...phrase import Phrase
from ...skill import Reply
from ...tools.employers import Company
from ...turn import Turn
from .names import discussed
from .replies import asked_figures, cautions_on, figure_line, unanswered
from .request import Task
from .terms import term
from .tools import Profile, Status
from .wording import cautions, named, overall, question

HEADLINE = (
    "offered_salary",
    "average_salary",
    "starting_salary",
    "overtime_hours",
    "scheduled_overtime_hours",
    "paid_leave_rate",
)
NO_FIGURES = Phrase(
    "評価に使える数字がないため、点数はつけていません。「企業」ページでデータを追加するか、「初任給25万円」のように教えてください。",
    "There is no score, as I have no figures to rank it by. Add data on the Companies page, or tell me what you know, "
    "such as its starting pay.",
    "没有可用于评分的数字，因此未打分。可在“企业”页面添加数据，或直接告诉我，例如起薪。",
)
NO_PEERS = Phrase(
    "順位をつけられるだけの他社のデータがないため、点数はつけていません。",
    "There is no score, as too few other companies have comparable figures.",
    "可比较的其他公司数据不足，因此未打分。",
)


def describe(company: Profile) -> Phrase:
    if company.listed:
        what = Phrase(
            "{name}は{industry}の上場企業です（証券コード {ticker}）。",
            "{name} is a listed company (ticker {ticker}; industry: {industry}).",
            "{name}是上市公司（股票代码 {ticker}，行业：{industry}）。",
        )
    elif company.listed is False:
        what = Phrase(
            "{name}は上場していない企業です。", "{name} is not listed on a Japanese exchange.", "{name}未在日本上市。"
        )
    elif company.facts_source:
        what = Phrase(
            "{name}は公的なデータに載っている企業です。",
            "{name} appears in the official data.",
            "{name}收录于官方数据中。",
        )
    else:
        return Phrase(
            "{name}は、手元の日本の公的データには見つかりませんでした。",
            "{name} is not in the Japanese official data that I have.",
            "我手头的日本官方数据中没有{name}。",
        ).format(name=company.name)
    if company.address:
        what += Phrase("所在地は{address}です。", "Address: {address}.", "地址：{address}。")
    source = Phrase(
        "（{facts_source} {facts_date}）", "({facts_source} {facts_date})", "（{facts_source} {facts_date}）"
    )
    name = Phrase(company.name, company.english_name or company.name, company.name)
    terms = {"industry": term(company.industry), "facts_source": term(company.facts_source)}
    return (what + source).format(**{**dict(company), **terms, "name": name})


def report(company: Profile, text: str) -> list[Phrase]:
    """What was asked comes first."""
    figures = company.figures
    said = [*asked_figures(company, text), *(figure_line(figures[m]) for m in HEADLINE if m in figures)]
    if company.rating.overall is None:
        score = NO_PEERS if figures.keys() - {"employees", "average_age"} else NO_FIGURES
    else:
        score = Phrase("総合評価：{score}", "Overall: {score}", "综合评分：{score}").format(
            score=overall(company.rating)
        )
    return [describe(company), *dict.fromkeys(said), score, *cautions([company])]


def follow_up(company: Profile, text: str, status: Status) -> list[Phrase]:
    """Only what was asked."""
    if not (asked := asked_figures(company, text)):
        return unanswered([company], text, status)
    return [
        Phrase("{name}について：", "For {name}:", "关于{name}：").format(name=company.name),
        *asked,
        *cautions_on([company], text),
    ]


def beside_own(companies: Sequence[Profile], task: Task) -> list[Phrase]:
    """The official figures that the user's own take the place of."""
    metrics = {said.metric for said in task.figures if said.value is not None}
    line = Phrase(
        "{name}の公的な数字は、{line}です。", "The official figure for {name}: {line}.", "{name}的官方数字是{line}。"
    )
    official = {(c.id, f.metric): (c, f) for c in companies for f in reversed(c.other_figures) if f.metric in metrics}
    return [line.format(name=named(company), line=figure_line(figure)) for company, figure in official.values()]


def reply(
    turn: Turn, companies: Sequence[Profile], text: str, impression: dict[str, Any] | None
) -> tuple[list[Phrase], Reply]:
    """The lines of the text, and a reply with the card of the first employer."""
    company, *others = companies
    earlier = [
        Company(id=s.company or "", name=s.text, short_name="") for s in discussed(turn) if s.text != company.name
    ]
    partners: Sequence[Company] = others or earlier[-1:]
    data = {
        "company_name": company.name,
        "company_description": describe(company).ja,
        "company_rating": {
            "overall": company.rating.overall,
            "rests_on": company.rating.rests_on,
            **{str(name): dimension.score for name, dimension in company.rating.dimensions.items()},
        },
        "company": company.model_dump(mode="json"),
        "impression": impression,
    }
    return report(company, text), Reply("", data, choices=[question([company, *partners])] if partners else [])
