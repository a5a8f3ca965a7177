"""Gathers the tools: a subpackage or a plug-in has a `tools.py` with `register(server)`."""

import asyncio
import pkgutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from pydantic import BaseModel

from agent.errors import ConfigError
from agent.plugins.installed import Package, packages
from agent.plugins.problems import TOOL, Problem, attempt, forget, problems
from agent.plugins.tables import with_tables

from .database import database

_DUPLICATE = "Component already exists: tool:"


class Problems(BaseModel):
    problems: list[Problem]


def list_plugin_problems() -> Problems:
    """The plug-ins whose tools or tables could not be loaded, each with the cause."""
    return Problems(problems=[problem for problem in problems() if problem.part in ("tools", "migrations")])


def gather(server: FastMCP) -> None:
    """Ours first, so that no plug-in takes a name of ours. `server` must refuse a name that it has."""
    forget("tools")
    here, plugins = Path(__file__).parent, packages()
    found = (each.name for each in pkgutil.iter_modules([str(here)]) if each.ispkg)
    ours = [Package(name, f"{__package__}.{name}", here / name) for name in found]
    if with_tables():
        with suppress(ToolError):  # the database's own fault is told by each call that needs it
            database()
    without_tables = {problem.plugin for problem in problems() if problem.part == "migrations"}
    server.tool(list_plugin_problems, name=TOOL, annotations={"readOnlyHint": True})
    for package in (*ours, *(each for each in plugins if each.plugin not in without_tables)):
        if package.has("tools"):
            with attempt(package.plugin, "tools"):
                _register(server, package)
    if not plugins and not list_plugin_problems().problems:
        server.local_provider.remove_tool(TOOL)


def _register(server: FastMCP, package: Package) -> None:
    """All of its tools, or none."""
    before = _names(server)
    try:
        package.part("tools", "register")(server)
        if odd := [name for name in _names(server) - before if "__" in name]:
            raise ConfigError(f"The tool name {odd[0]!r} has __ in it, which marks another server's. Rename it.")
    except BaseException as error:
        for name in _names(server) - before:
            server.local_provider.remove_tool(name)
        if str(error).startswith(_DUPLICATE):
            name = str(error).removeprefix(_DUPLICATE).partition("@")[0]
            raise ConfigError(f"The tool name {name!r} is taken. Give that tool another.") from None
        raise


def _names(server: FastMCP) -> set[str]:
    with ThreadPoolExecutor(1) as aside:  # FastMCP lists only in a coroutine, and this thread may have a loop running
        return {tool.name for tool in aside.submit(asyncio.run, server.local_provider.list_tools()).result()}
