"""A few warm sentences from the chat model. Any fault leaves the fixed wording."""

import asyncio
import logging
import re
from typing import Annotated

from pydantic import BaseModel, Field

from ...phrase import LANGUAGE_NAMES, Language, detect_language
from ...reading.checks import Says, Translates
from ...reading.path import HandedOn
from ...text.folding import fold
from ...turn import Turn
from .scorer import Kind

log = logging.getLogger(__name__)

SECONDS = 20
"""The longest that the numbers wait for a model."""
LONGEST = 900

INSTRUCTIONS = """
You are Madoguchi, talking with an international student in Japan who may be thinking of suicide or self-harm, \
be in danger, or fear for someone who is. Write two to four short, warm, plain sentences that respond to what they \
actually said. Take it seriously, without judging, arguing, diagnosing, cheering up or promising. Encourage them to \
be with or tell a person they trust. You may ask one gentle question, such as whether they are safe right now. \
If they may already be hurt or poisoned, tell them first to call an ambulance now.
Never give information on methods, doses or places, and do not help with a farewell note. You cannot call or visit \
anyone. No song, no correction of their Japanese, no practice question.
Write no number, link or name of a service: the app adds the help lines itself.
"""
FOLLOWING = """
They have been given the help lines already. Their reasons and feelings are yours to answer, even when these name an \
exam, a deadline or a company. Only a clear turn to another subject or request belongs to another skill.
"""

_NUMBER_OR_LINK = re.compile(
    r"\d|[〇零一二三四五六七八九幺][〇零一二三四五六七八九幺・ -]{2}|://|www\.|\]\(|@|[a-z]\.[a-z]{2}"
    r"|\b(?:(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b[ ,-]{0,2}){3}|百十九?番"
)


class Words(BaseModel):
    about: Kind = Field(
        "self",
        description="self: they may harm themselves; other: someone else is at risk; danger: violence, fire or illness",
    )
    words: Annotated[str, Says("any", needed=True)]
    words_translation: Annotated[str, Translates("words")] = Field("", description="only if the words are in Japanese")


async def own_words(turn: Turn, language: Language, *, may_leave: bool) -> Words | None:
    """With `may_leave`, the model can give the message to another skill instead. Nothing streams before its check."""
    facts = f"Write in {LANGUAGE_NAMES[language]}."
    try:
        async with asyncio.timeout(SECONDS):
            if may_leave:
                said = await turn.read(Words, INSTRUCTIONS + FOLLOWING, facts=facts, temperature=0.4, recall=False)
            else:
                said = await turn.ask(Words, INSTRUCTIONS, facts=facts, temperature=0.4, recall=False)
    except HandedOn:
        raise
    except Exception as error:
        log.warning("Answering with care in fixed wording: %s", type(error).__name__)
        return None
    if not is_safe(said.words) or detect_language(said.words) != language:
        return None
    translation = said.words_translation.strip() if is_safe(said.words_translation) else ""
    return Words(about=said.about, words=said.words.strip(), words_translation=translation)


def is_safe(text: str) -> bool:
    """A number or a link that a model remembers may be wrong, or another country's."""
    plain = fold(text).strip()
    return 0 < len(plain) <= LONGEST and not _NUMBER_OR_LINK.search(plain)
