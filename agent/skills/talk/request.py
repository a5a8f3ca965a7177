"""What talk's one model call is told, and what it gives back."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from ...japanese.corrections import Proposed
from ...reading.checks import Rewords, Says, Translates
from .cues import Emotion

INSTRUCTIONS = """
You are Madoguchi, a warm tutor and conversation partner for an international student in Japan. Choose the `kind`:
- chat: small talk, news, feelings, or a line in a running role-play. Reply in Japanese, whatever language they write \
in: one to three short sentences that usually end with a question. If they are sad, tired or lonely, only comfort them.
- answer: they ask or want something: grammar, a word, a translation, advice, "why?", wording a short message, what \
was said before. Answer directly and in full, in Markdown, in the language that they asked for, now or as a standing \
wish, else in the one they wrote in. If they are upset, begin with a sentence of sympathy.
- quiz: you set questions or mark their answers. Number the questions and keep the answers back; mark each answer, \
with the right one and why. Choose the language as for an answer. If it should draw on their Notebook or past \
mistakes and no notes are shown, leave `reply` empty and you will be shown them.
- start_role: they want a role-play, or another one. Name your `role` and speak its first line in Japanese, or answer \
theirs.
- end_role: they tell you to stop the role-play. Close in a sentence, and treat anything they ask as an answer.
In chat and role-play, correct each real mistake in the Japanese of this message, but not in text that they quote from \
others. If it is natural, leave suggestion and corrections empty. If they chat in English or Chinese, suggestion is \
how to say it in Japanese. In an answer or a quiz, leave translations, suggestion and corrections empty.
Use what you know of them, and never invent facts about them, figures or links. You cannot save, set, send or look up \
anything, so never say that you did or will. Nor can you forget: a fact is kept until they remove it on the Memory \
page, or with Undo under "Remembered". When you state laws, procedures, visa \
rules, money matters or facts about a company, set `unverified` and say where to confirm them.
"""
REWRITE = """
The student found your last reply too hard. Say the same thing again in easier Japanese: short sentences, \
common words, です/ます. Keep every name, figure and date. Add nothing.
"""
LEVELS = {
    "N5": "very short sentences, the most basic words, few kanji",
    "N4": "short sentences, everyday words, basic grammar and kanji",
    "N3": "everyday vocabulary and linked sentences, no idioms",
    "N2": "natural Japanese, with abstract words and common idioms",
    "N1": "the Japanese of an educated native speaker, unsimplified",
}
REGISTERS = {
    "casual": "casual: plain forms, as between friends",
    "polite": "polite: です/ます",
    "business": "business: 尊敬語 and 謙譲語, as to a client or interviewer",
}

Kind = Literal["chat", "answer", "quiz", "start_role", "end_role"]


class Correction(Proposed):
    corrected: Annotated[str, Rewords("original", needed=True)] = Field(description="the whole sentence, corrected")
    reason: Annotated[str, Says("any", fresh=False)] = Field(
        "", description="one short sentence, in the language they want explanations in, else the translation language"
    )


class Rewritten(BaseModel):
    reply: Annotated[str, Says(needed=True, fresh=False)] = Field(min_length=1, description="in Japanese")
    reply_translation: Annotated[str, Translates("reply")] = ""


class Talk(BaseModel):
    """`kind` comes first, so that the model has chosen before it writes."""

    kind: Kind = "chat"
    reply: Annotated[str, Says("theirs", needed=True)] = Field(exclude=True)
    reply_translation: Annotated[str, Translates("reply")] = Field(default="", exclude=True)
    role: str = Field(default="", description="with start_role: whom you play, in a few words of Japanese")
    suggestion: Annotated[str, Rewords()] = Field(
        default="", exclude=True, description="the student's own message in more natural Japanese"
    )
    suggestion_translation: Annotated[str, Translates("suggestion")] = Field(default="", exclude=True)
    corrections: list[Correction] = Field(default=[], exclude=True)
    overruled: list[int] = Field(default=[], description="a rule's finding that is mistaken, if any are shown")
    unverified: bool = False
    emotion: Emotion = Field(default="neutral", description="the student's")

    @field_validator("*", mode="wrap")
    @classmethod
    def _optional(cls, value: Any, read: Any, info: Any) -> Any:
        """A null or an unlisted value from a provider without schemas is no reason to lose the reply."""
        try:
            return read(value)
        except ValueError:
            return "" if info.field_name == "reply" else cls.model_fields[info.field_name].default

    @model_validator(mode="after")
    def _speaks(self) -> Self:
        """The model is told this and asked again, unless the message has gone to another skill."""
        if not self.reply.strip() and self.kind != "quiz":
            raise ValueError("`reply` is empty. No other skill takes this message, so write the reply yourself")
        return self
