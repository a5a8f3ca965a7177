"""Routes that read, copy and remove threads, and search memory."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from ..inspection.report import TurnReport
from ..inspection.transfer.export import ThreadExport
from ..settings import LOCAL_USER
from ..storage.threads import Thread
from ..text.characters import storable
from .caller import Body, From
from .once import Keyed
from .replies import (
    DeletedThread,
    ForkedThread,
    LastTurn,
    MemoryHits,
    PinnedMessage,
    ThreadInfo,
    ThreadPage,
    WholeThread,
    unchecked,
)

router = APIRouter(tags=["threads"])


class Fork(Body):
    turn: int = Field(ge=1, description="The last turn to keep")
    state: dict[str, Any] | None = Field(None, description="State keys to replace")


class Title(Body):
    title: str


class Pin(Body):
    message_id: str
    pinned: bool = True


@router.get("/threads")
def list_threads(
    caller: From,
    q: Annotated[str, Query(max_length=500, description="Words in the title, a message or a translation")] = "",
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> ThreadPage:
    return page_of(caller.assistant.threads, caller.user(), q, limit, offset)


@router.get("/threads/{thread_id}", response_model=WholeThread)
def read_thread(thread_id: str, caller: From) -> Response:
    """The state and the whole transcript. `last_turn.status` tells whether a retry or an approval is due."""
    assistant, thread = caller.assistant, caller.thread(thread_id)
    last = _last_turn(assistant.inspection.turn(thread, thread.turn_count)) if thread.turn_count else None
    whole: WholeThread = {
        **describe(thread),
        "status": "restored",
        "state": assistant.state(thread),
        "messages": assistant.messages(thread),
        "last_turn": last,
    }
    return unchecked(whole)


@router.patch("/threads/{thread_id}")
def rename_thread(thread_id: str, body: Title, caller: From) -> ThreadInfo:
    thread = caller.thread(thread_id, body)
    caller.assistant.rename(thread, body.title)
    return describe(caller.assistant.thread(thread.user_id, thread.id))


@router.delete("/threads/{thread_id}")
def delete_thread(thread_id: str, caller: From, body: Body | None = None) -> DeletedThread:
    caller.assistant.delete(caller.thread(thread_id, body))
    return {"thread_id": thread_id, "status": "deleted"}


@router.get("/threads/{thread_id}/turns/{number}", response_model=TurnReport)
def read_turn(thread_id: str, number: int, caller: From) -> Response:
    """The route, the state at each step, and every model and tool call of a turn, counted from 1."""
    assistant, thread = caller.assistant, caller.thread(thread_id)
    turn = assistant.inspection.turn(thread, number)
    if thread.user_id in (LOCAL_USER, *assistant.settings.admins):
        turn["tracebacks"] = assistant.inspection.tracebacks(thread, number)
    return unchecked(turn)


@router.post("/threads/{thread_id}/fork")
async def fork_thread(thread_id: str, body: Fork, caller: From, once: Keyed) -> ForkedThread:
    def fork(thread: Thread) -> ForkedThread:
        return {"thread_id": caller.assistant.travel.fork(thread, body.turn, body.state).id}

    return await once.on_thread(thread_id, body, fork)


@router.post("/threads/{thread_id}/pins")
async def pin_message(thread_id: str, body: Pin, caller: From, once: Keyed) -> PinnedMessage:
    def pin(thread: Thread) -> PinnedMessage:
        caller.assistant.pin(thread, body.message_id, body.pinned)
        return {"message_id": body.message_id, "pinned": body.pinned}

    return await once.on_thread(thread_id, body, pin)


@router.get(
    "/threads/{thread_id}/export",
    response_model=ThreadExport,
    responses={200: {"content": {"text/markdown": {"schema": {"type": "string"}}}}},
)
def export_thread(thread_id: str, caller: From, format: Literal["json", "markdown"] = "json") -> Response:
    media_type = "application/json" if format == "json" else "text/markdown"
    return Response(caller.assistant.export(caller.thread(thread_id), format), media_type=media_type)


@router.get("/memory/search", tags=["memory"])
def search_memory(
    caller: From, q: Annotated[str, Query(min_length=1, max_length=2000)], k: Annotated[int, Query(ge=1, le=200)] = 10
) -> MemoryHits:
    return {"results": caller.assistant.memory.search(caller.user(), storable(q), k)}


def describe(thread: Thread) -> ThreadInfo:
    return {
        "thread_id": thread.id,
        "title": thread.title,
        "created_at": thread.created_at,
        "updated_at": thread.updated_at,
        "turn_count": thread.turn_count,
        "parent_id": thread.parent_id,
        "parent_turn": thread.parent_turn,
    }


def _last_turn(turn: TurnReport) -> LastTurn:
    return {"turn": turn["turn"], "status": turn["status"], "error": turn["error"], "approval": turn["approval"]}


def page_of(
    find: Callable[[str, str, int, int], list[Thread]], user: str, q: str, limit: int, offset: int
) -> ThreadPage:
    found = find(user, q, limit + 1, offset)
    more = offset + limit if len(found) > limit else None
    return {"threads": [describe(thread) for thread in found[:limit]], "next_offset": more}
