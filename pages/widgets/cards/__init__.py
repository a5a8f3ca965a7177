"""What stands under a reply's text. A module here, or a plug-in's `card.py`, draws the intents that its CARD names."""

import importlib
from contextlib import suppress
from functools import cache
from typing import Any

import streamlit as st

from agent.errors import ConfigError, MadoguchiError, explain
from agent.plugins.card import Card
from agent.plugins.discovery import module_names
from agent.plugins.installed import packages
from agent.plugins.problems import attempt, report

from .. import safe

__all__ = ["Card", "beside", "check", "render"]

_DRAWN_ALREADY = ("text", "translation", "notice", "choices", "language", "reader", "help_line")
_Cards = dict[str, tuple[Card, str | None]]
"""Intent → its card, and the plug-in that brought it."""


def check() -> None:
    """Finds a plug-in's broken card before a reply needs it. Ours alone can wait for the first reply."""
    if any(package.has("card") for package in packages()):
        _cards()


def beside(intent: str | None, text: str, data: dict[str, Any]) -> str:
    """A reply's text without what its card shows of it."""
    card, _ = _cards().get(intent or "", (None, None))
    if card and card.shows:
        with suppress(Exception):  # imported data may have any shape
            return text.removeprefix(card.shows(data)).strip()
    return text


def render(intent: str | None, data: dict[str, Any], key: str) -> None:
    card, plugin = _cards().get(intent or "", (None, None))
    try:
        (card.render if card else _plain)(data, key)
    except MadoguchiError as error:
        safe.alert(error.phrase)
    except (Exception, SystemExit) as error:  # imported data may have any shape, and must not take the thread down
        explain(error)
        if plugin:  # the error's own words may quote a user's data, and everyone can read Settings
            report(plugin, "card", f"Drawing a reply raised {type(error).__name__}. The details are in the log.")
        _plain(data, key)


@cache
def _cards() -> _Cards:
    cards: _Cards = {}
    for name in module_names(__name__):
        with attempt(name.rpartition(".")[2], "card"):
            if card := getattr(importlib.import_module(name), "CARD", None):
                cards |= dict.fromkeys(card.intents, (card, None))
    for package in packages():
        if package.has("card"):
            with attempt(package.plugin, "card"):
                card = _checked(package.part("card", "CARD"), cards)
                cards |= dict.fromkeys(card.intents, (card, package.plugin))
    return cards


def _checked(card: object, cards: _Cards) -> Card:
    if not isinstance(card, Card) or isinstance(card.intents, str) or not callable(card.render):
        raise ConfigError("CARD must be a madoguchi.Card, with a list of intents and a function.")
    if taken := [intent for intent in card.intents if intent in cards]:
        raise ConfigError(f"The intent {taken[0]!r} has a card already.")
    return card


def _plain(data: dict[str, Any], _key: str) -> None:
    if rest := {name: item for name, item in data.items() if name not in _DRAWN_ALREADY and item not in (None, "", [])}:
        st.html(f'<div class="mg-card">{safe.value(rest)}</div>')
