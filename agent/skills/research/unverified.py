"""The model's own answer, for a question that no source covers."""

from ...errors import ModelError
from ...phrase import Phrase, detect_language
from ...skill import Reply
from ...translations import translated
from . import replies, wording
from .citations import Checker
from .desk import Desk
from .reading import ANSWER, Answer


async def reply(desk: Desk, said: Answer | None = None) -> Reply:
    """Not streamed: an address that the model makes up must never be seen."""
    turn = desk.turn
    if desk.request.notes_only or desk.request.addresses:  # it cannot know what a note or a page says
        return await replies.extracts(desk)
    if not (said and said.answer):
        turn.progress(wording.WRITING)
        try:
            said = await turn.ask(Answer, ANSWER, facts=desk.assignment, temperature=0.2)
        except ModelError:
            return await replies.extracts(desk)
    nothing_known = Checker({}, set())
    if not (text := nothing_known.check(said.answer or "")):
        return await replies.extracts(desk)
    language = detect_language(text)
    translated = nothing_known.check(said.answer_translation or "") if language == "ja" else ""
    return Reply(
        text,
        {"report": text, "sources": [], "unverified": True},
        {turn.translation: translated} if translated else {},
        wording.UNVERIFIED + _cause(desk),
        language=language,
    )


def _cause(desk: Desk) -> Phrase:
    if not desk.turn.web:
        return wording.WEB_OFF
    if desk.web_problem and not desk.web_answered:
        return translated(desk.web_problem)
    return wording.NO_RESULTS
