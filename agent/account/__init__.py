"""All that is stored of one user: to download, and to erase. No tool leads here, so no model can ask for either."""

from collections.abc import Callable
from typing import Any

from ..runtime.engine import Engine
from ..runtime.runner import Runner
from ..runtime.validation import check_user_id
from . import archive, erasing
from .erasing import Erased

__all__ = ["Account", "Erased"]


class Account:
    def __init__(self, engine: Engine, runner: Runner, call_tool: Callable[..., Any]) -> None:
        self._engine, self._runner, self._call_tool = engine, runner, call_tool

    def download(self, user_id: str) -> bytes:
        """A zip of JSON and Markdown."""
        check_user_id(user_id)
        return archive.build(self._engine.services, user_id)

    def erase(self, user_id: str) -> Erased:
        """If it fails, what is left is erased by calling it again."""
        check_user_id(user_id)
        with self._runner.held_back(user_id):
            return erasing.erase(self._engine, user_id, self._call_tool)
