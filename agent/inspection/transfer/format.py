"""The shapes that an import may have."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from ...runtime.validation import Failure, Wording
from ...storage.given_types import Given

FORMAT = "madoguchi-thread"
VERSION = 1
MAX_MESSAGES = 50_000
MAX_CONTENT = 200_000
_COUNT = Field(ge=0, lt=10**7)
_TIME = Field(ge=0, lt=10**10)
Item = TypeVar("Item")
Many = Annotated[list[Item], Field(fail_fast=True)]
"""Or each `{}` in it would be a dozen errors."""


class Shape(BaseModel):
    model_config = ConfigDict(extra="allow", allow_inf_nan=False)


class Part(Shape):
    text: str | None = None


class PlainMessage(Shape):
    """A message as OpenAI's API writes it."""

    role: Literal["user", "assistant", "system", "developer", "tool", "function"]
    content: str | Many[Part] | None = None
    name: str | None = Field(None, max_length=256)
    id: str | int | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.text)
        return self.content or ""


class PlainThread(Shape):
    title: str | None = None
    messages: list[PlainMessage]


class ReplyData(Shape):
    translation: dict[str, str] = {}
    notice: Wording | None = None
    choices: list[str] = []


class ExportedMessage(Shape):
    id: str = Field(min_length=1, max_length=256)
    turn: int
    role: Literal["user", "assistant"]
    name: str | None = Field(max_length=256)
    content: str = Field(max_length=MAX_CONTENT)
    intent: str | None
    data: ReplyData | None
    pinned: bool
    created_at: float = _TIME


class Span(Shape):
    start_ms: float = Field(ge=0)
    ms: float = Field(ge=0)
    error: str | None


class NodeSpan(Span):
    node: str


class Usage(Shape):
    input_tokens: int = _COUNT
    output_tokens: int = _COUNT


class SentMessage(Shape):
    role: str
    content: str | None = None


class Dropped(Shape):
    field: str
    text: str
    fault: str
    needed: bool


class ModelCall(Span):
    purpose: str
    model: str
    messages: Many[SentMessage]
    parameters: dict[str, Any]
    budget: int = Field(gt=0)
    estimate: int
    sections: dict[str, int]
    marks: dict[str, tuple[Literal["sent", "pinned", "recalled", "dropped"], str]]
    window_limit: int
    reply: str
    usage: Usage | None
    cost: float | None
    dropped: Many[Dropped] = []


class ToolCall(Span):
    server: str | None
    tool: str
    arguments: dict[str, Any]
    result: Any
    text: str = ""
    refusal: str = ""


class Step(Shape):
    node: str
    checkpoint_id: str | None
    changes: dict[str, Any]


class LoopWrites(Shape):
    rounds: list[Any] = []


class LoopStep(Span):
    loop: str
    parent: str
    after: int
    node: str
    step: int
    checkpoint_id: str | None
    writes: LoopWrites


class Progress(Shape):
    text: Wording
    start_ms: float


class Observed(Shape):
    ms: float = Field(ge=0)
    error: Failure | None
    approval: dict[str, Any] | None
    nodes: Many[NodeSpan]
    model_calls: Many[ModelCall]
    tool_calls: Many[ToolCall]
    progress: Many[Progress]


class Route(Shape):
    intent: str
    reason: str
    decided_by: str


class Attempt(Observed):
    status: Literal["failed", "stopped", "waiting", "interrupted"]
    route: Route | None
    decisions: list[dict[str, Any]]


class TurnRecord(Observed):
    before: dict[str, Any]
    steps: Many[Step] = Field(max_length=100)
    attempts: Many[Attempt] = []
    given: Given | None = None
    loop_steps: Many[LoopStep] = Field([], max_length=1000)
    kept: Any = Field(None, exclude=True)


class ExportedTurn(Shape):
    number: int
    status: Literal["running", "done", "failed", "stopped", "waiting"]
    key: str = Field(min_length=1, max_length=64)
    asked_at: float = _TIME
    intent: str | None = Field(max_length=200)
    record: TurnRecord | None
    thumb: Literal["up", "down"] | None = None


class ExportedThread(Shape):
    title: str
    messages: list[ExportedMessage]
    turns: list[ExportedTurn]
