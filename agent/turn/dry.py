"""What a turn needs to know when it is a dry replay."""

import math
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from ..storage.given_types import Read


@dataclass
class Dry:
    db: sa.Engine
    """Commits nothing."""
    reads: list[Read]
    """Those of the first run that have not been repeated yet."""
    until: float = math.inf
    """When the message was sent, which for a regenerated one is later than it was first asked."""
    unrecorded: list[str] = field(default_factory=list)
    """What had to be taken as it stands today."""

    def has(self, name: str, arguments: list[Any]) -> bool:
        return any((read["name"], read["arguments"]) == (name, arguments) for read in self.reads)

    def take(self, name: str, arguments: list[Any]) -> Any:
        """Equal reads are answered in order, and the last of them as often as it is asked for."""
        same = [read for read in self.reads if (read["name"], read["arguments"]) == (name, arguments)]
        if len(same) > 1:
            self.reads.remove(same[0])
        return same[0]["result"]

    def lacks(self, what: str) -> None:
        if what not in self.unrecorded:
            self.unrecorded.append(what)
