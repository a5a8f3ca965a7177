"""What a skill declares, and what it gives back."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from .models.embeddings import Embedder
from .phrase import Language, Phrase
from .storage.notebook import Notebook
from .turn import Turn

OFFER_ANSWERS = (
    Phrase("はい、お願いします", "Yes, please", "好的，麻烦了"),
    Phrase("いいえ、大丈夫です", "No, thank you", "不用了，谢谢"),
)


@dataclass(frozen=True)
class Undo:
    """How to take back what a reply wrote."""

    what: Phrase
    """The change in a few words, such as "Added Essay"."""
    token: Mapping[str, Any] | BaseModel
    """What the skill's `undo` needs. A later write must give another."""


@dataclass(frozen=True)
class Reply:
    """Japanese text plus JSON data. A Pydantic model may stand wherever JSON does."""

    text: Phrase | str
    """A Phrase brings its own translations; beside a string, give `translation`."""
    data: Mapping[str, Any] = field(default_factory=dict)
    translation: Mapping[str, str] = field(default_factory=dict)
    notice: Phrase | None = None
    """A label under the reply: how it was made, or what it leaves out."""
    choices: Sequence[str] = ()
    """Answers offered as buttons; a click sends one as the user's next message."""
    state: Mapping[str, Any] = field(default_factory=dict)
    """New values for the state keys that this skill declares."""
    awaiting: str | None = None
    """The intent that should get the answer to a question asked here."""
    pending: Mapping[str, Any] | BaseModel = field(default_factory=dict)
    """What that skill needs to understand the answer: its `turn.pending` and `turn.pending_as`, for one turn."""
    emotion: str | None = None
    language: Language = "ja"
    """The language of `text`; of a Phrase, the one to answer in."""
    undo: Undo | None = None
    """Give it whenever the user's data was written."""
    stale: Sequence[str] = ()
    """Other skills' state keys whose data this reply changed. Each is filled by its `reload`."""

    def output(self) -> dict[str, Any]:
        """The `data` of the REST reply and of the transcript."""
        if isinstance(self.text, Phrase):
            text, translation = self.text[self.language], {"en": self.text.en, "zh": self.text.zh}
        else:
            text, translation = self.text, dict(self.translation)
        notice = self.notice.to_json() if self.notice else None
        data = {**self.data, "language": self.language} if self.language != "ja" else self.data
        return {**data, "text": text, "translation": translation, "notice": notice, "choices": list(self.choices)}


@dataclass(frozen=True)
class StateKey:
    """A graph channel that a skill owns. It holds plain JSON and must stay bounded."""

    name: str
    title: Phrase
    default: Callable[[], Any] = list
    show: Sequence[str] = ()
    """The fields of each item that the state panel lists."""
    required: Sequence[str] = ()
    """The text fields that each item must have when the state is edited. By default, the first of `show`."""
    reload: Callable[[Turn], Awaitable[Any]] | None = None
    """Reads the value afresh, for a key that mirrors stored data. It runs after another skill's write, if the key
    holds something or that reply calls it `stale`."""


@dataclass(frozen=True)
class Hint:
    """A skill's own evidence about a message, added to the classifier's probability. 1 or more decides."""

    weight: float
    reason: str


@dataclass(frozen=True)
class Concern:
    """Found before any routing. A sure one gives the turn to its skill; otherwise `note` follows the reply."""

    sure: bool
    reason: str
    note: Phrase
    slight: bool = False
    """The note is left out if a model reads the message and raises nothing."""


@dataclass(frozen=True)
class Stored:
    """A reply that has just been stored, whichever skill made it."""

    user_id: str
    thread_id: str
    data: Mapping[str, Any]
    notebook: Notebook


@dataclass(frozen=True)
class Skill:
    intent: str
    title: Phrase
    when: str
    """One sentence on when it applies, as the model's router reads it."""
    examples: Sequence[str]
    """What users say, in the three languages."""
    run: Callable[[Turn], Awaitable[Reply]]
    state: Sequence[StateKey] = ()
    hint: Callable[[Turn], Awaitable[Hint | None]] | None = None
    """Reads the conversation's context before routing. It runs on every turn, so it must be quick."""
    starter: Phrase | None = None
    """Offered on an empty thread."""
    fallback: bool = False
    """Takes whatever is unclear."""
    example_file: Path | None = None
    """More examples, one a line. By default `agent/skills/data/examples/<intent>.txt`, if there is one."""
    hide: Callable[[str], str] | None = None
    """Masks the skill's own kind of secret in any text that is about to be stored, shown or sent. It must be quick."""
    observe: Callable[[Stored], None] | None = None
    in_words: Callable[[Mapping[str, Any]], str] | None = None
    """What the card shows beyond the reply's text, from the reply's data, for the model's history and the terminal."""
    reads: bool = False
    """It begins with `turn.read`, which can hand a message on. So the router needs no model call to send it one."""
    undo: Callable[[Turn, Mapping[str, Any]], Awaitable[Reply]] | None = None
    """Takes a write back, given the token of its Undo."""
    screen: Callable[[Turn], Awaitable[Concern | None]] | None = None
    """Sees every message before it is routed, so it must be quick."""
    warm: Callable[[Embedder], None] | None = None
    """Called at the start, to begin in the background what a first turn would otherwise wait for."""
    urgent: bool = False
    """When another skill's model names this one, it gets the whole message and nothing else is done."""
    classified: bool = True
    """False leaves it out of the classifier: only its hint, its screen or another skill sends it a message."""
    knows: Callable[[Turn], Awaitable[str]] | None = None
    """What it has stored that bears on the message, or "". Others give it to their model with `turn.known`."""
    loops: bool = False
    """It runs a ToolLoop. Pictures of the graph then draw that subgraph even in a turn that did not reach it."""
    release: Callable[[Callable[..., Any]], None] | None = None
    """Before a user is erased, ends what its tools run or hold for them outside tables. It gets their `call_tool`."""
    buttons: Sequence[Phrase] = ()
    """The wording of its `choices`, with any `{fields}`. The chat puts a translation under one offered in Japanese."""

    def all_examples(self) -> list[str]:
        file = self.example_file or Path(__file__).parent / "skills" / "data" / "examples" / f"{self.intent}.txt"
        lines = file.read_text("utf-8").splitlines() if file.exists() else []
        return [*self.examples, *(line.strip() for line in lines if line.strip() and not line.startswith("#"))]
