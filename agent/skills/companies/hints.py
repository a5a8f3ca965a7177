"""Before routing: the answer to our question, a follow-up, or a question that names an employer."""

import asyncio
import re
from weakref import WeakKeyDictionary

from ...skill import Hint
from ...text.folding import lowered
from ...turn import Turn
from . import rules
from .names import discussed, in_focus
from .questions import is_answered
from .request import COMPARISON, RATING
from .search.query import just_searched
from .vocabulary import COMPANY, COMPARING, DATA, MEETING, WORK, asks

_SHORT_FIGURE = re.compile(r"\D{0,24}\d.{0,24}")
_Claim = tuple[str, Hint] | None
_claims: WeakKeyDictionary[Turn, "asyncio.Task[_Claim]"] = WeakKeyDictionary()


async def weigh(turn: Turn, intent: str) -> Hint | None:
    """One reading a turn serves both skills."""
    if turn not in _claims:
        _claims[turn] = asyncio.ensure_future(_claim(turn))
        # After both hints have timed out nobody awaits it, and asyncio would print its failure.
        _claims[turn].add_done_callback(lambda task: task.cancelled() or task.exception())
    found = await asyncio.shield(_claims[turn])  # one hint's timeout must not cancel the other
    return found[1] if found and found[0] == intent else None


async def _claim(turn: Turn) -> _Claim:
    if turn.awaited and is_answered(turn):
        return turn.awaited, Hint(1, "It answers the question just asked.")
    text, focus = lowered(turn.text[: rules.MAX_TEXT]), in_focus(turn)
    work, comparing = WORK.search(text), COMPARING.search(text)
    if not (
        work
        or DATA.search(text)
        or comparing
        or focus
        or just_searched(turn)
        or asks(text)
        or MEETING.search(text)
        or len(text) <= 24
    ):
        return None
    ruled = await rules.read(turn, COMPARISON if comparing else RATING, turn.text)
    task, named = ruled.task, ruled.named
    several = task.action == "compare" or len(task.slots) > 1
    intent = COMPARISON if several else RATING
    if ruled.ours and named:
        if ruled.plain and (work or several or focus or just_searched(turn) or task.action == "remove"):
            return intent, Hint(1, f"It is about working at {named[0].text}.")
        if work or ruled.plain or COMPANY.search(text):
            return intent, Hint(0.6, f"It is about {named[0].text} as an employer.")
        if several:
            return intent, Hint(0.3, "It sets employers side by side.")
    elif ruled.ours and focus:
        return intent, Hint(1 if ruled.plain else 0.9, "It follows up on the employers just discussed.")
    elif ruled.plain and task.action == "remove":
        return RATING, Hint(0.6, "It asks to remove one of the user's figures.")
    elif ruled.ours and (task.figures or (ruled.plain and several and len(discussed(turn)) > 1)):
        return intent, Hint(0.5, "It gives an employer's figures, or compares those discussed.")
    elif task.action == "search":
        return None
    elif focus and not named and turn.has_model and (asks(text) or _SHORT_FIGURE.fullmatch(text)):
        # The reading hands on what is no follow-up.
        return COMPARISON if len(focus) > 1 else RATING, Hint(
            0.8, "It is a question or a figure, right after an employer's card."
        )
    return None
