"""Long-term memory for each user, across threads: past messages and lasting facts."""

from .facts import WISH, Fact
from .memory import Memory
from .recalled import Hit, Recalled
from .roles import in_role
from .rules import LONGEST_FACT
from .veil import Veil
from .words import matches

__all__ = ["LONGEST_FACT", "WISH", "Fact", "Hit", "Memory", "Recalled", "Veil", "in_role", "matches"]
