"""Before routing: a search with criteria, or a change to the thread's search."""

from ....skill import Hint
from ....turn import Turn
from ..names import in_focus
from ..vocabulary import asks
from . import rules
from .flow import by_rules
from .query import better_side, just_searched, standing


async def weigh(turn: Turn) -> Hint | None:
    # The words decide first, so that most turns call no tool.
    if not _claim(turn, rules.read(turn.text)):
        return None
    ruled, names = await by_rules(turn)
    return None if names else _claim(turn, ruled)


def _claim(turn: Turn, ruled: rules.Ruled) -> Hint | None:
    change, follows = ruled.change, just_searched(turn)
    if follows and ruled.plain and (change.has_criteria or change.count or change.action == "more"):
        return Hint(1.1, "It changes the search just made.")
    # A search seldom asks for much overtime. A complaint does speak of it.
    figures = bool(change.sort) or any(w.value is not None or w.side == better_side(w.metric) for w in change.wishes)
    comparing = len(in_focus(turn)) > 1 and not (change.industries or change.prefectures or change.count)
    if (
        ruled.plural
        and not comparing
        and (figures or (ruled.plain and not change.wishes and (change.has_criteria or change.count)))
    ):
        return Hint(1.1 if ruled.plain else 0.5, "It asks for employers by criteria.")
    # After a card, 残業が少ないのは？ is about the card. An industry or a limit is not.
    limits = any(wish.value is not None for wish in change.wishes) and not turn.text.rstrip().endswith(("?", "？"))
    scope = change.industries or change.prefectures or change.not_prefectures or change.drop or change.loosen
    if standing(turn) and in_focus(turn) and ruled.plain and (scope or (limits and ruled.bounded)):
        return Hint(1.1, "It goes back to the thread's search.")
    if follows and (change.has_criteria or ruled.plural or ruled.within or (turn.has_model and asks(turn.text))):
        return Hint(0.7, "It follows the search just made.")
    return None
