"""Employers side by side: a table, strengths and weaknesses read off the figures, and whom each suits."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from ...phrase import Phrase
from ...skill import Reply, Skill
from ...text.folding import normal_width
from ...turn import Turn
from .hints import weigh
from .names import ADDS, COMPARISON, DISCUSSED, LEAVES_OUT, Request, discussed, handle, remembering, topics, understand
from .replies import in_words, keep_stated, opinion, prepare
from .wording import METRICS, Json, amount, cautions, joined, lines, named, overall, standing

INSTRUCTIONS = """\
You advise an international student who is choosing between employers in Japan. In three or four short Japanese
sentences, say each one's strength and weakness, whom each suits, and what to check before deciding. Keep to the facts
below where there are any, and say so when you do not know an employer. Write no number and no link: the figures are
shown separately."""

MAX_COMPANIES = 6
_WIDER = re.compile(r"全部|すべて|今まで|所有|[3-6三四五六] ?[社つ家个]|\b(?:all|three|four|so far)\b")
HEADLINE = (("average_salary",), ("starting_salary",), ("overtime_hours",))
_INCOME = Phrase("収入を重視する人", "those who put income first", "看重收入的人")
_TIME = Phrase("自分の時間を大切にしたい人", "those who value their own time", "看重个人时间的人")
_STAY = Phrase("長く働きたい人", "those who want to stay long", "想长期任职的人")
_GROWTH = Phrase("伸びている会社で働きたい人", "those who want a growing company", "想去成长中的公司的人")
_EQUALITY = Phrase("男女の機会の差が小さい職場を選びたい人", "those who care about gender equality", "看重性别平等的人")
SUITS = {
    **dict.fromkeys(["average_salary", "starting_salary"], _INCOME),
    **dict.fromkeys(["overtime_hours", "scheduled_overtime_hours", "paid_leave_rate", "paid_leave_days"], _TIME),
    **dict.fromkeys(["average_tenure", "graduate_turnover"], _STAY),
    **dict.fromkeys(["salary_growth", "staff_growth"], _GROWTH),
    **dict.fromkeys(["women_managers", "women_pay_ratio"], _EQUALITY),
    "annual_holidays": _TIME,
}
WHICH = Phrase(
    "どの会社を比べますか？ 2社以上の名前を教えてください。",
    "Which companies shall I compare? Name at least two.",
    "要比较哪些公司？请至少告诉我两家。",
)
WITH_WHICH = Phrase(
    "どの会社と比べますか？ もう1社教えてください。",
    "Which company shall I compare it with?",
    "要和哪家公司比较？请再告诉我一家。",
)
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
TABLE_ONLY = Phrase(
    "チャットモデルがないため、数字から言えることだけを示しています。",
    "Only what the figures show: there is no chat model to add advice.",
    "没有聊天模型，因此只显示数字能说明的内容。",
)


class Advice(BaseModel):
    advice: str = Field(description="In Japanese.")
    translation: str = ""


def choose(turn: Turn, request: Request) -> list[str]:
    """The companies named; with fewer than two, those discussed make up the number."""
    given, text = request.companies, normal_width(request.text).lower()
    # Straight after a comparison, "add Mazda" and "and overtime?" are about that table.
    table = [] if _WIDER.search(text) else turn.pending.get(COMPARISON, [])
    known = table or [handle(item) for item in discussed(turn)]
    earlier = [name for name in known if name not in given]
    anew = len(given) > 1 and re.search("比|compar", text)
    if given and LEAVES_OUT.search(text) and set(given) < set(known) and not anew:
        return earlier[-MAX_COMPANIES:]
    if len(given) >= 2 and not (ADDS.search(text) and table):
        return given
    if re.search(r"[3三] ?[社つ家个]|\bthree\b", text):
        count = 3
    elif re.search(r"どっち|どちら|両|[2二两] ?[社つ家个]|\b(?:two|both)\b", text):
        count = 2
    else:
        adding = ADDS.search(text) or re.search(r"\b(?:too|also|them|those)\b", text)
        count = MAX_COMPANIES if adding or not given else 2
    return [*(earlier[len(given) - count :] if len(given) < count else []), *given]


def judged(company: Json, verdict: Json) -> dict[str, Any]:
    def worded(point: Json) -> dict[str, Any]:
        figure = company["figures"][point["metric"]]
        parts = [METRICS[point["metric"]], amount(figure)]
        if point["basis"] == "peers":
            parts.append(Phrase.same("({rank})").format(rank=standing(figure["rank"])))
        else:
            parts.append(BEST if point in verdict["strengths"] else LAST)
        if figure["own"]:
            parts.append(Phrase("(自分で入力)", "(your own figure)", "(自己提供)"))
        return {**point, **joined(parts, Phrase.same(" ")).to_json()}

    suits = list(dict.fromkeys(SUITS[point["metric"]] for point in verdict["strengths"]))[:2]
    return {
        **company,
        "strengths": [worded(point) for point in verdict["strengths"]],
        "weaknesses": [worded(point) for point in verdict["weaknesses"]],
        "suits": joined(suits).to_json() if suits else None,
    }


def summary(company: Json, question: str) -> Phrase:
    figures, parts = company["figures"], []
    for metric in dict.fromkeys(metric for metrics in [*topics(question), *HEADLINE] for metric in metrics):
        if figure := figures.get(metric):
            own = Phrase("（自分で入力）", " (your own figure)", "（自己提供）") if figure["own"] else ""
            parts.append(
                Phrase.same("{name} {amount}{own}").format(name=METRICS[metric], amount=amount(figure), own=own)
            )
    parts += [
        Phrase("{name} データなし", "{name}: no data", "{name} 无数据").format(name=METRICS[metrics[0]])
        for metrics in topics(question)
        if figures and not figures.keys() & metrics
    ]
    if company["rating"]["overall"] is not None:
        parts.append(Phrase("総合 {score}", "overall {score}", "综合 {score}").format(score=overall(company["rating"])))
    return Phrase("{name}：{parts}", "{name}: {parts}", "{name}：{parts}").format(
        name=named(company), parts=joined(parts) if parts else Phrase("数字なし", "no figures", "没有数字")
    )


def in_prose(company: Json) -> str:
    """What the card shows under a company, for those who read the reply without it."""
    parts = {
        "強み": "、".join(point["ja"] for point in company["strengths"]),
        "弱み": "、".join(point["ja"] for point in company["weaknesses"]),
        "向いている人": company["suits"] and company["suits"]["ja"],
    }
    return "".join(f"{label}：{text}。" for label, text in parts.items() if text)


def for_model(company: Json) -> str:
    points = {kind: [METRICS[point["metric"]].en for point in company[kind]] for kind in ("strengths", "weaknesses")}
    return "; ".join([in_words(company), *(f"{kind}: {', '.join(names)}" for kind, names in points.items() if names)])


async def run(turn: Turn) -> Reply:
    request = await understand(turn, COMPARISON)
    if question := request.question(COMPARISON):
        return question
    names = choose(turn, request)
    noted = await keep_stated(turn, request, names[-1]) if names else []
    if len(names) < 2:
        return request.asking(COMPARISON, lines([*noted, WITH_WHICH if names else WHICH]))

    offer, failure = await prepare(turn, names[:MAX_COMPANIES])
    compared = await turn.call("compare_companies", names=names[:MAX_COMPANIES])
    companies = [judged(*pair) for pair in zip(compared["companies"], compared["verdicts"], strict=True)]
    advice = None
    if turn.has_model:
        facts = "\n".join(map(for_model, companies))
        answer = await turn.ask(Advice, INSTRUCTIONS, facts=facts, window=4)
        advice = opinion(turn, answer.advice, answer.translation, companies)

    any_figures = any(company["figures"] for company in companies)
    said = [*noted, (OPENING if any_figures else NO_FIGURES).format(names=joined(map(named, companies)))]
    if len(names) > MAX_COMPANIES:
        said.append(Phrase("一度に比べられるのは6社までです。", "I can compare six at a time.", "一次最多比较六家。"))
    if any_figures:
        said += [summary(company, request.text) for company in companies]
    if len({company["industry"] for company in companies if company["rating"]["overall"]}) > 1:
        said.append(ACROSS_INDUSTRIES)
    text = lines([*said, *cautions(companies)])
    verdicts = [f"{company['short_name']}の{points}" for company in companies if (points := in_prose(company))]
    return Reply(
        text,
        {
            "companies_to_compare": [company["name"] for company in companies],
            "comparison_report": "\n".join([text.ja, *verdicts]),
            "comparison_data": companies,
            "advice": advice,
            "offer_download": offer and not discussed(turn),
        },
        notice=failure or (None if turn.has_model else TABLE_ONLY),
        state=remembering(turn, companies),
        pending={COMPARISON: [handle(company) for company in companies]},
    )


SKILL = Skill(
    intent=COMPARISON,
    title=Phrase("企業比較", "Company comparison", "企业比较"),
    when="The user wants two or more employers compared, or help choosing between them.",
    examples=[
        "キヤノンとニコン、就職するならどっち？",
        "さっきの会社を比較してください",
        "花王和资生堂哪家更适合应届生",
        "Compare Denso and Aisin as employers",
    ],
    example_file=Path(__file__).with_name("comparison_examples.txt"),
    run=run,
    state=[DISCUSSED],
    hint=partial(weigh, intent=COMPARISON),
    starter=Phrase("ソニーと日立と富士通を比較して", "Compare Sony, Hitachi and Fujitsu", "比较一下索尼、日立和富士通"),
)
