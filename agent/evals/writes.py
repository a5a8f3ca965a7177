"""What a turn wrote, found by comparing the rows of every database in the data folder. No reply is trusted."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

Row = dict[str, Any]
Snapshot = dict[str, dict[tuple[Any, ...], Row]]
"""Table → primary key → row."""

_CONVERSATION = ("threads", "messages", "turns", "checkpoints", "writes", "memory_vectors", "memory_forgotten")
_DERIVED = ("memory_summaries", "memory_blocks")
_UNREAD = (*_CONVERSATION, *_DERIVED, "plugin_tables", "plugin_parked_rows", "sqlite_*", "*alembic_version")
BOOKKEEPING = ("notes", "undoable_writes", "memory_retired", "*_changes", "*_loads")
"""What follows from a reply or from another write: the Notebook, and journals. Checked only where a turn names it."""


@dataclass(frozen=True)
class Write:
    table: str
    kind: Literal["added", "changed", "removed"]
    row: Row
    was: Row | None = None
    """A changed row's old values, in the columns that differ."""

    def covered_by(self, patterns: Sequence[str]) -> bool:
        """A pattern is `table` or `table.column`, and may hold `*`."""
        columns = [f"{self.table}.{column}" for column in self.was or ()]
        return _any(self.table, patterns) or (bool(columns) and all(_any(name, patterns) for name in columns))


def databases(home: Path) -> list[Path]:
    return sorted(path for path in home.rglob("*") if path.suffix in (".db", ".sqlite", ".sqlite3"))


def snapshot(home: Path, user_id: str) -> Snapshot:
    """This user's rows, and every row of a table that has no `user_id`."""
    tables: Snapshot = {}
    for path in databases(home):
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=30)) as connection:
            connection.row_factory = sqlite3.Row
            for (table,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                if not _any(table, _UNREAD):
                    tables.setdefault(table, {}).update(_rows(connection, table, user_id))
    return tables


def difference(before: Snapshot, after: Snapshot) -> list[Write]:
    writes = []
    for table in sorted({*before, *after}):
        old, new = before.get(table, {}), after.get(table, {})
        for key, row in new.items():
            if key not in old:
                writes.append(Write(table, "added", row))
            elif was := {column: value for column, value in old[key].items() if row.get(column) != value}:
                writes.append(Write(table, "changed", row, was))
        writes += [Write(table, "removed", row) for key, row in old.items() if key not in new]
    return writes


def _rows(connection: sqlite3.Connection, table: str, user_id: str) -> dict[tuple[Any, ...], Row]:
    columns = connection.execute("SELECT name, type, pk FROM pragma_table_info(?)", [table]).fetchall()
    types = {column["name"]: column["type"] for column in columns}
    key = [column["name"] for column in columns if column["pk"]]
    quoted = table.replace('"', '""')
    select = f'SELECT * FROM "{quoted}"' if key else f'SELECT rowid AS rowid, * FROM "{quoted}"'
    owned = "user_id" in types
    rows = connection.execute(f"{select} WHERE user_id = ?", [user_id]) if owned else connection.execute(select)
    return {
        tuple(row[name] for name in key or ["rowid"]): {
            name: _plain(row[name], kind) for name, kind in types.items() if name != "user_id"
        }
        for row in rows
    }


def _plain(value: Any, kind: str) -> Any:
    if kind == "JSON" and isinstance(value, str):
        with suppress(ValueError):
            return json.loads(value)
    return value.hex() if isinstance(value, bytes) else value


def _any(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
