"""Long-term memory for each user, across threads: past messages and lasting facts."""

from .facts import WISH, Fact
from .memory import Hit, Memory, Recalled
from .roles import in_role
from .rules import LONGEST_FACT
from .words import matches

__all__ = ["LONGEST_FACT", "WISH", "Fact", "Hit", "Memory", "Recalled", "in_role", "matches"]
