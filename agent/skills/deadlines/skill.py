"""Deadlines in plain words: add, list, change, complete and delete. No model is asked."""

import asyncio
import hashlib
from collections.abc import Sequence
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any

from ...errors import ToolError
from ...phrase import Phrase
from ...skill import Hint, Reply, Skill, StateKey
from ...tools.employers import FIND_COMPANIES
from ...turn import Turn
from . import cues, questions, request, targets, wording
from .feed_address import HIDDEN_FEED, hide_feed_addresses
from .plan import Plan
from .request import MAX_TASKS, Task
from .targets import Item

INTENT = "kadai.reminder"
IN_STATE = 50

FEED = Phrase(
    "カレンダーのアドレスはパスワードと同じなので、会話には残しません。「締め切り」ページの「取り込み」に貼り付けてください。",
    "A calendar address is a password, so the chat does not keep it. Paste it under Import on the Deadlines page.",
    "日历地址相当于密码，所以不会保留在对话里。请把它粘贴到“截止日期”页面的“导入”中。",
)
TABLE = Phrase(
    "表やカレンダーは「締め切り」ページの「取り込み」に貼り付けてください。保存する前に内容を確認できます。",
    "Paste a table or a calendar under Import on the Deadlines page, where you can check it before it is saved.",
    "请把表格或日历粘贴到“截止日期”页面的“导入”中，保存前可以先预览。",
)
TOO_MANY = Phrase(
    f"一度に扱えるのは{MAX_TASKS}件までです。分けて送るか、「締め切り」ページで表を取り込んでください。",
    f"One message can hold {MAX_TASKS} deadlines. Send them in parts, or import a table on the Deadlines page.",
    f"一条消息最多处理{MAX_TASKS}项。请分开发送，或在“截止日期”页面导入表格。",
)
UNCHANGED = Phrase("わかりました。何も変更していません。", "All right, nothing was changed.", "好的，没有做任何更改。")
NO_UNDO = Phrase("元に戻せる操作はありません。", "There is nothing to undo.", "没有可以撤销的操作。")
REPLAYED = Phrase(
    "このメッセージは実行済みのため、今回は何も書き込んでいません。",
    "This message was carried out before, so nothing was written again.",
    "这条消息之前已执行过，这次没有重复写入。",
)
EDITED = Phrase("編集前のメッセージの分：", "From the message before your edit:", "编辑前那条消息的操作：")
KINDS = {
    "open": Phrase("未完了の締め切り", "Open deadlines", "未完成的截止事项"),
    "overdue": Phrase("期限切れの締め切り", "Overdue deadlines", "已过期的事项"),
    "done": Phrase("完了した締め切り", "Finished deadlines", "已完成的事项"),
}


async def run(turn: Turn) -> Reply:
    # The Assistant has hidden it already, except under `langgraph dev`, where a message goes straight to the graph.
    text = hide_feed_addresses(turn.text)
    if HIDDEN_FEED in text:
        return _reply(turn, FEED, await _deadlines(turn), shown=[])
    if cues.EXPORTED.search(text):
        return _reply(turn, TABLE, await _deadlines(turn), shown=[])
    mentions = await _dates(turn, text)
    if len(mentions) > 2 * MAX_TASKS:
        return _reply(turn, TOO_MANY, await _deadlines(turn), shown=[])
    pending = turn.pending.get(INTENT, {})
    question = questions.Question(**pending["question"]) if "question" in pending else None
    answered = questions.answer(question, text, mentions, await _deadlines(turn)) if question else None
    # An answer writes under the key of the message that raised the question, so that editing either replaces it.
    key, wording_id = turn.key, hashlib.sha256(text.encode()).hexdigest()[:16]
    if answered is None:
        tasks = await asyncio.to_thread(request.read, text, mentions)
    else:
        tasks = [*answered, *(Task(**task) for task in pending["waiting"])]
        key, wording_id = pending["key"], pending["request"] + wording_id
    if len(tasks) > MAX_TASKS:
        return _reply(turn, TOO_MANY, await _deadlines(turn), shown=[])
    if tasks and tasks[0].action == "list":
        return _listing(turn, tasks[0], await _deadlines(turn))
    return await _carry_out(turn, tasks, key, wording_id)


async def _carry_out(turn: Turn, tasks: Sequence[Task], key: str, wording_id: str) -> Reply:
    standing = await turn.call("review_deadlines", key=key, request=wording_id, now=turn.now.isoformat())
    focus = turn.pending.get(INTENT, {}).get("focus", [])
    plan = Plan(_numbered(standing["deadlines"]), turn.state["kadai_list"], focus, turn.now.date(), turn.language)
    for task in tasks:
        plan.take(task)
    change = standing["change"]
    if plan.edits and not change:
        edits = [await _completed(turn, edit, plan.items) for edit in plan.edits]
        try:
            change = await turn.call("change_deadlines", edits=edits, key=key, request=wording_id)
        except ToolError as error:
            if (refusal := wording.refusal(str(error))).en != str(error):
                return _reply(turn, refusal, await _deadlines(turn), shown=None)
            raise
    effects = change["effects"] if change else []
    said = [*map(wording.effect, effects), *dict.fromkeys(plan.remarks)]
    if change and change["taken_back"]:
        said += [EDITED, *map(wording.effect, change["taken_back"])]
    pending: dict[str, Any] = {"focus": [effect["deadline"]["id"] for effect in effects]}
    if plan.asked:
        said.append(plan.asked[0])
        waiting = [task.model_dump() for task in plan.waiting]
        pending |= {"question": plan.asked[1].model_dump(), "waiting": waiting, "key": key, "request": wording_id}
    question = plan.question
    offered = {option.get("id") for option in question.options} if question else set()
    items = await _deadlines(turn)
    return _reply(
        turn,
        reduce(add, said or [NO_UNDO if change else UNCHANGED]),
        items,
        shown=[item for item in items if item["id"] in offered] if question else None,
        pending=pending,
        choices=question.choices if question else (),
        notice=REPLAYED if change and change["replayed"] else None,
    )


async def _completed(turn: Turn, edit: dict[str, Any], items: Sequence[Item]) -> dict[str, Any]:
    """Adds what takes another tool: the employer in a job-hunting title, and the date that "a week later" gives."""
    if shift := edit.pop("shift", None):
        item = next(item for item in items if item["id"] == edit["id"])
        moved = await turn.call("parse_deadline", text=shift, now=f"{item['date']}T{item['time'] or '23:59'}")
        return edit | {"date": moved["date"], "time": moved["time"]}
    if cues.JOB.search(edit.get("title", "")):
        try:
            mentions = (await turn.call(FIND_COMPANIES, text=edit["title"])).mentions
        except ToolError:
            mentions = []
        companies = {m.company.name for m in mentions if m.sure and m.company}
        if len(companies) == 1:
            return edit | {"company": companies.pop()}
    return edit


def _listing(turn: Turn, task: Task, items: Sequence[Item]) -> Reply:
    today = turn.now.date()
    found = [i for i in items if i["done"] == (task.show == "done") and (i["overdue"] or task.show != "overdue")]
    kind = KINDS[task.show]
    if task.when and (last := task.when["date"] or (task.when["period"] or [None])[-1]):
        days = task.when["period"] or sorted({last, *(each["date"] for each in task.when["alternatives"])})
        first, last = (wording.when({"date": day}, today) for day in (days[0], days[-1]))
        if task.when["up_to"] and not task.when["period"]:
            found, scope = (
                [i for i in found if i["date"] <= days[-1]],
                Phrase("{b}までの{kind}", "{kind} up to {b}", "{b}之前{kind}"),
            )
        elif days[0] == days[-1]:
            found, scope = (
                [i for i in found if i["date"] == days[0]],
                Phrase("{a}の{kind}", "{kind} on {a}", "{a}{kind}"),
            )
        else:
            found = [i for i in found if days[0] <= i["date"] <= days[-1]]
            scope = Phrase("{a}から{b}までの{kind}", "{kind} from {a} to {b}", "{a}至{b}{kind}")
        kind = scope.format(a=first, b=last, kind=kind)
    if not request.is_general(task.words) and (named := targets.asked_about(task.words, found)):
        scope = Phrase("「{words}」の{kind}", "{kind} for “{words}”", "与“{words}”有关的{kind}")
        found, kind = named, scope.format(words=named[0]["title"] if len(named) == 1 else task.words, kind=kind)
    if found:
        text = Phrase("{kind}は{count}件です：{names}。", "{kind} ({count}): {names}.", "{kind}共{count}项：{names}。")
    else:
        text = Phrase("{kind}はありません。", "{kind}: none.", "没有{kind}。")
    text = text.format(kind=kind, count=len(found), names=wording.names(found, today))
    if late := sum(item["overdue"] and item not in found for item in items):
        text += Phrase(f"ほかに期限切れが{late}件あります。", f"Also overdue: {late}.", f"另有{late}项已过期。")
    return _reply(
        turn, text, items, shown=found, pending={"focus": [item["id"] for item in found] if len(found) == 1 else []}
    )


def _numbered(items: Sequence[Item]) -> list[Item]:
    """The open ones from 1, soonest first, and then the done."""
    return [item | {"number": n} for n, item in enumerate(sorted(items, key=lambda item: item["done"]), 1)]


async def _dates(turn: Turn, text: str) -> list[request.Mention]:
    return list((await turn.call("find_dates", text=text, now=turn.now.isoformat()))["mentions"])


async def _deadlines(turn: Turn) -> list[Item]:
    return _numbered((await turn.call("list_deadlines", include_done=True, now=turn.now.isoformat()))["deadlines"])


def _reply(
    turn: Turn,
    text: Phrase,
    items: Sequence[Item],
    shown: Sequence[Item] | None,
    pending: dict[str, Any] | None = None,
    **more: Any,
) -> Reply:
    """`shown` is what the card lists, if not every open deadline."""
    pending = pending or {}
    open_items = [item for item in items if not item["done"]]
    kadai_list = open_items[:IN_STATE]
    data = {"kadai_list": kadai_list, "open_count": len(open_items), "changed": pending.get("focus", [])}
    data["today"] = turn.now.date().isoformat()
    data |= {} if shown is None else {"shown": shown[:IN_STATE]}
    awaiting = INTENT if "question" in pending else None
    return Reply(
        wording.literal(text),
        data,
        state={"kadai_list": kadai_list},
        awaiting=awaiting,
        pending={INTENT: pending},
        **more,
    )


async def hint(turn: Turn) -> Hint | None:
    text, pending, known = turn.text, turn.pending.get(INTENT), turn.state["kadai_list"]
    if HIDDEN_FEED in hide_feed_addresses(text) or cues.EXPORTED.search(text):
        return Hint(1, "The message holds a calendar, its address or a table of assignments.")
    if known and cues.WHAT_IS_LEFT.search(text):
        return Hint(1, "It asks about the open deadlines.")
    if len(text) > 200 or not (pending or cues.TASK_NOUN.search(text) or targets.asked_about(text, known)):
        return None
    mentions = await _dates(turn, text)
    if pending and "question" in pending:
        question = questions.Question(**pending["question"])
        if questions.answer(question, text, mentions, await _deadlines(turn)) is not None:
            # Any words at all could be the name that was asked for.
            could_be_anything = question.kind == "date" and not mentions and not question.task.words
            return Hint(0.3 if could_be_anything else 1, "It answers the question about a deadline.")
    if cues.FEELING.search(text):
        return None if mentions else Hint(-0.5, "It is a feeling about coursework, with no date.")
    asks_us = cues.ADD.search(text) or cues.REMIND.search(text) or cues.LIST_NAME.search(text)
    only_a_topic = (
        None if mentions or asks_us or cues.DEADLINE.search(text) else Hint(-0.4, "Coursework is only its topic.")
    )
    task = request.read(text, mentions)[0]
    if task.action == "add":
        # A coming interview, with no word of a deadline, is more likely about the company.
        job = cues.JOB.search(task.words) and not cues.DEADLINE.search(text)
        due = task.when and not task.when["today"] and cues.ends_with_a_task(task.words) and not job
        if only_a_topic and cues.TASK_NOUN.search(text) and not cues.ends_with_a_task(task.words):
            return only_a_topic
        if (cues.ADD.search(text) or cues.REMIND.search(text)) and cues.ends_with_a_task(task.words):
            return Hint(0.6, "It asks to note a task.")
        # A link makes any message resemble a request for research.
        return Hint(0.9 if "://" in text else 0.5, "It names a task and a day to come.") if due else None
    named = targets.pointed_at(task.words, known) if task.words else []
    if task.action == "list":
        if cues.ADVICE.search(text):
            return only_a_topic
        follows = pending and task.words and request.is_general(task.words)
        return Hint(0.6, "It asks about the open deadlines.") if named or follows else None
    if pending and (task.numbers or targets.only_points(task.words)):
        return Hint(1, "It refers to the deadlines just shown.")
    if named:
        return Hint(1, "It names an open deadline and says what to do with it.")
    return Hint(0.3, "It asks for a change, just after deadlines were shown.") if pending else None


SKILL = Skill(
    intent=INTENT,
    title=Phrase("締め切り", "Deadlines", "截止日期"),
    when="The user wants to add, list, change, complete or delete a deadline, assignment, reminder or to-do.",
    examples=[
        "レポートの締め切りは金曜です",
        "what's due this week",
        "作业ddl是明晚",
        "2番を削除",
        "I finished the essay",
    ],
    example_file=Path(__file__).with_name("examples.txt"),
    run=run,
    state=[StateKey("kadai_list", Phrase("締め切り", "Deadlines", "截止日期"), show=("title", "date", "time"))],
    hint=hint,
    hide=hide_feed_addresses,
    starter=Phrase("来週の水曜17時までにレポート", "Essay due next Wednesday at 5pm", "论文下周三17点截止"),
)
