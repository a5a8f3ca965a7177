"""Finds the modules of a package that offer something: skills, pages, cards, commands."""

import importlib
import importlib.util
import pkgutil
from typing import Any


def discover(package: str, attribute: str, inside: str = "") -> list[Any]:
    """`attribute` of every module in `package` that defines it, in the order of the modules' names."""
    modules = map(importlib.import_module, module_names(package, inside))
    return [getattr(module, attribute) for module in modules if hasattr(module, attribute)]


def module_names(package: str, inside: str = "") -> list[str]:
    """A subpackage that has a module named `inside` is represented by that module."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    names = sorted((f"{package}.{each.name}", each.ispkg) for each in found if not each.name.startswith("_"))
    return [
        f"{name}.{inside}" if inside and is_package and importlib.util.find_spec(f"{name}.{inside}") else name
        for name, is_package in names
    ]
