"""A SqliteSaver file, read so that neither it nor its folder changes."""

import shutil
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..errors import BadInput, MadoguchiError, NotFound, StorageError
from .checkpoint import Checkpoint
from .decode import unpack
from .source import HERE, Place, Source, Tables, Value

_WAIT_SECONDS, _ATTEMPTS = 3, 5
_LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
_ONE_AT_A_TIME = threading.Lock()  # closing any handle on a file drops all of a process's locks on it


class SqliteSource(Source):
    def __init__(self, path: str) -> None:
        self._path = Path(path).expanduser().resolve()
        self._wal = Path(f"{self._path}-wal")
        self.name, self.short_name = str(self._path), self._path.name

    def version(self) -> object:
        return _stamp(self._path), _stamp(self._wal)

    def read(self, work: Callable[[Tables], Value]) -> Value:
        """It waits for a lock here and not in SQLite: the holder may be closing, and taking its -wal away."""
        deadline, rewrites = time.monotonic() + _WAIT_SECONDS, 0
        while rewrites < _ATTEMPTS:
            before, locks = _stamp(self._path), True
            try:
                with _ONE_AT_A_TIME, self._opened() as (connection, locks):
                    result = work(_Tables(self, connection))
                if locks or _stamp(self._path) == before:
                    return result
            except (sqlite3.Error, OSError) as error:
                if _code(error) in (*_LOCKED, sqlite3.SQLITE_READONLY) and time.monotonic() < deadline:
                    time.sleep(0.02)
                    continue
                if locks or _stamp(self._path) == before:
                    raise self._explained(error) from None
            rewrites += 1
        raise StorageError(f"{self.name} keeps being rewritten while it is read. Try again in a moment.")

    @contextmanager
    def _opened(self) -> Iterator[tuple[sqlite3.Connection, bool]]:
        """A connection, and whether SQLite's locks keep its view steady.

        Even a read-only connection creates the -wal and -shm files, and writes to the second, unless told otherwise.
        """
        if self._path.is_dir():
            raise BadInput(f"{self.name} is a folder. Give the SqliteSaver file itself.")
        if not self._path.is_file():
            raise NotFound(f"{self.name} does not exist. Give the path that the app passes to SqliteSaver.")
        with self._path.open("rb") as file:
            header = file.read(20)
        if not header:
            raise BadInput(f"{self.name} is empty. Run the app once, so that it writes a checkpoint.")
        connection = None
        if header[18:] != b"\2\2" or self._wal.exists():
            try:
                connection = _connect(self._path, "readonly_shm=1")
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_CANTOPEN:
                    raise
        if connection:
            with closing(connection):
                yield connection, True
        elif not _stamp(self._wal)[0]:
            with closing(_connect(self._path, "immutable=1")) as connection:
                yield connection, False
        else:  # copied with its -wal but not its -shm, which SQLite has to make somewhere
            with tempfile.TemporaryDirectory(prefix="madoguchi-") as folder:
                for each in (self._path, self._wal):
                    shutil.copyfile(each, Path(folder, each.name))
                with closing(_connect(Path(folder, self._path.name), "readonly_shm=0")) as connection:
                    yield connection, False

    def _explained(self, error: sqlite3.Error | OSError) -> MadoguchiError:
        code = _code(error)
        if code in _LOCKED:
            return StorageError(f"{self.name} is locked by another program. Try again when it lets go, or open a copy.")
        if code == sqlite3.SQLITE_NOTADB:
            return BadInput(f"{self.name} is not a SQLite database. Give the file that the app passes to SqliteSaver.")
        if code == sqlite3.SQLITE_CORRUPT:
            return StorageError(f"{self.name} is damaged. The sqlite3 shell's .recover may save a copy that opens.")
        cause = error.strerror if isinstance(error, OSError) else error
        return StorageError(f"{self.name} cannot be read ({cause}). Check it, its -wal file and their permissions.")


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        found = path.stat()
    except OSError:
        return (0,)
    return found.st_size, found.st_mtime_ns, found.st_ino


def _connect(path: Path, option: str) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.as_uri()}?mode=ro&{option}", uri=True, timeout=0)
    try:
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.create_function("holds", 2, lambda blob, words: words.lower() in (blob or b"").lower())
        connection.executescript("PRAGMA query_only=1; PRAGMA trusted_schema=0; PRAGMA temp_store=MEMORY; BEGIN")
        connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
    except BaseException:
        connection.close()
        raise
    return connection


class _Tables(Tables):
    writes_table, value_column = "writes", "value"
    step_column = (
        "CASE WHEN json_valid(CAST(metadata AS TEXT)) "
        "THEN CAST(json_extract(CAST(metadata AS TEXT), '$.step') AS TEXT) END"
    )

    def __init__(self, source: Source, connection: sqlite3.Connection) -> None:
        self._connection = connection
        super().__init__(source)

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        return self._connection.execute(sql, parameters).fetchall()

    def checkpoint(self, thread: str, place: Place, *, whole: bool = True) -> Checkpoint | None:
        columns = "parent_checkpoint_id, type, CAST(checkpoint AS BLOB), CAST(metadata AS BLOB)"
        for parent, kind, blob, metadata in self.rows(
            f"SELECT {columns} FROM checkpoints WHERE {HERE}", thread, *place
        ):
            described = unpack("json" if (metadata or b"{").startswith(b"{") else "msgpack", metadata)
            return Checkpoint(thread, *place, parent, unpack(kind, blob), described, len(blob or b""))
        return None

    def _columns(self, table: str) -> set[str]:
        if not self.rows("SELECT 1 FROM sqlite_master WHERE name = ? AND type = 'table' AND rootpage > 0", table):
            return set()
        return {row[1] for row in self.rows(f"PRAGMA table_info({table})")}

    def _hint(self) -> str:
        return "Give the file that the app passes to SqliteSaver. If this is a copy, copy its -wal file with it."

    def _holds(self, column: str) -> str:
        return f"holds(CAST({column} AS BLOB), ?)"

    def _head_holds(self) -> str:
        return f"{self._holds('c.checkpoint')} OR {self._holds('c.metadata')}"

    def _many_threads(self, limit: int, offset: int) -> list[str]:
        """Rows are numbered as they are written, so the last ones name the threads."""
        found: dict[str, None] = {}
        for (thread,) in self._connection.execute("SELECT thread_id FROM checkpoints ORDER BY rowid DESC"):
            found[thread] = None
            if len(found) == offset + limit:
                break
        return list(found)[offset:]
