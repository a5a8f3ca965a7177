"""How the chat model stands, for Settings, the chat page and the health route."""

from dataclasses import dataclass
from typing import Literal

from ..phrase import Phrase
from .downloads import Progress

State = Literal["ready", "downloading", "loading", "paused", "failed", "off"]


@dataclass(frozen=True)
class ModelStatus:
    state: State
    name: str
    message: Phrase
    """One line for the user: what is happening and, after a failure, what to do."""
    embedded: bool = False
    progress: Progress | None = None
    """Set while downloading."""
