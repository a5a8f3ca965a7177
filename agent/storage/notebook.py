"""Each user's corrections and saved words, and their export for Anki."""

import hashlib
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
from . import anki
from .notebook_schema import notes

Kind = Literal["word", "correction"]

MAX_WORD, MAX_MEANING = 100, 1000
_NO_WORD = Phrase("単語を入力してください。", "Type the word to save.", "请输入要保存的单词。")
_NO_SENTENCE = Phrase(
    "元の文と直した文を入力してください。", "Type both the sentence and its correction.", "请输入原句和修改后的句子。"
)
_TAKEN = Phrase(
    "同じものがすでにノートにあります。そちらを編集してください。",
    "Another note already has that word or sentence. Edit that note instead.",
    "已有另一条笔记包含这个词或句子，请编辑那一条。",
)
_GONE = Phrase(
    "このノートは削除されています。残す場合は、もう一度追加してください。",
    "This note has been deleted. To keep it, add it again.",
    "这条笔记已被删除。如需保留，请重新添加。",
)
_TOO_LONG = Phrase(
    "長すぎます。単語と読みは{word}文字、意味は{meaning}文字までにしてください。",
    "That is too long. Keep the word and its reading to {word} characters each, and the meaning to {meaning}.",
    "内容太长。单词和读音请各限{word}字以内，释义限{meaning}字以内。",
).format(word=MAX_WORD, meaning=MAX_MEANING)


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

    def save_word(self, user_id: str, word: str, reading: str = "", meaning: str = "", *, replace: bool = True) -> bool:
        """Whether the word is new. Saving it again updates its meaning; without `replace`, only if it has none."""
        word, reading, meaning = _checked("word", word, reading, meaning)
        note_id = _digest("word", word)
        with self._db.begin() as connection:
            # One note a spelling, since Anki calls two notes with the same front duplicates.
            while not (old := _about(connection, user_id, "word", word)):
                if self._insert(connection, user_id, Note(note_id, "word", word, reading, meaning, None, time.time())):
                    return True
                note_id = _digest("word", note_id)  # a note that was edited into another word has kept this id
            back, detail = _merged(old, reading, meaning, replace)
            connection.execute(notes.update().where(_row(user_id, old.id)).values(back=back, detail=detail))
            return False

    def edit(self, user_id: str, note: Note, front: str, back: str, detail: str) -> None:
        """The note keeps its id, so Anki updates its card and keeps that card's reviews."""
        front, back, detail = _checked(note.kind, front, back, detail)
        with self._db.begin() as connection:
            if (other := _about(connection, user_id, note.kind, front)) and other.id != note.id:
                raise BadInput(_TAKEN)
            update = notes.update().where(_row(user_id, note.id)).values(front=front, back=back, detail=detail)
            if not connection.execute(update).rowcount:
                raise BadInput(_GONE)

    def word(self, user_id: str, word: str) -> Note | None:
        with self._db.connect() as connection:
            return _about(connection, user_id, "word", _tidy(word))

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
        with self._db.connect() as connection:
            found = _all(connection, user_id, kind)
        for term in _folded(query).split():
            found = [note for note in found if term in _folded(f"{note.front}\n{note.back}\n{note.detail}")]
        return found

    def delete(self, user_id: str, note_id: str) -> None:
        with self._db.begin() as connection:
            connection.execute(notes.delete().where(_row(user_id, note_id)))

    def restore(self, user_id: str, note: Note) -> None:
        """Undoes `delete`."""
        with self._db.begin() as connection:
            self._insert(connection, user_id, note)

    def export(self, user_id: str) -> bytes:
        """Anki's text format. Each note has a lasting GUID, so a second import updates it and adds no copy."""
        kept = reversed(self.notes(user_id))
        return anki.deck(
            anki.Card(note.front, (note.back, note.detail), f"madoguchi {note.kind}", f"madoguchi-{note.id}")
            for note in kept
        )

    def _insert(self, connection: sa.Connection, user_id: str, note: Note) -> bool:
        insert = sqlite.insert(notes) if self._db.dialect.name == "sqlite" else postgresql.insert(notes)
        statement = insert.values(user_id=user_id, **vars(note)).on_conflict_do_nothing().returning(notes.c.id)
        return connection.execute(statement).first() is not None


def _row(user_id: str, note_id: str) -> sa.ColumnElement[bool]:
    return (notes.c.user_id == user_id) & (notes.c.id == note_id)


def _all(connection: sa.Connection, user_id: str, kind: Kind | None) -> list[Note]:
    select = sa.select(*(notes.c[name] for name in Note.__dataclass_fields__)).where(notes.c.user_id == user_id)
    if kind:
        select = select.where(notes.c.kind == kind)
    return [Note(*row) for row in connection.execute(select.order_by(notes.c.created_at.desc(), notes.c.id))]


def _about(connection: sa.Connection, user_id: str, kind: Kind, front: str) -> Note | None:
    """By its text, since an edited note's id is the digest of what it said at first."""
    same = _same(front)
    return next((note for note in _all(connection, user_id, kind) if _same(note.front) == same), None)


def _checked(kind: Kind, *fields: str) -> tuple[str, str, str]:
    front, back, detail = map(_tidy, fields)
    if kind == "correction" and not (front and back):
        raise BadInput(_NO_SENTENCE)
    if not front:
        raise BadInput(_NO_WORD)
    if kind == "word" and (max(len(front), len(back)) > MAX_WORD or len(detail) > MAX_MEANING):
        raise BadInput(_TOO_LONG)
    return front, back, detail


def _merged(old: Note, reading: str, meaning: str, replace: bool) -> tuple[str, str]:
    """The reading and meaning of a word that is saved again. 辛い gets both of its readings, and their meanings."""
    readings = old.back.split("・") if old.back else []
    another = bool(reading) and _folded(reading) not in map(_folded, readings)
    back = "・".join([*readings, reading]) if another else old.back
    if not meaning or not old.detail:
        return back, meaning or old.detail
    if not replace and not (another and readings):
        return back, old.detail
    if len(readings) + another > 1:
        return back, old.detail if meaning in old.detail else f"{old.detail} / {meaning}"
    return back, meaning


def _tidy(text: object) -> str:
    return single_spaced(without_controls(text)) if isinstance(text, str) else ""


def _folded(text: str) -> str:
    return fold(text, kana=True)


def _same(front: str) -> str:
    return normal_width(front).rstrip("。.! ")


def _digest(kind: Kind, front: str) -> str:
    return hashlib.sha256(f"{kind}:{_same(front)}".encode()).hexdigest()[:32]
