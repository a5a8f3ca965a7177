"""Routes that run a turn."""

import asyncio
import base64
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel, ConfigDict, Field, RootModel

from ..errors import BadInput, TooLarge
from ..files import Upload
from ..inspection.replay.report import Replayed
from ..runtime.live import Live, Outcome
from ..runtime.validation import MAX_MESSAGE
from .caller import Body, Caller, From
from .errors import problem, respond
from .events import STREAM_HEADERS, StreamEvent, event_text
from .guard import MAX_BODY
from .once import Keyed, Once
from .replays import OnModel
from .replies import Answer, Health, Stopped, unchecked

router = APIRouter(tags=["chat"])
_KEEP_ALIVE = 15  # seconds; proxies close a silent stream


class File(BaseModel):
    """A PDF, Word document, text or email of up to 10 MB. Its content says which, and not its name."""

    name: str = "file"
    content_base64: str


class Said(Body):
    user_input: str = Field(description=f"1 to {MAX_MESSAGE:,} characters", examples=["来週の水曜17時までにレポート"])
    session_id: str | None = Field(None, description="The thread. An unknown one is started.")
    file: File | None = Field(None, description="With one, `user_input` may be empty")


class Again(OnModel):
    user_input: str | None = Field(None, description="The edited message")
    intent: str | None = Field(None, description="Run as this intent, without asking the router")
    dry: bool = Field(False, description="Store nothing, and answer with `model_calls` and what changed")


class StandingWrite(BaseModel):
    undo_id: str = Field(description="Send it to `POST /threads/{session_id}/undo` to take the write back")
    what: dict[str, str] = Field(description="By language")


class BranchAnswer(Answer):
    first_run_wrote: list[StandingWrite] = Field(description="What the turn wrote as another intent. It stands.")


class RanAgain(RootModel[Any]):
    root: BranchAnswer | Replayed

    model_config = ConfigDict(json_schema_extra=lambda schema: schema.update(oneOf=schema.pop("anyOf")))


class WhichTurn(Body):
    turn: int | None = Field(None, description="By default the last")


class TakeBack(Body):
    undo_id: str | None = Field(None, description="`data.undo.id` of a reply in any thread; by default the latest")


class Decision(Body):
    action: Literal["approve", "edit", "reject"]
    arguments: dict[str, Any] | None = Field(None, description="With `edit`: the arguments to use")
    approval_id: str | None = Field(None, description="`data.approval.id`. With it, a repeated request gets 409.")


@router.get("/health", response_model=Health)
def health(caller: From) -> Any:
    return caller.assistant.health()


@router.post("/chat", response_model=Answer)
async def chat(body: Said, caller: From, once: Keyed) -> JSONResponse:
    return await _answer(once, body, lambda: _send(caller, body))


@router.post("/chat/stream", response_class=StreamingResponse, responses={200: {"model": StreamEvent}})
async def chat_stream(body: Said, caller: From, once: Keyed) -> StreamingResponse:
    """Events: `token` and `reset` {text}, `state` {node, state}, `progress` {text}, then `done` or `error`.

    Hanging up does not stop the turn.
    """
    live = await once.turn(body, lambda: _send(caller, body))
    return StreamingResponse(_events(live), media_type="text/event-stream", headers=STREAM_HEADERS)


@router.post("/threads/{thread_id}/retry", response_model=Answer)
async def retry(thread_id: str, caller: From, once: Keyed, body: WhichTurn | None = None) -> JSONResponse:
    """Answers the last message after it failed, was stopped or was interrupted.

    For an earlier `turn`, or after a reply with `data.retry`, that is on a new branch: the answer's `session_id`.
    """
    asked = body or WhichTurn.model_validate({})
    return await _answer(once, asked, lambda: caller.assistant.retry(caller.thread(thread_id), asked.turn))


@router.post("/threads/{thread_id}/undo", response_model=Answer)
async def undo(thread_id: str, caller: From, once: Keyed, body: TakeBack | None = None) -> JSONResponse:
    """Takes back what a reply wrote, as a new turn of this thread."""
    asked = body or TakeBack.model_validate({})
    return await _answer(once, asked, lambda: caller.assistant.undo(caller.thread(thread_id), asked.undo_id))


@router.post("/threads/{thread_id}/approval", response_model=Answer)
async def approval(thread_id: str, body: Decision, caller: From, once: Keyed) -> JSONResponse:
    """Decides on the tool call that a `waiting` turn asked about."""
    return await _answer(
        once,
        body,
        lambda: caller.assistant.answer(caller.thread(thread_id), body.action, body.arguments, body.approval_id),
    )


@router.post("/threads/{thread_id}/turns/{number}/replay", response_model=RanAgain)
async def replay(thread_id: str, number: int, caller: From, once: Keyed, body: Again | None = None) -> Response:
    """Runs a turn again on a new branch, whose id is the answer's `session_id`.

    With `dry` it runs with its recorded clock, memory and tool results, stores nothing, and tells what changed.
    """
    again, assistant = body or Again.model_validate({}), caller.assistant
    edits: Any = {"text": again.user_input, "intent": again.intent}
    if again.dry:
        thread, model = await run_in_threadpool(caller.thread, thread_id, body), again.other_model()
        return unchecked(await run_in_threadpool(assistant.replays.one, thread, number, model=model, **edits))
    if again.model is not None:
        raise BadInput("Another model is for a dry replay. Add `dry: true`.")
    live = await once.turn(again, lambda: assistant.travel.replay(caller.thread(thread_id), number, **edits))
    outcome = await asyncio.wrap_future(live.outcome)
    if outcome.error:
        return respond(outcome.error, **_place(outcome))
    branch = await run_in_threadpool(caller.thread, outcome.thread_id)
    left = await run_in_threadpool(assistant.travel.left_behind, branch, number)
    writes = [{"undo_id": write.id, "what": write.what.to_json()} for write in left]
    return JSONResponse(_done(outcome) | {"first_run_wrote": writes})


@router.post("/threads/{thread_id}/stop")
async def stop(thread_id: str, caller: From, once: Keyed, body: Body | None = None) -> Stopped:
    return await once.on_thread(
        thread_id, body or Body(), lambda thread: Stopped(stopped=caller.assistant.stop(thread))
    )


def _send(caller: Caller, body: Said) -> Live:
    if len(body.user_input) > MAX_BODY:
        raise TooLarge(f"The message is over {MAX_BODY / 10**6:g} MB. Send less at a time, or send it as `file`.")
    upload = None
    if body.file:
        try:
            upload = Upload(body.file.name, base64.b64decode("".join(body.file.content_base64.split()), validate=True))
        except ValueError:
            raise BadInput(
                "file.content_base64 is not base64. Encode the file's bytes, with no `data:` prefix."
            ) from None
    return caller.assistant.send(caller.user(body), body.user_input, body.session_id, file=upload)


async def _answer(once: Once, body: Body, begin: Callable[[], Live]) -> JSONResponse:
    live = await once.turn(body, begin)
    outcome = await asyncio.wrap_future(live.outcome)
    return respond(outcome.error, **_place(outcome)) if outcome.error else JSONResponse(_done(outcome))


async def _events(live: Live) -> AsyncIterator[str]:
    """Events that have piled up go out in one write."""
    loop, arrived = asyncio.get_running_loop(), asyncio.Event()
    waiting: deque[tuple[str, dict[str, Any]]] = deque()

    def forward(kind: str, event: dict[str, Any]) -> None:
        if kind != "node":
            waiting.append((kind, event))
            if len(waiting) == 1:
                with suppress(RuntimeError):  # the server's loop has closed
                    loop.call_soon_threadsafe(arrived.set)

    live.subscribe(forward)
    kind = ""
    while kind != "end":
        with suppress(TimeoutError):
            async with asyncio.timeout(_KEEP_ALIVE):
                await arrived.wait()
        texts = [] if arrived.is_set() else [": waiting\n\n"]
        arrived.clear()
        while waiting and kind != "end":
            kind, event = waiting.popleft()
            texts.append(_last_event(live.outcome.result()) if kind == "end" else event_text(kind, event))
        if texts:
            yield "".join(texts)


def _last_event(outcome: Outcome) -> str:
    if outcome.error:
        return event_text("error", problem(outcome.error) | _place(outcome))
    return event_text("done", _done(outcome))


def _place(outcome: Outcome) -> dict[str, Any]:
    return {"session_id": outcome.thread_id, "turn": outcome.turn}


def _done(outcome: Outcome) -> dict[str, Any]:
    data: dict[str, Any] = {"text": "", "translation": {}, "notice": None, "choices": []} | outcome.data
    return {"type": outcome.intent, "data": data, "status": outcome.status, **_place(outcome)}
