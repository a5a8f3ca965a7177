"""Japanese and Chinese for sentences that travel as English: a route's reason, a tool's refusal, an error's cause.

Programs, models and stored turns hold these as plain text, so they are translated where a person is to read them.
The TOML files here are keyed by the English, with {0}, {1} where the source puts a value.
"""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from ..phrase import Phrase
from .pattern import FIELD, Match, Pattern

_LONGEST = 2000
"""Beyond this, a text is another program's."""
_DEPTH = 3
_WORD = re.compile(r"\S+\s*|\s+")
_STOP = re.compile(r"\.(?: |$)")


@cache
def patterns() -> list[Pattern]:
    """The most specific first."""
    found = [
        Pattern(Phrase(said["ja"], english, said["zh"]))
        for file in sorted(Path(__file__).parent.glob("*.toml"))
        for english, said in tomllib.loads(file.read_text(encoding="utf-8")).items()
    ]
    return sorted(found, key=lambda pattern: -sum(map(len, pattern.words)))


def translated(english: str) -> Phrase:
    """Each sentence that is ours in three languages. The rest, such as another program's message, stays as it is."""
    return _translated(english, _DEPTH)


def _translated(english: str, depth: int) -> Phrase:
    if not depth:
        return Phrase.same(english)
    ja, zh, rest = "", "", english[:_LONGEST]
    while rest:
        if match := _first(rest):
            # A value may hold a full stop, as "Co. Ltd." does. Then what follows it is no sentence of ours.
            if match.rest.strip() and not _first(match.rest.lstrip()):
                match = match.pattern.match(rest, whole=True) or match
            said, rest = _filled(match, depth), match.rest
            if not said.en.endswith(".") and (stop := _STOP.match(rest)):
                said, rest = said + Phrase.same("。"), rest[stop.end() :]
            rest = rest.lstrip(" ") if said.ja.endswith("。") else rest
        else:
            word = next(_WORD.finditer(rest))[0]
            said, rest = Phrase.same(word), rest[len(word) :]
        ja, zh = ja + said.ja, zh + said.zh
    return Phrase(ja + english[_LONGEST:], english, zh + english[_LONGEST:])


def _first(text: str) -> Match | None:
    return next(filter(None, (pattern.match(text) for pattern in _beginning_with(text[:1]))), None)


@lru_cache(maxsize=128)
def _beginning_with(letter: str) -> list[Pattern]:
    return [pattern for pattern in patterns() if pattern.words[0][:1] in ("", letter)]


def _filled(match: Match, depth: int) -> Phrase:
    """A value may be a cause, which is translated too. One in quotation marks is the user's, and is not."""
    phrase, before = match.pattern.phrase, match.pattern.words
    values = [
        Phrase.same(value) if before[at].endswith("“") or value.startswith("'") else _translated(value, depth - 1)
        for at, value in enumerate(match.values)
    ]
    return Phrase(
        FIELD.sub(lambda field: values[int(field[1])].ja, phrase.ja),
        phrase.en,
        FIELD.sub(lambda field: values[int(field[1])].zh, phrase.zh),
    )
