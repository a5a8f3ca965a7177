"""Madoguchi: `streamlit run app.py`."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.routing import Mount
from streamlit.watcher import polling_path_watcher

from agent.api import PREFIX, create_api
from agent.assistant import Assistant
from agent.errors import explain
from agent.runtime import heap
from agent.runtime.quitting import quit_promptly
from pages.widgets import access, cards, shell

_FIRST_PAGE_SECONDS = 5


def assistant() -> Assistant:
    opened: Assistant = app.state["assistant"]
    return opened


def main() -> None:
    shell.render(assistant())


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[dict[str, Any]]:
    heap.tune_allocator()
    try:
        opened = await asyncio.to_thread(
            lambda: Assistant(access.checked_settings()).start(wake_after=_FIRST_PAGE_SECONDS)
        )
        opened.engine.spawn(opened.reminders.keep_sending())
        opened.engine.spawn(heap.keep_trimming())
    except Exception as error:
        print(f"Madoguchi cannot start: {explain(error)}", file=sys.stderr, flush=True)
        os._exit(1)  # raising here would bury the message under the server's traceback
    quit_promptly(opened.stop_turns)
    cards.check()
    # Streamlit looks at each of its config files five times a second, which is most of what an idle app costs.
    vars(polling_path_watcher)["_POLLING_PERIOD_SECS"] = 1
    opened.engine.spawn(heap.freeze_when(opened.warm))
    try:
        yield {"assistant": opened}
    finally:
        await asyncio.to_thread(opened.close)


app = st.App(
    main,
    routes=[Mount(PREFIX, create_api(assistant, access.allowed_hosts))],
    lifespan=lifespan,
    on_script_error=shell.show_error,
)

if __name__ == "__main__":
    app.run()
