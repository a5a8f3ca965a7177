"""Records part-time shifts, and says how the last seven days stand against the limit."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from madoguchi import Hint, Phrase, Reply, Skill, StateKey, Tool, ToolError, Turn, Undo, is_yes

from . import wording
from .models import LIMIT, Shift, Week
from .reading import HOURS, WORK, folded, read

INTENT = "work.hours"
WEEK = Tool("week_of_shifts", Week)


async def run(turn: Turn) -> Reply:
    offered = turn.pending_as(Shift) if turn.awaited == INTENT else None
    shift, certain = (offered, True) if offered and is_yes(turn.text) else await read(turn)
    if not shift:
        return await report(turn, wording.UNCHANGED)
    named = wording.SHIFT.format(**shift.model_dump())
    if not certain:
        return Reply(wording.CONFIRM.format(shift=named), choices=["はい", "いいえ"], awaiting=INTENT, pending=shift)

    try:
        await turn.call("record_shift", key=turn.key, shift=shift)
    except ToolError as error:
        if error.refusal != "day_full":
            raise
        return await report(turn, wording.DAY_FULL)
    written = {"key": turn.key, **shift.model_dump(mode="json")}
    reply = await report(turn, wording.RECORDED.format(shift=named))
    return replace(reply, undo=Undo(named, written), state={"shifts": [*turn.state["shifts"], written][-10:]})


async def undo(turn: Turn, written: Mapping[str, Any]) -> Reply:
    await turn.call("remove_shift", key=written["key"])
    reply = await report(turn, wording.REMOVED.format(shift=wording.SHIFT.format(**written)))
    return replace(reply, state={"shifts": [each for each in turn.state["shifts"] if each != written]})


async def report(turn: Turn, done: Phrase) -> Reply:
    week = await turn.call(WEEK, today=turn.now.date())
    standing = wording.OVER if week.total > LIMIT else wording.WITHIN
    text = done + standing.format(total=week.total, limit=LIMIT, gap=abs(LIMIT - week.total))
    return Reply(text, {"week": week}, notice=wording.SCOPE)


async def hint(turn: Turn) -> Hint | None:
    text = folded(turn.text)
    return Hint(0.6, "It names hours of part-time work.") if WORK.search(text) and HOURS.search(text) else None


SKILL = Skill(
    intent=INTENT,
    title=Phrase("バイトの時間", "Part-time hours", "打工时间"),
    when="The user reports hours of part-time work, or asks how many they have worked or have left this week.",
    examples=[
        *("今日バイト5時間", "昨日は4時間働きました", "今週あと何時間バイトできる？", "今週のバイトは何時間？"),
        *("I worked 5 hours today", "Yesterday my shift was 6 hours", "How many hours can I still work this week?"),
        *("今天打工5小时", "我昨天工作了4个小时", "这周还能打工几个小时？"),
    ],
    run=run,
    undo=undo,
    hint=hint,
    reads=True,
    state=[StateKey("shifts", Phrase("記録したバイト", "Shifts recorded", "已记录的打工"), show=["day", "hours"])],
)
