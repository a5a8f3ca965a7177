"""Reads turn records, forks and replays threads, and moves them in and out as files."""

from .records import Fate, Inspection, mark_of

__all__ = ["Fate", "Inspection", "mark_of"]
