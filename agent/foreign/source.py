"""What the SQLite and Postgres savers' tables have in common. Each query goes by their primary keys."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ..errors import BadInput
from .checkpoint import Checkpoint, Write

Value = TypeVar("Value")
Place = tuple[str, str]
"""A checkpoint's namespace and id."""
_FEW_THREADS = 200
_COLUMNS = {"thread_id", "checkpoint_ns", "checkpoint_id", "parent_checkpoint_id", "checkpoint", "metadata"}
HERE = "thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ?"


class Source(ABC):
    """A database. It holds no connection between reads, so it never stands in the app's way."""

    name: str
    """Without credentials."""
    short_name: str
    secrets: Sequence[str] = ()

    @abstractmethod
    def read(self, work: Callable[["Tables"], Value]) -> Value:
        """Runs `work` on one snapshot, perhaps more than once."""

    @abstractmethod
    def version(self) -> object:
        """Differs whenever something may have been written."""


class Tables(ABC):
    """One snapshot."""

    writes_table: str
    value_column: str
    step_column: str

    def __init__(self, source: Source) -> None:
        self.secrets = source.secrets
        columns, of_writes = self._columns("checkpoints"), self._columns(self.writes_table)
        if "checkpoint" in columns and "thread_id" in columns and not (columns >= _COLUMNS and of_writes):
            raise BadInput(
                f"{source.name} has checkpoints in a layout that cannot be read: "
                "that of a shallow saver, of LangGraph before 0.2, or one that lacks a table."
            )
        if not columns >= _COLUMNS:
            raise BadInput(f"{source.name} holds no LangGraph checkpoints. {self._hint()}")
        self._task_path = "task_path" if "task_path" in of_writes else "''"

    @abstractmethod
    def rows(self, sql: str, *parameters: Any) -> list[Any]: ...

    @abstractmethod
    def _columns(self, table: str) -> set[str]:
        """Empty for a view, which would run the database's own SQL."""

    @abstractmethod
    def _hint(self) -> str: ...

    @abstractmethod
    def checkpoint(self, thread: str, place: Place, *, whole: bool = True) -> Checkpoint | None:
        """If not `whole`, the state's larger values may be left out."""

    @abstractmethod
    def _holds(self, column: str) -> str:
        """SQL for: this blob holds the parameter's bytes, in either case."""

    @abstractmethod
    def _head_holds(self) -> str:
        """The same, for the state and metadata of the checkpoint `c`. It takes the parameter twice."""

    def writes(self, thread: str, place: Place) -> list[Write]:
        """What the tasks that started from this checkpoint wrote, in the order in which LangGraph applies it."""
        columns = f"task_id, {self._task_path}, channel, type, {self.value_column}, idx"
        rows = self.rows(f"SELECT {columns} FROM {self.writes_table} WHERE {HERE}", thread, *place)
        rows.sort(key=lambda row: (str(row[1]), str(row[0]), row[5] if isinstance(row[5], int) else 0))
        return [Write(str(row[0]), str(row[1] or ""), str(row[2]), row[3], row[4]) for row in rows]

    def writes_below(self, thread: str, namespace: str, channel: str) -> dict[tuple[str, str], Write]:
        """To one channel, in the namespaces that sort after this one, as its subgraphs' do. By checkpoint and task."""
        columns = f"checkpoint_id, task_id, type, {self.value_column}"
        where = "thread_id = ? AND checkpoint_ns > ? AND channel = ?"
        rows = self.rows(f"SELECT {columns} FROM {self.writes_table} WHERE {where}", thread, namespace, channel)
        return {(str(id), str(task)): Write(str(task), "", channel, kind, blob) for id, task, kind, blob in rows}

    def written_bytes(self, thread: str, places: Sequence[Place]) -> list[tuple[str, int]]:
        sql = f"SELECT channel, coalesce(length({self.value_column}), 0) FROM {self.writes_table} WHERE {HERE}"
        return [row for place in places for row in self.rows(sql, thread, *place)]

    def head(self, thread: str, namespace: str = "") -> str | None:
        sql = "SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = ?"
        found: str | None = self.rows(sql, thread, namespace)[0][0]
        return found

    def newest(self, thread: str, limit: int, through: str | None = None) -> list[Place]:
        """In all namespaces, newest first. Ids sort by time."""
        select = "SELECT checkpoint_ns, checkpoint_id FROM checkpoints WHERE thread_id = ?"
        select += " AND checkpoint_id <= ?" * bool(through)
        given, order = [thread, *filter(None, [through])], f"ORDER BY checkpoint_id DESC LIMIT {limit}"
        root = self.rows(f"{select} AND checkpoint_ns = '' {order}", *given)
        floor = root[-1][1] if len(root) == limit else ""
        inner = self.rows(f"{select} AND checkpoint_ns > '' AND checkpoint_id >= ? {order}", *given, floor)
        return sorted(map(tuple, root + inner), key=lambda place: place[1], reverse=True)[:limit]

    def following(self, thread: str, after: str, limit: int) -> list[str]:
        """The ids after this one, in all namespaces, oldest first."""
        select = "SELECT checkpoint_id FROM checkpoints WHERE thread_id = ? AND checkpoint_id > ? AND checkpoint_ns"
        found = (self.rows(f"{select} {which} '' ORDER BY 1 LIMIT {limit}", thread, after) for which in "=>")
        return sorted(row[0] for rows in found for row in rows)[:limit]

    def at_step(self, thread: str, step: int) -> str | None:
        """The root's newest checkpoint with that number."""
        root = "SELECT checkpoint_id FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = ''"
        found = self.rows(f"{root} AND {self.step_column} = ? ORDER BY 1 DESC LIMIT 1", thread, str(step))
        return str(found[0][0]) if found else None

    def keys_after(self, key: Sequence[str] | None, limit: int) -> list[tuple[str, str, str]]:
        """Thread, namespace and id of every checkpoint, a batch at a time."""
        columns = "thread_id, checkpoint_ns, checkpoint_id"
        where = f"WHERE ({columns}) > (?, ?, ?)" if key else ""
        return self.rows(f"SELECT {columns} FROM checkpoints {where} ORDER BY 1, 2, 3 LIMIT {limit}", *(key or ()))

    def threads(self, limit: int, offset: int = 0, *, text: str = "", channel: str = "") -> list[str]:
        """Last written first. `channel` keeps those whose newest checkpoint has a write to it."""
        if text or channel:
            return self._matching(limit, offset, text, channel)
        # One step through the index for each thread, however long the threads are.
        few = self.rows(
            "WITH RECURSIVE t(id) AS (SELECT min(thread_id) FROM checkpoints UNION ALL "
            "SELECT (SELECT min(thread_id) FROM checkpoints WHERE thread_id > t.id) FROM t WHERE id IS NOT NULL) "
            "SELECT id, (SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = t.id AND checkpoint_ns = '') "
            f"FROM t WHERE id IS NOT NULL LIMIT {_FEW_THREADS}"
        )
        if len(few) == _FEW_THREADS:
            return self._many_threads(limit, offset)
        return [row[0] for row in sorted(few, key=lambda row: row[1] or "", reverse=True)[offset : offset + limit]]

    def _many_threads(self, limit: int, offset: int) -> list[str]:
        return self._matching(limit, offset, "", "")

    def _matching(self, limit: int, offset: int, text: str, channel: str) -> list[str]:
        written = f"EXISTS (SELECT 1 FROM {self.writes_table} w WHERE w.thread_id = t.id AND"
        conditions, parameters = ["1 = 1"], list[Any]()
        if channel:
            conditions.append(f"{written} w.checkpoint_ns = '' AND w.checkpoint_id = t.head AND w.channel = ?)")
            parameters.append(channel)
        if text:
            head = "c.thread_id = t.id AND c.checkpoint_ns = '' AND c.checkpoint_id = t.head"
            conditions.append(
                f"(replace(lower(t.id), lower(?), '') <> lower(t.id) "
                f"OR EXISTS (SELECT 1 FROM checkpoints c WHERE {head} AND ({self._head_holds()})) "
                f"OR {written} {self._holds(f'w.{self.value_column}')}))"
            )
            parameters += [text, *[text.encode()] * 3]
        heads = (
            "SELECT thread_id AS id, max(checkpoint_id) AS head FROM checkpoints WHERE checkpoint_ns = '' GROUP BY 1"
        )
        sql = f"SELECT id FROM ({heads}) t WHERE {' AND '.join(conditions)} ORDER BY head DESC"
        return [row[0] for row in self.rows(f"{sql} LIMIT {limit} OFFSET {offset}", *parameters)]
