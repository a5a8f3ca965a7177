"""Removing one of the user's own figures, and bringing it back."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...phrase import Phrase, joined
from ...skill import Reply, Undo
from ...storage.undo import Write
from ...text.folding import lowered
from ...text.questions import is_question
from ...tools.rerun import CHANGED_SINCE
from ...turn import Turn
from .names import handle, remembering
from .replies import figure_line, no_card
from .request import Focus, Task
from .tools import LIST_OWN_FIGURES, RATE_COMPANY, REMOVE_OWN_FIGURES, RESTORE_OWN_FIGURES, OwnFigure
from .vocabulary import DATA, REMOVES, is_plain_removal, topics
from .wording import METRICS, NONE_LEFT, NOW, amount, lines

REMOVED = Phrase(
    "自分で入力した数字を削除しました：{what}。", "Removed your own figure: {what}.", "已删除你自己提供的数字：{what}。"
)
RESTORED = Phrase("削除した数字を元に戻しました。", "I brought back what was removed.", "已恢复删除的数字。")
NOTHING = Phrase(
    "該当する、自分で入力した数字はありません。公的な数字はここでは削除できません。",
    "You have given no such figure, so nothing was removed. Official figures cannot be removed here.",
    "没有你自己提供的这项数字，因此未删除任何内容。官方数字不能在这里删除。",
)
WHICH = Phrase(
    "まだ何も削除していません。どの数字を削除しますか？ {what}",
    "Nothing is removed yet. Which of your figures shall I remove? {what}",
    "还没有删除任何内容。要删除哪个数字？{what}",
)
WHAT = Phrase("{what}を削除", "Removed {what}", "删除了{what}")
COMMAND = Phrase("{name}の{metric}を削除して", "Remove {name}: {metric}", "删除{name}的{metric}")


def metrics_in(text: str) -> tuple[list[str], str]:
    """The figures that a text names, by their exact names first. And the text without those names."""
    exact = []
    names = [(name, metric) for metric, title in METRICS.items() for name in title.to_json().values()]
    for name, metric in sorted(names, key=lambda each: -len(each[0])):
        text, count = re.subn(re.escape(name).replace("（", "[(（]").replace("）", "[)）]"), " ", text, flags=re.I)
        exact += [metric] * bool(count)
    # "Starting salary" is not also the average one.
    rest = re.sub(r"(?i)starting (?:salary|pay)", "starting", text)
    return [*exact, *(metric for metrics in topics(rest) for metric in metrics)], text


def is_asked(text: str) -> bool:
    """It says to remove something, and speaks of a figure."""
    return bool(REMOVES.search(lowered(text)) and (metrics_in(text)[0] or DATA.search(lowered(text))))


def is_command(text: str, names: Sequence[str]) -> bool:
    """And it says nothing else."""
    for name in names:
        text = text.replace(name, " ")
    return not is_question(text) and is_plain_removal(metrics_in(text)[1])


def _listed(figures: Sequence[OwnFigure]) -> Phrase:
    each = Phrase("{name}の{metric} {amount}", "{name}: {metric} {amount}", "{name}的{metric} {amount}")
    return joined(
        each.format(name=own.company.short_name, metric=METRICS[own.figure.metric], amount=amount(own.figure))
        for own in figures
    )


async def run_before(turn: Turn) -> list[Write]:
    """Empty unless the turn runs again."""
    return await asyncio.to_thread(turn.writes.under, turn.user_id, turn.key, turn.now.timestamp())


async def remove(turn: Turn, intent: str, task: Task) -> Reply:
    """It removes only what is named beyond doubt, and otherwise offers the candidates."""
    if before := await run_before(turn):  # what it did then stands, with whatever has been done since
        write = before[0]
        if write.undone_by or "removal" not in write.token:
            return Reply(CHANGED_SINCE, no_card(intent))
        return await _now(turn, intent, write.what, write.token, Undo(write.what, write.token))
    await turn.call(RESTORE_OWN_FIGURES, key=turn.key)  # an edited message starts from what the first one saw
    ids = {(await turn.call(RATE_COMPANY, name=name)).id for name in task.companies}
    meant = [
        own
        for own in (await turn.call(LIST_OWN_FIGURES)).figures
        if (not ids or own.company.id in ids) and (not task.metrics or own.figure.metric in task.metrics)
    ]
    if not meant:
        return Reply(NOTHING, no_card(intent), pending=Focus.on(task.companies))
    if task.unconfirmed or len(ids) != 1 or len(meant) > 1:
        choices = [
            COMMAND.format(name=own.company.short_name, metric=METRICS[own.figure.metric])[turn.language]
            for own in meant
        ]
        return Reply(WHICH.format(what=_listed(meant[:8])), no_card(intent), choices=choices[:8])
    which = {"name": handle(meant[0].company), "metrics": [meant[0].figure.metric]}
    if not (removed := (await turn.call(REMOVE_OWN_FIGURES, key=turn.key, said_at=turn.now, **which)).figures):
        return Reply(CHANGED_SINCE, no_card(intent))
    token, what = token_of(turn.key, meant[0]), _listed(removed)
    return await _now(turn, intent, REMOVED.format(what=what), token, Undo(WHAT.format(what=what), token))


def token_of(key: str, own: OwnFigure) -> dict[str, Any]:
    return {"removal": key, "company": handle(own.company), "metrics": [own.figure.metric]}


async def undo(turn: Turn, token: Mapping[str, Any], intent: str) -> Reply:
    await turn.call(RESTORE_OWN_FIGURES, key=token["removal"])
    return await _now(turn, intent, RESTORED, token, None)


async def _now(turn: Turn, intent: str, first: Phrase, token: Mapping[str, Any], undo: Undo | None) -> Reply:
    company = await turn.call(RATE_COMPANY, name=token["company"])
    said = [first]
    for metric in token["metrics"]:
        figure = company.figures.get(metric)
        line = figure_line(figure) if figure else NONE_LEFT.format(metric=METRICS[metric])
        said.append(NOW.format(name=company.short_name, line=line))
    state, pending = remembering(turn, [company]), Focus.on([handle(company)])
    return Reply(lines(said), no_card(intent), state=state, pending=pending, undo=undo)
