"""Finds the write that the user wants taken back, in any thread, and hands it to the skill that made it."""

import asyncio
import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from ...errors import ModelError
from ...phrase import Phrase
from ...reading.envelope import Misread
from ...skill import Hint, Reply, Skill
from ...storage.undo import KEY, Write
from ...text.folding import letters, lowered
from ...turn import Turn

INSTRUCTIONS = """\
Say which of the listed changes the user wants taken back. A bare "undo" means the newest, number 1. \
Going back to an earlier wording of a text is conversation, and calling off what was just asked is number 0."""
SHOWN = 8

_COMMAND = re.compile(
    r"(?:やっぱり?|ごめん|間違えた|今の[はを]?|さっきの[はを]?|操作を){0,4}(?:元に戻|もとに戻|戻|取り消|とりけ)(?:して|す|し)"
    r"(?:ください|下さい|くれる|ほしい)?[ねよ]?"
    r"|请?(?:帮我)?(?:撤销|撤回|恢复)(?:一下|刚才的?|上一步|操作){0,3}吧?"
    r"|(?:oops|sorry|no|wait|actually|please|(?:can|could)you){0,3}undo(?:that|this|it|(?:the|my)?last(?:one|change)?)?(?:please)?"
)
NOTHING = Phrase("元に戻せる操作はありません。", "There is nothing to undo.", "没有可以撤销的操作。")
ALREADY = Phrase("その操作はもう元に戻してあります。", "That has been undone already.", "该操作已经撤销过了。")
WHICH = Phrase(
    "何も変えていません。保存したものを戻すなら、その返事の「元に戻す」を押してください。最後の操作：{what}",
    "Nothing was changed. To take back something that was saved, press Undo on its reply. The latest is: {what}",
    "没有做任何更改。如果要撤销已保存的内容，请点击那条回复下的“撤销”。最近的操作是：{what}",
)
NO_SKILL = Phrase(
    "「{what}」は元に戻せません。保存したスキル（{intent}）がもうありません。",
    "“{what}” cannot be undone: the skill that saved it ({intent}) is no longer installed.",
    "无法撤销“{what}”：保存它的技能（{intent}）已被移除。",
)
COMMAND = Phrase("元に戻して", "Undo", "撤销")


class Request(BaseModel):
    change: int = Field(description="its number in the list, or 0 if none is meant")


def is_command(text: str) -> bool:
    return len(text) <= 80 and _COMMAND.fullmatch(letters(lowered(text))) is not None


async def run(turn: Turn) -> Reply:
    writes, user, asked_at = turn.writes, turn.user_id, turn.now.timestamp()
    write = await asyncio.to_thread(writes.undone_by, user, turn.key)  # this very turn, run again
    if not write and turn.key.startswith(KEY):
        write = await asyncio.to_thread(writes.find, user, turn.key.removeprefix(KEY))
    elif not write and (standing := await asyncio.to_thread(writes.standing_before, user, turn.key, asked_at, SHOWN)):
        write = await _meant(turn, standing)
        if not write:
            return Reply(WHICH.format(what=standing[0].what), choices=[COMMAND[turn.language]])
    if write and write.undone_by:
        return Reply(ALREADY)
    if write:
        turn.take_back(write)
        await asyncio.to_thread(writes.give_up, user, write.id)  # or it would stand before every earlier one
        return Reply(NO_SKILL.format(what=write.what, intent=write.intent))
    if not turn.key.startswith(KEY):
        turn.hand_on("No reply has a write to undo, but a page may have.", or_fallback=False)
    return Reply(NOTHING)


async def _meant(turn: Turn, standing: Sequence[Write]) -> Write | None:
    """After other replies, a model checks that "put it back" is not about one of them."""
    offered = (await turn.last_data()).get("undo")
    just_written = isinstance(offered, dict) and offered.get("id") == standing[0].id
    # After a question, 取り消して is as likely "never mind".
    command = is_command(turn.text) and (just_written or not turn.awaited)
    if command and (just_written or not turn.has_model or not turn.state["messages"]):
        turn.understood(Request(change=1))
        return standing[0]
    if not turn.has_model:
        return None

    async def check(request: Request) -> Write | None:
        if not 0 <= request.change <= len(standing):
            raise Misread(f"There is no change {request.change} in the list.")
        return standing[request.change - 1] if request.change else None

    listed = "\n".join(f"{number}. {write.what.en}" for number, write in enumerate(standing, 1))
    try:
        return await turn.read(Request, INSTRUCTIONS, check=check, facts=f"Changes, newest first:\n{listed}", window=6)
    except ModelError:
        return standing[0] if command else None


async def hint(turn: Turn) -> Hint | None:
    if turn.key.startswith(KEY):
        return Hint(50, "Undo was pressed.")
    return Hint(2, "It is the command to undo.") if is_command(turn.text) else None


SKILL = Skill(
    intent="undo",
    title=Phrase("元に戻す", "Undo", "撤销"),
    when="The user asks to undo something that the assistant saved, changed or deleted, and gives no new value.",
    examples=(),
    run=run,
    buttons=[COMMAND],
    hint=hint,
    classified=False,
    reads=True,
)
