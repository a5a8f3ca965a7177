"""The meaning of a word in JMdict: of the entry with its spelling and reading, the senses for its part of speech."""

import re
from collections.abc import Iterable, Sequence

from .jmdict import Entry, Sense, entries
from .morphs import KANJI
from .word_lists import Listed

_KANJI = re.compile(f"[{KANJI}]")
_MOST_SENSES, _MOST_HOMOPHONES, _ROOM = 3, 3, 130
_VERB = r"^(?:Ichidan|Godan|Kuru|suru verb|su verb|irregular)"
_FITTING = {
    "verb": _VERB,
    "adjective": r"^adjective|^adjectival|^auxiliary adj",
    "adverb": "^adverb",
    "suffix": "suffix|^counter",
    "prefix": "prefix",
    "noun": r"^noun(?!, used)|^nouns|^pronoun|^adjectival|^adverb|^numeric",
    "connective": "^conjunction|^pre-noun|^expressions|prenominally",
    "exclamation": "^interjection|^expressions",
}
# The analysis and JMdict draw the lines between the other parts of speech differently, so any of those may serve.
_UNINFLECTED = r"^(?:noun(?!, used)|pronoun|adjectival|adverb|conjunction|pre-noun|expressions|interjection|'taru')"
_OTHERWISE = {"verb": "^expressions", "adjective": "^expressions", "prefix": "$^", "": "."}


def meaning(spelling: str, reading: str, part: str = "", hints: Sequence[Listed] = ()) -> str:
    """Empty if no entry matches.

    `hints` are rows of a learners' word list. They only choose among the senses that match, so a wrong one does
    no harm: "to give" brings that sense of あげる forward.
    """
    taught, headwords = _phrases(row.english for row in hints), {each for row in hints for each in row.spellings}
    matching = [(entry, _fitting(entry, part, taught)) for entry in entries(spelling) if entry.reading == reading]
    found = [(entry, senses) for entry, senses in matching if senses]
    if _KANJI.search(spelling):
        return _in_words(found[0][1]) if found else ""
    # Kana say only the sound. Where several words have it, each is named by its kanji.
    common = [(entry, senses) for entry, senses in found if entry.common]
    listed = [
        (entry, senses)
        for entry, senses in common
        if entry.headword in headwords - {spelling} or any(_is_taught(sense, taught) for sense in senses)
    ]
    chosen = listed or [(entry, senses) for entry, senses in common if senses[0].in_kana] or common
    if not chosen and (len(spelling) > 3 or spelling != reading):  # a short piece of hiragana is likelier a miscut
        chosen = [(entry, senses) for entry, senses in found if senses[0].in_kana or len(found) == 1]
    if len(chosen) == 1:
        return _in_words(chosen[0][1])
    if len(chosen) > _MOST_HOMOPHONES and not listed:
        return ""
    return " / ".join(_named(entry, senses, spelling, taught) for entry, senses in chosen[: _MOST_HOMOPHONES + 1])


def other_reading(spelling: str, reading: str) -> str:
    """The commonest other word that is written so, if a word list has it: いちば for 市場 read しじょう."""
    if len(spelling) < 2 or not _KANJI.search(spelling):  # a lone kanji has many, and its neighbours choose
        return ""
    found = [(entry, senses) for entry in entries(spelling) if (senses := _fitting(entry, "", set()))]
    meant = {text for entry, senses in found if entry.reading == reading for text in senses[0].glosses}
    for entry, senses in found:
        if meant and entry.lists and not senses[0].in_kana and senses[0].glosses[0] not in meant:
            return f"{entry.reading}: {', '.join(senses[0].glosses[:2])}"
    return ""


def _fitting(entry: Entry, part: str, taught: set[str]) -> list[Sense]:
    """The first sense, which is the main one, and those that learners are taught; or else the first two."""
    in_use = [sense for sense in entry.senses if sense.in_use]
    for pattern in (_FITTING.get(part, "."), _OTHERWISE.get(part, _UNINFLECTED)):
        if senses := [sense for sense in in_use if re.search(pattern, sense.parts, re.MULTILINE)]:
            further = [sense for sense in senses[1:] if not sense.narrow]
            return [senses[0], *([sense for sense in further if _is_taught(sense, taught)] or further[:1])]
    return []


def _phrases(texts: Iterable[str]) -> set[str]:
    pieces = (piece for text in texts for piece in re.split("[,;]", re.sub(r"\([^()]*\)", "", text.lower())))
    return {re.sub("^(?:to|an?|the) ", "", piece.strip()) for piece in pieces} - {""}


def _is_taught(sense: Sense, taught: set[str]) -> bool:
    return not taught.isdisjoint(_phrases(sense.glosses))


def _named(entry: Entry, senses: list[Sense], spelling: str, taught: set[str]) -> str:
    sense = next((sense for sense in senses if _is_taught(sense, taught)), senses[0])
    return ("" if entry.headword == spelling else f"{entry.headword}: ") + ", ".join(sense.glosses[:2])


def _in_words(senses: list[Sense]) -> str:
    shown = [", ".join(senses[0].glosses[:3])]
    for sense in senses[1:_MOST_SENSES]:
        words = ", ".join(sense.glosses[:2])
        if len("; ".join([*shown, words])) <= _ROOM and not _phrases([words]) <= _phrases(shown):
            shown.append(words)
    return "; ".join(shown)
