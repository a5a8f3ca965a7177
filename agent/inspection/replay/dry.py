"""Runs a turn on a graph of its own, whose checkpoints are in memory and whose tools are recordings."""

import copy
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from ...graph import build_graph
from ...models.endpoint import Endpoint
from ...runtime.engine import config_for
from ...state import State, to_json, to_update
from ...storage.record_types import ApprovalRequest, Verdict
from ...tools.names import qualified
from ...turn import Run
from ...turn.dry import Dry
from ...turn.stand_ins import StandIns
from .past import Past

_MOST_APPROVALS = 100


def uncommitted(db: sa.Engine) -> sa.Engine:
    """The same database, on which every commit is a rollback."""
    view = db.execution_options(dry=True)
    sa.event.listen(view, "commit", lambda connection: connection.connection.rollback())
    return view


class DryRun:
    def __init__(self, past: Past, db: sa.Engine, model: Endpoint | None) -> None:
        """Blocks. `db` commits nothing."""
        self._past, real = past, past.engine.services
        self._services = replace(real, models=real.models.only(model))
        self._decisions = past.decisions()
        self.state = past.state()
        self.run: Run = past.run()
        given = past.record.get("given")
        self.dry = self.run.dry = Dry(
            db, copy.deepcopy(given.get("reads", [])) if given else [], past.message.created_at
        )
        self.tools = self.run.stand_ins = StandIns(
            real, past.answers(), past.other_tools(), self._may_run(), past.row.asked_at
        )
        if not past.ran:
            self.dry.lacks("turn")
        if not given:
            self.dry.lacks("settings")
        elif given["embeddings"] != past.engine.router.uses_embeddings:
            self.dry.lacks("embeddings")

    async def play(self) -> tuple[State, ApprovalRequest | None]:
        """The last state, and the call that it waits at."""
        engine = self._past.engine
        graph = build_graph(engine.skills, self._services, engine.router).compile(checkpointer=InMemorySaver())
        config, asked = config_for("dry"), None
        step: Any = to_update(self.state)
        for _ in range(_MOST_APPROVALS):
            values = await graph.ainvoke(step, config, context=self.run)
            asked = next((interrupt.value for interrupt in values.pop("__interrupt__", ())), None)
            if not (asked and (verdict := self._decide(asked))):
                break
            step = Command(resume=verdict)
        return self.state | to_json(values), asked

    def _may_run(self) -> list[str]:
        """Read-only tools. Another server's also needs the user's leave, today's or that given in this turn."""
        services, user_id = self._services, self._past.thread.user_id
        decisions = self._decisions if self._past.ran_here else []  # those in an import were not this user's
        approved = (each for each in decisions if each["decision"]["action"] != "reject")
        allowed = {*services.threads.preferences(user_id).allowed_tools}
        allowed |= {qualified(each["server"], each["tool"]) for each in approved}
        return [
            tool.name
            for tool in services.toolbox.tools()
            if tool.read_only and (tool.own or tool.always_allow or tool.name in allowed)
        ]

    def _decide(self, asked: ApprovalRequest) -> Verdict | None:
        """As the user did. A call that they were never asked about goes on, and is not run if it could write."""
        asked = self._services.redact(asked)
        for decided in self._decisions:
            if asked.items() <= decided.items():
                self._decisions.remove(decided)
                return decided["decision"]
        if asked == self._past.waited_at():
            return None
        return Verdict(action="approve", arguments=None)
