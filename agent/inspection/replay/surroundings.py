"""What a past turn had around it, for a saved test. It holds nothing that has been forgotten since."""

from dataclasses import dataclass
from typing import Any

from ...context.memory import Recalled
from ...context.window import Said
from ...context.withholding import GAP
from ...state import State, as_message, to_json, window_of
from ...turn import Run, Turn
from ...turn.dry import Dry
from ...turn.veiled import veiled
from .past import Past


@dataclass(frozen=True)
class Surroundings:
    run: Run
    message: str
    state: State
    recalled: Recalled
    earlier: list[dict[str, Any]]
    """The window, and the older messages that were pinned, brought a file or got no reply."""

    @classmethod
    def of(cls, past: Past) -> "Surroundings":
        engine, services, run, state = past.engine, past.engine.services, past.run(), past.state()
        run.dry = Dry(services.db, [], past.message.created_at)
        state["messages"] = [as_message(Said(**said)) for said in state["messages"]]
        keys = [key.name for skill in engine.skills for key in skill.state if not key.reload]
        state = engine.run(veiled(services, run, state, keys))
        recalled = engine.run(Turn(services, run, state, engine.skills).recall())
        window = {said.id: said for said in window_of(state)}
        pinned, before = {said.id for said in run.pinned}, past.row.number - 1
        turns = {before, *run.files, *(said.turn for said in run.unanswered)}
        stored = {
            message.id: message
            for message in services.threads.messages(past.thread, last_turn=before)
            if message.id in window or message.id in pinned or message.turn in turns
        }
        older = [
            Said(m.id, m.role, run.withheld.get(m.id, m.content) or GAP, m.turn)
            for m in stored.values()
            if m.id not in window
        ]
        earlier = [
            {
                "turn": max(said.turn, 1),
                "role": said.role,
                "text": said.content,
                "intent": stored[said.id].intent if said.id in stored else None,
                "data": stored[said.id].data if said.id in stored and said.id not in run.withheld else None,
                "pinned": said.id in pinned,
                "in_window": said.id in window,
            }
            for said in sorted([*older, *window.values()], key=lambda said: said.turn)
        ]
        return cls(
            run, run.withheld.get(run.message_id, past.message.content) or GAP, to_json(state), recalled, earlier
        )
