"""The fields of a turn's record. They are stored as JSON, so renaming one needs a migration."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic, which describes these for REST, refuses typing's before 3.12

from ..errors import Failure
from .given_types import Given


class Step(TypedDict):
    """What one node changed in the state."""

    node: str
    checkpoint_id: str | None
    changes: dict[str, Any]


class Span(TypedDict):
    start_ms: float
    """Since the turn began."""
    ms: float
    error: str | None


class NodeStart(TypedDict):
    node: str


class NodeSpan(NodeStart, Span):
    """One run of a graph node."""


class LoopStart(TypedDict):
    loop: str
    """Tells the loops of one turn apart."""
    parent: str
    """The node that the subgraph ran in."""
    after: int
    """How many of the turn's `steps` came before."""
    node: str
    step: int
    checkpoint_id: str | None
    writes: dict[str, Any]
    """Empty if it failed or waits. Results are cut short here, and whole in `tool_calls`."""


class LoopStep(LoopStart, Span):
    """One run of `model` or `tools` in the tool loop's subgraph."""

    reused: NotRequired[bool]
    """The model said this in an earlier attempt."""


class Usage(TypedDict):
    """Tokens, as the provider counted them. An imported record may have the first two alone."""

    input_tokens: int
    output_tokens: int
    total_tokens: NotRequired[int]
    cached_tokens: NotRequired[int]


class RequestedTool(TypedDict):
    name: str | None
    arguments: Any


class Retry(TypedDict):
    """A refusal that passed, and the pause after it."""

    status: int
    seconds: float


class Dropped(TypedDict):
    """A field of a reply that failed a check, and was not used."""

    field: str
    text: str
    check: str
    """What the field was declared with, such as `Says`. Empty for a check on the whole reply."""
    fault: str
    needed: bool
    """The whole reply went with it."""


Job = Literal[
    "routing", "reading", "choosing_tool", "drafting", "writing", "translating", "asking", "summary", "memory"
]


class ModelStart(TypedDict):
    purpose: str
    """An intent, or what else the call was for, such as `summary`."""
    model: str
    messages: list[dict[str, Any]]
    parameters: dict[str, Any]
    budget: int
    estimate: int
    sections: dict[str, int]
    """Estimated tokens in each part of the prompt."""
    marks: dict[str, tuple[str, str]]
    """Message id → (sent, pinned, recalled or dropped; why)."""
    window_limit: int
    reply: str
    usage: Usage | None
    cost: float | None


class ModelCall(ModelStart, Span):
    """One request to the chat model, as sent, and its reply."""

    finish_reason: NotRequired[str | None]
    requested_tools: NotRequired[list[RequestedTool]]
    reasoning: NotRequired[str]
    """What the model thought before it answered. It is no part of `reply`."""
    retries: NotRequired[list[Retry]]
    malformed: NotRequired[str]
    """Why the reply could not be used, if the model was asked again for that."""
    dropped: NotRequired[list[Dropped]]
    summary_through: NotRequired[int]
    """In a call that writes the summary: the last turn that the summary so far covered."""
    job: NotRequired[Job]
    """What it was for. This and the next two are in a turn's report, and not in its record."""
    wrote_reply: NotRequired[bool]
    again: NotRequired[str]
    """Why the model was asked a second time, or empty."""


class ToolStart(TypedDict):
    server: str | None
    tool: str
    arguments: dict[str, Any]
    result: Any


class ToolCall(ToolStart, Span):
    """One call of a tool, with its result or its error."""

    text: NotRequired[str]
    """The words beside a structured result, if they are not just its JSON."""
    refusal: NotRequired[str]
    """The code of the error, if one of our tools refused."""
    reused: NotRequired[bool]
    """It ran in an earlier attempt, which gave this result."""


class Progress(TypedDict):
    """What the turn said that it was doing."""

    text: dict[str, str]
    """In `ja`, `en` and `zh`."""
    start_ms: float


class ApprovalRequest(TypedDict):
    server: str
    tool: str
    arguments: dict[str, Any]


class Approval(ApprovalRequest):
    """A tool call that waits for the user."""

    id: str


class Verdict(TypedDict):
    action: Literal["approve", "edit", "reject"]
    arguments: dict[str, Any] | None
    """With `edit`: the ones to use."""


class DecidedApproval(Approval):
    decision: Verdict


class Kept(TypedDict):
    """What Retry goes on from. It can let a tool run, so it is neither exported nor imported."""

    steps: dict[str, Any]
    """The route, `once` results and the loop's proposals, in order."""
    firm: int
    """So many of them led to a tool call or a question."""
    decisions: list[DecidedApproval]
    """Of earlier attempts."""
    bare: bool
    """An earlier attempt kept nothing but its tool calls."""


class Observed(TypedDict):
    """What a record and the report of its turn have in common."""

    ms: float
    error: Failure | None
    approval: Approval | None
    nodes: list[NodeSpan]
    model_calls: list[ModelCall]
    tool_calls: list[ToolCall]
    progress: list[Progress]


class Attempt(Observed):
    """An earlier run of the turn, which gave no reply."""

    status: str
    """failed, stopped, waiting or interrupted."""
    route: dict[str, Any] | None
    decisions: list[DecidedApproval]
    copied: NotRequired[bool]
    """It ran in the thread that this one branched from, and its tokens count there."""


class Traceback(TypedDict):
    """An exception that was not one of our own errors, with secrets masked. No record or export holds it."""

    attempt: int
    """Counted from 1."""
    node: str
    message: str
    traceback: str


class Record(Observed):
    """The state before a turn, and what happened in its latest attempt."""

    before: dict[str, Any]
    steps: list[Step]
    decisions: NotRequired[list[DecidedApproval]]
    given: NotRequired[Given]
    loop_steps: NotRequired[list[LoopStep]]
    kept: NotRequired[Kept]
    """Until the turn has its reply."""
    attempts: NotRequired[list[Attempt]]
    """Oldest first."""
