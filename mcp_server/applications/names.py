"""Whether two names mean one company: 楽天, 乐天 and Rakuten do."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from ..companies.names import Resolution, resolve
from ..companies.spelling import has_legal_form, name_key, short_name

Row = dict[str, Any]


@dataclass(frozen=True)
class Name:
    written: str
    resolution: Resolution

    @classmethod
    def of(cls, user_id: str, written: str) -> "Name":
        return cls(written, resolve(user_id, written, suggest=False))

    def columns(self) -> Row:
        """A name that may mean several employers is kept as it was written, and stands for none of them."""
        employer = self.resolution.employer if self.resolution.known else None
        listed = (employer.id, employer.name) if employer else ("", "")
        return {
            "company": short_name(self.written) if employer and has_legal_form(self.written) else self.written,
            "employer_id": listed[0],
            "legal_name": listed[1],
        }

    @cached_property
    def _marks(self) -> tuple[frozenset[str], str]:
        employer = self.resolution.employer
        return frozenset(employer.ids if employer else ()), name_key(self.written) or self.written

    def is_of(self, row: Mapping[str, Any]) -> bool:
        ids, key = self._marks
        return row["employer_id"] in ids or _key(row["company"]) == key

    def among(self, rows: Iterable[Row]) -> list[Row]:
        """The applications at this company. Failing that, at those that it may be short for: 三菱 for 三菱商事."""
        rows, possible = list(rows), {id for employer in self.resolution.candidates for id in employer.ids}
        return [row for row in rows if self.is_of(row)] or [row for row in rows if row["employer_id"] in possible]


@lru_cache(maxsize=4096)
def _key(company: str) -> str:
    """Each row of an import is compared with the whole board."""
    return name_key(company) or company
