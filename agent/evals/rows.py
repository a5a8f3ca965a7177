"""Puts a case's rows into the tools' scratch database."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from ..assistant import Assistant
from ..errors import BadInput
from ..tools.past import ROWS_AS_THEY_STOOD
from .format import Conversation

_ONE_AT_A_TIME = threading.Lock()
_USERS_TABLES = "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE c.name = 'user_id'"


def check_rows(assistant: Assistant, user: str, conversation: Conversation) -> None:
    assistant.call_tool(user, ROWS_AS_THEY_STOOD, at=0, tools=[])  # the server makes its tables on first use
    with _connected(assistant) as connection:
        _insert(connection, user, conversation)
        connection.rollback()


@contextmanager
def rows_in_place(assistant: Assistant, user: str, conversation: Conversation) -> Iterator[None]:
    """Cases that were saved from one user's data hold rows with the same ids, so they take turns."""
    if not conversation.rows:
        yield
        return
    with _ONE_AT_A_TIME:
        with _connected(assistant) as connection:
            _insert(connection, user, conversation)
        try:
            yield
        finally:
            with _connected(assistant) as connection:
                for (table,) in connection.execute(_USERS_TABLES).fetchall():
                    connection.execute(f'DELETE FROM "{table}" WHERE user_id = ?', [user])


@contextmanager
def _connected(assistant: Assistant) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(assistant.settings.home / "tools.db", timeout=30)) as connection, connection:
        yield connection


def _insert(connection: sqlite3.Connection, user: str, conversation: Conversation) -> None:
    for table, rows in conversation.rows.items():
        types = dict(connection.execute("SELECT name, type FROM pragma_table_info(?)", [table]))
        place = f"conversation {conversation.name}, key rows.{table}"
        if "user_id" not in types:
            raise BadInput(f"{place}: the tools have no such table of a user's.")
        for row in rows:
            if unknown := row.keys() - types.keys():
                raise BadInput(f"{place}: there is no column {min(unknown)}. There are: {', '.join(types)}.")
            values = {name: _stored(value, types[name], user) for name, value in row.items()} | {"user_id": user}
            columns, marks = ", ".join(f'"{name}"' for name in values), ", ".join("?" * len(values))
            try:
                connection.execute(f'INSERT INTO "{table}" ({columns}) VALUES ({marks})', list(values.values()))
            except (sqlite3.Error, OverflowError) as error:
                raise BadInput(f"{place}: a row cannot be stored ({error}).") from None


def owned_by(user: str, value: Any) -> Any:
    """A journal's steps hold whole rows, with their user."""
    if isinstance(value, dict):
        return {key: user if key == "user_id" else owned_by(user, part) for key, part in value.items()}
    return [owned_by(user, each) for each in value] if isinstance(value, list) else value


def _stored(value: Any, kind: str, user: str) -> Any:
    if kind == "JSON" and value is not None:
        return json.dumps(owned_by(user, value), ensure_ascii=False, default=str)
    return value.isoformat() if hasattr(value, "isoformat") else value
