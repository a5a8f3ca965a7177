"""What a field of a model's answer must be, declared on its type, and the one place that holds it to that. Pure.

reply: Annotated[str, Says(needed=True)]
translation: Annotated[str, Translates("reply")]
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from ..errors import ModelError
from ..phrase import LANGUAGE_NAMES, Language, Phrase
from ..storage.record_types import Dropped
from . import prose

FAULTS = {
    "language": Phrase("言語が違っていました。", "It was in the wrong language.", "语言不对。"),
    "echo": Phrase("あなたの言葉をそのまま返していました。", "It only gave your words back.", "它只是重复了你的话。"),
    "recital": Phrase("指示文をそのまま返していました。", "It recited its instructions.", "它只是复述了给它的指令。"),
    "repeat": Phrase("前の返事と同じでした。", "It repeated an earlier reply.", "它重复了之前的回复。"),
    "loop": Phrase("同じ言葉を繰り返していました。", "It went round in a loop.", "它在反复说同样的话。"),
    "meaning": Phrase("元の文とは別の文でした。", "It was another sentence than yours.", "它不再是原来那句话了。"),
    "source": Phrase("元になる文が使えませんでした。", "What it translates was left out.", "它所翻译的内容未被采用。"),
    "requests": Phrase(
        "メッセージにない依頼を挙げていました。",
        "It named requests that the message does not hold.",
        "它列出了消息中没有的请求。",
    ),
}


class Unusable(ModelError):
    """The model answered, and the answer as a whole failed a check."""

    code = "unusable_reply"

    def __init__(self, fault: str) -> None:
        super().__init__(FAULTS[fault])
        self.fault = fault


@dataclass(frozen=True)
class Says:
    """Words for the user: not their own given back, the prompt's, an earlier reply, or a loop."""

    language: Literal["ja", "theirs", "any"] = "ja"
    """`theirs` also allows the language that the user writes in, and any if they have named one."""
    needed: bool = False
    """Without it the answer is unusable, or in a list, its item. Any other field that fails is emptied."""
    fresh: bool = True
    """False where the user's own text, or an earlier reply, may rightly come back."""


@dataclass(frozen=True, init=False)
class Translates:
    """In the translation language. It goes when the field that it translates does."""

    fields: tuple[str, ...]

    def __init__(self, *fields: str) -> None:
        object.__setattr__(self, "fields", fields)


@dataclass(frozen=True)
class Rewords:
    """Better Japanese for the field `of`, or else for the message, that is still the same sentence."""

    of: str = ""
    needed: bool = False


@dataclass(frozen=True)
class Scene:
    """What an answer is held against."""

    message: str
    language: Language
    translation: Language
    instructions: str
    asked: Sequence[str] = ()
    """The user's earlier messages, oldest first."""
    replies: Sequence[str] = ()
    wishes: Sequence[str] = ()


def vet(answer: BaseModel, scene: Scene, within: str = "") -> list[Dropped]:
    """Empties each field that fails, and says which."""
    dropped: list[Dropped] = []
    for name, field in type(answer).model_fields.items():
        value, path = getattr(answer, name), within + name
        if isinstance(value, list):
            found = [vet(item, scene, f"{path}.") if isinstance(item, BaseModel) else [] for item in value]
            value[:] = [item for item, lost in zip(value, found, strict=True) if not any(d["needed"] for d in lost)]
            dropped += [each | {"needed": False} for lost in found for each in lost]
        for rule in field.metadata if isinstance(value, str) and value.strip() else ():
            gone = {each["field"].removeprefix(within) for each in dropped}
            if fault := _fault(rule, value, answer, gone, scene):
                setattr(answer, name, "")
                check, needed = type(rule).__name__, getattr(rule, "needed", False)
                dropped.append(Dropped(field=path, text=value, check=check, fault=fault, needed=needed))
    return dropped


def casts_doubt(dropped: Sequence[Dropped]) -> bool:
    """On the rest of the answer. A slip in translating alone, or in rewording alone, does not."""
    checks = {each["check"] for each in dropped if each["fault"] != "source"}
    return len(checks) > 1 or bool(checks - {Translates.__name__, Rewords.__name__})


def _fault(rule: object, text: str, answer: BaseModel, gone: set[str], scene: Scene) -> str:
    if not isinstance(rule, Says | Translates | Rewords):
        return ""
    if prose.recites(text, scene.instructions):
        return "recital"
    if prose.loops(text) and not prose.wants_it_again(scene.message):
        return "loop"
    if isinstance(rule, Says):
        return _of_saying(rule, text, scene)
    if isinstance(rule, Translates):
        if gone & set(rule.fields) and not any(getattr(answer, name) for name in rule.fields):
            return "source"
        return "" if prose.is_in(text, scene.translation) else "language"
    original = getattr(answer, rule.of) if rule.of else scene.message
    if not prose.is_in(text, "ja"):
        return "language"
    return "meaning" if (rule.of or scene.language == "ja") and not prose.keeps(original, text) else ""


def _of_saying(rule: Says, text: str, scene: Scene) -> str:
    if not any(prose.is_in(text, language) for language in _allowed(rule, scene)):
        return "language"
    if not rule.fresh or prose.wants_it_again(scene.message):
        return ""
    if prose.echoes(text, scene.message):
        return "echo"
    # The same message may get the same reply.
    asked_before = prose.units(scene.message) in map(prose.units, scene.asked)
    return "repeat" if not asked_before and prose.repeats(text, scene.replies, scene.message) else ""


def _allowed(rule: Says, scene: Scene) -> Iterator[Language]:
    """The likeliest first, so that the others are seldom worked out."""
    yield "ja"
    if rule.language == "ja":
        return
    yield scene.language
    if rule.language == "any" or any(map(prose.names_a_language, [*scene.asked, scene.message, *scene.wishes])):
        yield from LANGUAGE_NAMES
    # A bare Japanese word, or an answer in a quiz, follows a question in their own language.
    lately = [*scene.asked[-3:], scene.message]
    yield from (each for each in LANGUAGE_NAMES if any(prose.is_in(said, each) for said in lately))
