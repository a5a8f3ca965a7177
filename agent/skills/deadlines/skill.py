"""Deadlines in plain words. Rules take a plain command and the model reads the rest; either way, code checks."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...errors import ModelError
from ...phrase import Phrase
from ...skill import Hint, Reply, Skill, StateKey
from ...text.answers import is_yes
from ...turn import Turn
from . import (
    answers,
    cues,
    objections,
    offsets,
    pasted,
    plain,
    prompt,
    questions,
    ranking,
    reading,
    replies,
    rules,
    second_thoughts,
    series_plan,
    series_rules,
    targets,
    wording,
)
from .card import Item, in_words, numbered
from .feed_address import HIDDEN_FEED, hide_feed_addresses
from .files import asking, preview
from .request import MAX_TASKS, Request, Task
from .seen import INTENT, Seen, listed_in, pending_of
from .tools import FIND_DATES, REVIEW_DEADLINES, Mention

FEED = Phrase(
    "カレンダーのアドレスはパスワードと同じなので、会話には残しません。「締め切り」ページの「取り込み」に貼り付けてください。",
    "A calendar address is a password, so the chat does not keep it. Paste it under Import on the Deadlines page.",
    "日历地址相当于密码，所以不会保留在对话里。请把它粘贴到“截止日期”页面的“导入”中。",
)
TABLE = Phrase(
    "表やカレンダーは「締め切り」ページの「取り込み」で読み込んでください。保存する前に内容を確認できます。",
    "Give a table or a calendar to Import on the Deadlines page, where you can check it before it is saved.",
    "请在“截止日期”页面的“导入”中添加表格或日历，保存前可以先预览。",
)
TOO_MANY = Phrase(
    f"一度に扱えるのは{MAX_TASKS}件までです。分けて送るか、「締め切り」ページで表を取り込んでください。",
    f"One message can hold {MAX_TASKS} deadlines. Send them in parts, or import a table on the Deadlines page.",
    f"一条消息最多处理{MAX_TASKS}项。请分开发送，或在“截止日期”页面导入表格。",
)
NO_DATES = Phrase(
    "これからの締め切りを読み取れなかったので、何も保存していません。「金曜までにレポート」のように短く送ってください。",
    "I could not pick out a coming deadline, so nothing was saved. Say it briefly, such as “essay due Friday”.",
    "没能从中找出即将到来的截止日期，所以没有保存。请简短地说，例如“周五交论文”。",
)


async def run(turn: Turn) -> Reply:
    # The Assistant has hidden it already, except under `langgraph dev`, where a message goes straight to the graph.
    text = hide_feed_addresses(turn.text)
    if HIDDEN_FEED in text or cues.EXPORTED.search(text):
        return await replies.say(turn, FEED if HIDDEN_FEED in text else TABLE, shown=[])
    if targets.asks_to_export(text):
        return await replies.say(turn, wording.HOW_TO_EXPORT)
    mentions, seen, pending = await _dates(turn, text), await Seen.by(turn), pending_of(turn)
    # The whole message and not its reading, which a model may give differently each time.
    key, wording_id = turn.key, hashlib.sha256(hide_feed_addresses(turn.message).encode()).hexdigest()[:16]
    answered = await _answered(turn, text, mentions)
    raised_by = "" if answered is None else pending.request
    if answered is not None:
        # Editing either the answer or the message that raised the question then replaces the write.
        key, wording_id = pending.key, pending.request + wording_id
    standing = await turn.call(REVIEW_DEADLINES, key=key, request=wording_id, now=turn.now.isoformat())
    if answered is None and (file := asking.meant(turn, mentions)):
        if asking.is_calendar(file):
            return await replies.say(turn, TABLE, shown=[], standing=standing)
        return await preview.reply(turn, file, standing, seen, key, wording_id)
    request = None
    if answered is None:
        items = [item for item in numbered(standing.deadlines) if item.id not in standing.replaces]
        ruled, explained = await asyncio.to_thread(_by_rules, text, mentions, _in_focus(turn), items, seen.focus)
        if turn.has_model and not (explained and plain.needs_no_model(text, ruled.tasks, items, seen.focus)):
            with suppress(ModelError):
                request = await reading.read(turn, text, mentions, items, seen)
        if not (request and (request.tasks or request.worked_out)):
            await _leave_to_others(turn, text, mentions, ruled, explained)
            turn.understood(prompt.as_steps(request := ruled))
        request.tasks += objections.shown_again(turn, request.tasks, items)
        if not (request.tasks or request.worked_out or standing.change):
            return await replies.say(turn, NO_DATES, shown=[], standing=standing)
    else:
        declined = not answered and pending.question and pending.question.kind == "preview"
        request = Request(tasks=[] if declined else [*answered, *pending.waiting])
        turn.understood(prompt.as_steps(request))
    if sum(not task.edit for task in request.tasks) > MAX_TASKS:
        return await replies.say(turn, TOO_MANY, shown=[], standing=standing)
    return await replies.carry_out(turn, request, standing, seen, key, wording_id, raised_by)


async def _dates(turn: Turn, text: str) -> list[Mention]:
    return (await turn.call(FIND_DATES, text=text, now=turn.now.isoformat())).mentions


async def _answered(
    turn: Turn, text: str, mentions: Sequence[Mention], stored: Sequence[Item] | None = None
) -> list[Task] | None:
    if turn.file_alone or not (question := pending_of(turn).question):
        return None
    if question.kind == "preview" and is_yes(text, "check") and turn.follows_unanswered:
        return None  # which may have declined it
    tasks = answers.answer(question, text, mentions, await replies.deadlines(turn) if stored is None else stored)
    return objections.by_number(question, text) if tasks is None and question.kind == "preview" else tasks


def _in_focus(turn: Turn) -> bool:
    """Whether the last reply was about a deadline that is still open."""
    return not {item.id for item in listed_in(turn)}.isdisjoint(pending_of(turn).focus)


def _by_rules(
    text: str,
    mentions: Sequence[Mention],
    in_focus: bool = False,
    items: Sequence[Item] = (),
    focus: Sequence[str] = (),
) -> tuple[Request, bool]:
    """The request, and whether it explains every word. If not, each of its writes is in doubt."""
    if of_series := series_rules.read(text, mentions, items, focus):
        return Request(tasks=[of_series]), not of_series.doubt
    if in_focus and (move := second_thoughts.read(text, mentions)):
        return Request(tasks=[move]), not move.doubt
    tasks = rules.read(text, mentions)
    if (
        len(text) <= rules.MAX_LENGTH
        and ranking.ASKS.search(text)
        and all(t.action == "list" or (t.action == "add" and not (t.when and t.when.role == "deadline")) for t in tasks)
        and not (cues.ADD.search(text) or cues.REMIND.search(text))
    ):
        return Request(tasks=[Task(action="list", words=text, show="ranked")]), False
    explained, from_paste = plain.explained(text, tasks, mentions), pasted.is_pasted(text, mentions)
    if len(text) > rules.MAX_LENGTH or (from_paste and not (explained and tasks[0].action != "list")):
        return pasted.ticked(pasted.read(text, mentions[: 2 * MAX_TASKS + 1]), mentions), False
    if from_paste:
        return pasted.ticked(tasks, mentions), False
    for task in tasks:
        task.doubt = not explained
        if not explained and task.action == "add" and offsets.has_length(task.words):
            task.when = None  # "a week before it expires on the 30th" is not due on the 30th
    return Request(tasks=tasks), explained


async def _leave_to_others(
    turn: Turn, text: str, mentions: Sequence[Mention], request: Request, explained: bool
) -> None:
    """Returns if the message may be about deadlines, or cannot go on."""
    actions = {task.action for task in request.tasks}
    undoable = await asyncio.to_thread(turn.writes.standing, turn.user_id, 1) if "undo" in actions else []
    if undoable:
        turn.hand_on("It asks to undo what a reply wrote.", "undo")
    ranks = any(task.show == "ranked" for task in request.tasks)
    if ranks or cues.ADD.search(text) or cues.REMIND.search(text) or not actions <= {"add", "list"}:
        return
    if plain.is_quoted(text, mentions) and not request.pasted:
        turn.hand_on("Its dates stand in quoted text.")
    about_us = mentions or cues.names_the_list(text)
    if not about_us and (
        (actions <= {"add"} and not explained) or cues.ADVICE.search(text) or cues.FEELING.search(text)
    ):
        turn.hand_on("It has no date, and asks nothing about deadlines.")


async def hint(turn: Turn) -> Hint | None:
    text, known, just_shown = turn.text, listed_in(turn), INTENT in turn.pending
    if HIDDEN_FEED in hide_feed_addresses(text) or cues.EXPORTED.search(text):
        return Hint(1, "The message holds a calendar, its address or a table of assignments.")
    if about_a_file := asking.hint(turn):
        return about_a_file
    if len(text) > 200:
        return None
    if targets.asks_to_export(text):
        return Hint(0.6, "It asks to export the deadlines.")
    if turn.has_model and objections.is_raised(turn) and not cues.UNDO.search(text):
        return Hint(1, "It objects to something, just after a preview.")
    if cues.UNDO.search(text):
        return Hint(1, "The last change may have been made on the Deadlines page.")
    # Either may be about what was saved in another thread.
    of_series, ranks = series_rules.may_apply(text) and not just_shown, bool(ranking.ASKS.search(text))
    stored = await replies.deadlines(turn) if of_series or (ranks and not known) else None
    if open_items := [item for item in stored or () if not item.done]:
        known = [item for item in open_items if item.repeat and of_series] or known or open_items * ranks
    asks_due = cues.DEADLINE.search(text) and cues.LIST.search(text)
    about_us = just_shown or ranks or asks_due or cues.TASK_NOUN.search(text) or targets.asked_about(text, known)
    if not (about_us or cues.DEADLINE.search(text)):
        return None
    mentions = await _dates(turn, text)
    if (answered := await _answered(turn, text, mentions, stored)) is not None:
        # Any name at all could be the one that was asked for.
        only_a_name = any(task.action == "add" and not task.when and not task.edit for task in answered)
        return Hint(0.3 if only_a_name else 1, "It answers the question about a deadline.")
    request, explained = await asyncio.to_thread(
        _by_rules, text, mentions, _in_focus(turn), known, pending_of(turn).focus
    )
    if not request.tasks:
        return None
    task = request.tasks[0]
    if explained and plain.is_due_errand(task):
        return Hint(0.5, "It says by when something is to be done.")
    if not about_us:
        return None
    named = targets.pointed_at(task.words, known) if task.words else []
    if task.action == "add":
        command = explained and cues.ends_with_a_task(task.words) and (task.when or cues.REMIND.search(text))
        job = cues.JOB.search(task.words) and not cues.DEADLINE.search(text)  # which may be about the company
        return (
            Hint(0.9 if "://" in text else 0.5, "It is a plain command to note a task.")
            if command and not job
            else None
        )
    if task.show == "ranked":
        return Hint(0.5, "It asks which task comes first.") if known else None
    if task.action == "list":
        follows = just_shown and task.words and targets.is_general(task.words)
        period = asks_due and task.when and targets.is_general(task.words)
        return Hint(0.6, "It asks about the open deadlines.") if named or follows or period else None
    if just_shown and (task.numbers or targets.only_points(task.words)):
        return Hint(1, "It refers to the deadlines just shown.")
    if named:
        return Hint(1, "It names an open deadline and says what to do with it.")
    return Hint(0.3, "It asks for a change, just after deadlines were shown.") if just_shown else None


SKILL = Skill(
    intent=INTENT,
    title=Phrase("締め切り", "Deadlines", "截止日期"),
    when=(
        "The user wants a deadline, appointment or reminder saved, changed, completed or deleted, states when their "
        "own task or appointment is, or asks what is due, when, or what to do first; not a date inside text to "
        "translate, correct or write, nor one that comes with a job application's result."
    ),
    examples=[
        "レポートの締め切りは金曜です",
        "what's due this week",
        "作业ddl是明晚",
        "2番を削除",
        "I finished the essay",
    ],
    example_file=Path(__file__).with_name("examples.txt"),
    run=run,
    buttons=[*questions.BUTTONS, *series_plan.BUTTONS],
    state=[
        StateKey(
            "kadai_list",
            Phrase("締め切り", "Deadlines", "截止日期"),
            show=("title", "date", "time"),
            reload=replies.reload,
        )
    ],
    hint=hint,
    hide=hide_feed_addresses,
    starter=Phrase("来週の水曜17時までにレポート", "Essay due next Wednesday at 5pm", "论文下周三17点截止"),
    in_words=in_words,
    reads=True,
    undo=replies.undo,
)
