"""One user's notes. Every statement here is filtered by `user_id`."""

import hashlib
import math
import time
from collections.abc import Collection, Iterator
from datetime import datetime, tzinfo
from typing import Any, Literal

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from agent.skills.research.tools import Note, Notes, Saved, TakenBack
from agent.text.characters import without_controls

from ..database import database, lock
from ..refusal import Refusal
from . import additions, text
from .schema import search_results as table

_SEARCHED = ("title", "query", "summary", "content")
_LONGEST = 200_000
_RELATED_SHARE = 0.6
"""How many of a question's terms a note must hold to count as related."""


def _identity(url: str, key: str, title: str, summary: str) -> str:
    name = f"url {text.address_key(url)}" if url else f"key {key}" if key else f"text {title}\n{summary}"
    return hashlib.sha256(name.encode()).hexdigest()


class Shelf:
    def __init__(self, user_id: str, zone: tzinfo) -> None:
        self._user_id, self._zone = user_id, zone
        self._mine = table.c.user_id == user_id

    def save(
        self, fields: dict[str, str], reliability: float | None, key: str, overwrite: bool, extend: bool = False
    ) -> Saved:
        """Adds a note, or updates the one with this address or key. An empty field leaves what is there."""
        fields = {name: without_controls(value) for name, value in fields.items()}
        url = fields.pop("url")
        if url and not text.is_web_address(url):
            raise Refusal(
                "bad_address", "The address must begin with http:// or https:// and hold no space or password."
            )
        if not fields["title"] or not fields["summary"]:
            raise Refusal("empty_note", "A note needs a title and a summary.")
        identity = _identity(url, without_controls(key), fields["title"], fields["summary"])
        now = time.time()
        values = {**fields, "reliability": reliability, "search_text": _search_text(fields, url), "updated_at": now}
        with database().begin() as connection:
            insert = sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert
            new = insert(table).values(
                **values, user_id=self._user_id, identity=identity, url=url or None, created_at=now
            )
            if row := connection.execute(new.on_conflict_do_nothing().returning(table)).first():
                marks = additions.marks(row.summary, row.content) if extend else []
                return Saved(**row._mapping, status="created", marks=marks)
            known = sa.and_(self._mine, table.c.identity == identity)
            row = connection.execute(sa.select(table).where(known).with_for_update()).one()
            if extend and (lines := additions.new_lines(row._mapping, fields)):
                self._set_content(connection, row, "\n".join(filter(None, [row.content, *lines])))
                return Saved(**row._mapping, status="extended", marks=additions.marks(*lines))
            if extend or not overwrite:
                return Saved(**row._mapping, status="kept")
            merged = {name: fields[name] or row._mapping[name] for name in _SEARCHED}
            values |= merged | {"search_text": _search_text(merged, url)}
            if reliability is None:
                del values["reliability"]
            row = connection.execute(table.update().where(known).values(values).returning(table)).one()
            return Saved(**row._mapping, status="updated")

    def take_back(self, note_id: int, marks: Collection[str]) -> TakenBack:
        """Takes out what one save put in. A note goes only if it holds nothing else."""
        this = sa.and_(self._mine, table.c.id == note_id)
        with database().begin() as connection:
            lock(connection, f"notes {self._user_id}")
            if not (row := connection.execute(sa.select(table).where(this).with_for_update()).first()):
                return TakenBack(outcome="gone")
            content = additions.without(row.content, marks)
            if not additions.without(row.summary, marks) and not content:
                connection.execute(table.delete().where(this))
                return TakenBack(outcome="deleted")
            # What was added to a note since it was made leaves out what the note said already.
            if content == row.content or not additions.without(row.summary, marks):
                return TakenBack(outcome="changed_since")
            self._set_content(connection, row, content)
            return TakenBack(outcome="shortened")

    def _set_content(self, connection: sa.Connection, row: sa.Row[Any], content: str) -> None:
        if len(content) > _LONGEST:
            raise Refusal("note_full", f"The note “{row.title}” is full at {_LONGEST:,} characters.")
        search_text = _search_text({**row._mapping, "content": content}, row.url or "")
        values = {"content": content, "search_text": search_text, "updated_at": time.time()}
        connection.execute(table.update().where(self._mine, table.c.id == row.id).values(values))

    def get(self, note_id: int) -> Note:
        with database().connect() as connection:
            row = connection.execute(sa.select(table).where(self._mine, table.c.id == note_id)).first()
        if row is None:
            raise Refusal("no_note", f"There is no note {note_id}. get_recent_results lists the notes and their ids.")
        return self._note(row)

    def delete(self, note_id: int) -> bool:
        with database().begin() as connection:
            return bool(connection.execute(table.delete().where(self._mine, table.c.id == note_id)).rowcount)

    def search(self, query: str, match: Literal["all", "related"], limit: int, offset: int = 0) -> Notes:
        """Substring search, because both databases' full-text indexes miss two-character words such as 面接."""
        wanted = text.terms(query) if match == "related" else text.fold(query).split()[:40]
        where: list[Any] = [self._mine]
        order: list[Any] = [table.c.updated_at.desc(), table.c.id.desc()]
        if wanted:
            hits = [sa.case((table.c.search_text.contains(term, autoescape=True), 1), else_=0) for term in wanted]
            score: sa.ColumnElement[int] = sum(hits[1:], hits[0])
            where.append(score >= math.ceil(len(wanted) * (_RELATED_SHARE if match == "related" else 1)))
            order.insert(0, score.desc())
        with database().connect() as connection:
            rows = connection.execute(sa.select(table).where(*where).order_by(*order).limit(limit).offset(offset))
            notes = [self._note(row) for row in rows]
            total = connection.execute(sa.select(sa.func.count()).select_from(table).where(*where)).scalar_one()
        return Notes(results=notes, total=total)

    def __iter__(self) -> Iterator[Note]:
        with database().connect() as connection:
            everything = sa.select(table).where(self._mine).order_by(table.c.id)
            for row in connection.execution_options(yield_per=200).execute(everything):
                yield self._note(row)

    def _note(self, row: sa.Row[Any]) -> Note:
        times = {
            name: datetime.fromtimestamp(row._mapping[name], self._zone).strftime("%Y-%m-%d %H:%M:%S")
            for name in ("created_at", "updated_at")
        }
        return Note.model_validate({**row._mapping, **times})


def _search_text(fields: dict[str, str], url: str) -> str:
    return text.searchable("\n".join([*(fields[name] for name in _SEARCHED), url]))
