"""What both company skills do with the figures: keep the user's, fetch missing ones, and word them."""

import re
from collections.abc import Sequence
from typing import Any

from ...phrase import Phrase
from ...text.folding import normal_width
from ...text.sentences import split_sentences
from ...turn import Turn
from .names import Request, states_figures
from .terms import term
from .wording import METRICS, Json, amount, joined, provenance

_PROBLEMS = {
    "implausible": Phrase(
        "値が不自然です。単位を確かめてください", "the value is implausible; check its unit", "数值不合理，请确认单位"
    ),
    "currency": Phrase("円で教えてください", "please give it in yen", "请用日元表示"),
    "range": Phrase(
        "範囲ではなく一つの数字で教えてください", "please give one number, not a range", "请给出一个数字而不是范围"
    ),
    "period": Phrase("1か月あたりの時間で教えてください", "please give hours a month", "请按每月小时数给出"),
}
_NUMERALS = "〇零一二三四五六七八九十百千两半数"
_NUMBER = re.compile(
    rf"\d|[{_NUMERALS}]+(?:[万億亿兆円割%歳岁倍位]|時間|小时|パーセント|成(?![長长果功为])|年(?![生目]))"
    rf"|[二三四五六七八九十百千]+[人名日天点]|百分之"
    r"|\b(?:(?:one|two|three|four|five|six|seven|eight|nine)[ -](?:hours|years|days|times|stars?|out of)|ten"
    r"|eleven|twelve"
    r"|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|[mb]illions?|per ?cent)\b|https?:",
    re.IGNORECASE,
)


async def keep_stated(turn: Turn, request: Request, fallback: str) -> list[Phrase]:
    """Stores the figures that the message states, and says what was kept."""
    if not states_figures(request.text):
        return []
    companies = {"": fallback} | {slot["text"]: slot["company"] for slot in request.slots}
    noted = await turn.call(
        "note_company_figures", text=request.text, companies=companies, said_at=turn.now.isoformat()
    )
    kept, refused = [], []
    for figure in noted["figures"]:
        what = Phrase("{name}の{metric}", "{name}: {metric}", "{name}的{metric}").format(
            name=figure["company"]["short_name"], metric=METRICS[figure["metric"]]
        )
        if figure["problem"]:
            line = Phrase("{what}は記録していません。{why}。", "Not kept ({what}): {why}.", "未记录{what}：{why}。")
            refused.append(line.format(what=what, why=_PROBLEMS[figure["problem"]]))
        else:
            kept.append(joined([what, amount(figure)], Phrase.same(" ")))
    line = Phrase(
        "自分で入力した数字として記録しました：{kept}。",
        "Kept as your own figures: {kept}.",
        "已记为你自己提供的数字：{kept}。",
    )
    return [line.format(kept=joined(kept, Phrase("、", "; ", "、"))), *refused] if kept else refused


async def prepare(turn: Turn, companies: Sequence[str]) -> tuple[bool, Phrase | None]:
    """Asks jfinance if it is on. Returns whether to offer the ministry's download, and any failure."""
    status = await turn.call("company_data_status")
    failure = None
    for company in companies if status["jfinance"] and status["web"] else ():
        turn.progress(Phrase("jfinanceから年収を取得中", "Fetching pay from jfinance", "正在从 jfinance 获取年薪"))
        if not (result := await turn.run_tool("fetch_company_pay", {"name": company})).ok:
            text = Phrase(
                "最新の年収は取得できませんでした：{why}",
                "The latest pay was not fetched: {why}",
                "未能获取最新年薪：{why}",
            )
            failure = text.format(why=result.text)
            break
    return status["web"] and not any(load["source"] == "positivedb" for load in status["loads"]), failure


def figure_line(figure: Json) -> Phrase:
    scope = Phrase("{scope}。", "{scope}; ", "{scope}；").format(scope=term(figure["scope"])) if figure["scope"] else ""
    return Phrase(
        "{metric}：{amount}（{scope}{source}）",
        "{metric}: {amount} ({scope}{source})",
        "{metric}：{amount}（{scope}{source}）",
    ).format(metric=METRICS[figure["metric"]], amount=amount(figure), scope=scope, source=provenance(figure))


def in_words(company: Json) -> str:
    """A company for the model, without a number for it to garble."""
    facts = [company["industry"], "holding company" * company["holding"], "listed in Japan" * bool(company["listed"])]
    for metric, figure in company["figures"].items():
        if rank := figure["rank"]:
            place = (
                "better than" if rank["percentile"] >= 0.67 else "worse than" if rank["percentile"] <= 0.33 else "like"
            )
            facts.append(f"{METRICS[metric].en.lower()} {place} most peers")
    return f"{company['name']}: {'; '.join(filter(None, facts)) or 'no official facts'}"


def without_numbers(text: str, companies: Sequence[Json]) -> str:
    """Only the sentences that give no number and no link. Figures come from the sources, never from the model."""
    names = [c[field] for c in companies for field in ("name", "short_name") if not c[field].isdecimal()]
    harmless = re.compile(
        "|".join([*map(re.escape, names), r"(?<![\d.,])[2-6]\s?(?:社|つ|家|companies)|B2[BC]|(?<![a-z])N[1-5](?!\d)"])
    )
    return "".join(s for s in split_sentences(text) if not _NUMBER.search(harmless.sub("", normal_width(s)))).strip()


def opinion(turn: Turn, japanese: str, translation: str, companies: Sequence[Json]) -> dict[str, Any] | None:
    if not (text := without_numbers(japanese, companies)):
        return None
    return {"text": text, "translation": {turn.translation: without_numbers(translation, companies)}, "verified": False}
