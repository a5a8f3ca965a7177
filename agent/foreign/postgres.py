"""A PostgresSaver's tables, in read-only transactions."""

from collections.abc import Callable
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from ..errors import ConfigError, MadoguchiError, StorageError
from ..storage.faults import explain
from .checkpoint import Checkpoint
from .decode import unpack
from .source import HERE, Place, Source, Tables, Value

_BLOBS = """
FROM jsonb_each_text(CASE jsonb_typeof(c.checkpoint -> 'channel_versions')
    WHEN 'object' THEN c.checkpoint -> 'channel_versions' END) v
CROSS JOIN LATERAL (SELECT * FROM checkpoint_blobs b WHERE b.thread_id = c.thread_id
    AND b.checkpoint_ns = c.checkpoint_ns AND b.channel = v.key AND b.version = v.value LIMIT 1) b
WHERE b.type <> 'empty'
"""
_LOAD = f"""
SELECT parent_checkpoint_id, checkpoint::text, metadata::text, ARRAY(
    SELECT ARRAY[convert_to(b.channel, 'UTF8'), convert_to(b.type, 'UTF8'), convert_to(length(b.blob)::text, 'UTF8'),
        CASE WHEN ? OR b.channel ~ '^(__|branch:|join:)' THEN b.blob END] {_BLOBS})
FROM checkpoints c WHERE {HERE}
"""


class PostgresSource(Source):
    def __init__(self, url: str) -> None:
        try:
            given = conninfo_to_dict(url)
        except psycopg.Error:
            given = {"host": "@"}
        # A bare @ or / in a password leaves part of it in another field, which an error would then quote.
        port = str(given.get("port") or 5432)
        if "@" in f"{given.get('host')}{given.get('dbname')}" or not port.replace(",", "").isdecimal():
            raise ConfigError(
                "The Postgres URL cannot be read. Write it as postgresql://user:password@host:5432/database, "
                "with any special character of the password percent-encoded."
            )
        self._options: dict[str, Any] = {"connect_timeout": 5, "application_name": "madoguchi inspect"} | given
        self.short_name = f"{given.get('host') or 'localhost'}:{port}/{given.get('dbname') or ''}"
        self.name = f"Postgres at {self.short_name}"
        self.secrets = [str(given["password"])] if given.get("password") not in (None, given.get("user")) else []

    def version(self) -> object:
        """Changes with any transaction that writes, in any database of the server."""
        return self.read(lambda tables: tables.rows("SELECT txid_current_snapshot()::text")[0][0])

    def read(self, work: Callable[[Tables], Value]) -> Value:
        try:
            with psycopg.connect(**self._options, prepare_threshold=None) as connection:
                connection.read_only, connection.isolation_level = True, psycopg.IsolationLevel.REPEATABLE_READ
                connection.execute("SET LOCAL lock_timeout = '3s'; SET LOCAL statement_timeout = '60s'")
                return work(_Tables(self, connection))
        except psycopg.Error as error:
            raise self._explained(error) from None

    def _explained(self, error: psycopg.Error) -> MadoguchiError:
        if 'database "' in str(error) and "does not exist" in str(error):
            return StorageError(f"{self.name} does not exist. Check the database's name at the end of the URL.")
        if isinstance(error, psycopg.errors.QueryCanceled):
            return StorageError(f"{self.name} took over a minute to answer. Try again when it is less busy.")
        unknown = f"{self.name} cannot be read ({type(error).__name__}). Check that PostgresSaver made its tables."
        return explain(error, self.name) or StorageError(unknown)


class _Tables(Tables):
    writes_table, value_column = "checkpoint_writes", "blob"
    step_column = "metadata ->> 'step'"

    def __init__(self, source: Source, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection
        super().__init__(source)

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        return self._connection.execute(sql.replace("?", "%s"), parameters).fetchall()

    def checkpoint(self, thread: str, place: Place, *, whole: bool = True) -> Checkpoint | None:
        for parent, text, metadata, blobs in self.rows(_LOAD, whole, thread, *place):
            sizes = {channel.decode(): int(size or 0) for channel, _, size, _ in blobs}
            size = len(text.encode()) + sum(sizes.values())
            point = Checkpoint(thread, *place, parent, unpack("json", text), unpack("json", metadata), size, sizes)
            for channel, kind, _, blob in blobs:
                point.values[channel.decode()] = None if blob is None else unpack(kind.decode(), blob)
            return point
        return None

    def _columns(self, table: str) -> set[str]:
        sql = "SELECT attname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE c.oid = to_regclass(?)"
        return {row[0] for row in self.rows(f"{sql} AND relkind IN ('r', 'p')", table)}

    def _hint(self) -> str:
        for (schema,) in self.rows("SELECT schemaname FROM pg_tables WHERE tablename = 'checkpoint_blobs' LIMIT 1"):
            return f"The schema {schema} does: add ?options=-csearch_path%3D{schema} to the URL."
        return "Give the URL that the app passes to PostgresSaver."

    def _holds(self, column: str) -> str:
        return f"strpos(lower(encode({column}, 'escape')), lower(encode(?, 'escape'))) > 0"

    def _head_holds(self) -> str:
        inline = self._holds("convert_to(concat(c.checkpoint -> 'channel_values', c.metadata), 'UTF8')")
        return f"{inline} OR EXISTS (SELECT 1 {_BLOBS} AND {self._holds('b.blob')})"
