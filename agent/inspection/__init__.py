"""Reads turn records, forks and replays threads, and moves them in and out as files."""

from .records import Fate, Inspection, mark_of
from .report import TurnReport

__all__ = ["Fate", "Inspection", "TurnReport", "mark_of"]
