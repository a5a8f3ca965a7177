"""Long-term memory for each user, across threads: past messages and lasting facts."""

from .facts import Fact
from .memory import Hit, Memory, Recalled
from .rules import LONGEST_FACT
from .words import matches

__all__ = ["LONGEST_FACT", "Fact", "Hit", "Memory", "Recalled", "matches"]
