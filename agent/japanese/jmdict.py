"""JMdict, the EDRDG's dictionary. It stays on disk: a look-up reads a few rows through SQLite's indexes."""

import sqlite3
import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from ..text.characters import replace_unstorable
from ..text.kana import hiragana

# The word lists that JMdict counts as a sign of a common word.
_COMMON = {"ichi1", "news1", "spec1", "spec2", "gai1"}
_OUT_OF_USE = {"archaism", "obsolete term", "obscure term", "rare"}
_NARROW = {"slang", "colloquialism", "derogatory", "vulgar expression or word", "historical term"}
_IN_KANA = "word usually written using kana alone"
_lock = threading.Lock()


@dataclass(frozen=True)
class Sense:
    glosses: tuple[str, ...]
    parts: str
    """Its parts of speech in JMdict's words, a line each."""
    in_kana: bool
    in_use: bool
    narrow: bool
    """Slang, or a term of history."""


@dataclass(frozen=True)
class Entry:
    """One spelling and one reading of an entry, with the senses that this pair can have."""

    headword: str
    reading: str
    common: bool
    lists: int
    """How many word lists have it, which tells the commoner of two entries."""
    senses: tuple[Sense, ...]


@lru_cache(maxsize=4096)
def entries(spelling: str) -> tuple[Entry, ...]:
    """Every word that is written so, in kanji or in kana. The commonest comes first."""
    spelling, found = replace_unstorable(spelling), []
    for key, number in _rows("SELECT ID, idseq FROM Kanji WHERE text = ?", spelling):
        listed = _texts("KJP", "kid", key)
        for kana_key, kana in _rows("SELECT ID, text FROM Kana WHERE idseq = ? AND NOT nokanji ORDER BY ID", number):
            if spelling in (_texts("KNR", "kid", kana_key) or [spelling]):
                lists = set(listed) & set(_texts("KNP", "kid", kana_key))
                found.append(_entry(spelling, kana, lists, _senses(number, spelling, kana)))
    for key, number, alone in _rows("SELECT ID, idseq, nokanji FROM Kana WHERE text = ?", spelling):
        written = [] if alone else _texts("KNR", "kid", key) or _texts("Kanji", "idseq", number)
        senses = _senses(number, "", spelling, in_kana=not written)
        found.append(_entry(written[0] if written else spelling, spelling, set(_texts("KNP", "kid", key)), senses))
    return tuple(sorted(found, key=lambda entry: (not entry.common, -entry.lists)))


def _entry(headword: str, kana: str, lists: set[str], senses: tuple[Sense, ...]) -> Entry:
    return Entry(headword, hiragana(kana), bool(lists & _COMMON), len(lists) + 2 * ("ichi1" in lists), senses)


def _senses(number: int, kanji: str, kana: str, *, in_kana: bool = False) -> tuple[Sense, ...]:
    senses, parts = [], ""
    for (key,) in _rows("SELECT ID FROM Sense WHERE idseq = ? ORDER BY ID", number):
        parts = "\n".join(_texts("pos", "sid", key)) or parts
        spellings, readings, notes = (_texts(table, "sid", key) for table in ("stagk", "stagr", "misc"))
        if (not kanji or kanji in (spellings or [kanji])) and kana in (readings or [kana]):
            glosses = tuple(_texts("SenseGloss", "sid", key))
            in_use, narrow = _OUT_OF_USE.isdisjoint(notes), not _NARROW.isdisjoint(notes)
            senses.append(Sense(glosses, parts, in_kana or _IN_KANA in notes, in_use, narrow))
    return tuple(senses)


def _texts(table: str, column: str, key: int) -> list[str]:
    return [text for (text,) in _rows(f"SELECT text FROM {table} WHERE {column} = ? ORDER BY rowid", key)]


def _rows(query: str, value: str | int) -> list[tuple]:
    with _lock:
        return _database().execute(query, (value,)).fetchall()


@cache
def _database() -> sqlite3.Connection:
    from jamdict_data import JAMDICT_DB_PATH

    return sqlite3.connect(f"{Path(JAMDICT_DB_PATH).as_uri()}?immutable=1", uri=True, check_same_thread=False)
