"""Figures that the user states in a sentence: "A社は初任給25万円、残業は月20時間"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agent.skills.companies.tools import Problem
from agent.text.numbers import ENGLISH_NUMBER, HAN_NUMERALS, number
from agent.text.questions import ends_as_question

from . import cells
from .catalogue import checked

LABELS = {
    "starting_salary": r"初任給|初任给|月給|基本給|起薪|月薪|starting (?:salary|pay|wage)|monthly (?:salary|pay)",
    "average_salary": r"年収|年俸|年收入?|年薪|平均給与|平均工资|(?:average |annual )?salary|(?:average |annual )pay",
    "offered_salary": r"(?<![a-z])offer(?:s|ed)?(?![a-z])|オファー|提示額?",
    "any_pay": r"給料|給与|工资|薪资|薪水|\bpays?\b",
    "overtime_hours": r"残業(?![代手])|加班(?!费)|overtime(?! pay)",
    "annual_holidays": r"年間休日|年休息日|annual holidays|holidays|days off",
    "paid_leave": r"有給|有休|年假|带薪假|paid leave",
    "average_age": r"平均年齢|平均年龄|average age",
    "average_tenure": r"勤続|工龄|tenure",
    "graduate_turnover": r"離職率|离职率|turnover",
    "women_managers": r"女性管理職|女性管理[者层]|women managers",
    "employees": r"従業員|社員数|员工|employees|staff",
}
_LABEL = re.compile("|".join(f"(?P<{metric}>{words})" for metric, words in LABELS.items()), re.IGNORECASE)
_FOREIGN = (
    "人民币|人民元|元|块|ドル|美元|美金|ユーロ|欧元|ウォン|韩元|ポンド|英镑|港币|台币|[$€]"
    r"|dollars?|usd|rmb|cny|yuan|euros?|eur\b|won\b|krw|pounds|gbp"
)
_QUANTITY = re.compile(
    r"(?P<currency>[$€£₩]|(?:usd|rmb|cny|eur|gbp|krw) ?)?¥?"
    r"(?P<number>(?>(?:\d+(?:[,.]\d+)* ?(?:億|万|千|million|man\b|[kmw]\b)?)+)) ?"
    rf"(?P<unit>{_FOREIGN}|日元|日币|円|yen|jpy|時間|个?小时|hours?|hrs?|h\b|%|割|日|天|days?"
    r"|歳|岁|years?|年|人|名|月|卒)?",
    re.IGNORECASE,
)
_UNITS = {
    "money": ("", "円", "日元", "日币", "yen", "jpy"),
    "overtime_hours": ("", "時間", "小时", "个小时", "hour", "hours", "hr", "hrs", "h"),
    "annual_holidays": ("", "日", "天", "day", "days"),
    "paid_leave": ("%", "割", "日", "天", "day", "days"),
    "average_age": ("", "歳", "岁", "year", "years"),
    "average_tenure": ("年", "year", "years"),
    "graduate_turnover": ("%", "割"),
    "women_managers": ("%", "割"),
    "employees": ("", "人", "名"),
}
_CLAUSE = re.compile(r"(?:[^、。,;!?\n.]|(?<=\d)[,.](?=\d))+[?]?")
# A doubt, a wish, a bound or the user's own wage is not a statement of what the employer pays.
_NOT_STATED = re.compile(
    r"(?i)以[上下内]|未満|超え|希望|欲しい|ほしい|たい|本当|ほんと|ですか|ますか|かな|なら|[吗呢]|是不是"
    r"|想要|至少|超过"
    r"|[私僕俺]の(?!内定|オファー)|バイト|我的(?!offer)|\bmy\b(?! offer)"
    r"|ではな|じゃな|不是|^\s*(?:is|does|do|are|if|can)\b|\b(?:want|hope|wish|over|under|least|than|not)\b|n't"
)
_OTHER_PERIOD = re.compile(
    r"(?i)[1一毎]日|週|每[天周]|一[天周]|年間?\d|年に|(?:a|per|/) ?(?:day|week|year)|daily|weekly"
)
_OFFER = re.compile(f"(?i){LABELS['offered_salary']}|内定")
_AVERAGE = re.compile("(?i)平均|average")
_SPELT = re.compile(rf"(?i)(?<![\d{HAN_NUMERALS}])[{HAN_NUMERALS}]{{1,12}}|\b{ENGLISH_NUMBER}\b")
_RANGE = re.compile(r"\d[万円]* ?(?:[~〜–-]|から|到|to) ?¥?\d")


@dataclass(frozen=True)
class Statement:
    at: int
    metric: str
    words: str
    value: float | None
    problem: Problem | None = None


def stated(text: str) -> Iterator[Statement]:
    """`text` is normalised, with employers' names blanked out so that their digits are not read as figures."""
    metric = ""
    for clause in _CLAUSE.finditer(text):
        if ends_as_question(clause[0]) or _NOT_STATED.search(clause[0]):
            metric = ""
            continue
        labels = list(_LABEL.finditer(text, *clause.span()))
        # "A社は年収500万円、B社は600万円": a clause without a label goes on with the last one.
        if not labels and metric and "\0" in clause[0]:
            yield from _read(metric, text, *clause.span())
        for place, label in enumerate(labels):
            metric = str(label.lastgroup)
            before = labels[place - 1].end() if place else clause.start()
            after = labels[place + 1].start() if place + 1 < len(labels) else clause.end()
            # English may put the figure first: "20 hours of overtime".
            leading = re.search(
                r"(?i)(?:\band\b|\bwith\b|\bhas\b|\0|^)[^\d\0]{0,200}+(\d[\d,.]{0,30} ?(?:[a-z%]{1,30} ){0,4})$",
                text[before : label.start()],
            )
            found = list(_read(metric, text, label.end(), after))
            if not found and leading and label[0].isascii():
                found = list(_read(metric, text, before + leading.start(1), after))
            yield from found


def quoted(text: str, quote: str, metric: str) -> Iterator[Statement]:
    """The amounts that `quote` points at, each read whole from the text: cutting "2万元" to "2万" hides nothing."""
    text, quote = (_SPELT.sub(lambda match: str(number(match[0])), each) for each in (text, quote.strip()))
    if not (place := re.search(rf"(?i)(?<![\d.]){' ?'.join(map(re.escape, quote.replace(' ', '')))}(?!\d)", text)):
        return
    clause = next((c.span() for c in _CLAUSE.finditer(text) if c.end() > place.start()), place.span())
    for match in _QUANTITY.finditer(text):
        if match.start() < place.end() and place.start() < match.end("number"):
            around = text[max(clause[0], match.start() - 8) : min(max(clause[1], match.end()), match.end() + 10)]
            yield from _read(metric, text, *match.span(), around)


def rest(text: str, found: Sequence[Statement]) -> str:
    """What `stated` did not read."""
    for said in found:
        text = text[: said.at] + " " * len(said.words) + text[said.at + len(said.words) :]
    return _LABEL.sub(" ", text).replace("\0", " ")


def _read(metric: str, text: str, start: int, end: int, around: str = "") -> Iterator[Statement]:
    """`around` is the amount's surroundings, when another reader has already said which metric it is."""
    money = metric.endswith(("_salary", "_pay"))
    context = around or text[start:end]
    if metric in ("average_salary", "any_pay") and not around and _OFFER.search(text) and not _AVERAGE.search(text):
        metric = "offered_salary"
    for match in _QUANTITY.finditer(text, start, end):
        unit = (match["unit"] or "").lower()
        shown = "average_salary" if metric == "any_pay" else "paid_leave_rate" if metric == "paid_leave" else metric
        if money and (match["currency"] or re.fullmatch(_FOREIGN, unit)):
            yield Statement(match.start(), shown, match[0].strip(), None, "currency")
        elif unit not in _UNITS["money" if money else metric]:
            continue
        elif _RANGE.search(context):
            yield Statement(match.start(), shown, match[0].strip(), None, "range")
        elif metric == "overtime_hours" and _OTHER_PERIOD.search(around or text[max(0, start - 6) : end]):
            yield Statement(match.start(), shown, match[0].strip(), None, "period")
        else:
            try:
                value = (cells.number(match["number"].strip()) or 0) * (10 if unit == "割" else 1)
            except cells.BadCell:
                continue
            if metric == "paid_leave" and unit not in ("%", "割"):
                shown = "paid_leave_days"
            if (
                shown in ("average_salary", "offered_salary")
                and value < 1_000_000
                and (metric == "any_pay" or re.search("月|month", context))
            ):
                shown = "starting_salary"
            believed = checked(shown, value)[0].value
            yield Statement(
                match.start(), shown, match[0].strip(), believed, "implausible" if believed is None else None
            )
        return
