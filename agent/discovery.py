"""Finds the modules of a package that offer something: skills, pages, cards, commands."""

import importlib
import pkgutil
from typing import Any


def discover(package: str, attribute: str) -> list[Any]:
    """`attribute` of every module in `package` that defines it, in the order of the modules' names."""
    names = sorted(module.name for module in pkgutil.iter_modules(importlib.import_module(package).__path__))
    modules = (importlib.import_module(f"{package}.{name}") for name in names if not name.startswith("_"))
    return [getattr(module, attribute) for module in modules if hasattr(module, attribute)]
