"""What a turn knows beside the state."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ..context.memory import Recalled, Veil
from ..context.window import Said
from ..files import Attachment
from ..preferences import Preferences
from ..storage.record import Recorder
from .dry import Dry
from .failures import Failures
from .stand_ins import StandIns


@dataclass
class Run:
    """The graph's runtime context, so no checkpoint holds it."""

    user_id: str
    thread_id: str
    number: int
    message_id: str
    key: str
    now: datetime
    preferences: Preferences
    recorder: Recorder
    intent: str | None = None
    """Set when the user chose the skill."""
    pinned: Sequence[Said] = ()
    unanswered: Sequence[Said] = ()
    """The messages between the last reply and this one."""
    forked_from: Mapping[str, int] = field(default_factory=dict)
    """Ancestor thread → the turn at which this branch left it."""
    files: Mapping[int, Attachment] = field(default_factory=dict)
    """Turn → its file, for the thread's latest, newest first."""
    file_cut: bool = False
    """A prompt had no room for all of a file."""
    veil: Veil | None = None
    withheld: Mapping[str, str] = field(default_factory=dict)
    """What the veil leaves of each message of the thread that it touches."""
    recalled: Recalled | None = None
    window: Sequence[Said] | None = None
    """With what the replies' cards showed."""
    pieces: list[str] = field(default_factory=list)
    """Of the reply, as they were streamed."""
    failures: Failures = field(default_factory=Failures)
    save: Callable[[], Awaitable[None]] | None = None
    """Stores the record as it stands, in a turn that has one."""
    dry: Dry | None = None
    """Set in a dry replay."""
    stand_ins: StandIns | None = None
    """Answers tool calls in a dry replay or a saved test."""

    @property
    def streamed(self) -> str:
        return "".join(self.pieces)

    def stream(self, text: str) -> None:
        if text:
            self.pieces.append(text)
            self.recorder.emit("token", {"text": text})

    def withdraw(self, kept: str) -> None:
        """Takes back what was streamed since `kept`."""
        if self.streamed != kept:
            self.pieces = [kept]
            self.recorder.emit("reset", {"text": kept})


Staging = Callable[[Run], None]
"""Changes what a turn is given before it begins, as a saved test does."""
