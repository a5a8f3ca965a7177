"""What to ask when a task cannot be carried out as it stands, and how to read the answer."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from ...phrase import Language, Phrase
from ...text.answers import is_no, read_answer
from . import cues, targets, wording
from .request import Mention, Task, is_general, positions, read
from .targets import Item

_MAX_CHOICES = 6
_LONGEST_AFTER_YES = 9
_YES, _NO = Phrase("はい", "Yes", "是"), Phrase("やめる", "Cancel", "算了")
_WHEN = Phrase("「{title}」の締め切りはいつですか？", "When is “{title}” due?", "“{title}”的截止时间是什么时候？")
_WHAT = Phrase(
    "何の締め切りを、いつで登録しますか？（例：来週の水曜17時までにレポート）",
    "What is due, and when? For example: essay due next Wednesday 5pm.",
    "要添加什么，什么时候截止？例如：论文下周三17点截止。",
)
_PROBLEMS = {
    "ambiguous": Phrase(
        "「{said}」だけでは日付を決められません。",
        "“{said}” could mean more than one date.",
        "“{said}”可能指不同的日期。",
    ),
    "impossible": Phrase(
        "「{said}」という日時はありません。",
        "There is no such date or time as “{said}”.",
        "“{said}”这个日期或时间不存在。",
    ),
    "vague": Phrase(
        "「{said}」だけでは日にちがわかりません。", "“{said}” does not name a day.", "“{said}”没有说明是哪一天。"
    ),
    "weekday": Phrase(
        "「{said}」は日付と曜日が合いません。",
        "In “{said}” the date and the weekday disagree.",
        "“{said}”的日期和星期对不上。",
    ),
    "past": Phrase("「{said}」はもう過ぎています。", "“{said}” has already passed.", "“{said}”已经过去了。"),
    "lunar": Phrase(
        "旧暦の「{said}」は換算できません。",
        "I cannot convert the lunar date “{said}”.",
        "我无法换算农历日期“{said}”。",
    ),
    "zone": Phrase(
        "「{said}」は別のタイムゾーンの時刻です。", "“{said}” is in another time zone.", "“{said}”是其他时区的时间。"
    ),
}
_VERBS = {
    "delete": Phrase("削除し", "delete", "删除"),
    "complete": Phrase("完了にし", "complete", "标记为完成"),
    "reopen": Phrase("未完了に戻し", "reopen", "恢复为未完成"),
    "update": Phrase("変更し", "change", "修改"),
}
_BOTH = re.compile(r"(?:両方|どっちも|どちらも|两个都?|都|both)\W*", re.IGNORECASE)
_ALL = re.compile(r"(?:全部|ぜんぶ|すべて|所有|all(?: of them)?)\W*", re.IGNORECASE)
_BARE_WEEKDAY = re.compile(r"(?:.曜|[周週].|星期.|礼拜.|(?:mon|tue|wed|thu|fri|sat|sun))", re.IGNORECASE)


class Question(BaseModel):
    kind: Literal["date", "which", "confirm"]
    task: Task
    options: list[dict[str, Any]] = []
    """Dates, or deadlines with the numbers under which they were shown."""
    choices: list[str] = []
    """The buttons: one for each option, or yes, and then one to cancel."""


Asked = tuple[Phrase, Question]


def ask_date(task: Task, title: str, today: dt.date, language: Language) -> Asked:
    mention = task.when or {}
    options = list(mention.get("alternatives", []))
    text = _WHEN.format(title=title) if title else _WHAT
    if problem := mention.get("problem"):
        text = _PROBLEMS[problem].format(said=mention["text"]) + text
    if options:
        said = [wording.when(option) for option in options]
        either = Phrase(
            "か、".join(s.ja for s in said), " or ".join(s.en for s in said), "还是".join(s.zh for s in said)
        )
        text += Phrase("{dates}ですか？", "Do you mean {dates}?", "是{dates}？").format(dates=either)
    elif period := mention.get("period"):
        first, last = (dt.date.fromisoformat(day) for day in period)
        days = [first + dt.timedelta(days=step) for step in range(5)] if (last - first).days == 6 else []
        options = [{"date": day.isoformat(), "time": None} for day in days if day >= today]
    choices = [*(wording.when(option)[language] for option in options), _NO[language]]
    return text, Question(kind="date", task=task, options=options, choices=choices)


def ask_which(
    task: Task, items: Sequence[Item], today: dt.date, language: Language, lead: Phrase | None = None
) -> Asked:
    """Among several; or whether, if there is one or all of them are meant."""
    values = {"verb": _VERBS[task.action], "names": wording.names(items, today)}
    options = [{name: item[name] for name in ("id", "number")} for item in items]
    if len(items) == 1 or task.everything:
        text = Phrase("{names}を{verb}ますか？", "Shall I {verb} {names}?", "{names}：要{verb}吗？").format(**values)
        question = Question(kind="confirm", task=task, options=options, choices=[_YES[language], _NO[language]])
    else:
        text = Phrase(
            "どれを{verb}ますか？{names}があります。番号か名前で答えてください。",
            "Which one shall I {verb}? There are {names}. Answer with a number or a name.",
            "要{verb}的是哪一项？有{names}。请回答编号或名称。",
        ).format(**values)
        labels = [f"#{item['number']} {item['title'][:30]}" for item in items[:_MAX_CHOICES]]
        question = Question(kind="which", task=task, options=options, choices=[*labels, _NO[language]])
    return (lead + text if lead else text), question


def answer(question: Question, text: str, mentions: Sequence[Mention], items: Sequence[Item]) -> list[Task] | None:
    """The task as the answer completes it; none if the user declines; None if the message is not an answer."""
    task, text = question.task.model_copy(deep=True), text.strip()
    if is_no(text, "check") or cues.GIVES_UP.search(text):
        return []
    chosen = [question.options[question.choices.index(text)]] if text in question.choices[:-1] else []
    said = read_answer(text, "check")
    agrees = said.stance == "yes" and len(said.rest) <= _LONGEST_AFTER_YES and not mentions
    if question.kind == "date":
        return _dated(
            task,
            chosen or (question.options if agrees and len(question.options) == 1 else []),
            question,
            text,
            mentions,
        )
    if question.kind == "confirm":
        (asked, *others) = read(text, mentions)
        repeats = asked.action == task.action and not others and not asked.numbers and targets.only_points(asked.words)
        chosen = question.options if (agrees and not asked.numbers) or repeats else []
    elif _BOTH.fullmatch(text) and len(question.options) != 2:
        return [task]  # which asks again
    task.ids = [option["id"] for option in chosen or _picked(question, text, mentions, items)]
    return [task] if task.ids else None


def _picked(question: Question, text: str, mentions: Sequence[Mention], items: Sequence[Item]) -> Sequence[Item]:
    asked = read(text, mentions)[0]
    if question.kind != "which" or asked.action not in {"add", "list", question.task.action}:
        return []
    numbers = asked.numbers or positions(re.sub("号$", "", text))[0]
    if numbers:
        return [option for option in question.options if option["number"] in numbers]
    if _BOTH.fullmatch(text) or _ALL.fullmatch(text):
        return question.options
    offered = [item for item in items if item["id"] in {option["id"] for option in question.options}]
    if mentions:
        offered = targets.within(mentions[0], offered)
    if words := re.sub("の?(?:ほう|方)$|那个$| one$", "", asked.words):
        offered = offered if is_general(words) and mentions else targets.named(words, offered)
    return offered if len(offered) == 1 and (mentions or words) else []


def _dated(
    task: Task, chosen: Sequence[Mapping[str, Any]], question: Question, text: str, mentions: Sequence[Mention]
) -> list[Task] | None:
    earlier = task.when or {}
    if not chosen and question.options and (numbers := positions(text)[0]):
        chosen = [option for number, option in enumerate(question.options, 1) if [number] == numbers]
    if not chosen and len(mentions) == 1 and mentions[0]["problem"] == "vague" and (period := mentions[0]["period"]):
        # "4 March or 3 April?" "March."
        inside = [option for option in question.options if period[0] <= option["date"] <= period[-1]]
        chosen = inside if len(inside) == 1 and is_general(read(text, mentions)[0].words) else []
    if chosen:
        task.when = {**earlier, **chosen[0], "dated": True, "problem": None, "alternatives": []}
        return [task]
    asked, *others = read(text, mentions)
    own_name = not is_general(asked.words) and asked.words != task.words
    if not mentions:
        if task.action == asked.action == "add" and not task.words and own_name:
            return [asked]
        return None
    if others or (own_name and (task.words or task.ids)) or asked.action not in {"add", "update", "list"}:
        return None
    if asked.action == "list" and cues.LIST.search(text):
        return None
    task.words = task.words or asked.words
    task.when = dict(asked.when or mentions[0])
    if task.when["date"] and earlier.get("period") and _BARE_WEEKDAY.match(task.when["text"]):
        # "Next week." "Which day?" "Wednesday."
        first, last = (dt.date.fromisoformat(day) for day in earlier["period"])
        if (last - first).days == 6:
            day = first + dt.timedelta(days=dt.date.fromisoformat(task.when["date"]).weekday())
            task.when |= {"date": day.isoformat(), "problem": None, "alternatives": []}
    elif any(option["date"] == task.when["date"] for option in question.options) and task.when["problem"] == "past":
        task.when["problem"] = None
    task.when["time"] = task.when["time"] or earlier.get("time")
    return [task]
