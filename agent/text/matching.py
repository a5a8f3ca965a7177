"""difflib's comparison, for texts that anyone may have written."""

from collections.abc import Hashable, Sequence
from difflib import Match, SequenceMatcher
from typing import Any

_STEPS_AN_ITEM = 200


class Matcher(SequenceMatcher[Any]):
    """On texts that repeat themselves difflib takes cubic time. Past a linear budget, what is left counts as unlike."""

    b2j: dict[Hashable, list[int]]

    def __init__(
        self, one: Sequence[Hashable], other: Sequence[Hashable], autojunk: bool = True, spare: int = 0
    ) -> None:
        """`spare` are further steps for each item."""
        super().__init__(None, one, other, autojunk)
        self._one, self._left = one, (_STEPS_AN_ITEM + spare) * (len(one) + len(other))

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        if self._left >= 0:
            self._left -= sum(1 + len(self.b2j.get(item, ())) for item in self._one[alo:ahi])
        return super().find_longest_match(alo, ahi, blo, bhi) if self._left >= 0 else Match(alo, blo, 0)
