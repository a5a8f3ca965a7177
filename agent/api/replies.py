"""What the routes answer. Each class is a named schema of the OpenAPI document."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from typing_extensions import TypedDict

from ..context.memory import Hit
from ..errors import Failure
from ..plugins.problems import Problem
from ..storage.record_types import Approval
from ..storage.threads import Message

_JSON = TypeAdapter(dict[str, Any])


def unchecked(reply: Mapping[str, object]) -> Response:
    """For replies that quote a turn's record. An imported one may stray from the schema, and is shown as it is."""
    return Response(_JSON.dump_json(dict(reply)), media_type="application/json")


class ServerHealth(BaseModel):
    status: Literal["starting", "ready", "failed", "disabled"]
    error: str | None
    transport: str | None
    tools: int


class Health(BaseModel):
    status: str
    model: str | None
    embeddings: Literal["ready", "loading", "unavailable"]
    servers: dict[str, ServerHealth]
    plugin_problems: list[Problem] = Field(description="The plug-ins that failed to load, each with the cause")


class ReplyData(BaseModel):
    """What every reply has. Each intent adds fields of its own."""

    model_config = ConfigDict(extra="allow")

    text: str = Field(description="The reply")
    translation: dict[str, str] = Field(description="By language")
    notice: dict[str, str] | None = Field(description="By language")
    choices: list[str]
    retry: bool = Field(False, description="The model failed, and `retry` asks it again")
    approval: Approval | None = Field(None, description="In a `waiting` turn")


class Answer(BaseModel):
    type: str | None = Field(description="The intent")
    data: ReplyData
    session_id: str
    turn: int
    status: Literal["done", "waiting", "stopped"]


class Stopped(TypedDict):
    stopped: Annotated[bool, Field(description="False if this process was running no turn on the thread")]


class ThreadInfo(TypedDict):
    thread_id: str
    title: str
    created_at: float
    updated_at: float
    turn_count: int
    parent_id: str | None
    parent_turn: int | None


class ThreadPage(TypedDict):
    threads: list[ThreadInfo]
    next_offset: int | None


class LastTurn(TypedDict):
    turn: int
    status: str
    error: Failure | None
    approval: Approval | None


class WholeThread(ThreadInfo):
    status: Literal["restored"]
    state: dict[str, Any]
    messages: list[Message]
    last_turn: LastTurn | None


class ImportedThread(TypedDict):
    thread_id: str
    turns: int
    skipped: Annotated[int, Field(description="System, tool and empty messages that were left out")]


class DeletedThread(TypedDict):
    thread_id: str
    status: Literal["deleted"]


class ForkedThread(TypedDict):
    thread_id: str


class PinnedMessage(TypedDict):
    message_id: str
    pinned: bool


class MemoryHits(TypedDict):
    results: list[Hit]
