"""An interview as it stands between two messages."""

from datetime import datetime, timedelta

from pydantic import BaseModel, ValidationError

from ...phrase import Phrase, detect_language
from ...text.sentences import sentences
from ...turn import Turn
from .bank import bank

INTENT = "interview.practice"
FEW_QUESTIONS, USUAL_QUESTIONS, MOST_QUESTIONS = 3, 5, 12
LONGEST_KEPT, LONGEST_QUOTE = 800, 70
ABANDONED_AFTER = timedelta(hours=6)


class Exchange(BaseModel):
    topic: str
    question: str
    translation: dict[str, str] = {}
    follow_up: bool = False
    answer: str = ""
    characters: int = 0
    """Of the whole answer, of which only the beginning may be kept."""
    quote: str = ""
    """The words of the entry sheet that it asks about."""

    @classmethod
    def of(cls, topic: str, question: Phrase, *, follow_up: bool = False, quote: str = "") -> "Exchange":
        translation = {"en": question.en, "zh": question.zh}
        return cls(topic=topic, question=question.ja, translation=translation, follow_up=follow_up, quote=quote)

    @property
    def phrase(self) -> Phrase:
        return Phrase(self.question, self.translation.get("en", ""), self.translation.get("zh", ""))


class Claim(BaseModel):
    """A sentence of the entry sheet to ask about."""

    topic: str
    about: str
    """point or result"""
    quote: str


class Setup(BaseModel):
    """What "again" keeps of the last interview."""

    company: str = ""
    total: int = USUAL_QUESTIONS
    focus: str = ""
    topics: list[str] = []
    deep: bool = False


class Interview(BaseModel):
    """`asked` is the state key. The rest travels from reply to reply in `pending`."""

    company: str
    total: int
    asked: list[Exchange]
    """The last one is waiting for its answer."""
    touched: datetime
    focus: str = ""
    material: str = ""
    """Their entry sheet, or else their own text that the focus speaks of."""
    claims: list[Claim] = []
    topics: list[str] = []
    """Those to ask first."""
    deep: bool = False
    held: str = ""
    """A message that may be no answer, about which the user has been asked."""

    @property
    def ended(self) -> dict[str, object]:
        """The state keys once it is over."""
        return {"interview": [], "last_interview": self.model_dump(include=set(Setup.model_fields))}

    def answered_with(self, text: str) -> "Interview":
        answer = {"answer": text.strip()[:LONGEST_KEPT], "characters": len("".join(text.split()))}
        return self.model_copy(update={"asked": [*self.asked[:-1], self.asked[-1].model_copy(update=answer)]})


class Offer(BaseModel):
    offered: str
    """The message that got the offer of an interview."""


def running(turn: Turn) -> Interview | None:
    try:
        interview = Interview.model_validate({**turn.pending, "asked": turn.state.get("interview")})
        usable = interview.asked and all(each.topic in bank()["questions"] for each in interview.asked)
        return interview if usable and turn.now - interview.touched < ABANDONED_AFTER else None
    except (ValidationError, TypeError):  # Empty, or edited out of shape in the inspector.
        return None


def in_japanese(exchange: Exchange) -> bool:
    return detect_language(exchange.answer) == "ja"


def excerpt(answer: str) -> str:
    """The answer's first sentence of any substance."""
    parts = sentences(answer) or [answer]
    chosen = next((part for part in parts if len(part) > 8), parts[0])
    return chosen if len(chosen) <= LONGEST_QUOTE else f"{chosen[:LONGEST_QUOTE]}…"
