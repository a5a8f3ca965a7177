"""Takes back, in memory, each change since a moment. Of a journal, only the entries that are asked for are given."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from ..applications import schema as applications
from ..deadlines import schema as deadlines
from ..drafts import schema as drafts
from ..research.schema import search_results

Row = dict[str, Any]
Tables = dict[str, list[Row]]
_NOTES = 50


@dataclass(frozen=True)
class Rewind:
    connection: sa.Connection
    user_id: str
    at: float
    named: Collection[str]
    """Ids and keys of changes that stood then."""

    def deadlines(self) -> Tables:
        rows, kept = self._journalled(deadlines.deadlines, deadlines.changes)
        return {"deadlines": rows, "deadline_changes": [entry | {"undoable": True} for entry in kept]}

    def applications(self) -> Tables:
        rows, kept = self._journalled(applications.applications, applications.changes)
        return {"applications": rows, "application_changes": [entry | {"undone": False} for entry in kept]}

    def drafts(self) -> tuple[Tables, bool]:
        """And whether they are exact: an Undo leaves nothing of the versions that it took back."""
        rows = {row["id"]: row for row in self._rows(drafts.drafts)}
        versions = {(row["draft_id"], row["version"]): row for row in self._rows(drafts.versions)}
        journal = sorted(self._rows(drafts.changes), key=lambda entry: -entry["created_at"])
        earlier = [entry for entry in journal if entry["created_at"] < self.at]
        for entry in journal[: len(journal) - len(earlier)]:
            for step in reversed([] if entry["undone"] else entry["steps"]):
                if "deleted" in step:
                    rows[step["id"]] = step["deleted"]
                    versions |= {(row["draft_id"], row["version"]): row for row in step["versions"]}
                elif step["id"] in rows:
                    rows[step["id"]] |= {name: old for name, (old, _) in step["labels"].items()}
        then = [row for row in versions.values() if row["created_at"] < self.at and row["draft_id"] in rows]
        tables = {
            "drafts": [row for row in rows.values() if any(version["draft_id"] == row["id"] for version in then)],
            "draft_versions": then,
            "draft_changes": self._asked_for(earlier),
        }
        return tables, not any(entry["undone"] for entry in earlier)

    def notes(self) -> Tables:
        """They have no journal, so these are today's that had been saved by then."""
        c = search_results.c
        newest = sa.select(search_results).where(c.user_id == self.user_id, c.created_at < self.at)
        found = self.connection.execute(newest.order_by(c.updated_at.desc()).limit(_NOTES)).mappings()
        return {"search_results": [{name: value for name, value in row.items() if name != "id"} for row in found]}

    def _journalled(self, table: sa.Table, changes: sa.Table) -> tuple[list[Row], list[Row]]:
        rows = {row["id"]: row for row in self._rows(table)}
        journal = sorted(self._rows(changes), key=lambda entry: -entry["position"])
        later = [entry for entry in journal if (entry["made_at"] or 0) >= self.at]
        for step in (step for entry in later for step in reversed(entry["steps"])):
            if step["before"]:
                rows[step["before"]["id"]] = step["before"]
            elif step["after"]:
                rows.pop(step["after"]["id"], None)
        return list(rows.values()), self._asked_for(journal[len(later) :])

    def _asked_for(self, entries: Iterable[Row]) -> list[Row]:
        return [entry for entry in entries if entry["id"] in self.named or (entry["key"] or "")[:32] in self.named]

    def _rows(self, table: sa.Table) -> list[Row]:
        mine: Iterable[Mapping[Any, Any]] = self.connection.execute(
            sa.select(table).where(table.c.user_id == self.user_id)
        ).mappings()
        return [dict(row) for row in mine]
