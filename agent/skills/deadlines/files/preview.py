"""From a file to its preview, with a word on what is not in it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import add

from ....errors import ModelError
from ....files import Attachment, sort_of
from ....phrase import Phrase
from ....skill import Reply
from ....text.folding import title_key
from ....turn import Turn
from .. import prompt, replies
from ..request import MAX_TASKS, Request, Task
from ..seen import Seen
from ..tools import Deadline, Standing
from . import asking, by_model, by_rules, owners
from .by_rules import Finding
from .dates import dated_lines
from .lines import Line

READING = Phrase("ファイルの日付を調べています", "Looking for dates in the file", "正在查找文件中的日期")
NONE = Phrase(
    "このファイルには、新しく登録できる締め切りが見つかりませんでした。何も保存していません。日付がわかれば「1月15日までにレポート」のように送ってください。",
    "I found no coming deadline to add in this file, so nothing was saved. If you know a date, send it, such as "
    "“essay due 15 Jan”.",
    "在这个文件里没有找到可以添加的截止日期，所以没有保存。如果知道日期，请直接发送，例如“1月15日交论文”。",
)
PAST = Phrase("過ぎた日付は入れていません（{count}件）。", "Left out as past: {count}.", "已过去的{count}项没有列入。")
SAVED = Phrase("{count}件は登録済みです。", "On your list already: {count}.", "有{count}项已在列表中。")
UNCLEAR = Phrase(
    "日付を決められないものは入れていません：{lines}。",
    "Left out, as the day is not certain: {lines}.",
    "以下各项无法确定日期，没有列入：{lines}。",
)
MORE = Phrase(
    "ほかに{count}件あります。保存した後、もう一度「このファイルの締め切り」と送ってください。",
    "There are {count} more. After saving these, ask again for the deadlines in this file.",
    "另有{count}项。保存后请再说一次“这个文件的截止日期”。",
)
TOO_LONG = Phrase(
    "日付が多いため、ファイルの後半は調べていません。必要なページだけを送ってください。",
    "It has too many dates, so its end was not searched. Send only the pages that you need.",
    "日期太多，文件的后半部分没有查找。请只发送需要的页面。",
)
BY_RULES = Phrase(
    "長いため、後半はルールで読みました。", "It is long, so rules read its end.", "文件较长，后半部分由规则读取。"
)
_MOST_UNCLEAR = 4


async def reply(turn: Turn, file: Attachment, standing: Standing, seen: Seen, key: str, wording_id: str) -> Reply:
    await asking.confirm(turn)
    turn.progress(READING)
    lines, whole = await dated_lines(turn, file)
    ruled = await asyncio.to_thread(by_rules.find, lines, file.subject, sort_of(file) == "syllabus")
    found, by_model_alone = await _read(turn, file, lines, [each for each in ruled if not each.when.problem])
    tasks = await asyncio.to_thread(as_tasks, file, lines, found)
    new = await asyncio.to_thread(_unsaved, tasks, standing.deadlines)
    if not tasks and turn.file_alone and sort_of(file) == "email" and not any(each.ticked for each in ruled):
        turn.hand_on("The email has no deadline.", "talk")
    request = Request(tasks=new[:MAX_TASKS], pasted=True)
    turn.understood(prompt.as_steps(request))
    if new:
        made = await replies.carry_out(turn, request, standing, seen, key, wording_id, "")
    else:
        made = await replies.say(turn, NONE, shown=[], standing=standing)
    counts = {
        PAST: sum(each.ticked and each.when.problem == "past" for each in ruled),
        SAVED: len(tasks) - len(new),
        MORE: len(new[MAX_TASKS:]),
        TOO_LONG: not whole,
        BY_RULES: not by_model_alone,
    }
    notes = [*filter(None, [made.notice]), *(note.format(count=int(count)) for note, count in counts.items() if count)]
    titles = {title_key(task.words) for task in tasks}
    unclear = [
        e for e in ruled if e.ticked and e.when.problem not in (None, "past") and title_key(e.title) not in titles
    ]
    if unclear:
        notes.append(
            UNCLEAR.format(lines=", ".join(f"{e.title[:40]} ({e.when.text})" for e in unclear[:_MOST_UNCLEAR]))
        )
    return replace(made, notice=reduce(add, notes) if notes else None, pending={**dict(made.pending), "file": True})


async def _read(
    turn: Turn, file: Attachment, lines: Sequence[Line], ruled: list[Finding]
) -> tuple[list[Finding], bool]:
    """The model's findings where it has read, and elsewhere the rules'. False if it was too long for the model."""
    found: list[Finding] = []
    portions = list(by_model.portions(lines)) if turn.has_model else []
    with suppress(ModelError):
        for portion in portions[: by_model.MOST_CALLS]:
            picked = await by_model.find(turn, file, lines, portion)
            shown = set(portion)
            here, ruled = [e for e in ruled if e.line in shown], [e for e in ruled if e.line not in shown]
            for each in picked:
                each.title = each.title or next((other.title for other in here if other.when is each.when), "")
            if not (picked := [each for each in picked if each.title]):
                ruled += [each for each in here if each.ticked]
                continue
            # A small model overlooks some. What the file itself calls due stays in sight.
            days = {each.when.date for each in picked}
            missed = [e for e in here if e.ticked and e.when.role == "deadline" and e.when.date not in days]
            found += picked + [replace(each, ticked=False) for each in missed]
    return found + asking.narrowed(turn.text, ruled), len(portions) <= by_model.MOST_CALLS


def as_tasks(file: Attachment, lines: Sequence[Line], found: Sequence[Finding]) -> list[Task]:
    """Soonest first. A thing that the file gives twice is there once, with its time."""
    courses, company = owners.courses(file, lines), owners.company(file)
    several = len(set(courses)) > 1
    by_day: dict[str, list[Task]] = {}
    for each in sorted(found, key=lambda each: (not each.ticked, not each.when.time, each.line)):
        course = courses[each.line] if several else each.course or courses[each.line]
        task = Task(action="add", words=each.title, when=each.when, doubt=True, another=True, ticked=each.ticked)
        task.course, task.company = course, each.company or ("" if course else company)
        that_day = by_day.setdefault(str(each.when.date), [])
        if not any(_is_same(task, other) for other in that_day[:MAX_TASKS]):
            that_day.append(task)
    return [task for day in sorted(by_day) for task in by_day[day]]


def _is_same(task: Task, other: Task) -> bool:
    assert task.when and other.when
    short, long = sorted((title_key(task.words), title_key(other.words)), key=len)
    alike = short in long and not long.partition(short)[2][:1].isdigit()
    same_time = task.when.time in (None, other.when.time)
    return same_time and task.course == other.course and alike


def _unsaved(tasks: Sequence[Task], deadlines: Sequence[Deadline]) -> list[Task]:
    times = {(each.date, title_key(each.title), each.course): each.time for each in deadlines}

    def is_saved(task: Task) -> bool:
        assert task.when and task.when.date
        keys = [(task.when.date, title_key(task.words), course) for course in (task.course, "")]
        return any(key in times and task.when.time in (None, times[key]) for key in keys)

    return [task for task in tasks if not is_saved(task)]
