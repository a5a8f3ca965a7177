"""LangGraph's checkpointer, chosen by URL, with what no saver offers: pruning and sizes."""

import asyncio
from contextlib import AbstractAsyncContextManager

from ...errors import ConfigError
from ...settings import Settings
from ..database import parse_url
from ..faults import missing_driver
from .base import Checkpoints

__all__ = ["Checkpoints", "new_loop", "open_checkpoints"]

_SETTING = "MADOGUCHI_CHECKPOINT_URL"
_WEEK = 7 * 24 * 3600


def new_loop(settings: Settings) -> asyncio.AbstractEventLoop:
    """A loop that the checkpointer can run on. psycopg refuses the usual one on Windows.

    Others keep that one, since on a selector loop the MCP client there needs a thread for each stdio server.
    """
    postgres = (settings.text(_SETTING) or settings.database_url).lower().startswith("postgres")
    return asyncio.SelectorEventLoop() if postgres else asyncio.new_event_loop()


def open_checkpoints(settings: Settings) -> AbstractAsyncContextManager[Checkpoints]:
    """By default in the app's Postgres, or else in `checkpoints.db` in the data folder."""
    from .sqlite import open_sqlite

    url = settings.text(_SETTING)
    scheme = url.partition(":")[0].partition("+")[0].lower()
    if scheme == "memory":
        return open_sqlite(None)
    if scheme in ("redis", "rediss", "valkey", "valkeys"):
        try:
            from .redis import open_redis
        except ImportError:
            raise missing_driver("redis") from None
        return open_redis(url, settings.number("MADOGUCHI_CHECKPOINT_TTL_SECONDS", _WEEK))
    if url and scheme not in ("sqlite", "postgres", "postgresql"):
        raise ConfigError(
            f"{_SETTING} is not an address Madoguchi knows. Use redis://host:6379, valkey://host:6379, "
            "postgresql://user:password@host/database, sqlite:///path/to/file.db or memory."
        )
    address = parse_url(url, _SETTING) if url else parse_url(settings.database_url)
    if address.get_backend_name() == "sqlite":
        return open_sqlite(str(address.database if url else settings.home / "checkpoints.db"))
    try:
        from .postgres import open_postgres
    except ImportError:
        raise missing_driver("postgres") from None
    return open_postgres(address)
