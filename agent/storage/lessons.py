"""What each user has taught their router. It is read for every message, so all processes know it at once."""

from dataclasses import dataclass, fields

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from .schema import lessons


@dataclass(frozen=True)
class Lesson:
    """A message, and the intent that it should have had."""

    id: str
    """From its wording, so that teaching a message again replaces its lesson."""
    text: str
    intent: str
    was: str | None
    """The intent that it had."""
    awaited: str | None
    """The skill whose question was open then."""
    created_at: float


_OF_USER = (
    sa.select(*(lessons.c[field.name] for field in fields(Lesson)))
    .where(lessons.c.user_id == sa.bindparam("user"))
    .order_by(lessons.c.created_at.desc())
)


class Lessons:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db

    def of(self, user_id: str) -> list[Lesson]:
        """Newest first."""
        with self._db.connect() as connection:
            return [Lesson(*row) for row in connection.execute(_OF_USER, {"user": user_id})]

    def save(self, user_id: str, lesson: Lesson) -> None:
        insert = (sqlite.insert if self._db.dialect.name == "sqlite" else postgresql.insert)(lessons)
        upsert = insert.values(user_id=user_id, **vars(lesson)).on_conflict_do_update(
            index_elements=["user_id", "id"], set_=vars(lesson)
        )
        with self._db.begin() as connection:
            connection.execute(upsert)

    def remove(self, user_id: str, lesson_id: str) -> bool:
        with self._db.begin() as connection:
            return bool(connection.execute(lessons.delete().filter_by(user_id=user_id, id=lesson_id)).rowcount)
