"""The YAML files: what they may hold, and errors that say where one is wrong."""

# ruff: noqa: RUF012 (pydantic copies defaults, and ruff cannot see that Closed is a model)

import io
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, StrictInt, ValidationError, model_validator

from ..errors import BadInput
from ..phrase import Language
from ..preferences import Preferences
from ..runtime.validation import MAX_MESSAGE
from .context import Earlier, Given
from .matching import Closed, Fields, Many, Match

SHIPPED = Path(__file__).parent / "cases"
DEFAULT_NOW = datetime(2027, 1, 11, 10)
_MOST_ERRORS = 10


def _typed(value: Any) -> Any:
    if not isinstance(value, str):
        raise ValueError("put it in quotes: YAML reads a bare yes, no, number, date or time as something else")
    if not value.strip() or len(value) > MAX_MESSAGE:
        raise ValueError(f"a message is 1 to {MAX_MESSAGE:,} characters")
    return value


def _plausible(moment: datetime) -> datetime:
    if not 1970 < moment.year < 3000:
        raise ValueError("give a date and time such as 2027-01-11 10:00")
    return moment


def _known_preferences(chosen: dict[str, Any]) -> dict[str, Any]:
    if unknown := set(chosen) - set(Preferences.model_fields):
        raise ValueError(f"there is no preference {min(unknown)}; there are {', '.join(Preferences.model_fields)}")
    Preferences.model_validate(chosen)
    return chosen


Name = Annotated[str, Field(pattern=r"^[\w-]{1,60}$")]
Moment = Annotated[datetime, AfterValidator(_plausible)]
Chosen = Annotated[dict[str, Any], AfterValidator(_known_preferences)]
ToolCall = Annotated[dict[str, dict[str, Any]], Field(min_length=1, max_length=1)]


class Rows(Closed):
    """What is to happen to one table. A changed row is matched as it ends up."""

    added: Many[Fields] = []
    changed: Many[Fields] = []
    removed: Many[Fields] = []


class Expected(Closed):
    intent: Many[str] = []
    not_intent: Many[str] = []
    parts: list[str] | None = None
    writes: Annotated[dict[str, Rows], BeforeValidator(lambda value: {} if value == "nothing" else value)] = {}
    may_write: Many[str] = []
    language: Language | None = None
    readable_in: Language | None = None
    says: Many[str] = []
    says_any: Many[str] = []
    never_says: Many[str] = []
    data: Fields = {}
    state: Fields = {}
    asks: bool | None = None
    calls: Match | None = None


class Sent(Closed):
    """A text or an email, written out."""

    name: str
    text: str


class Step(Expected):
    """One turn: what the user does, and what is expected of it."""

    say: Annotated[str, BeforeValidator(_typed)] | None = None
    press: Annotated[StrictInt, Field(ge=1)] | Annotated[str, BeforeValidator(_typed)] | None = None
    file: Sent | None = None
    thread: Name = "main"
    now: Moment | None = None
    given: Given | None = None
    needs_model: bool = False
    model_only: bool = False
    without_model: Expected = Expected()

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.say is None) == (self.press is None) and (self.say or not self.file):
            raise ValueError("give either `say` or `press`")
        if self.needs_model and self.without_model.model_fields_set:
            raise ValueError("give either `needs_model` or `without_model`")
        if {*self.without_model.writes, *self.without_model.may_write} - {*self.writes, *self.may_write}:
            raise ValueError("`without_model` cannot allow a write to a table that the turn must not write")
        return self

    def expected(self, has_model: bool) -> Expected:
        differences = () if has_model else self.without_model.model_fields_set
        return self.model_copy(update={key: getattr(self.without_model, key) for key in differences})


class Conversation(Closed):
    name: Name
    """`load` puts the file's name before it."""
    now: Moment = DEFAULT_NOW
    preferences: Chosen = {}
    ignore: Many[str] = []
    setup: list[ToolCall] = []
    rows: dict[Name, list[dict[str, Any]]] = {}
    earlier: list[Earlier] = []
    state: dict[str, Any] = {}
    needs_model: bool = False
    model_only: bool = False
    turns: list[Step] = Field(min_length=1)

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.state and not self.earlier:
            raise ValueError("`state` is what `earlier` messages left, so give those too")
        return self


class _File(Closed):
    now: Moment = DEFAULT_NOW
    preferences: Chosen = {}
    ignore: Many[str] = []
    conversations: list[Conversation] = Field(min_length=1)


def load(paths: Sequence[Path]) -> list[Conversation]:
    """The conversations of these files, or of the shipped set, each with what its file gives it."""
    found: dict[str, Conversation] = {}
    for path in paths or sorted(SHIPPED.glob("*.yaml")):
        file = _read(path)
        for each in file.conversations:
            name = f"{path.stem}/{each.name}"
            if name in found:
                raise BadInput(f"{path}: conversation {each.name}, key name: there is already a {name}. Rename one.")
            inherited = {
                "name": name,
                "now": each.now if "now" in each.model_fields_set else file.now,
                "preferences": file.preferences | each.preferences,
                "ignore": file.ignore + each.ignore,
            }
            found[name] = each.model_copy(update=inherited)
    return list(found.values())


def check_intents(conversations: Sequence[Conversation], known: Sequence[str]) -> None:
    """A misspelt `not_intent` would hold for ever."""
    for conversation in conversations:
        for number, step in enumerate(conversation.turns, 1):
            for expected in filter(None, (step, step.without_model)):
                for name in {*expected.intent, *expected.not_intent, *(expected.parts or ())} - set(known):
                    raise BadInput(
                        f"{conversation.name}, turn {number}: there is no intent {name!r}. Use: {', '.join(known)}."
                    )


MAX_CHARACTERS = 5_000_000
_DEEPEST, _LEAST_ALLOWED, _MOST_TIMES = 50, 1_000_000, 30
_TOO_DEEP = f"it is nested over {_DEEPEST} levels deep. Look for brackets that are not closed"


class Loader(yaml.SafeLoader):
    """17:00 is a time of day here, not the 1020 of YAML 1.1. And an alias counts as all that it stands for."""

    def __init__(self, stream: str) -> None:
        super().__init__(io.StringIO(stream))  # of a string, an error would quote the line
        self._depth = self._weight = 0
        self._most = _LEAST_ALLOWED + _MOST_TIMES * len(stream)
        self._weights: dict[int, int] = {}

    def fetch_flow_collection_start(self, TokenClass: Any) -> None:
        """The scanner reads ahead of `compose_node`, and goes over every open bracket at each token."""
        if self.flow_level >= _DEEPEST:
            raise yaml.MarkedYAMLError(problem=_TOO_DEEP, problem_mark=self.get_mark())
        super().fetch_flow_collection_start(TokenClass)

    def compose_node(self, parent: yaml.Node | None, index: int) -> yaml.Node | None:
        event, before = self.peek_event(), self._weight
        if self._depth >= _DEEPEST:
            raise yaml.MarkedYAMLError(problem=_TOO_DEEP, problem_mark=event.start_mark)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(event, yaml.AliasEvent):
            self._weight += self._weights.get(id(node), self._most)  # one that is still open holds itself
        else:
            self._weight += 10 + len(getattr(event, "value", ""))
            self._weights[id(node)] = self._weight - before
        if self._weight > self._most:
            problem = "its aliases stand for far more than the file holds. Use fewer aliases of aliases"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
        return node

    def construct_number(self, node: yaml.ScalarNode) -> int | str:
        return node.value if ":" in node.value else self.construct_yaml_int(node)


Loader.add_constructor("tag:yaml.org,2002:int", Loader.construct_number)


def parse(text: str, source: object) -> list[Conversation]:
    """Without what their file gives them."""
    return _parsed(text, source).conversations


def _read(path: Path) -> _File:
    try:
        with path.open(encoding="utf-8-sig") as stream:
            return _parsed(stream.read(MAX_CHARACTERS + 1), path)
    except UnicodeError as error:
        raise BadInput(f"{path} is not valid YAML in UTF-8: {error}") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None


def _parsed(text: str, source: object) -> _File:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"{source} is over {MAX_CHARACTERS:,} characters. Split it into several files.")
    try:
        document = yaml.load(text, Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:  # ValueError: a 30 February
        raise BadInput(f"{source} is not valid YAML in UTF-8: {' '.join(str(error).split())}") from None
    try:
        return _File.model_validate(document)
    except ValidationError as error:
        problems = error.errors(include_url=False, include_input=False)[:_MOST_ERRORS]
        lines = [f"{source}: {_place(document, each['loc'])}: {_cause(each)}" for each in problems]
        raise BadInput("\n".join(lines)) from None


def _place(document: Any, location: Sequence[int | str]) -> str:
    """("conversations", 0, "turns", 2, "say") is "conversation greeting, turn 3, key say"."""
    words, rest = [], list(location)
    if rest[:1] == ["conversations"] and rest[1:] and isinstance(at := rest[1], int):
        conversation = list(document["conversations"])[at]
        name = conversation.get("name") if isinstance(conversation, dict) else None
        words, rest = [f"conversation {name or at + 1}"], rest[2:]
    if rest[:1] == ["turns"] and rest[1:] and isinstance(at := rest[1], int):
        words, rest = [*words, f"turn {at + 1}"], rest[2:]
    if rest:
        words.append(f"key {'press' if rest[0] == 'press' else '.'.join(map(str, rest))}")
    return ", ".join(words) or "the top level"


def _cause(problem: Any) -> str:
    plain = {"extra_forbidden": "there is no such key", "model_type": "give keys and values here"}
    return plain.get(problem["type"]) or str(problem["msg"]).removeprefix("Value error, ")
