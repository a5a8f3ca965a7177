"""Carries a request out, at most once, and says what happened."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any

from pydantic import BaseModel

from ...errors import ToolError
from ...phrase import Phrase
from ...skill import Reply, Undo
from ...state import plain
from ...turn import Turn
from . import listing, occurrences, outcomes, targets, wording
from .card import Item, Listing, Tick, numbered
from .plan import Plan
from .questions import Asked, Pending, ask_preview
from .request import Request, Task
from .seen import INTENT, Seen, listed_in
from .tools import CHANGE_DEADLINES, LIST_DEADLINES, Change, Edit, Effect, Standing

IN_STATE = 50

UNCHANGED = Phrase("わかりました。何も変更していません。", "All right, nothing was changed.", "好的，没有做任何更改。")
NO_UNDO = Phrase("元に戻せる操作はありません。", "There is nothing to undo.", "没有可以撤销的操作。")
REPLAYED = Phrase(
    "このメッセージは実行済みのため、今回は何も書き込んでいません。",
    "This message was carried out before, so nothing was written again.",
    "这条消息之前已执行过，这次没有重复写入。",
)
MOVED_SINCE = Phrase(
    "「{title}」はその後変更され、今は{when}です。",
    "“{title}” has been changed since, and is due {when}.",
    "“{title}”后来改过，现在是{when}。",
)
EDITED = Phrase("編集前のメッセージの分：", "From the message before your edit:", "编辑前那条消息的操作：")
STANDS = Phrase(
    "編集前のメッセージによる次の変更は残っています（元に戻せます）：",
    "This change, from the message before your edit, still stands and can be undone:",
    "编辑前那条消息做的以下更改仍然有效（可以撤销）：",
)
UNDONE = Phrase(
    "このメッセージによる{names}への変更は、その後取り消されています。やり直すには、新しいメッセージで送ってください。",
    "What this message did to {names} has been undone since. To do it again, send it as a new message.",
    "这条消息对{names}的更改后来已被撤销。如需重做，请作为新消息发送。",
)
BY_MODEL = Phrase(
    "冒頭はAIの回答です。日付と数字は一覧か会話にあるものですが、それ以外の内容は未検証です。",
    "The opening is the model's answer. Its dates and numbers are in the list or our conversations; "
    "anything else in it is unverified.",
    "开头是 AI 的回答。其中的日期和数字来自列表或对话，其余内容未经核实。",
)
LEFT_OUT = Phrase(
    "文中のほかの日付{count}件は入れていません。",
    "Other dates in the text that are left out: {count}.",
    "文中另有{count}个日期没有列入。",
)
GONE = Phrase(
    "その後また変更されているので、戻すものはありません。",
    "That has been changed again since, so there is nothing to put back.",
    "那之后又有过更改，所以没有可还原的内容。",
)


class Token(BaseModel):
    change: str


async def carry_out(
    turn: Turn, request: Request, standing: Standing, seen: Seen, key: str, wording_id: str, raised_by: str
) -> Reply:
    """`raised_by` is the wording whose question the message answers, if it does."""
    before, today = numbered(standing.deadlines), turn.now.date()
    writes = [task for task in request.tasks if task.action != "list"]
    days = [day for task in writes for day in occurrences.days_of(task.on, today)]
    days += [line.date for line in seen.lines or () if line.repeat and writes]
    plan = Plan(turn, before, seen, standing.replaces, await occurrences.unlisted(turn, before, days))
    undoing = any(task.action == "undo" for task in writes)
    for task in writes:
        await plan.take(task)
    plan.drop_what_an_end_covers()
    if change := standing.change:
        if change.undone and not undoing:
            names = wording.names(numbered([effect.deadline for effect in change.effects]), plan.today)
            return replace(await say(turn, UNDONE.format(names=names)), notice=REPLAYED)
        _drop_what_was_done(plan, change, len(writes))
    elif plan.edits or (raised_by and any(other.startswith(raised_by) for other in standing.earlier)):
        try:
            change = await turn.call(
                CHANGE_DEADLINES, edits=plan.edits, key=key, request=wording_id, answers=raised_by, said_at=turn.now
            )
        except ToolError as error:
            if not error.refusal:
                raise
            return await say(turn, wording.refusal(str(error), error.refusal), standing=standing)
    if change and not change.effects and any(leg["intent"] == "undo" for leg in turn.state["path"]):
        turn.hand_on("The Deadlines page has no change to undo either.", "undo")
    items, effects = await deadlines(turn), change.effects if change else []
    said = [*filter(None, [request.answer]), *request.worked_out, *outcomes.told(effects)]
    if change and change.replayed:
        said += _changed_since(effects, items)
    if change and change.taken_back:
        said += [EDITED, *map(wording.effect, change.taken_back)]
    pending, shown = Pending(focus=_focus(effects, items)), None
    for task in _questions_in(request):
        others = await occurrences.unlisted(
            turn, items, occurrences.days_of(task.when, today) * (task.show in ("open", "overdue"))
        )
        text, found = listing.answer(task, occurrences.in_order([*items, *others]), today, request.answer)
        said, shown = [*said, text], [*(shown or ()), *(item for item in found if item not in (shown or ()))]
    if shown and len(shown) == 1 and not effects:
        pending.focus = [shown[0].id]
    said += dict.fromkeys(plan.remarks)
    asked, ticks = _asked(plan, request.pasted)
    if asked:
        (text, question), *later = asked
        said += [text, *[LEFT_OUT.format(count=request.left_out)] * bool(ticks and request.left_out)]
        pending.question, pending.waiting = question, [each.task for _, each in later]
        pending.key, pending.request = key, wording_id
        offered = {option.edit.id if option.edit else option.id for option in question.options}
        offered |= {id for each in asked for id in each[1].task.ids if id in {item.id for item in plan.unlisted}}
        shown = [] if ticks else [item for item in occurrences.in_order([*items, *plan.unlisted]) if item.id in offered]
    stands, offer = ([], None if undoing else undo_of(change)) if change else _still_standing(standing)
    text = reduce(add, [*said, *stands] or [NO_UNDO if undoing else UNCHANGED])
    notice = REPLAYED if change and change.replayed else BY_MODEL if request.answer else None
    return replace(_reply(turn, text, items, shown, pending, ticks), notice=notice, undo=offer)


def _changed_since(effects: Sequence[Effect], items: Sequence[Item]) -> list[Phrase]:
    """A reply that is given again must not pass an old date off as the present one."""
    then = {effect.deadline.id: (effect.deadline.date, effect.deadline.time) for effect in effects}
    moved = [item for item in items if then.get(item.id, (item.date, item.time)) != (item.date, item.time)]
    return [MOVED_SINCE.format(title=item.title, when=wording.when(item)) for item in moved]


def _focus(effects: Sequence[Effect], items: Sequence[Item]) -> list[str]:
    """After one of a series is completed or skipped, "it" is the next."""
    ahead = {item.repeat.series: item.id for item in reversed(items) if item.repeat and not (item.done or item.overdue)}
    ids = []
    for effect in effects:
        series = effect.deadline.repeat if effect.outcome in ("completed", "skipped") else None
        ids += [ahead.get(series.series, effect.deadline.id) if series else effect.deadline.id]
        ids += [effect.deadline.id] * (effect.outcome == "completed")
    return list(dict.fromkeys(ids))


def _still_standing(standing: Standing) -> tuple[list[Phrase], Undo | None]:
    """For an edited message that writes nothing: what it wrote before the edit."""
    offer = undo_of(next(iter(standing.earlier.values()), None))
    return [STANDS, offer.what] if offer else [], offer


def _questions_in(request: Request) -> list[Task]:
    """Those about single deadlines are answered together."""
    lists = [task for task in request.tasks if task.action == "list"]
    named = [task.model_copy(update={"ids": [id for each in lists for id in each.ids]}) for task in lists if task.ids]
    return [*named[:1], *(task for task in lists if not task.ids)][:3]


def _drop_what_was_done(plan: Plan, change: Change, tasks: int) -> None:
    """A model may read the same message differently the second time. What it wrote the first time stands."""
    written = [effect.deadline for effect in change.effects]
    if any(each.repeat for each in written):
        plan.remarks = []  # such as that there is none on the day that it skipped
    ids, more = {each.id for each in written}, tasks > len(written)

    def is_left(id: str | None, title: str | None) -> bool:
        return more and id not in ids and not (title and targets.resembling(title, numbered(written)))

    plan.proposed = [each for each in plan.proposed if each.edit and is_left(each.edit.id, each.edit.title)]
    plan.asked = [each for each in plan.asked if is_left(next(iter(each[1].task.ids), None), each[1].task.words)]


def _asked(plan: Plan, pasted: bool) -> tuple[list[Asked], list[Tick]]:
    if not plan.proposed:
        return plan.asked, []
    preview, ticks = ask_preview(plan.proposed, plan.items, pasted, plan.today, plan.turn.language)
    return [preview, *plan.asked], ticks


def undo_of(change: Change | None) -> Undo | None:
    effects = [effect for effect in change.effects if effect.outcome != "existing"] if change else []
    return Undo(reduce(add, map(wording.effect, effects[:3])), Token(change=change.id)) if change and effects else None


async def undo(turn: Turn, token: Mapping[str, Any]) -> Reply:
    edit = Edit(action="undo", id=Token.model_validate(token).change)
    change = await turn.call(CHANGE_DEADLINES, edits=[edit], key=f"{turn.key} undo", request=edit.id)
    text = reduce(add, outcomes.told(change.effects) or [GONE])
    pending = Pending(focus=[effect.deadline.id for effect in change.effects])
    return _reply(turn, text, await deadlines(turn), None, pending)


async def deadlines(turn: Turn) -> list[Item]:
    return numbered((await turn.call(LIST_DEADLINES, include_done=True, now=turn.now.isoformat())).deadlines)


async def reload(turn: Turn) -> list[Item]:
    """The state after another skill's write. Lines keep their numbers, and one that was never shown has 0."""
    numbers = {item.id: item.number for item in listed_in(turn)}
    found = [item for item in await deadlines(turn) if not item.done][:IN_STATE]
    return [item.model_copy(update={"number": numbers.get(item.id, 0)}) for item in found]


async def say(turn: Turn, text: Phrase, shown: Sequence[Item] | None = None, standing: Standing | None = None) -> Reply:
    stands, offer = _still_standing(standing) if standing else ([], None)
    return replace(_reply(turn, reduce(add, stands, text), await deadlines(turn), shown, Pending()), undo=offer)


def _reply(
    turn: Turn,
    text: Phrase,
    items: Sequence[Item],
    shown: Sequence[Item] | None,
    pending: Pending,
    ticks: Sequence[Tick] = (),
) -> Reply:
    open_items = [item for item in items if not item.done]
    card = Listing(
        kadai_list=open_items[:IN_STATE],
        open_count=len(open_items),
        changed=pending.focus,
        today=turn.now.date(),
        shown=None if shown is None else list(shown[:IN_STATE]),
        ticks=list(ticks),
    )
    return Reply(
        wording.literal(text),
        {name: value for name, value in plain(card).items() if value is not None},
        choices=pending.question.choices if pending.question else (),
        state={"kadai_list": card.kadai_list},
        awaiting=INTENT if pending.question else None,
        pending={INTENT: pending.model_dump(mode="json", exclude_defaults=True) | {"focus": pending.focus}},
    )
