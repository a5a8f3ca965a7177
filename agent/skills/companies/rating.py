"""One employer: its facts and figures with their sources, its scores, and apart from those the model's impression."""

from functools import partial
from pathlib import Path

from pydantic import BaseModel, Field

from ...phrase import Phrase
from ...skill import Reply, Skill
from ...turn import Turn
from .hints import weigh
from .names import DISCUSSED, RATING, discussed, handle, remembering, topics, understand
from .replies import figure_line, in_words, keep_stated, opinion, prepare
from .terms import term
from .wording import METRICS, Json, cautions, lines, overall, question

INSTRUCTIONS = """\
You advise an international student who is job-hunting in Japan. In two or three short Japanese sentences, give your
general impression of the employer below as a place to work, with the user's question in mind, and one thing to check
or ask. Do not contradict the facts. If you do not know the employer, say so. Write no number and no link: the figures
are shown separately."""

HEADLINE = ("average_salary", "starting_salary", "overtime_hours", "scheduled_overtime_hours", "paid_leave_rate")
WHICH = Phrase(
    "どの会社について知りたいですか？ 会社名か証券コードを教えてください。",
    "Which company would you like to know about? Give me its name or ticker.",
    "你想了解哪家公司？请告诉我公司名或股票代码。",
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
FACTS_ONLY = Phrase(
    "チャットモデルがないため、事実と数字だけを示しています。",
    "Facts and figures only: there is no chat model to add an impression.",
    "没有聊天模型，因此只显示事实和数字。",
)


class Impression(BaseModel):
    impression: str = Field(description="In Japanese.")
    translation: str = ""


def describe(company: Json) -> Phrase:
    if company["listed"]:
        what = Phrase(
            "{name}は{industry}の上場企業です（証券コード {ticker}）。",
            "{name} is a listed company (ticker {ticker}; industry: {industry}).",
            "{name}是上市公司（股票代码 {ticker}，行业：{industry}）。",
        )
    elif company["listed"] is False:
        what = Phrase(
            "{name}は上場していない企業です。", "{name} is not listed on a Japanese exchange.", "{name}未在日本上市。"
        )
    elif company["facts_source"]:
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
        ).format(**company)
    if company["address"]:
        what += Phrase("所在地は{address}です。", "Address: {address}.", "地址：{address}。")
    source = Phrase(
        "（{facts_source} {facts_date}）", "({facts_source} {facts_date})", "（{facts_source} {facts_date}）"
    )
    name = Phrase(company["name"], company["english_name"] or company["name"], company["name"])
    terms = {field: term(company[field]) for field in ("industry", "facts_source")}
    return (what + source).format(**{**company, **terms, "name": name})


def report(company: Json, text: str, follow_up: bool) -> list[Phrase]:
    """What was asked comes first. A follow-up gets only that."""
    figures, asked, said = company["figures"], topics(text), []
    for metrics in asked:
        said += [figure_line(figures[metric]) for metric in metrics if metric in figures] or [
            Phrase(
                "{metric}：手元のデータにありません。",
                "{metric}: not in the data I have.",
                "{metric}：现有数据中没有。",
            ).format(metric=METRICS[metrics[0]])
        ]
    if follow_up and asked:
        return [Phrase("{name}について：", "For {name}:", "关于{name}：").format(**company), *said]
    said += [figure_line(figures[metric]) for metric in HEADLINE if metric in figures]
    if company["rating"]["overall"] is None:
        score = NO_PEERS if figures.keys() - {"employees", "average_age"} else NO_FIGURES
    else:
        score = Phrase("総合評価：{score}", "Overall: {score}", "综合评分：{score}").format(
            score=overall(company["rating"])
        )
    return [describe(company), *dict.fromkeys(said), score]


async def run(turn: Turn) -> Reply:
    request = await understand(turn, RATING)
    if asking := request.question(RATING):
        return asking
    name, *others = request.companies or [handle(item) for item in discussed(turn)[-1:]] or [""]
    if not name:
        return request.asking(RATING, WHICH)

    noted = await keep_stated(turn, request, name)
    offer, failure = await prepare(turn, [name])
    company = await turn.call("rate_company", name=name)
    also = [await turn.call("rate_company", name=other) for other in others[:5]]
    impression = None
    if turn.has_model and not noted:
        answer = await turn.ask(Impression, INSTRUCTIONS, facts=in_words(company), window=4)
        impression = opinion(turn, answer.impression, answer.translation, [company])

    said = report(company, "" if noted else request.text, follow_up=not request.companies)
    rating, partners = (
        company["rating"],
        also or [item for item in discussed(turn) if item["name"] != company["name"]][-1:],
    )
    return Reply(
        lines([*noted, *said, *cautions([company])]),
        {
            "company_name": company["name"],
            "company_description": describe(company).ja,
            "company_rating": {
                "overall": rating["overall"],
                "rests_on": rating["rests_on"],
                **{name: dimension["score"] for name, dimension in rating["dimensions"].items()},
            },
            "company": company,
            "impression": impression,
            "offer_download": offer and not discussed(turn),
        },
        notice=failure or (None if turn.has_model else FACTS_ONLY),
        choices=[question([company, *partners])] if partners else [],
        state=remembering(turn, [*also, company]),
    )


SKILL = Skill(
    intent=RATING,
    title=Phrase("企業評価", "Company rating", "企业评价"),
    when="The user asks about one employer as a place to work, has an interview there, or states its figures.",
    examples=[
        "デンソーは就職先としてどうですか",
        "任天堂の平均年収と残業を教えて",
        "あさって花王の説明会に行きます",
        "B社は初任給24万円、残業は月15時間",
        "在佳能上班待遇好吗",
        "What is it like to work at Fujitsu?",
    ],
    example_file=Path(__file__).with_name("rating_examples.txt"),
    run=run,
    state=[DISCUSSED],
    hint=partial(weigh, intent=RATING),
    starter=Phrase("トヨタの年収と働きやすさは？", "Is Toyota a good place to work?", "丰田的待遇和工作环境怎么样？"),
)
