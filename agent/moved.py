"""Modules keep importing under the paths that a release had. The old path gives the very same module."""

import importlib
import importlib.util
import sys
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# A package's row covers its modules.
MOVED = {
    "agent.companies": "agent.skills.companies",
    "agent.deadlines": "agent.skills.deadlines",
    "agent.discovery": "agent.plugins.discovery",
    "agent.engine": "agent.runtime.engine",
    "agent.failure": "agent.errors",
    "agent.feed_address": "agent.skills.deadlines.feed_address",
    "agent.housekeeping": "agent.runtime.housekeeping",
    "agent.japanese.cues": "agent.skills.talk.cues",
    "agent.japanese.practice": "agent.skills.talk.practice",
    "agent.live": "agent.runtime.live",
    "agent.notebook": "agent.storage.notebook",
    "agent.rate": "agent.runtime.limits",
    "agent.record": "agent.storage.record",
    "agent.research": "agent.skills.research",
    "agent.runner": "agent.runtime.runner",
    "agent.secrets": "agent.text.secrets",
    "agent.skills._company_hints": "agent.skills.companies.hints",
    "agent.skills._company_names": "agent.skills.companies.names",
    "agent.skills._company_replies": "agent.skills.companies.replies",
    "agent.skills._guided": "agent.skills.talk.guided",
    "agent.skills.company_comparison": "agent.skills.companies.comparison",
    "agent.skills.company_rating": "agent.skills.companies.rating",
    "agent.skills.kadai": "agent.skills.deadlines.skill",
    "agent.skills.knowledge": "agent.skills.research.skill",
    "agent.skills.talk.language": "agent.reading.language",
    "agent.songs": "agent.skills.music.songs",
    "agent.studio": "agent.runtime.studio",
    "agent.summariser": "agent.runtime.summariser",
    "agent.tool_match": "agent.router.tool_match",
    "agent.tracing": "agent.runtime.tracing",
    "agent.transfer": "agent.inspection.transfer",
    "agent.travel": "agent.inspection.travel",
    "agent.validation": "agent.runtime.validation",
    "mcp_server.kadai": "mcp_server.deadlines",
    "mcp_server.knowledge": "mcp_server.research",
    "mcp_server.music.track": "agent.skills.music.tools",
    "pages.knowledge": "pages.research",
    "pages.widgets.cards.knowledge": "pages.widgets.cards.research",
    "pages.widgets.deadline_import": "pages.deadlines.importing",
    "pages.widgets.inspector": "pages.inspector",
    "pages.widgets.model_settings": "pages.settings.models",
    "pages.widgets.reminders": "pages.deadlines.reminders",
    "pages.widgets.server_form": "pages.tools.server_form",
    "pages.widgets.tool_form": "pages.tools.tool_form",
}
_WHEEL = __name__.removesuffix("agent.moved")
"""`madoguchi.` where an installed copy is used as a library."""


def new_path(name: str) -> str | None:
    if not name.startswith(_WHEEL):
        return None
    old = path = name.removeprefix(_WHEEL)
    while old and old not in MOVED:
        old = old.rpartition(".")[0]
    return f"{_WHEEL}{MOVED[old]}{path.removeprefix(old)}" if old else None


class OldPaths(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, loader_state=new) if (new := new_path(name)) else None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)


def names_of(package: str, module: str) -> Callable[[str], Any]:
    """The `__getattr__` of a package whose path was that of `module`. It imports nothing until it is asked."""

    def look_up(name: str) -> Any:
        if name.startswith("__") or importlib.util.find_spec(f"{package}.{name}"):
            raise AttributeError(name)
        return getattr(importlib.import_module(f"{package}.{module}"), name)

    return look_up
