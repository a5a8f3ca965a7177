"""Routes that replay a set of turns, and save a turn as a test."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, RootModel
from typing_extensions import TypedDict

from ..errors import explain
from ..evals.saving import Case
from ..inspection.finding import TurnFilter
from ..inspection.replay import MOST, USUAL, Batch, OtherModel
from ..inspection.replay.report import Replayed, ReplayedSet
from .caller import Body, Caller, From
from .errors import problem
from .events import STREAM_HEADERS, ErrorEvent, event_text
from .replies import unchecked

router = APIRouter(tags=["turns"])


class OnModel(Body):
    model: str | None = Field(
        default=None, description="For a dry replay: another model of the installation's provider, or `none`"
    )
    input_price: float | None = Field(default=None, description="That model's, in US dollars a million tokens")
    output_price: float | None = None

    def other_model(self) -> OtherModel | None:
        return None if self.model is None else OtherModel(self.model, "", self.input_price, self.output_price)


class ReplaySet(OnModel):
    filter: TurnFilter = TurnFilter()
    limit: int = Field(default=USUAL, ge=1, le=MOST)


class SetProgress(TypedDict):
    done: int
    of: int
    turn: Replayed | None
    """None if it was skipped."""


class SetProgressEvent(BaseModel):
    event: Literal["progress"]
    data: SetProgress


class SetDoneEvent(BaseModel):
    event: Literal["done"]
    data: ReplayedSet


class SetEvent(RootModel[Any]):
    root: Annotated[SetProgressEvent | SetDoneEvent | ErrorEvent, Field(discriminator="event")]


class AsTest(Body):
    intent: str | None = Field(default=None, description="For a wrong turn: the intent that it should have had")
    expected: dict[str, Any] | None = Field(default=None, description="Expectations in the place of the suggested")


class SavedTest(TypedDict):
    name: str
    expected: dict[str, Any]
    yaml: str
    """A file for `madoguchi eval`."""


@router.post("/turns/replay", response_model=ReplayedSet)
def replay_turns(caller: From, body: ReplaySet | None = None) -> Response:
    """Replays the newest turns that match, dry, and tells what changed."""
    batch = _batch(caller, body or ReplaySet())
    for _ in batch:
        pass
    return unchecked(batch.report())


@router.post("/turns/replay/stream", response_class=StreamingResponse, responses={200: {"model": SetEvent}})
def stream_replays(caller: From, body: ReplaySet | None = None) -> StreamingResponse:
    """Events: `progress` after each turn, then `done` or `error`. Hanging up ends the set."""
    batch = _batch(caller, body or ReplaySet())

    def events() -> Iterator[str]:
        try:
            for turn in batch:
                yield event_text("progress", SetProgress(done=batch.done, of=len(batch.found), turn=turn))
            yield event_text("done", batch.report())
        except Exception as error:
            yield event_text("error", problem(explain(error)))

    return StreamingResponse(events(), media_type="text/event-stream", headers=STREAM_HEADERS)


@router.post("/threads/{thread_id}/turns/{number}/test")
def save_as_test(thread_id: str, number: int, caller: From, body: AsTest | None = None) -> SavedTest:
    """The turn with what it needs, as a case that runs in an empty installation. Nothing is stored."""
    asked = body or AsTest()
    case = Case(caller.assistant, caller.thread(thread_id, body), number, asked.intent)
    expected = case.expected if asked.expected is None else caller.assistant.redact(asked.expected)
    return {"name": case.name, "expected": expected, "yaml": case.text(expected)}


def _batch(caller: Caller, asked: ReplaySet) -> Batch:
    return caller.assistant.replays.many(caller.user(asked), asked.filter, asked.limit, asked.other_model())
