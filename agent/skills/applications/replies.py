"""Carries a request out, at most once, and says what happened."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from ...errors import ToolError
from ...phrase import Phrase
from ...skill import Reply, Undo
from ...state import plain
from ...text import markdown
from ...turn import Turn
from . import questions, standing, wording
from .card import Listing, brief, furthest_first
from .request import INTENT, Pending, Request, Task
from .seen import Seen
from .stages import INTERVIEWS
from .tools import APPLICATION_CHANGE, APPLICATION_LIST, APPLICATION_UNDO, Application, Change

MOST_KEPT = 100
UNCHANGED = Phrase(
    "わかりました。記録は変えていません。", "All right, nothing more was recorded.", "好的，没有再做记录。"
)
NOT_LISTED = Phrase(
    "{company}の応募は記録されていません。", "No application to {company} is recorded.", "没有{company}的申请记录。"
)
NONE_THERE = Phrase("当てはまる応募はありません。", "No application is at that stage.", "没有处于该阶段的申请。")
EDITED = Phrase("編集前のメッセージの分：", "From the message before your edit:", "编辑前那条消息的操作：")
REPLAYED = Phrase(
    "このメッセージは実行済みのため、今回は何も書き込んでいません。",
    "This message was carried out before, so nothing was written again.",
    "这条消息之前已执行过，这次没有重复写入。",
)
UNDONE = Phrase(
    "このメッセージによる変更は、その後取り消されています。やり直すには、新しいメッセージで送ってください。",
    "What this message did has been undone since. To do it again, send it as a new message.",
    "这条消息的更改后来已被撤销。如需重做，请作为新消息发送。",
)
GONE = Phrase(
    "その後また変更されているので、戻すものはありません。",
    "That has been changed again since, so there is nothing to put back.",
    "那之后又有过更改，所以没有可还原的内容。",
)


class Token(BaseModel):
    change: str


async def carry_out(turn: Turn, request: Request, seen: Seen, consoles: bool) -> Reply:
    """With `consoles`, nobody else answers the user's feelings."""
    today, writes = turn.now.date(), [task for task in request.tasks if not task.show]
    plan, change = await questions.plan(turn, writes, seen.board), Change(id="", effects=[])
    if plan.edits:
        # The whole message and not its reading, which a model may give differently each time.
        digest = hashlib.sha256(turn.message.encode()).hexdigest()[:16]
        titles = "en" if turn.language == "en" else "ja"
        try:
            change = await turn.call(
                APPLICATION_CHANGE, edits=plan.edits, key=turn.key, request=digest, language=titles, said_at=turn.now
            )
        except ToolError as error:
            if not error.refusal:
                raise
            return say(turn, [wording.refusal(str(error), error.refusal)], seen.board)
    if change.undone:
        return replace(say(turn, [UNDONE], seen.board), notice=REPLAYED)
    board = await _board(turn) if plan.edits else seen.board
    before, after = standing.around(change.effects, board, today)
    if any(task.edit.correction for task in writes):
        before = []
    elif standing.SORRY in before and any(standing.SORRY.ja in said.text for said in turn.state["messages"][-1:]):
        before, after = [], []  # said with the question that this message answers
    if consoles and writes and all(task.edit.status == "failed" for task in writes):
        before, after = [standing.SORRY, standing.TAKE_HEART], after or [await _way_on(turn, writes, board)]
    said = [*before, *(wording.effect(each, today) for each in change.effects)]
    if change.taken_back:
        said += [EDITED, *(wording.effect(each, today) for each in change.taken_back)]
    shown = [each.application for each in change.effects if each.outcome != "removed"]
    answers, asked_about = await _answers(turn, [task for task in request.tasks if task.show], board)
    said = [*said, *after, *answers, *filter(None, [plan.question])]
    reply = say(turn, said or [UNCHANGED], board, [*shown, *asked_about], plan.pending)
    notice = REPLAYED if change.replayed else None
    return replace(reply, choices=plan.choices, notice=notice, undo=undo_of(change), stale=_stale(change))


async def _way_on(turn: Turn, writes: Sequence[Task], board: Sequence[Application]) -> Phrase:
    """While the rejection waits for a yes, the board still counts it as running."""
    names = {task.edit.company for task in writes}
    ended = [each.id for name in names for each in (await turn.call(APPLICATION_LIST, company=name)).applications]
    return standing.way_on([each for each in board if each.id not in ended], turn.now.date())


async def _answers(
    turn: Turn, asked: Sequence[Task], board: Sequence[Application]
) -> tuple[list[Phrase], list[Application]]:
    today, said, found = turn.now.date(), [], []
    for edit in (task.edit for task in asked):
        stage = "rejected" if edit.status == "failed" else edit.stage
        if edit.id:
            found += [each for each in board if each.id == edit.id]
        elif edit.company:
            found += (there := (await turn.call(APPLICATION_LIST, company=edit.company)).applications)
            said += [NOT_LISTED.format(company=edit.company)] * (not there)
        elif stage and board:
            stages = INTERVIEWS if stage == "interview" else [stage, *["accepted"] * (stage == "offer")]
            found += (there := [each for each in board if each.stage in stages])
            said += [NONE_THERE] * (not there and len(asked) == 1)
        else:
            return [standing.of_all(board, today)], furthest_first(board)
    found = list({each.id: each for each in found}.values())
    return [*[standing.of_some(found, today)] * bool(found), *said] or [NONE_THERE] * bool(asked), found


def _stale(change: Change) -> list[str]:
    return ["kadai_list"] if any(effect.deadlines for effect in [*change.effects, *change.taken_back]) else []


def undo_of(change: Change) -> Undo | None:
    return Undo(wording.summary(change), Token(change=change.id)) if change.wrote else None


async def undo(turn: Turn, token: Mapping[str, Any]) -> Reply:
    change = await turn.call(APPLICATION_UNDO, change_id=Token.model_validate(token).change)
    said = [wording.effect(each, turn.now.date()) for each in change.effects[:10]]
    shown = [each.application for each in change.effects if each.outcome != "removed"]
    return replace(say(turn, said or [GONE], await _board(turn), shown), stale=_stale(change))


async def _board(turn: Turn) -> list[Application]:
    return (await turn.call(APPLICATION_LIST)).applications


def _state(board: Sequence[Application]) -> list[dict[str, Any]]:
    fields = {"id", "company", "role", "stage", "status", "next"}
    return [each.model_dump(include=fields) for each in board[-MOST_KEPT:]]


async def reload(turn: Turn) -> list[dict[str, Any]]:
    return _state(await _board(turn))


def say(
    turn: Turn,
    said: Sequence[Phrase],
    board: Sequence[Application],
    shown: Sequence[Application] = (),
    pending: Pending | None = None,
) -> Reply:
    pending, text = pending or Pending(), wording.in_a_row(said)
    pending.focus = list(dict.fromkeys(each.id for each in shown))[:MOST_KEPT]
    kept = [each for at, each in enumerate(board) if at >= len(board) - MOST_KEPT or each.id in pending.focus]
    listed = [each if pending.focus == [each.id] else brief(each) for each in kept]
    return Reply(
        Phrase(*map(markdown.literal, (text.ja, text.en, text.zh))),
        plain(Listing(applications=listed, shown=pending.focus, today=turn.now.date())),
        state={"applications": _state(board)},
        awaiting=INTENT if pending.asked else None,
        pending={INTENT: pending.model_dump(mode="json", exclude_defaults=True) | {"focus": pending.focus}},
    )
