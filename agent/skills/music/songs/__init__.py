"""A list of well-known songs, what a request asks of it, and the rules against repeats."""

from .choice import Pick, is_allowed, pick_from_list, remember, spellings
from .count import MOST_SONGS, counted
from .wish import Wish, asks_about_the_song, asks_for_another, read_wish

__all__ = [
    "MOST_SONGS",
    "Pick",
    "Wish",
    "asks_about_the_song",
    "asks_for_another",
    "counted",
    "is_allowed",
    "pick_from_list",
    "read_wish",
    "remember",
    "spellings",
]
