"""The parts of a case that say how things stood: what Save as a test writes, and a person may edit."""

# ruff: noqa: RUF012 (pydantic copies defaults, and ruff cannot see that Closed is a model)

from typing import Any, Literal

from pydantic import Field

from ..files import Attachment
from ..storage.given_types import Read
from .matching import Closed


class Earlier(Closed):
    """A message of the thread before the first turn."""

    turn: int = Field(ge=1, le=50_000)
    role: Literal["user", "assistant"]
    text: str
    intent: str | None = None
    data: dict[str, Any] | None = None
    pinned: bool = False
    in_window: bool = True


class KnownFact(Closed):
    text: str
    topic: str = ""
    stated_at: float = Field(default=0, ge=0, lt=10**10)


class RecalledMessage(Closed):
    text: str
    role: str = "user"
    name: str | None = None
    created_at: float = Field(default=0, ge=0, lt=10**10)
    score: float = 0
    acted: bool = False
    further: bool = False


class RecordedCall(Closed):
    server: str
    tool: str
    arguments: dict[str, Any] = {}
    result: Any = None
    text: str | None = None
    error: str | None = None
    refusal: str | None = None


class OtherTool(Closed):
    server: str
    tool: str
    description: str = ""
    parameters: dict[str, Any] = {"type": "object"}


class Given(Closed):
    """What one turn is given in the place of what an empty installation lacks."""

    key: str | None = Field(default=None, min_length=1, max_length=64)
    seed: str | None = None
    chosen_intent: str | None = None
    web: bool = False
    file: Attachment | None = None
    facts: list[KnownFact] = []
    more_facts: int = 0
    recalled: list[RecalledMessage] = []
    reads: list[Read] = []
    other_tools: list[OtherTool] = []
    tool_results: list[RecordedCall] = []
