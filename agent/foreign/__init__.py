"""Reads any LangGraph app's checkpoint database: read-only, with none of its code, and running nothing from it."""

from ..errors import ConfigError
from ..storage.faults import missing_driver
from .source import Source
from .sqlite import SqliteSource

__all__ = ["Source", "open_source"]


def open_source(database: str) -> Source:
    """A file's path, or a sqlite or postgres URL. Raises an error that names the cause if it holds no checkpoints."""
    source = _source(database)
    source.read(lambda tables: None)
    return source


def _source(database: str) -> Source:
    scheme, is_url, rest = database.strip().partition("://")
    scheme = scheme.partition("+")[0].lower()
    if is_url and scheme in ("postgres", "postgresql"):
        try:
            from .postgres import PostgresSource
        except ImportError:
            raise missing_driver("postgres") from None
        return PostgresSource(f"postgresql://{rest}")
    if is_url and scheme == "sqlite" and rest.startswith("/"):
        return SqliteSource(rest[1:])
    # Not quoted, since it may hold a password.
    if is_url or not database.strip() or "password=" in database:
        raise ConfigError("Give the path of a SqliteSaver file, or postgresql://user:password@host:5432/database.")
    return SqliteSource(database)
