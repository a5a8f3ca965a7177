"""What any skill's first model call may say beside its own request: that other skills have work in the message."""

from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any, Literal, Protocol

from pydantic import BaseModel, Field, create_model

from ..errors import ModelError
from ..models.structured import MalformedReply, parse
from ..text.quotes import span
from .prose import units

_INSTRUCTIONS = """\
You are one skill of an assistant, and a rough guess sent you this message. Your job: {own}
The other skills:
{others}
Go by what the user wants done, not by the topics they mention: text that they quote, paste or ask you to translate \
is not a request. List in `for_other_skills` each request that another skill should carry out, with the user's own \
words for it copied exactly, and leave that request out of your own answer. Usually there is none. \
Set `nothing_for_me` if that leaves you nothing to do, and then leave your other fields empty."""


class Peer(Protocol):
    """What a turn knows of a skill."""

    @property
    def intent(self) -> str: ...
    @property
    def when(self) -> str: ...
    @property
    def fallback(self) -> bool: ...
    @property
    def urgent(self) -> bool: ...
    @property
    def in_words(self) -> Callable[[Mapping[str, Any]], str] | None: ...
    @property
    def knows(self) -> Callable[[Any], Awaitable[str]] | None: ...


class Misread(ModelError):
    """Raise it in a check, with what is wrong in words that the model can act on."""

    code = "misread"


class Part(BaseModel):
    skill: str
    words: str = ""


class Envelope(BaseModel):
    for_other_skills: list[Part] = []
    nothing_for_me: bool = False


def instructions(own: Peer, others: Sequence[Peer]) -> str:
    return _INSTRUCTIONS.format(own=own.when, others="\n".join(f"- {each.intent}: {each.when}" for each in others))


@cache
def around(request: type[BaseModel], intents: tuple[str, ...]) -> type[BaseModel]:
    """The shape to ask for. The envelope comes first, so that it is known before a reply begins to stream."""
    skill: Any = Literal[intents]
    part: Any = create_model("Part", skill=(skill, ...), words=(str, Field(description="copied from the message")))
    own: dict[str, Any] = {name: (field.annotation, field) for name, field in request.model_fields.items()}
    return create_model(request.__name__, for_other_skills=(list[part], ...), nothing_for_me=(bool, ...), **own)


def opened(text: str, intents: Sequence[str]) -> Envelope:
    """Without the parts for skills that were not offered. One that cannot be read is empty."""
    try:
        envelope = parse(Envelope, text)
    except MalformedReply:
        return Envelope()
    parts = [part for part in envelope.for_other_skills if part.skill in intents]
    return Envelope(for_other_skills=parts, nothing_for_me=envelope.nothing_for_me)


def is_invented(parts: Sequence[Part], message: str, urgent: Collection[str]) -> bool:
    """Whether the model filled the list because it was there. A paraphrase, or no words for one, is careless."""
    if not parts or (len(parts) == 1 and parts[0].skill in urgent):
        return False  # an urgent skill judges for itself
    said = set(units(message))

    def is_theirs(words: str) -> bool:
        if not (quoted := units(words)):
            return len(parts) == 1
        return bool(span(words, message)) or 3 * sum(unit in said for unit in quoted) >= 2 * len(quoted)

    claimed = Counter(words for _, words in {(part.skill, part.words.strip()) for part in parts} if words)
    # Two skills may each be given the whole message, but not the same few words of it.
    shared = any(skills > (2 if 2 * len(words) > len(message) else 1) for words, skills in claimed.items())
    return shared or 2 * sum(not is_theirs(part.words) for part in parts) >= len(parts)
