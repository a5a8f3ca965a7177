"""Server-sent events, and the schemas of those that `/chat/stream` sends."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, RootModel

from ..storage.record_types import Progress
from ..text.encoding import to_utf8
from .errors import Problem
from .replies import Answer

STREAM_HEADERS = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}


def event_text(kind: str, event: Mapping[str, Any]) -> str:
    data = to_utf8(event).decode()
    for separator in "\u0085\u2028\u2029":  # some clients split lines at these
        data = data.replace(separator, f"\\u{ord(separator):04x}")
    return f"event: {kind}\ndata: {data}\n\n"


class Token(BaseModel):
    text: str = Field(description="The next piece of the reply")


class Reset(BaseModel):
    text: str = Field(description="What remains of the reply so far. The rest failed a check, or was cut off.")


class NodeState(BaseModel):
    node: str
    state: dict[str, Any] = Field(description="The state after that node")


class TokenEvent(BaseModel):
    event: Literal["token"]
    data: Token


class ResetEvent(BaseModel):
    event: Literal["reset"]
    data: Reset


class StateEvent(BaseModel):
    event: Literal["state"]
    data: NodeState


class ProgressEvent(BaseModel):
    event: Literal["progress"]
    data: Progress


class DoneEvent(BaseModel):
    event: Literal["done"]
    data: Answer


class ErrorEvent(BaseModel):
    event: Literal["error"]
    data: Problem


class StreamEvent(RootModel[Any]):
    """One server-sent event: its `event` line, and the JSON on its `data` line."""

    root: Annotated[
        TokenEvent | ResetEvent | StateEvent | ProgressEvent | DoneEvent | ErrorEvent, Field(discriminator="event")
    ]
