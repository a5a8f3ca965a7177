"""The user's own figures: kept, and taken back."""

import uuid
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from ...phrase import Phrase
from ...skill import Reply, Undo
from ...turn import Turn
from .names import remembering
from .replies import figure_line, no_card
from .request import Focus, Task
from .tools import KEEP_COMPANY_FIGURES, RATE_COMPANY, RESOLVE_COMPANY, Own, Problem
from .wording import METRICS, amount, joined, lines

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
NOW = Phrase("{name}の{line}", "{name}, {line}", "{name}的{line}")
NONE_LEFT = Phrase("{metric}：数字はありません。", "{metric}: no figure.", "{metric}：没有数字。")


class Token(BaseModel):
    key: str
    figures: list[Own]
    write: str = Field(default_factory=lambda: uuid.uuid4().hex)
    """A turn that runs again after its Undo writes anew, and must be undoable again."""


async def keep(turn: Turn, intent: str, task: Task) -> tuple[list[Phrase], Undo | None]:
    """Stores the task's figures. Returns what to say about each."""
    companies = {slot.text: slot.company for slot in task.slots if slot.company}
    figures, kept, refused = [], [], []
    for said in task.figures:
        company = companies[said.name]
        found = (await turn.call(RESOLVE_COMPANY, name=company)).company
        name = found.short_name if found else company.removeprefix("name:")
        what = _WHAT.format(name=name, metric=METRICS[said.metric])
        if said.value is None:
            refused.append(REFUSED.format(what=what, why=_PROBLEMS[said.problem or "implausible"]))
        else:
            figures.append(Own(company=company, metric=said.metric, value=said.value))
            kept.append(joined([what, amount(said)], Phrase.same(" ")))
    if not figures:
        return refused or [NOTHING_KEPT], None
    key = turn.key if turn.text == turn.message else f"{turn.key} {intent}"
    await turn.call(KEEP_COMPANY_FIGURES, key=key, figures=figures, said_at=turn.now)
    listed = joined(kept, Phrase("、", "; ", "、"))
    what = Phrase("{kept}を記録", "Stored {kept}", "记录了{kept}").format(kept=listed)
    return [KEPT.format(kept=listed), *refused], Undo(what, Token(key=key, figures=figures))


async def undo(turn: Turn, token: Mapping[str, Any], intent: str) -> Reply:
    """Each remark is a record of its own, so without it the earlier figure is in use again."""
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
