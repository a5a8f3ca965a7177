"""Runs one query on a private in-memory copy of a user's notes. `query.py` starts it as a process of its own.

Standard input is JSON lines: the request, then one row a line. Only the standard library is imported, to start fast.
"""

import json
import math
import sqlite3
import sys
import time
from collections.abc import Iterable
from typing import Any

_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_ONLY_SELECT = "Refused: only a single SELECT statement, with or without WITH, may be run."


def answer(request: dict[str, Any], rows: Iterable[list[Any]]) -> dict[str, Any]:
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.execute(request["create"])
    db.executemany(request["insert"], rows)
    # A table-valued function declares its table on first use, which the authorizer would take for a write.
    db.execute("SELECT * FROM json_each('[]'), json_tree('[]')")
    (copy,) = db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
    db.execute("PRAGMA temp_store=MEMORY")
    db.execute(f"PRAGMA hard_heap_limit={int(copy * 1.2) + request['memory']}")
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, request["memory"] // 16)
    asked: set[int] = set()

    def authorize(action: int, _first: str | None, second: str | None, *_where: str | None) -> int:
        if action == sqlite3.SQLITE_FUNCTION and second in {"load_extension", "fts3_tokenizer"}:
            action = sqlite3.SQLITE_DENY
        asked.add(action)
        return sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY

    db.set_authorizer(authorize)
    db.text_factory = lambda data: data.decode(errors="replace")
    deadline = time.monotonic() + request["seconds"]
    db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    try:
        cursor = db.execute(request["query"])
        return _fetch(cursor, request) if sqlite3.SQLITE_SELECT in asked else {"error": _ONLY_SELECT}
    except (MemoryError, sqlite3.DataError):
        return {"error": "The query needs more memory than it may have. Select less."}
    except (sqlite3.Error, ValueError) as error:
        if asked - _READING or "one statement" in str(error):
            return {"error": _ONLY_SELECT}
        if time.monotonic() > deadline:
            return {"error": request["too_slow"]}
        return {"error": f"SQLite could not run the query: {error}. get_schema lists the columns."}


def _fetch(cursor: sqlite3.Cursor, request: dict[str, Any]) -> dict[str, Any]:
    columns = [column[0] for column in cursor.description]
    rows: list[list[Any]] = []
    room = request["characters"]
    for row in cursor:
        cells = [_cell(value) for value in row]
        room -= sum(len(str(cell)) for cell in cells)
        if room < 0 and not rows:
            return {"error": f"A result may hold {request['characters']:,} characters. Select less, or use substr()."}
        if room < 0 or len(rows) == request["rows"]:
            return {"columns": columns, "rows": rows, "truncated": True}
        rows.append(cells)
    return {"columns": columns, "rows": rows, "truncated": False}


def _cell(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


if __name__ == "__main__":
    lines = map(json.loads, sys.stdin.buffer)
    json.dump(answer(next(lines), lines), sys.stdout)
