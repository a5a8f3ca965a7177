"""Backup and restore, while the app runs and from any back end to any other.

A backup is a zip of SQLite files. So one from an older release is brought up to date by the usual migrations,
and one is checked in full before the real database is touched.
"""

import asyncio
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa

from ...errors import BadInput, Conflict, NotFound
from ...settings import Settings
from ..checkpoints import Checkpoints, new_loop, open_checkpoints
from ..checkpoints.sqlite import open_sqlite
from ..database import describe, open_database, parse_url, prepare_file, tools_url
from ..faults import BadDatabase, NewerDatabase, explain
from ..migrate import AGENT, TOOLS
from ..schema import keyed_requests, threads, turns
from . import archive, plugin_rows, rows

__all__ = ["Report", "back_up", "restore"]

Value = TypeVar("Value")
_PARTS = {"agent.db": AGENT, "tools.db": TOOLS}
_APPROVALS = "checkpoints.db"


@dataclass
class Report:
    rows: Counter[str] = field(default_factory=Counter)
    """By table."""
    lost_approvals: int = 0
    """Their checkpoints had expired or were in another process's memory, so they will be asked again."""
    replaced: Path | None = None
    """Where a restore saved what it replaced."""
    parked: list[str] = field(default_factory=list)
    """Plug-ins whose restored rows wait, because they are not installed or their migrations fail."""


def back_up(settings: Settings, file: Path) -> Report:
    address = parse_url(settings.database_url)
    if address.get_backend_name() == "sqlite" and not any(
        Path(url.removeprefix("sqlite:///")).exists() for url in (str(address), _urls(settings)["tools.db"])
    ):
        raise NotFound(f"There is nothing to back up: {address.database} does not exist. Check MADOGUCHI_HOME.")
    archive.check_destination(file)
    report = Report()
    with _scratch(file.parent) as folder:
        with _opened(_urls(settings)) as live, _opened(_files(folder)) as staged:
            # The agent's first: a turn that is in the backup then has its deadline in it too.
            for part, schema in _PARTS.items():
                with rows.snapshot(live[part]) as source, staged[part].begin() as target:
                    tables = rows.tables_of(staged[part], schema)
                    rows.clear(tables, target)  # a migration may have put rows in
                    report.rows += rows.copy(tables, source, target)
                    if schema is TOOLS:
                        report.rows += plugin_rows.save(source, target)
            with staged["agent.db"].begin() as connection:
                for leased in (threads, keyed_requests):
                    connection.execute(leased.update().values(lock_owner=None, lock_until=None))
                waiting = _waiting(connection)
        report.lost_approvals = _run(settings, _save_approvals(settings, folder, waiting))
        archive.write(file, folder, [*_PARTS, _APPROVALS])
    return report


def restore(settings: Settings, file: Path, replace: bool = False) -> Report:
    """All or nothing. Data that is already there is replaced only if asked, and saved first."""
    report = Report()
    with _scratch(settings.home) as folder, ExitStack() as stack:
        archive.extract(file, folder, [*_PARTS, _APPROVALS])
        blank = stack.enter_context(_opened(_files(folder / "blank")))
        tables = {part: rows.tables_of(blank[part], schema) for part, schema in _PARTS.items()}
        with _reading(file):
            staged = stack.enter_context(_opened(_files(folder)))
            for part in _PARTS:
                rows.check(staged[part], tables[part])
            prepare_file(folder / _APPROVALS)
            with staged["agent.db"].connect() as connection:
                waiting, arriving = _waiting(connection), set(connection.scalars(sa.select(threads.c.id)))
        _run(settings, _reach_checkpoints(settings))
        live = stack.enter_context(_opened(_urls(settings)))
        place = describe(live["agent.db"].url)

        with rows.exclusively(live, tables) as targets:
            leaving = set(targets["agent.db"].scalars(sa.select(threads.c.id)))
            ours = any(rows.any_in(tables[part], targets[part]) for part in _PARTS)
            if ours or plugin_rows.any_in(targets["tools.db"]):
                if not replace:
                    raise Conflict(
                        f"{place} already holds data (threads: {len(leaving):,}), so nothing was restored. "
                        "Add --replace to put the backup in its place; what is there now is saved first."
                    )
                report.replaced = _unused_name(settings.home / "backups")
                back_up(settings, report.replaced)
            try:
                plugin_rows.clear(targets["tools.db"])
                for part in _PARTS:
                    rows.clear(tables[part], targets[part])
                    with staged[part].connect() as source:
                        report.rows += rows.copy(tables[part], source, targets[part])
                with staged["tools.db"].connect() as source:
                    loaded, report.parked = plugin_rows.load(source, targets["tools.db"])
                report.rows += loaded
            except sa.exc.DBAPIError as error:
                raise BadInput(
                    f"{file} holds a value that {place} does not accept ({type(error.orig).__name__}). "
                    "Nothing was restored."
                ) from None
            # Before the commit, while no turn can begin: losing a checkpoint is harmless, a stale one is not.
            report.lost_approvals = _run(settings, _load_approvals(settings, folder, leaving | arriving, waiting))
    return report


def _urls(settings: Settings) -> dict[str, str]:
    return {"agent.db": settings.database_url, "tools.db": tools_url(settings)}


def _files(folder: Path) -> dict[str, str]:
    return {part: f"sqlite:///{folder / part}" for part in _PARTS}


@contextmanager
def _opened(urls: dict[str, str]) -> Iterator[dict[str, sa.Engine]]:
    with ExitStack() as stack:
        engines = {}
        for part, url in urls.items():
            engines[part] = open_database(url, _PARTS[part])
            stack.callback(engines[part].dispose)
        yield engines


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """Not in the system's temporary folder, which may be small or readable by others."""
    try:
        parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(prefix=".madoguchi-", dir=parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise explain(error, str(parent)) or error from None


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except NewerDatabase:
        raise archive.newer(file) from None
    except (BadDatabase, sa.exc.DBAPIError, sqlite3.Error, ValueError):
        raise archive.damaged(file) from None


def _unused_name(folder: Path) -> Path:
    stem = time.strftime("before-restore-%Y%m%d-%H%M%S")
    return folder / f"{stem}-{len(list(folder.glob(f'{stem}*'))) + 1}.zip"


def _waiting(connection: sa.Connection) -> list[str]:
    """Only a thread that waits for an approval needs its checkpoint. The others go on from their last record."""
    return list(connection.scalars(sa.select(turns.c.thread_id).where(turns.c.status == "waiting").distinct()))


def _run(settings: Settings, work: Coroutine[Any, Any, Value]) -> Value:
    with asyncio.Runner(loop_factory=lambda: new_loop(settings)) as runner:
        return runner.run(work)


async def _reach_checkpoints(settings: Settings) -> None:
    """Also creates their tables, which on Postgres must not happen beside our open transaction."""
    async with open_checkpoints(settings):
        pass


async def _save_approvals(settings: Settings, folder: Path, waiting: list[str]) -> int:
    async with open_sqlite(str(folder / _APPROVALS)) as target:
        if not waiting:
            return 0
        async with open_checkpoints(settings) as source:
            return await _copy_heads(source, target, waiting)


async def _load_approvals(settings: Settings, folder: Path, stale: set[str], waiting: list[str]) -> int:
    async with open_sqlite(str(folder / _APPROVALS)) as source, open_checkpoints(settings) as target:
        for thread_id in stale:
            await target.delete(thread_id)
        lost = await _copy_heads(source, target, waiting)
        return lost if target.place != "memory" else len(waiting)


async def _copy_heads(source: Checkpoints, target: Checkpoints, thread_ids: list[str]) -> int:
    """Copies each thread's newest checkpoints with their pending writes. Returns how many have none."""
    missing = 0
    for thread_id in thread_ids:
        heads = [] if await target.is_foreign(thread_id) else await source.heads(thread_id)
        missing += not heads
        for head in heads:
            place = {"thread_id": thread_id, "checkpoint_ns": head.config["configurable"]["checkpoint_ns"]}
            versions, writes = head.checkpoint["channel_versions"], head.pending_writes or []
            config = await target.saver.aput({"configurable": place}, head.checkpoint, head.metadata, versions)
            for task in dict.fromkeys(write[0] for write in writes):
                await target.saver.aput_writes(config, [write[1:] for write in writes if write[0] == task], task)
    return missing
