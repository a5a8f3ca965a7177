"""Gathers the tools: each subpackage has a `tools.py` with `register(server)`."""

import importlib
import pkgutil
from pathlib import Path

from fastmcp import FastMCP


def build_server() -> FastMCP:
    server = FastMCP("madoguchi", mask_error_details=True)
    for package in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if package.ispkg:
            importlib.import_module(f"{__package__}.{package.name}.tools").register(server)
    return server
