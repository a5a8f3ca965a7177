"""The user's own figures: kept, and taken back."""

import asyncio
import hashlib
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from ...phrase import Phrase, joined
from ...skill import Reply, Undo
from ...storage.undo import KEPT as WRITES_KEPT
from ...storage.undo import Write
from ...tools.rerun import CHANGED_SINCE
from ...turn import Turn
from . import removal
from .names import remembering
from .replies import figure_line, no_card
from .request import COMPARISON, RATING, Focus, Task
from .tools import KEEP_COMPANY_FIGURES, RATE_COMPANY, RESOLVE_COMPANY, Own, Problem
from .vocabulary import asks
from .wording import METRICS, NONE_LEFT, NOW, amount, lines

_PROBLEMS: dict[Problem, Phrase] = {
    "implausible": Phrase(
        "値が不自然です。単位を確かめてください", "the value is implausible; check its unit", "数值不合理，请确认单位"
    ),
    "currency": Phrase("円で教えてください", "please give it in yen", "请用日元表示"),
    "range": Phrase(
        "範囲ではなく一つの数字で教えてください", "please give one number, not a range", "请给出一个数字而不是范围"
    ),
    "period": Phrase("1か月あたりの時間で教えてください", "please give hours a month", "请按每月小时数给出"),
}
_WHAT = Phrase("{name}の{metric}", "{name}: {metric}", "{name}的{metric}")
KEPT = Phrase(
    "自分で入力した数字として記録しました：{kept}。",
    "Kept as your own figures: {kept}.",
    "已记为你自己提供的数字：{kept}。",
)
REFUSED = Phrase("{what}は記録していません。{why}。", "Not kept ({what}): {why}.", "未记录{what}：{why}。")
NOTHING_KEPT = Phrase("何も記録していません。", "Nothing was stored.", "没有记录任何内容。")
TAKEN_BACK = Phrase("記録した数字を取り消しました。", "I took back what was stored.", "已撤销记录的数字。")
WITHDRAWN = Phrase(
    "編集前のメッセージの分（{what}）は取り消しました。",
    "I took back what the message did before your edit ({what}).",
    "已撤销编辑前那条消息的操作（{what}）。",
)
STANDS = Phrase(
    "このメッセージで前に行った変更（{what}）は残っています。元に戻すこともできます。",
    "What this message did earlier ({what}) still stands, and can be undone.",
    "这条消息之前的操作（{what}）仍然有效，可以撤销。",
)


class Token(BaseModel):
    key: str
    figures: list[Own]
    wording: str = ""
    """A digest of the message, which tells an edit from a Regenerate."""


def _wording(turn: Turn) -> str:
    return hashlib.sha256(turn.message.encode()).hexdigest()[:16]


async def _written(turn: Turn) -> list[Write]:
    """What stands under this turn's key, newest first."""
    writes = await asyncio.to_thread(turn.writes.standing, turn.user_id, WRITES_KEPT)
    return [write for write in writes if write.intent in (RATING, COMPARISON) and write.token.get("key") == turn.key]


async def _replaced(turn: Turn, writes: list[Write]) -> None:
    for write in writes:
        await asyncio.to_thread(turn.writes.mark_undone, turn.user_id, write.id, f"{turn.key} replaced")


async def settle_earlier(turn: Turn, task: Task) -> tuple[Phrase | None, Undo | None]:
    """For a turn that stored on an earlier run and will not on this one: takes that back, or says that it stands."""
    if task.stores or not (writes := await _written(turn)):
        return None, None
    what, token = writes[0].what, Token.model_validate(writes[0].token)
    declined = task.action == "store" and not task.figures
    doubted = (task.unconfirmed or asks(task.text)) and {own.company for own in token.figures} <= {*task.companies}
    edited_since = writes[0] in await removal.run_before(turn)
    if token.wording == _wording(turn) or edited_since or not (declined or doubted):
        return STANDS.format(what=what), Undo(what, writes[0].token)
    await turn.call(KEEP_COMPANY_FIGURES, key=turn.key, figures=[])
    await _replaced(turn, writes)
    return WITHDRAWN.format(what=what), None


async def keep(turn: Turn, task: Task) -> tuple[list[Phrase], Undo | None]:
    """Stores the task's figures. Returns what to say about each."""
    companies = {slot.text: slot.company for slot in task.slots if slot.company}
    figures, kept, refused = [], [], []
    named = dict.fromkeys(companies[said.name] for said in task.figures)
    resolved = {company: (await turn.call(RESOLVE_COMPANY, name=company)).company for company in named}
    for said in task.figures:
        found = resolved[company := companies[said.name]]
        name = found.short_name if found else company.removeprefix("name:")
        what = _WHAT.format(name=name, metric=METRICS[said.metric])
        if said.value is None:
            refused.append(REFUSED.format(what=what, why=_PROBLEMS[said.problem or "implausible"]))
        else:
            figures.append(Own(company=company, metric=said.metric, value=said.value))
            kept.append(joined([what, amount(said)], Phrase.same(" ")))
    if not figures:
        return refused or [NOTHING_KEPT], None
    writes, before = await _written(turn), await removal.run_before(turn)
    standing = [Token.model_validate(write.token) for write in writes if write in before]
    if before and not any(token.wording in ("", _wording(turn)) for token in standing):
        return [CHANGED_SINCE], None  # undone, or replaced by an edit
    if not any(
        token.figures == figures for token in standing
    ):  # writing it again would bring back one that was removed
        await turn.call(KEEP_COMPANY_FIGURES, key=turn.key, figures=figures, said_at=turn.now)
        await _replaced(turn, writes)
    listed = joined(kept, Phrase("、", "; ", "、"))
    what = Phrase("{kept}を記録", "Stored {kept}", "记录了{kept}").format(kept=listed)
    return [KEPT.format(kept=listed), *refused], Undo(
        what, Token(key=turn.key, figures=figures, wording=_wording(turn))
    )


async def undo(turn: Turn, token: Mapping[str, Any], intent: str) -> Reply:
    """Each remark is a record of its own, so without it the earlier figure is in use again."""
    if "removal" in token:
        return await removal.undo(turn, token, intent)
    write = Token.model_validate(token)
    await turn.call(KEEP_COMPANY_FIGURES, key=write.key, figures=[])
    companies = {own.company: await turn.call(RATE_COMPANY, name=own.company) for own in write.figures}
    said = [TAKEN_BACK]
    for own in write.figures:
        figure = companies[own.company].figures.get(own.metric)
        line = figure_line(figure) if figure else NONE_LEFT.format(metric=METRICS[own.metric])
        said.append(NOW.format(name=companies[own.company].short_name, line=line))
    return Reply(
        lines(said),
        no_card(intent),
        state=remembering(turn, list(companies.values())),
        pending=Focus.on(list(companies)),
    )
