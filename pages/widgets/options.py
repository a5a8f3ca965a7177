"""Buttons labelled with untrusted text, which `st.button` would read as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from agent.phrase import detect_language


@dataclass(frozen=True)
class Option:
    id: str
    label: str
    note: str = ""
    note_language: str = ""


@cache
def _component() -> Any:
    script = (Path(__file__).with_name("scripts") / "options.js").read_text("utf-8")
    html = '<div class="mg-options">\n</div>'
    return st.components.v2.component("madoguchi_options", html=html, js=script, isolate_styles=False)


def pick(
    options: Sequence[Option],
    key: str,
    *,
    layout: Literal["chips", "list", "tiles"] = "chips",
    selected: str | None = None,
    actions: Sequence[tuple[str, str, str]] = (),
) -> tuple[str, str] | None:
    """The id and the action just clicked; the action is "" for the option itself.

    Each of `actions` is a name, a Material icon's name and a title.
    """
    # Tuples: to see whether a list or a dict in `data` is a table, Streamlit would import 60 MB of pandas.
    listed = tuple(vars(option) | {"lang": detect_language(option.label)} for option in options)
    data = {"options": listed, "layout": layout, "selected": selected, "actions": tuple(actions)}
    picked = _component()(key=key.replace("__", "_"), data=data, on_picked_change=lambda: None).picked
    handled = st.session_state.setdefault("_clicks_handled", set())
    if not picked or picked["click"] in handled:
        return None
    handled.add(picked["click"])
    return picked["id"], picked["action"]
