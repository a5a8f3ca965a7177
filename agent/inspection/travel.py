"""Time travel. Every change happens on a new thread, so the original stays whole."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from ..context.assemble import budget_for
from ..context.tokens import estimate_message
from ..errors import BadInput, Conflict, NotFound
from ..files import NO_WORDS, Attachment
from ..reading.parts import parts_of
from ..runtime.engine import Engine
from ..runtime.live import Live
from ..runtime.runner import Runner
from ..runtime.validation import check_message, edited_state
from ..state import State
from ..storage.record import chosen_intent, mark_copied, next_attempt
from ..storage.threads import Thread
from ..storage.undo import KEY, Write
from .records import Inspection
from .report import Resent
from .resending import veiled_prompt

_RESENT = ("temperature", "response_format", "tools")


class Travel:
    def __init__(self, engine: Engine, runner: Runner, inspection: Inspection) -> None:
        self._engine, self._services = engine, engine.services
        self._runner, self._inspection = runner, inspection

    def fork(self, thread: Thread, turn: int, edits: Mapping[str, Any] | None = None) -> Thread:
        """A new thread as this one stood after `turn`; `edits` replaces whole state keys."""
        if turn != 0:
            self._inspection.row(thread, turn)
        engine = self._engine
        state = edited = engine.recorded_state(thread, turn)
        if edits:
            edited = edited_state(state, self._services.redact(edits), engine.skills, turn)
        if edited != state and (turn == 0 or self._services.turns.last_done(thread, turn) != turn):
            raise BadInput(f"Turn {turn} has no reply, so it left no state to edit. Choose a turn that was answered.")
        new_id = uuid.uuid4().hex
        self._services.threads.copy(thread, new_id, turn)
        fork = self._services.threads.get(thread.user_id, new_id)
        self.adopt(fork, edited if edited != state else None)
        self._services.memory.index(fork.user_id)
        return fork

    def adopt(self, thread: Thread, edited: State | None = None) -> None:
        """Gives a copied or imported thread its checkpoint and its summary, or else removes it again."""
        engine, turn = self._engine, thread.turn_count
        try:
            state = edited or engine.recorded_state(thread, turn)
            if edited:
                engine.run(engine.amend(thread, turn, "edit", edited))
            else:  # an unanswered turn keeps the half state that the inspector shows for it
                engine.run(
                    engine.write_state(thread.id, self._inspection.turn(thread, turn)["state"] if turn else state)
                )
            if (scope := state["summary_scope"])["written_by"] in ("model", "user"):
                self._services.threads.set_summary(thread, state["history_summary"], scope["through_turn"])
        except Exception:
            self._services.threads.delete(thread)
            raise

    def replay(self, thread: Thread, turn: int, *, text: str | None = None, intent: str | None = None) -> Live:
        """Runs a turn again on a branch: as it was, with the message edited, or as another intent."""
        row = self._inspection.row(thread, turn)
        original = self._services.threads.messages(thread, turn, turn)[0]
        if original.role != "user":
            raise BadInput(f"Turn {turn} has no user message to answer again.")
        self._engine.check_intent(intent)
        file = Attachment.of(original.data)
        text = original.content if text is None else NO_WORDS if file and not text.strip() else text
        check_message(text)
        branch = self.fork(thread, turn - 1)
        # An edited message is said now; an unchanged one means the "tomorrow" that it meant then.
        asked_at = row.asked_at if text == original.content else None
        if text == original.content:
            intent = intent or chosen_intent(self._services.turns.record(thread, turn))
        key = None if text != original.content and row.key.startswith(KEY) else row.key  # no press of Undo any more
        text = self._services.redact(text)
        return self._runner.send(thread.user_id, branch.id, text, intent=intent, key=key, asked_at=asked_at, file=file)

    def retry(self, thread: Thread, turn: int) -> Live:
        """Answers an earlier message that got no reply. On a branch, where "yes" or "it" means what it meant then."""
        row, earlier = self._inspection.row(thread, turn), self._services.turns.record(thread, turn)
        if row.status == "done":
            raise Conflict(f"Turn {turn} has its reply, so there is nothing to retry. Replay it for another.")
        asked = self._services.threads.messages(thread, turn, turn)[0]
        mark_copied(record := next_attempt(earlier, row.status))
        return self._runner.send(
            thread.user_id,
            self.fork(thread, turn - 1).id,
            asked.content,
            intent=chosen_intent(earlier),
            key=row.key,
            asked_at=row.asked_at,
            file=Attachment.of(asked.data),
            record=record,
        )

    def standing_writes(self, thread: Thread, turn: int) -> list[Write]:
        """What the turn wrote, on any branch, that can be undone."""
        return self._services.writes.standing_under(thread.user_id, self._inspection.row(thread, turn).key)

    def left_behind(self, thread: Thread, turn: int) -> list[Write]:
        """What the turn wrote on another branch, as another intent, and that still stands."""
        row, replies = self._inspection.row(thread, turn), self._services.threads.replies(thread.id, turn, turn)
        intents = {row.intent, *(intent for reply in replies for intent, _ in parts_of(reply.intent, reply.data or {}))}
        return [write for write in self.standing_writes(thread, turn) if write.intent not in intents]

    def resend(self, thread: Thread, turn: int, call: int, messages: Sequence[Mapping[str, Any]]) -> Resent:
        """Sends edited messages with a recorded call's parameters. Nothing is stored, and no tool runs."""
        recorded_turn = self._inspection.turn(thread, turn)
        calls = recorded_turn["model_calls"]
        if not 0 <= call < len(calls):
            raise NotFound(f"Turn {turn} made {len(calls)} model calls, counted from 0.")
        endpoint, recorded = self._services.endpoint(), calls[call]["parameters"]
        tokens, budget = sum(map(estimate_message, messages)), budget_for(endpoint.context_tokens)
        if tokens > budget:
            raise BadInput(f"The prompt is about {tokens:,} tokens and the model has room for {budget:,}. Shorten it.")
        # An imported record could name any request field, the model among them.
        parameters = {key: value for key, value in recorded.items() if key in _RESENT}
        messages = veiled_prompt(self._services, thread, recorded_turn, calls[call], messages)
        report = Resent(model=endpoint.name, messages=[], reply="", usage=None)
        self._engine.run(self._services.chat.resend(endpoint, messages, parameters, report))
        return self._services.redact(report)
