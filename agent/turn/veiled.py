"""The state as a skill sees it. Skills build prompts from any key, so none may hold a retired fact."""

import asyncio
import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from ..context.assemble import Message
from ..context.edits import without_old_text
from ..context.memory import Veil
from ..context.window import Said
from ..context.withholding import GAP
from ..services import Services
from ..state import State, window_of
from .run import Run


async def veil_of(services: Services, run: Run, window: Sequence[Said] = ()) -> Veil:
    """A dry replay has the facts of its own day, but never one that has been forgotten or edited since."""
    if run.veil is None:
        veil = await asyncio.to_thread(services.memory.veil, run.user_id)
        turn, shown = 0 if run.dry else run.number, [*run.pinned, *window, *run.unanswered]
        run.withheld = await asyncio.to_thread(veil.over, run.thread_id, turn, shown) if veil else {}
        run.veil = veil
    return run.veil


async def veiled(services: Services, run: Run, state: State, keys: Collection[str]) -> State:
    """`keys` are those of the skills' that are taken from the conversation."""
    veil = await veil_of(services, run, window_of(state))
    run.withheld = without_old_text(run.withheld, state["edited_messages"])

    def seen() -> State:
        window = [
            said.model_copy(update={"content": run.withheld[said.id] or GAP}) if said.id in run.withheld else said
            for said in state["messages"]
        ]
        summary = veil.summary(
            run.thread_id, state["history_summary"], state["summary_scope"], state["edited_messages"]
        )
        kept = veil.value(run.thread_id, {key: state[key] for key in (*keys, "context")})
        return state | kept | {"messages": window, "history_summary": summary}

    return await asyncio.to_thread(seen) if veil else state


def veiled_exchange(veil: Veil, run: Run, exchange: Sequence[Message]) -> Sequence[Message]:
    """A turn that goes on after a failure or an approval has tool calls from before, and a dry replay their results."""
    record, asked_at = run.recorder.record, run.now.timestamp()
    if not (veil and (run.dry or record.get("attempts") or record.get("decisions"))):
        return exchange

    def walk(node: Any, key: str) -> Any:
        if isinstance(node, dict):
            return {name: walk(item, key or name * (name in ("content", "arguments"))) for name, item in node.items()}
        if isinstance(node, list):
            return [walk(item, key) for item in node]
        if not (key and isinstance(node, str)) or (left := veil.text(node, asked_at)) == node:
            return node
        with suppress(ValueError):  # JSON must stay JSON
            if isinstance(parsed := json.loads(node), dict | list):
                return json.dumps(walk(parsed, key), ensure_ascii=False)
        return left

    return [walk(message, "") for message in exchange]
