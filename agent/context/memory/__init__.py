"""Long-term memory for each user, across threads: past messages and lasting facts."""

from .facts import Fact
from .memory import Hit, Memory, Recalled

__all__ = ["Fact", "Hit", "Memory", "Recalled"]
