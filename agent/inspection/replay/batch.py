"""A set of turns to replay, one after another."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ...errors import BadInput, Conflict, NotFound
from ..finding import FoundTurn
from .changes import totals
from .report import Replayed, ReplayedSet, Skipped


@dataclass
class Batch:
    """Each step of an iteration replays a turn, or gives None for one that is skipped. A later one goes on."""

    replay: Callable[[FoundTurn], Replayed]
    found: Sequence[FoundTurn]
    matching: int
    turns: list[Replayed] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    _stepping: threading.Lock = field(default_factory=threading.Lock)

    @property
    def done(self) -> int:
        return len(self.turns) + len(self.skipped)

    def __iter__(self) -> Iterator[Replayed | None]:
        while True:
            with self._stepping:  # a page's next run may begin while this one waits for the model
                if self.done >= len(self.found):
                    return
                replayed = self._step(self.found[self.done])
            yield replayed

    def report(self) -> ReplayedSet:
        """Of the turns so far."""
        return ReplayedSet(turns=self.turns, skipped=self.skipped, totals=totals(self.turns, self.matching))

    def _step(self, turn: FoundTurn) -> Replayed | None:
        try:
            self.turns.append(self.replay(turn))
        except (BadInput, Conflict, NotFound) as error:
            self.skipped.append(Skipped(session_id=turn.thread_id, turn=turn.turn, cause=str(error)))
            return None
        return self.turns[-1]
