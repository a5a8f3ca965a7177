"""What stands under a reply's text. Any module here that defines `CARD` draws the intents it names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import streamlit as st

from agent.errors import MadoguchiError, explain
from agent.plugins.discovery import discover

from .. import safe

_DRAWN_ALREADY = ("text", "translation", "notice", "choices")


@dataclass(frozen=True)
class Card:
    intents: Sequence[str]
    render: Callable[[dict[str, Any], str], None]
    """Takes the reply's data, and a prefix for the keys of its widgets."""


@cache
def _cards() -> dict[str, Card]:
    return {intent: card for card in discover(__name__, "CARD") for intent in card.intents}


def render(intent: str | None, data: dict[str, Any], key: str) -> None:
    card = _cards().get(intent or "")
    try:
        (card.render if card else _plain)(data, key)
    except MadoguchiError as error:
        safe.alert(error.phrase)
    except Exception as error:  # imported data may have any shape, and one reply must not take the thread down
        explain(error)
        _plain(data, key)


def _plain(data: dict[str, Any], _key: str) -> None:
    if rest := {name: item for name, item in data.items() if name not in _DRAWN_ALREADY and item not in (None, "", [])}:
        st.html(f'<div class="mg-card">{safe.value(rest)}</div>')
