"""Facts that must reach no prompt again: forgotten, edited, or replaced by a later statement."""

import hashlib
import uuid
from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from ...phrase import detect_language
from ...text.folding import single_spaced
from .schema import retired
from .wording import Terms, Wording

_OF_USER = sa.select(retired).filter_by(user_id=sa.bindparam("user_id")).order_by(retired.c.at, retired.c.id)


def mark(text: str) -> str:
    """Of a message's text or id. Unlike its digest, the text's is the same after Regenerate and in any import."""
    return hashlib.blake2b(single_spaced(text).encode(errors="replace"), digest_size=12).hexdigest()


@dataclass(frozen=True)
class Retired:
    """It holds no text. With no wording, it stands for whole messages."""

    wording: Wording
    sources: frozenset[str]
    """The marks of the messages that told it."""
    since: float
    """When it was first told."""
    at: float
    kind: str = ""
    language: str = ""
    vector: bytes | None = None
    replaced: bool = False
    """It is out of date, and no secret. So less is withheld, and only for as long as its successor stands."""

    def stands_in(self, text: Terms) -> bool:
        return self.wording.stands_in(text, framed=self.replaced)


def of_fact(text: str, still_true: Terms, kind: str, sources: Iterable[str], since: float, at: float) -> Retired:
    return Retired(Wording.of(text).less(still_true), frozenset(sources), since, at, kind, detect_language(text))


def stored(connection: sa.Connection, user_id: str) -> list[Retired]:
    rows = connection.execute(_OF_USER, {"user_id": user_id})
    return [
        Retired(Wording.from_json(r.wording), frozenset(r.sources), r.since, r.at, r.kind, r.language, r.vector)
        for r in rows
    ]


def store(connection: sa.Connection, user_id: str, gone: Retired) -> None:
    row = {name: value for name, value in vars(gone).items() if name in retired.c}
    row |= {"wording": gone.wording.to_json(), "sources": sorted(gone.sources)}
    connection.execute(retired.insert().values(user_id=user_id, id=uuid.uuid4().hex, **row))
