"""What the inspector and REST are told about one turn."""

from typing import Any, NotRequired

from typing_extensions import TypedDict

from ..models.chat import Exchange
from ..storage.record_types import Attempt, DecidedApproval, Observed, Span, Traceback

Diff = dict[str, dict[str, Any]]
"""State key → its `old` and `new` value."""


class Routing(TypedDict):
    intent: str
    reason: str
    scores: dict[str, float]
    decided_by: str
    """classifier, context, model, user or lesson."""


class StepReport(TypedDict):
    """The state after one node."""

    node: str
    checkpoint_id: str | None
    state: dict[str, Any]
    diff: Diff


class LoopStepReport(StepReport, Span):
    """The tool loop's own state after `model` or `tools`. Results are cut short here, and whole in `tool_calls`."""

    parent: str
    """The node that the subgraph ran in."""
    after: int
    """How many of `steps` came before."""
    step: int
    finished: bool
    """False if it failed, or waits for an approval."""
    reused: bool
    """The model said this in an earlier attempt."""


class TurnReport(Observed):
    """Everything known about one turn."""

    thread_id: str
    turn: int
    status: str
    """running, done, failed, stopped, waiting or interrupted."""
    recorded: bool
    """False for a turn that was imported as plain messages, or has not ended."""
    thumb: str | None
    asked_at: float
    route: Routing | None
    state: dict[str, Any]
    diff: Diff
    steps: list[StepReport]
    loop_steps: list[LoopStepReport]
    decisions: list[DecidedApproval]
    attempts: list[Attempt]
    """The runs before this one, oldest first."""
    tracebacks: NotRequired[list[Traceback]]
    """By REST, for the local owner and admins."""


class Resent(Exchange):
    """A recorded call that was sent again."""

    model: str
