"""What the user has in front of them, which gives "it", "#2" and "the first one" their meaning."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import ValidationError

from ...turn import Turn
from .card import Item, Listing
from .questions import Pending

INTENT = "kadai.reminder"


@dataclass(frozen=True)
class Seen:
    listed: Sequence[Item]
    """The open deadlines, as this thread last numbered them."""
    lines: Sequence[Item] | None
    """The last reply's card. None if another skill made that reply."""
    focus: Sequence[str]
    """The ids of what the last reply was about."""

    @classmethod
    async def by(cls, turn: Turn) -> "Seen":
        lines = None
        with suppress(ValidationError):
            lines = Listing.model_validate(await turn.last_data()).lines
        return cls(listed_in(turn), lines, pending_of(turn).focus)

    def meant_by(self, numbers: Sequence[int], by_place: bool, pool: Sequence[Item]) -> tuple[list[str], bool]:
        """The id for each number, or "", and whether the user had those lines before them."""
        if by_place:
            lines = dict(enumerate(self.lines or self.listed or pool, 1))
            saw = bool(self.lines)
        else:
            lines = {item.number: item for item in [*(self.listed or pool), *(self.lines or ())]}
            shown = self.listed if self.lines is None else self.lines
            saw = set(numbers) <= {item.number for item in shown}
        return [lines[number].id if number in lines else "" for number in numbers], saw


def listed_in(turn: Turn) -> list[Item]:
    items = []
    for stored in turn.state["kadai_list"]:
        with suppress(ValidationError):  # edited in the inspector
            items.append(Item.model_validate(stored))
    return items


def pending_of(turn: Turn) -> Pending:
    return turn.pending_as(Pending, under=INTENT) or Pending()
