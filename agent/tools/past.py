"""The tool that gives a user's rows as they stood, for a saved test."""

from typing import Any

from pydantic import BaseModel

from .contract import Tool


class RowsThen(BaseModel):
    tables: dict[str, list[dict[str, Any]]]
    """Table → its rows, without `user_id`."""
    answers: list[str]
    """The tools that answer from these rows as they did then."""


ROWS_AS_THEY_STOOD = Tool("rows_as_they_stood", RowsThen)
