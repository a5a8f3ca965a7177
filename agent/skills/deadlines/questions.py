"""What to ask when a task cannot be carried out as it stands, and what waits for the answer."""

import datetime as dt
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from ...phrase import Language, Phrase
from . import wording
from .card import Item, Tick
from .repeat import Repeat
from .request import Task
from .tools import Clock, Edit, Mention, Moment

_MAX_CHOICES = 6
_YES, CANCEL = Phrase("はい", "Yes", "是"), Phrase("やめる", "Cancel", "算了")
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
    "skip": Phrase("スキップし", "skip", "跳过"),
    "end": Phrase("繰り返し終了にし", "end the repeats of", "结束重复"),
    "update": Phrase("変更し", "change", "修改"),
}
_SHALL_ADD = Phrase(
    "「{title}」を{when}の締め切りで登録しますか？",
    "Shall I add “{title}”, due {when}?",
    "要添加“{title}”，截止时间{when}吗？",
)
_SHALL_CHANGE = Phrase(
    "{old}を「{title}」{when}に変更しますか？",
    "Shall I change {old} to “{title}”, due {when}?",
    "要把{old}改为“{title}”{when}吗？",
)
_SHALL = Phrase("{names}を{verb}ますか？", "Shall I {verb} {names}?", "{names}：要{verb}吗？")
_HOW_TO_TICK = Phrase(
    "まだ何も変えていません。チェックしたものでよければ「はい」、選ぶなら「1と3」のように答えてください。",
    "Nothing is changed yet. Say “yes” for the ticked ones, or choose by number, such as “1 and 3”.",
    "目前还没有任何更改。回答“是”确认已勾选的项，或用编号选择，例如“1和3”。",
)
_ALL_MISSED = Phrase(
    "対象は期限切れの回すべてです。", "That is for each one that is overdue.", "对象是所有已过期的各次。"
)
_FOUND = Phrase("候補は{names}です。", "I found {names}.", "找到了{names}。")
_MOVE_OR_ADD = Phrase(
    "{old}がもうあります。{when}に変更しますか、別に追加しますか？",
    "There is already {old}. Shall I move it to {when}, or add another?",
    "已经有{old}了。要改到{when}，还是另外添加一项？",
)
_MOVE, _ANOTHER = Phrase("変更する", "Move it", "改日期"), Phrase("別に追加する", "Add another", "另外添加")
BUTTONS = (_YES, CANCEL, _MOVE, _ANOTHER)


class Option(BaseModel):
    """A date, a deadline with the number under which it was shown, or an edit."""

    date: dt.date | None = None
    time: Clock | None = None
    id: str = ""
    number: int = 0
    edit: Edit | None = None
    ticked: bool = True


class Question(BaseModel):
    kind: Literal["date", "which", "confirm", "preview", "either", "scope"]
    task: Task
    options: list[Option] = []
    choices: list[str] = []
    """The buttons: one for each option, or yes, and then one to cancel."""


class Pending(BaseModel):
    focus: list[str] = []
    """The ids of what the reply was about."""
    question: Question | None = None
    waiting: list[Task] = []
    """Tasks whose question comes after this one."""
    key: str = ""
    request: str = ""
    """An answer writes under the key and request of the message that raised the question."""


Asked = tuple[Phrase, Question]


def ask_date(task: Task, title: str, today: dt.date, language: Language) -> Asked:
    mention = task.when or Mention()
    moments = mention.alternatives
    text = _WHEN.format(title=title) if title else _WHAT
    if mention.problem:
        text = _PROBLEMS[mention.problem].format(said=mention.text) + text
    if moments:
        said = [wording.when(moment) for moment in moments]
        either = Phrase(
            "か、".join(s.ja for s in said), " or ".join(s.en for s in said), "还是".join(s.zh for s in said)
        )
        text += Phrase("{dates}ですか？", "Do you mean {dates}?", "是{dates}？").format(dates=either)
    elif mention.period:
        first, last = mention.period
        days = [first + dt.timedelta(days=step) for step in range(5)] if (last - first).days == 6 else []
        moments = [Moment(date=day) for day in days if day >= today]
    choices = [*(wording.when(moment)[language] for moment in moments), CANCEL[language]]
    options = [Option(date=moment.date, time=moment.time) for moment in moments]
    return text, Question(kind="date", task=task, options=options, choices=choices)


def ask_which(task: Task, items: Sequence[Item], today: dt.date, language: Language) -> Asked:
    """Among several; or whether, if there is one or all of them are meant."""
    values = {"verb": _VERBS[task.action], "names": wording.names(items, today)}
    options = [Option(id=item.id, number=item.number) for item in items]
    if len(items) == 1 or task.everything:
        text = _SHALL.format(**values)
        question = Question(kind="confirm", task=task, options=options, choices=[_YES[language], CANCEL[language]])
    else:
        text = Phrase(
            "どれを{verb}ますか？{names}があります。番号か名前で答えてください。",
            "Which one shall I {verb}? There are {names}. Answer with a number or a name.",
            "要{verb}的是哪一项？有{names}。请回答编号或名称。",
        ).format(**values)
        labels = [
            f"#{item.number} {item.title[:30]}" + f" {item.date.month}/{item.date.day}" * bool(item.repeat)
            for item in items[:_MAX_CHOICES]
        ]
        question = Question(kind="which", task=task, options=options, choices=[*labels, CANCEL[language]])
    return text, question


def ask_move_or_add(task: Task, namesake: Item, edit: Edit, today: dt.date, language: Language) -> Asked:
    assert edit.date
    move = Edit(action="update", id=namesake.id, date=edit.date, time=edit.time, repeat=edit.repeat)
    when = wording.due(_tick(Option(), edit, None))
    choices = [each[language] for each in (_MOVE, _ANOTHER, CANCEL)]
    question = Question(kind="either", task=task, options=[Option(edit=move), Option(edit=edit)], choices=choices)
    return _MOVE_OR_ADD.format(old=wording.names([namesake], today), when=when), question


def ask_preview(
    options: Sequence[Option], items: Sequence[Item], pasted: bool, today: dt.date, language: Language
) -> tuple[Asked, list[Tick]]:
    """One edit is put as a question. Several, or those from a pasted text, are lines to tick."""
    known = {item.id: item for item in items}
    edits = [option.edit for option in options if option.edit]
    ticks = [_tick(option, edit, known.get(edit.id or "")) for option, edit in zip(options, edits, strict=True)]
    question = Question(kind="preview", task=Task(action=edits[0].action), options=list(options))
    actions, names = {edit.action for edit in edits}, wording.names(ticks, today)
    if len(actions) > 1 or (actions <= {"add", "update"} and (pasted or len(ticks) > 1)):
        text = _FOUND.format(names=names)
    elif actions <= {"add", "update"}:
        old = wording.names([item for item in items if item.id == edits[0].id], today)
        shall = _SHALL_ADD if "add" in actions else _SHALL_CHANGE
        text = shall.format(old=old, title=ticks[0].title, when=wording.due(ticks[0]))
    else:
        text = _SHALL.format(names=names, verb=_VERBS[edits[0].action])
    if any(edit.scope == "missed" for edit in edits):
        text += _ALL_MISSED
    if pasted or len(ticks) > 1:
        question.choices = [CANCEL[language]]  # the card has the button that saves
        return (text + _HOW_TO_TICK, question), ticks
    question.choices = [_YES[language], CANCEL[language]]
    return (text, question), []


def _rule_after(edit: Edit, rule: Repeat) -> Repeat:
    if edit.action == "end":
        return rule.pattern.model_copy(update={"until": edit.date})
    return rule.pattern if edit.endless else rule.on(edit.date) if edit.date and rule.has_one_day else rule


def _tick(option: Option, edit: Edit, item: Item | None) -> Tick:
    values = {"time": None, "course": "", "company": "", **dict(item or {})}
    whole = item and item.repeat and (edit.scope == "series" or edit.action == "end")
    values["repeat"] = _rule_after(edit, item.repeat.rule) if whole and item and item.repeat else None
    values |= {name: value for name, value in edit if value is not None and (name, edit.action) != ("date", "end")}
    return Tick.model_validate(values | {"number": option.number, "ticked": option.ticked})
