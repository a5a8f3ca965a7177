"""Finds the modules of a package that offer something: pages, cards, commands."""

import importlib
import pkgutil
from typing import Any


def discover(package: str, attribute: str) -> list[Any]:
    """`attribute` of every module in `package` that defines it, in the order of the modules' names."""
    modules = map(importlib.import_module, module_names(package))
    return [getattr(module, attribute) for module in modules if hasattr(module, attribute)]


def module_names(package: str) -> list[str]:
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return sorted(f"{package}.{each.name}" for each in found if not each.name.startswith("_"))
