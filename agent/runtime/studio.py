"""The same graph for `langgraph dev`, which brings its own server, threads and checkpoints.

Give it `user_input`, or a message in `messages`. Turns run as the local user and leave no transcript or record.
"""

import asyncio
import uuid
from datetime import datetime
from functools import cache
from typing import Any

from langgraph.config import get_config

from ..graph import build_graph, load_skills
from ..router import Router
from ..services import Services
from ..settings import LOCAL_USER, Settings
from ..state import State, window_of
from ..storage.lessons import Lessons
from ..storage.record import Recorder, new_record
from ..turn import Run


@cache
def _open() -> tuple[Services, Any]:
    skills = load_skills()
    services = Services.open(Settings.load(), [skill.hide for skill in skills if skill.hide])
    services.embedder.start()
    services.models.start(download=False)
    preferences, zone = services.threads.preferences(LOCAL_USER), services.settings.timezone

    def run_for(state: State) -> Run:
        thread_id = str(get_config()["configurable"].get("thread_id", ""))
        number = 1 + max((said.turn for said in window_of(state)), default=0)
        key = uuid.uuid5(uuid.NAMESPACE_OID, f"{thread_id}/{number}").hex
        return Run(LOCAL_USER, thread_id, number, key, key, datetime.now(zone), preferences, Recorder(new_record({})))

    return services, build_graph(
        skills, services, Router(skills, services.embedder, Lessons(services.db)), run_for
    ).compile()


_opening = asyncio.Lock()


async def graph() -> Any:
    async with _opening:
        services, compiled = await asyncio.to_thread(_open)
        if not services.toolbox.health():
            await services.toolbox.start()
    return compiled
