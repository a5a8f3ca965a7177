"""A model's SQL, run where it can do no harm.

The query never meets the real database, so it sees no other user or table and behaves alike on SQLite and Postgres.
It gets a process of its own because SQLite's heap limit is process-wide, and because one slow function call
cannot be interrupted from within.
"""

import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path

from agent.skills.research.tools import Column, Note, Rows, Schema

from ..refusal import Refusal

MAX_ROWS = 200
MAX_CHARACTERS = 200_000
MAX_MEMORY = 64 * 2**20
MAX_SECONDS = 2.0
_GRACE_SECONDS = 4.0
"""Time to start the process and load the copy, after which it is killed."""
_WORKERS = threading.BoundedSemaphore(4)


SCHEMA = Schema(
    table="search_results",
    dialect="SQLite",
    max_rows=MAX_ROWS,
    columns=[
        Column(name="id", type="INTEGER", description="The note's number, for get_result"),
        Column(name="url", type="TEXT", description="The source's address; NULL for a note without one"),
        Column(name="title", type="TEXT", description="The source's title"),
        Column(name="query", type="TEXT", description="What was being looked up"),
        Column(name="summary", type="TEXT", description="What is worth keeping"),
        Column(name="content", type="TEXT", description="Text from the source; may be empty"),
        Column(name="reliability", type="REAL", description="From 0 to 1; NULL if not rated"),
        Column(name="created_at", type="TEXT", description="YYYY-MM-DD HH:MM:SS in the user's time zone"),
        Column(name="updated_at", type="TEXT", description="As created_at, for the last save"),
    ],
)


def select(query: str, notes: Iterable[Note]) -> Rows:
    too_slow = f"The query ran for more than its time limit of {MAX_SECONDS:g} seconds and was stopped. Simplify it."
    request = {
        "query": query,
        "create": f"CREATE TABLE {SCHEMA.table} ({', '.join(f'{c.name} {c.type}' for c in SCHEMA.columns)})",
        "insert": f"INSERT INTO {SCHEMA.table} VALUES ({', '.join('?' * len(SCHEMA.columns))})",
        "rows": MAX_ROWS,
        "characters": MAX_CHARACTERS,
        "memory": MAX_MEMORY,
        "seconds": MAX_SECONDS,
        "too_slow": too_slow,
    }
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("query_worker.py"))]
    with _WORKERS, tempfile.TemporaryFile("w+", encoding="utf-8") as lines:
        print(json.dumps(request), file=lines)
        for note in notes:
            print(json.dumps([getattr(note, c.name) for c in SCHEMA.columns], ensure_ascii=False), file=lines)
        lines.seek(0)
        try:
            done = subprocess.run(command, stdin=lines, capture_output=True, timeout=MAX_SECONDS + _GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            raise Refusal("query_stopped", too_slow) from None
    if done.returncode:
        raise Refusal("query_stopped", "The query could not be finished. Simplify it and try again.")
    answer = json.loads(done.stdout)
    if "error" in answer:
        raise Refusal("bad_query", answer["error"])
    return Rows(**answer)
