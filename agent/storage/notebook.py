"""Each user's corrections and saved words, and their export for Anki."""

import csv
import hashlib
import html
import io
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from ..errors import BadInput
from ..phrase import Phrase
from ..text.characters import without_controls
from ..text.folding import fold, normal_width, single_spaced
from .notebook_schema import notes

Kind = Literal["word", "correction"]

MAX_WORD, MAX_MEANING = 100, 1000
_NO_WORD = Phrase("単語を入力してください。", "Type the word to save.", "请输入要保存的单词。")
_TOO_LONG = Phrase(
    "長すぎます。単語と読みは{word}文字、意味は{meaning}文字までにしてください。",
    "That is too long. Keep the word and its reading to {word} characters each, and the meaning to {meaning}.",
    "内容太长。单词和读音请各限{word}字以内，释义限{meaning}字以内。",
).format(word=MAX_WORD, meaning=MAX_MEANING)

# Where a spreadsheet could start a cell, whichever separator it assumes, and then see a formula.
_FORMULA = re.compile(r"(^|[,;])(\s*)([=+\-@＝＋－＠])")
_ANKI_HEADER = "#separator:Tab\n#html:true\n#deck:Madoguchi\n#tags column:3\n#guid column:4\n"


@dataclass(frozen=True)
class Note:
    """A word, its reading and its meaning; or a sentence, the better one and the reason."""

    id: str
    kind: Kind
    front: str
    back: str
    detail: str
    source_thread: str | None
    created_at: float


class Notebook:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db

    def save_word(self, user_id: str, word: str, reading: str = "", meaning: str = "") -> bool:
        """Whether the word is new. Saving it again updates its meaning."""
        word, reading, meaning = _tidy(word), _tidy(reading), _tidy(meaning)
        if not word:
            raise BadInput(_NO_WORD)
        if max(len(word), len(reading)) > MAX_WORD or len(meaning) > MAX_MEANING:
            raise BadInput(_TOO_LONG)
        note_id = _digest("word", word)
        with self._db.begin() as connection:
            if self._insert(connection, user_id, Note(note_id, "word", word, reading, meaning, None, time.time())):
                return True
            # One note a spelling, since Anki calls two notes with the same front duplicates: 辛い gets both readings.
            mine = (notes.c.user_id == user_id) & (notes.c.id == note_id)
            old = connection.execute(sa.select(notes.c.back, notes.c.detail).where(mine)).one()
            readings = old.back.split("・") if old.back else []
            another = bool(reading) and _folded(reading) not in map(_folded, readings)
            if len(readings) + another > 1 and old.detail:
                meaning = old.detail if meaning in old.detail else f"{old.detail} / {meaning}"
            back = "・".join([*readings, reading]) if another else old.back
            connection.execute(notes.update().where(mine).values(back=back, detail=meaning or old.detail))
            return False

    def observe(self, user_id: str, thread_id: str, data: Mapping[str, Any]) -> None:
        """Keeps the corrections of a reply: one note a sentence, however often it is said or replayed."""
        corrections = data.get("corrections")
        if not corrections or not isinstance(corrections, list):
            return
        with self._db.begin() as connection:
            for item in corrections:
                if not isinstance(item, Mapping):
                    continue
                original, corrected, reason = (_tidy(item.get(key)) for key in ("original", "corrected", "reason"))
                if original and corrected and original != corrected:
                    note_id = _digest("correction", original)
                    note = Note(note_id, "correction", original, corrected, reason, thread_id, time.time())
                    self._insert(connection, user_id, note)

    def notes(self, user_id: str, kind: Kind | None = None, query: str = "") -> list[Note]:
        """Newest first. The search ignores case, width, and the difference between the two kana."""
        select = sa.select(*(notes.c[name] for name in Note.__dataclass_fields__)).where(notes.c.user_id == user_id)
        if kind:
            select = select.where(notes.c.kind == kind)
        with self._db.connect() as connection:
            found = [Note(*row) for row in connection.execute(select.order_by(notes.c.created_at.desc(), notes.c.id))]
        for term in _folded(query).split():
            found = [note for note in found if term in _folded(f"{note.front}\n{note.back}\n{note.detail}")]
        return found

    def delete(self, user_id: str, note_id: str) -> None:
        with self._db.begin() as connection:
            connection.execute(notes.delete().where(notes.c.user_id == user_id, notes.c.id == note_id))

    def restore(self, user_id: str, note: Note) -> None:
        """Undoes `delete`."""
        with self._db.begin() as connection:
            self._insert(connection, user_id, note)

    def export(self, user_id: str) -> bytes:
        """Anki's text format. Each note has a lasting GUID, so a second import updates it and adds no copy."""
        file = io.StringIO()
        file.write(_ANKI_HEADER)
        # Quoted, because Anki skips a line that starts with #.
        writer = csv.writer(file, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
        for note in reversed(self.notes(user_id)):
            back = "<br>".join(_field(part) for part in (note.back, note.detail) if part)
            writer.writerow([_field(note.front), back, f"madoguchi {note.kind}", f"madoguchi-{note.id}"])
        # Excel reads Japanese as UTF-8 only after a byte-order mark.
        return file.getvalue().encode("utf-8-sig")

    def _insert(self, connection: sa.Connection, user_id: str, note: Note) -> bool:
        insert = sqlite.insert(notes) if self._db.dialect.name == "sqlite" else postgresql.insert(notes)
        statement = insert.values(user_id=user_id, **vars(note)).on_conflict_do_nothing().returning(notes.c.id)
        return connection.execute(statement).first() is not None


def _tidy(text: object) -> str:
    return single_spaced(without_controls(text)) if isinstance(text, str) else ""


def _folded(text: str) -> str:
    return fold(text, kana=True)


def _digest(kind: Kind, front: str) -> str:
    same = normal_width(front).rstrip("。.! ")
    return hashlib.sha256(f"{kind}:{same}".encode()).hexdigest()[:32]


def _field(text: str) -> str:
    """HTML that Anki shows as the text itself. As an entity, a leading = is no formula to a spreadsheet."""
    escaped = _FORMULA.sub(lambda match: f"{match[1]}{match[2]}&#{ord(match[3])};", html.escape(text))
    # The semicolon that ends an entity is a separator to some spreadsheets too, and Anki plays [sound:…].
    return re.sub(r";(?=\s*[=+\-@＝＋－＠])", ";<wbr>", escaped.replace("[sound:", "&#91;sound:"))
