"""A recorded prompt that is sent again, without what has been forgotten or edited since."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..context.quoting import recalled_names, without_quotes
from ..context.withholding import GAP
from ..services import Services
from ..storage.record_types import ModelCall
from ..storage.threads import Thread
from .report import TurnReport


def veiled_prompt(
    services: Services, thread: Thread, turn: TurnReport, call: ModelCall, messages: Sequence[Mapping[str, Any]]
) -> Sequence[Mapping[str, Any]]:
    """What the user has typed into it stays."""
    if not (veil := services.memory.veil(thread.user_id)):
        return messages
    withheld = veil.over(thread.id)
    swaps = {m.content: withheld[m.id] or GAP for m in services.threads.messages(thread) if m.id in withheld}
    recorded = "\n".join(str(message.get("content")) for message in call["messages"])
    for step in turn["steps"][:1]:
        before = step["state"]["history_summary"]
        swaps[before] = veil.summary(thread.id, before, step["state"]["summary_scope"]) or GAP
    names = [name.rpartition("/") for name in recalled_names(call["marks"])]
    going = [name in veil.over(source or thread.id) for source, _, name in names]

    def left(content: str) -> str:
        content = without_quotes(content, going)
        for old in sorted(filter(None, swaps), key=len, reverse=True):
            content = content.replace(old, swaps[old])
        lines = content.split("\n")
        return "\n".join(veil.text(line, turn["asked_at"]) if line in recorded else line for line in lines)

    return [{**m, "content": left(m["content"])} if isinstance(m.get("content"), str) else m for m in messages]
