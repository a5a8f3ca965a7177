"""Tells a prompt that lost a forgotten or edited fact from one that the code changed."""

from collections.abc import Sequence
from dataclasses import replace

from ...context.memory import Veil
from ...turn.given import as_recalled
from .past import Past
from .report import PromptChange


def withheld_since(past: Past, veil: Veil | None, prompts: Sequence[PromptChange]) -> bool:
    """Blocks. Whether the prompts differ, and the first run was sent something that has been retired since."""
    later = [gone for gone in veil.gone if gone.at >= past.message.created_at] if veil else []
    if not (veil and later and any(prompt["diff"] for prompt in prompts)):
        return False
    since, thread_id = replace(veil, gone=later, forgotten=frozenset(), judged={}), past.thread.id
    lost = [line[1:] for prompt in prompts for line in prompt["diff"].split("\n") if line.startswith("-")]
    if any(since.text(line, 0) != line for line in lost):
        return True
    # A reply or a summary can give a fact away in other words.
    sent = {name for call in past.model_calls() for name, (mark, _) in call["marks"].items() if mark != "dropped"}
    if sent & since.over(thread_id).keys():
        return True
    given, state = past.record.get("given"), past.state()
    if given and "recalled" in given and since.recalled(recalled := as_recalled(given["recalled"])) != recalled:
        return True
    summary = state["history_summary"]
    return bool(since.summary(thread_id, summary, state["summary_scope"], state["edited_messages"]) != summary)
