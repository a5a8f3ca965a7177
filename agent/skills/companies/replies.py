"""What the replies of both company skills are made of."""

from collections.abc import Sequence
from typing import Any

from ...errors import ToolError
from ...phrase import Phrase, joined
from ...turn import Turn
from .request import RATING
from .terms import term
from .tools import FETCH_COMPANY_PAY, Figure, Profile, Status
from .vocabulary import DATA, topics
from .wording import DOUBTFUL, METRICS, SOURCES, amount, cautions, provenance

_NOT_FETCHED = Phrase(
    "最新の年収は取得できませんでした：{why}", "The latest pay was not fetched: {why}", "未能获取最新年薪：{why}"
)
_NOTHING_LOADED = Phrase(
    "公的な数字がまだ読み込まれていません。「企業」ページで追加できます。",
    "No official figures are loaded yet; they can be added on the Companies page.",
    "还没有载入官方数字，可在“企业”页面添加。",
)
_NOT_IN_SOURCES = Phrase(
    "読み込み済みのデータ（{sources}）に、{name}のその数字が載っていないためです。",
    "The sources that are loaded ({sources}) do not give them for {name}.",
    "已载入的数据（{sources}）中没有{name}的这些数字。",
)
_NOT_LISTED = Phrase(
    "年収は主に上場企業の有価証券報告書から取っていますが、この会社は手元の上場企業一覧にありません。",
    "Pay comes mostly from listed companies' annual reports, and it is not on my list of those.",
    "年薪主要取自上市公司的年报，而它不在我手头的上市公司名单中。",
)
NOT_COVERED = Phrase(
    "手元のデータは給与・労働時間・勤続などの数字だけで、その質問には答えられません。会社の採用ページや説明会で確かめてください。",
    "My data has only figures, such as pay, hours and tenure, and does not answer that. "
    "Check the employer's recruiting page, or ask at its briefing.",
    "我手头只有薪资、工时、工龄等数字，回答不了这个问题。请查看公司的招聘页面，或在宣讲会上询问。",
)
_LACKING = Phrase(
    "{metric}：手元のデータにありません。", "{metric}: not in the data I have.", "{metric}：现有数据中没有。"
)


def no_card(intent: str) -> dict[str, Any]:
    if intent == RATING:
        return {"company_name": None, "company_description": None, "company_rating": None}
    return {"companies_to_compare": [], "comparison_report": None, "comparison_data": []}


async def fetch_pay(turn: Turn, companies: Sequence[str], status: Status) -> Phrase | None:
    """Asks jfinance if it is on. Returns any failure."""
    for company in companies if status.jfinance and status.web else ():
        turn.progress(Phrase("jfinanceから年収を取得中", "Fetching pay from jfinance", "正在从 jfinance 获取年薪"))
        try:
            await turn.call(FETCH_COMPANY_PAY, name=company)
        except ToolError as error:
            return _NOT_FETCHED.format(why=error.phrase)
    return None


def figure_line(figure: Figure) -> Phrase:
    notes = [DOUBTFUL] * figure.doubtful + [term(figure.scope)] * bool(figure.scope)
    scope = Phrase("{scope}。", "{scope}; ", "{scope}；").format(scope=joined(notes)) if notes else ""
    return Phrase(
        "{metric}：{amount}（{scope}{source}）",
        "{metric}: {amount} ({scope}{source})",
        "{metric}：{amount}（{scope}{source}）",
    ).format(metric=METRICS[figure.metric], amount=amount(figure), scope=scope, source=provenance(figure))


def asked_figures(company: Profile, text: str) -> list[Phrase]:
    """A line for each figure that the text asks about."""
    said = []
    for metrics in topics(text):
        found = [figure_line(company.figures[metric]) for metric in metrics if metric in company.figures]
        said += found or [_LACKING.format(metric=METRICS[metrics[0]])]
    return said


def cautions_on(companies: Sequence[Profile], text: str) -> list[Phrase]:
    """Those that bear on the figures that the text asks about."""
    asked = {metric for metrics in topics(text) for metric in metrics}
    return cautions(
        company.model_copy(
            update={
                "figures": {metric: figure for metric, figure in company.figures.items() if metric in asked},
                "withheld": [metric for metric in company.withheld if metric in asked],
            }
        )
        for company in companies
    )


def unanswered(companies: Sequence[Profile], text: str, status: Status) -> list[Phrase]:
    """For a follow-up that names no figure: why an employer has none, if that is the question."""
    lacking = [why_no_figures(company, status) for company in companies if not company.figures]
    return list(dict.fromkeys(lacking)) if lacking and DATA.search(text.lower()) else [NOT_COVERED]


def why_no_figures(company: Profile, status: Status) -> Phrase:
    families = dict.fromkeys(load.family for load in status.loads if load.family != "own")
    if not families:
        return _NOTHING_LOADED
    why = _NOT_IN_SOURCES.format(sources=joined(SOURCES[family] for family in families), name=company.short_name)
    return why if company.listed or "average_salary" in company.figures else why + _NOT_LISTED
