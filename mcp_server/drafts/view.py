"""Rows as the tools give them: counted, on the user's clock, and with the applications that they belong to."""

from datetime import datetime, tzinfo
from functools import cached_property

import sqlalchemy as sa

from agent.skills.drafts.length import Length, count
from agent.skills.drafts.tools import Draft, History, Version

from ..applications.names import Name
from ..applications.schema import applications
from .store import Folder, Row


class View:
    def __init__(self, folder: Folder, zone: tzinfo) -> None:
        self._folder, self._zone = folder, zone
        self._names: dict[str, Name] = {}

    def draft(self, row: Row) -> Draft:
        """`row` holds a draft's columns and its current version's."""
        linked = self.applications(row["company"])
        return Draft.model_validate(row | _size(row) | {"applications": linked, "updated_at": self._time(row)})

    def history(self, row: Row) -> History:
        rows = self._folder.versions(row["id"])
        kept = [Version.model_validate(each | _size(each) | {"created_at": self._time(each)}) for each in rows]
        return History(**dict(self.draft(row | rows[-1])), versions=kept)

    def applications(self, company: str) -> list[str]:
        if not (company and self._board):
            return []
        name = self._name(company)
        rows = name.among(self._board) or [row for row in self._board if any(map(name.is_of, row["former"]))]
        return [row["id"] for row in rows]

    def same_company(self, one: str, other: str) -> bool:
        if not one or not other:
            return False
        shared = set(self.applications(one)) & set(self.applications(other))
        return bool(shared) or self._name(one).is_of(self._name(other).columns())

    @cached_property
    def _board(self) -> list[Row]:
        query = sa.select(applications).filter_by(user_id=self._folder.user_id).order_by(applications.c.position)
        return [dict(row) for row in self._folder.connection.execute(query).mappings()]

    def _name(self, company: str) -> Name:
        if company not in self._names:
            self._names[company] = Name.of(self._folder.user_id, company)
        return self._names[company]

    def _time(self, row: Row) -> str:
        return datetime.fromtimestamp(row["created_at"], self._zone).strftime("%Y-%m-%d %H:%M")


def _size(row: Row) -> Row:
    return {"characters": count(row["text"]), "limit": Length(**row["length"]).limit if row["length"] else None}
