"""What a turn was given beside its state, its clock and its tools' results: the `given` of its record.

A dry replay builds its prompts from this alone. So whatever is forgotten must be taken out of `recalled` and `wishes`.
"""

from typing import Any, NotRequired

from typing_extensions import TypedDict


class GivenFact(TypedDict):
    """A lasting fact, with the message that told it."""

    id: str
    text: str
    topic: str
    stated_at: float
    thread_id: str
    message_id: str
    turn: int
    seq: int
    edited: bool
    replaces: str | None
    """The text of the statement before it on this topic."""


class GivenMessage(TypedDict):
    """A past message that was recalled."""

    id: str
    text: str
    thread_id: str
    turn: int
    seq: int
    role: str
    name: str | None
    created_at: float
    score: float
    acted: bool
    """It was said in a role."""
    further: bool
    """A looser match, for a model with room."""


class GivenMemory(TypedDict):
    facts: list[GivenFact]
    messages: list[GivenMessage]
    more_facts: int


class GivenTool(TypedDict):
    """A tool of another server. If the model was offered it, that call's parameters hold its definition."""

    name: str
    server: str
    tool: str
    always_allow: bool


class GivenModel(TypedDict):
    name: str
    context_tokens: int


class Read(TypedDict):
    """One look at the Notebook, the undoable writes or other branches' replies."""

    name: str
    arguments: list[Any]
    result: Any


class Given(TypedDict):
    """A field that is not required stands only if the turn looked at it."""

    began: NotRequired[float]
    """By the computer's clock. A turn that runs again keeps the `asked_at` of its first run."""
    thread_id: str
    """Where the turn ran, which a fork or an import no longer tells. It seeds choices, and nothing is read by it."""
    timezone: str
    preferences: dict[str, Any]
    """Those that differ from the defaults."""
    web: bool
    embeddings: bool
    model: GivenModel | None
    pinned: list[str]
    """Ids of messages of the turn's own thread."""
    recalled: NotRequired[GivenMemory]
    wishes: NotRequired[list[GivenFact]]
    """For a prompt that recalls nothing else."""
    tools: NotRequired[list[GivenTool]]
    reads: NotRequired[list[Read]]
