"""The schemas of the events that `/chat/stream` sends."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, RootModel

from ..storage.record_types import Progress
from .errors import Problem
from .replies import Answer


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
