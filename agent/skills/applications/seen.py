"""What the user has in front of them, which gives "it" and "the first one" their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...turn import Turn
from .request import pending_of
from .tools import APPLICATION_LIST, Application

_EMPLOYERS = 20


@dataclass(frozen=True)
class Seen:
    board: Sequence[Application]
    focus: Sequence[Application]
    """Those that the last reply was about, in its order."""
    employers: Sequence[str]
    """Those that the last reply rated, compared or found, in its order."""

    @classmethod
    async def by(cls, turn: Turn) -> "Seen":
        board = (await turn.call(APPLICATION_LIST)).applications
        by_id = {application.id: application for application in board}
        return cls(board, [by_id[id] for id in pending_of(turn).focus if id in by_id], await _employers(turn))


async def _employers(turn: Turn) -> list[str]:
    data = await turn.last_data()
    shown = data.get("companies") or data.get("companies_to_compare") or [data.get("company")]
    names = (each.get("name") if isinstance(each, dict) else each for each in shown if isinstance(shown, list))
    return [name for name in names if isinstance(name, str)][:_EMPLOYERS]
