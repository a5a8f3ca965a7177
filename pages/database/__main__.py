"""Serves the page to this machine alone, whatever Streamlit's settings say."""

import os
import sys
import tomllib
from collections.abc import Iterator
from typing import Any

import streamlit as st

from agent.cli.inspect import HANDED_OVER
from agent.errors import MadoguchiError
from agent.foreign import open_source
from agent.settings import ROOT

from . import page

_LOCAL = {
    "server.address": "127.0.0.1",
    "server.allowedHosts": ["localhost", "127.0.0.1"],
    "server.enableCORS": True,
    "server.corsAllowedOrigins": [],
    "server.enableXsrfProtection": True,
    "server.enableStaticServing": False,
    "browser.serverAddress": "127.0.0.1",
}


def _options(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        yield from _options(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def main() -> None:
    page.render(source)


if __name__ == "__main__":
    try:
        source = open_source(os.environ.pop(HANDED_OVER, ""))
    except MadoguchiError as error:
        sys.exit(f"madoguchi: {error}")
    print(f"Reading {source.name}. Ctrl+C stops.", flush=True)
    usual = dict(_options(tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))))
    st.App(main, on_script_error=page.show_error).run(config=usual | _LOCAL)
