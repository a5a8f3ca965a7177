"""What failed to load in this process, and why. One plug-in's fault stops nothing else."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Literal

from ..errors import MadoguchiError, logger

Part = Literal["skill", "tools", "migrations", "card"]
TOOL = "list_plugin_problems"
"""Gives the tool server's own problems. It is offered only where there is a plug-in or a problem."""


@dataclass(frozen=True)
class Problem:
    plugin: str
    part: Part
    cause: str


_current: dict[Problem, None] = {}
_logged: set[Problem] = set()


def problems() -> list[Problem]:
    return list(_current)


def report(plugin: str, part: Part, cause: str) -> None:
    problem = Problem(plugin, part, cause)
    _current[problem] = None
    if problem not in _logged:
        _logged.add(problem)
        logger.warning("The plug-in %s has a fault in its %s. %s", plugin, part, cause)


def forget(part: Part) -> None:
    """Before that part of every plug-in is loaded anew."""
    for problem in problems():
        if problem.part == part:
            _current.pop(problem, None)


@contextmanager
def attempt(plugin: str, part: Part) -> Iterator[None]:
    """Runs a plug-in's code, and reports its failure instead of raising it."""
    try:
        with redirect_stdout(sys.stderr):  # stdout carries MCP in the server, and JSON in a command
            yield
    except (Exception, SystemExit) as error:
        report(plugin, part, cause_of(error))


def cause_of(error: BaseException) -> str:
    """One line. SQLAlchemy's own text would add the statement."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    error = getattr(error, "orig", None) or error
    words = str(error).strip().partition("\n")[0][:300]
    return words if isinstance(error, MadoguchiError) else f"{type(error).__name__}: {words}".removesuffix(": ")
