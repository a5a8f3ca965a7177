"""The answers that a reply offers as buttons. Japanese ones carry their translation."""

import re
from collections.abc import Sequence

from agent.phrase import Language, Phrase

from .. import session
from ..options import Option, pick
from ..session import assistant, preferences

_FIELD = re.compile(r"\{(\w+)\}")
_LONGEST = 200


def render(offered: Sequence[str], intent: str | None, written_in: Language, key: str) -> None:
    skills = sorted(assistant().skills, key=lambda skill: skill.intent != intent)
    known = [phrase for skill in skills for phrase in skill.buttons] if preferences().show_translations else []
    language = preferences().translate_to(written_in)
    options = [Option(choice, choice, translated(choice, known, language), language) for choice in offered]
    if picked := pick(options, f"choices-{key}"):
        session.send_to_chat(picked[0])


def translated(choice: str, known: Sequence[Phrase], language: Language) -> str:
    """Empty for what is not the Japanese of a known Phrase, such as a name."""
    exact = {phrase.ja: phrase[language] for phrase in reversed(known)}
    if choice in exact or len(choice) > _LONGEST:
        return exact.get(choice, "")
    for phrase in known:
        pieces = _FIELD.split(phrase.ja)
        if len(pieces) > 1 and (found := re.fullmatch("(.+)".join(map(re.escape, pieces[::2])), choice)):
            values = dict(zip(pieces[1::2], (exact.get(value, value) for value in found.groups()), strict=True))
            return "".join(
                values.get(piece, "") if at % 2 else piece for at, piece in enumerate(_FIELD.split(phrase[language]))
            )
    return ""
