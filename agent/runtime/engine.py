"""The one background event loop, and the compiled graph and checkpointer that live on it."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from itertools import pairwise
from typing import Any, TypeVar

from langchain_core.runnables import RunnableConfig

from ..capped import paced
from ..context.edits import Edits, edits_after
from ..context.window import Said, fold, overflow, whole_turns
from ..errors import BadInput, explain
from ..graph import build_graph, initial_state
from ..router import Router
from ..services import Services
from ..skill import Skill
from ..state import State, to_json, to_update
from ..storage.checkpoints import new_loop, open_checkpoints
from ..storage.lessons import Lessons
from ..storage.locks import Locks
from ..storage.record import add_step, new_record, states
from ..storage.record_types import ModelCall, Record
from ..storage.threads import Message, Thread
from .scrubs import Scrubs

Value = TypeVar("Value")
_AMENDING = threading.Lock()  # a stored record is read, changed and written whole
_PAGE = 200  # turns


def config_for(thread_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id}}


def said(message: Message) -> Said:
    return Said(message.id, message.role, message.content, message.turn)


class Engine:
    def __init__(self, services: Services, skills: Sequence[Skill]) -> None:
        self.services, self.skills = services, skills
        self.locks = Locks(services.db)
        self.scrubs = Scrubs()
        self.router = Router(skills, services.embedder, Lessons(services.db))
        self.loop = new_loop(services.settings)
        self.loop.set_default_executor(ThreadPoolExecutor(16, "madoguchi-worker"))
        self._thread = threading.Thread(target=self.loop.run_forever, name="madoguchi-engine", daemon=True)
        self._background: set[asyncio.Task[Any]] = set()
        self._resources = AsyncExitStack()

    def start(self) -> None:
        self._thread.start()
        self.run(self._open())

    def close(self) -> None:
        if self._thread.is_alive():
            self.run(self._close())
            self.loop.call_soon_threadsafe(self.loop.stop)
            self._thread.join()
            self.loop.close()

    def run(self, coroutine: Coroutine[Any, Any, Value]) -> Value:
        """Blocks the calling thread, which must not be the loop's own."""
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    def spawn(self, coroutine: Coroutine[Any, Any, Any]) -> None:
        """Background work, from any thread. A failure is logged, and closing cancels it."""

        def begin() -> None:
            task = self.loop.create_task(coroutine)
            self._background.add(task)
            task.add_done_callback(self._ended)

        self.loop.call_soon_threadsafe(begin)

    def check_intent(self, intent: str | None) -> None:
        intents = [skill.intent for skill in self.skills]
        if intent is not None and intent not in intents:
            raise BadInput(f"There is no intent {intent!r}. Choose one of: {', '.join(intents)}.")

    async def checkpointed_state(self, thread_id: str) -> State | None:
        if await self.checkpoints.is_foreign(thread_id):
            return None
        values = (await self.graph.aget_state(config_for(thread_id))).values
        return initial_state(self.skills) | to_json(values) if values else None

    def recorded_state(self, thread: Thread, turn: int) -> State:
        """The state after a turn, without checkpoints. An unanswered turn leaves it as it was."""
        number = self.services.turns.last_done(thread, turn)
        if record := self.services.turns.record(thread, number):
            state = states(record)[-1]
            if "edited_messages" not in state:
                state = state | {"edited_messages": self._edits_in_records(thread, number)}
            return {key: state.get(key, default) for key, default in initial_state(self.skills).items()}
        return self._state_from_transcript(thread, number)

    async def write_state(self, thread_id: str, state: State) -> str:
        """Makes `state` the thread's newest checkpoint, and returns that checkpoint's id."""
        written = await self.graph.aupdate_state(config_for(thread_id), to_update(state), as_node="remember")
        return str(written["configurable"]["checkpoint_id"])

    async def amend(self, thread: Thread, turn: int, step: str, state: State) -> None:
        """Changes the state after a turn, as one more step of its record, so that inspector and graph agree."""

        def record_step(checkpoint_id: str) -> None:
            turns = self.services.turns
            before = {} if turns.record(thread, turn) else self.recorded_state(thread, turn)  # slow for a long import
            with _AMENDING:
                record = turns.record(thread, turn) or new_record(before)
                add_step(record, step, checkpoint_id, state)
                turns.save_record(thread, turn, record)

        await asyncio.to_thread(record_step, await self.write_state(thread.id, state))

    def add_calls(self, thread: Thread, turn: int, calls: list[ModelCall]) -> None:
        """Records model calls that ran after a turn's reply, unless the thread has been deleted."""
        turns, now = self.services.turns, self.services.threads.find(thread.user_id, thread.id)
        with _AMENDING:
            if now and now.created_at == thread.created_at and (record := turns.record(thread, turn)):
                for call in calls:
                    call["start_ms"] += record["ms"]
                    record["model_calls"].append(self.services.redact(call))
                turns.save_record(thread, turn, record)

    def rewrite(self, thread: Thread, turn: int, change: Callable[[Record], Record]) -> None:
        turns = self.services.turns
        with _AMENDING:
            if (record := turns.record(thread, turn)) and (changed := change(record)) != record:
                turns.save_record(thread, turn, changed)

    def _edits_in_records(self, thread: Thread, through: int) -> Edits:
        """Version 1 kept no `edited_messages`. An edit is a step of the turn after which a branch began."""
        versions = self.services.threads.versions(thread) if thread.parent_id else []
        forked_after = {split.turn - 1 for each in versions if each.thread_id == thread.id for split in each.lineage}
        edits: Edits = {}
        for turn in sorted(turn for turn in forked_after if turn <= through):
            record = self.services.turns.record(thread, turn) or new_record({})
            for step, pair in zip(record["steps"], pairwise(states(record)), strict=True):
                if step["node"] == "edit":
                    old, new = ([Said(**said) for said in state["messages"]] for state in pair)
                    edits = edits_after(edits, old, new)
        return edits

    def _state_from_transcript(self, thread: Thread, turn: int) -> State:
        """For imported messages, which come with no records."""
        state = initial_state(self.skills)
        window: list[Said] = []
        spans = ((first, min(first + _PAGE - 1, turn)) for first in range(0, turn + 1, _PAGE))
        pages = (self.services.threads.messages(thread, *span) for span in spans)
        for messages in paced(each for page in pages for each in whole_turns(list(map(said, page)))):
            window += messages
            if leaving := overflow(window):
                window = window[len(leaving) :]
                state["history_summary"] = fold(state["history_summary"], leaving, model_follows=False)
                state["summary_scope"] = {"through_turn": leaving[-1].turn, "written_by": "extracts"}
        return state | {"messages": [vars(message) for message in window]}

    async def _open(self) -> None:
        services = self.services
        self._resources.push_async_callback(services.toolbox.close)
        self._resources.push_async_callback(services.chat.close)
        self.checkpoints = await self._resources.enter_async_context(open_checkpoints(services.settings))
        self.graph = build_graph(self.skills, services, self.router).compile(checkpointer=self.checkpoints.saver)

    async def _close(self) -> None:
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        await self._resources.aclose()
        await self.loop.shutdown_asyncgens()
        await self.loop.shutdown_default_executor()

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._background.discard(task)
        if not task.cancelled() and (error := task.exception()):
            explain(error)
