"""What a skill knows of the turn from the start."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from ..files import NO_WORDS, Attachment, points_at_a_file
from ..phrase import Language, Phrase, detect_language
from ..reading.envelope import Peer
from ..reading.language import reader_of
from ..reading.path import Path
from ..services import Services
from ..tools.contract import Result
from .given import given_to
from .journal import Journal
from .prompt import Material
from .reader import Reader
from .reads import NotedNotebook, NotedWrites, Reads
from .run import Run


class TurnBase:
    def __init__(
        self,
        services: Services,
        run: Run,
        state: Mapping[str, Any],
        skills: Sequence[Peer] = (),
        path: Path | None = None,
    ) -> None:
        self._services, self._run = services, run
        self._path = path = path or Path.of({}, state["intent"] or "")
        self.state = state
        """The graph's state. `messages` is the window before this message."""
        self.message: str = state["user_input"]
        self.text = path.leg["words"] or self.message
        """The message, or this skill's part of it when it holds several requests."""
        given = given_to(run, services)
        self.user_id, self.thread_id, self.number = run.user_id, given["thread_id"], run.number
        self.key = run.key + path.key_suffix
        """The same in every retry and replay of this turn. Give it to tools that write."""
        self.now = run.now
        """When the user asked, in their time zone."""
        self.preferences = run.preferences
        self.attachment: Attachment | None = run.files.get(run.number)
        """The file sent with this message. Only the user's own words may ask for a write, so preview what it says."""
        self.files = list(run.files.values())
        """The thread's latest files, newest first, with this message's."""
        self.file_alone = self.attachment is not None and self.message == NO_WORDS
        """A file and no words. A hint of 2 claims it, by `sort_of(file)`; conversation takes the rest with 1."""
        self.language = run.preferences.language if self.file_alone else detect_language(self.message)
        self.reader = _reader_if_tapped(self.message, run) or self.language
        """What the user last wrote in themselves: the words of a button are ours."""
        self.translation = run.preferences.translate_to(self.reader)
        self.has_model = services.has_capable_model()
        self.has_small_model = not self.has_model and services.models.current() is not None
        """The model is too small to read a message, so a skill works as with none."""
        self.web = given["web"]
        self.embedder = services.embedder
        self.awaited: str | None = state["context"].get("awaiting")
        """The intent that the last reply expected an answer for."""
        self.pending: Mapping[str, Any] = state["context"].get("pending") or {}
        self.journal = Journal(run, services.redact, path.leg["intent"], path.legs.index(path.leg))
        self._toolbox = run.stand_ins or services.toolbox
        self._reads = Reads(services, run)
        self.notebook, self.writes = NotedNotebook(self._reads), NotedWrites(self._reads)
        self._material = Material(services, run, state, skills, self.language, self.translation)
        self._reader = Reader(self._material, path)

    @property
    def file_meant(self) -> Attachment | None:
        """This message's file, or the thread's latest if the words speak of one ("this file", 添付)."""
        return self.attachment or (self.files[0] if self.files and points_at_a_file(self.text) else None)

    @property
    def follows_unanswered(self) -> bool:
        """A message since the last reply failed or was stopped, so a "yes" may not be meant for that reply."""
        return any(0 < last.additional_kwargs.get("turn", 0) < self.number - 1 for last in self.state["messages"][-1:])

    def pending_as(self, shape: type[Result], under: str = "") -> Result | None:
        """The last reply's `pending`, or the key `under` of it. None if there is none, or it has another shape."""
        kept = self.pending.get(under) if under else self.pending
        try:
            return shape.model_validate(kept) if kept else None
        except ValidationError:  # another skill's, or edited in the inspector
            return None

    def progress(self, step: Phrase) -> None:
        self._run.recorder.progress(step)


def _reader_if_tapped(message: str, run: Run) -> Language | None:
    before = run.recorder.record["before"]
    last = before.get("output") or {}
    if not isinstance(choices := last.get("choices"), list) or message not in choices:
        return None
    asked = before["user_input"]
    return reader_of(last, run.preferences.language if asked == NO_WORDS else detect_language(asked))
