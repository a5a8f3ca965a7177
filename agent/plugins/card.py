"""What a card declares. It needs no Streamlit, so that a program without pages can import a plug-in whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Card:
    intents: Sequence[str]
    render: Callable[[dict[str, Any], str], None]
    """Takes the reply's data, and a prefix for the keys of its widgets."""
    shows: Callable[[dict[str, Any]], str] | None = None
    """The start of the reply's text that the card draws itself, as typed. The chat leaves it out above the card."""
