"""Other packages' skills: the entry point group `madoguchi.skills`, and the parts beside each skill's module."""

import importlib
import importlib.metadata
import importlib.util
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import ConfigError
from .problems import attempt

GROUP = "madoguchi.skills"


@dataclass(frozen=True)
class Plugin:
    name: str
    target: str
    """`module` or `module:attribute`"""

    @property
    def module(self) -> str:
        return self.target.partition(":")[0].strip()

    def declared(self) -> Any:
        return offered(self.module, self.target.partition(":")[2].strip() or "SKILL")


@dataclass(frozen=True)
class Package:
    """Where a plug-in keeps `tools.py`, `migrations/` and `card.py`, each of them optional."""

    plugin: str
    name: str
    folder: Path

    def has(self, module: str) -> bool:
        return (self.folder / f"{module}.py").is_file() or (self.folder / module / "__init__.py").is_file()

    def part(self, module: str, attribute: str) -> Any:
        return offered(f"{self.name}.{module}", attribute)


def offered(module: str, attribute: str) -> Any:
    if not hasattr(imported := importlib.import_module(module), attribute):
        raise ConfigError(f"{module} defines no {attribute}.")
    return getattr(imported, attribute)


def plugins() -> list[Plugin]:
    """By name. Distributions are read one by one, so that one with damaged metadata hides no other."""
    found: dict[str, Plugin] = {}
    for distribution in importlib.metadata.distributions():
        if GROUP in (distribution.read_text("entry_points.txt") or ""):
            with attempt(distribution.name, "skill"):
                for point in distribution.entry_points.select(group=GROUP):
                    found.setdefault(point.value, Plugin(point.name, point.value))
    return sorted(found.values(), key=lambda plugin: (plugin.name, plugin.target))


def packages() -> list[Package]:
    """Each once, however many entry points it has. No skill's module is imported, unless it is an `__init__`."""
    found: dict[str, Package] = {}
    for plugin in plugins():
        with attempt(plugin.name, "skill"):
            spec = importlib.util.find_spec(plugin.module)
            if spec and spec.parent and spec.origin:  # a module outside any package has nothing beside it
                found.setdefault(spec.parent, Package(plugin.name, spec.parent, Path(spec.origin).parent))
    return list(found.values())
