"""The user's own text, such as an entry sheet, on which they want to be interviewed."""

from ...context.memory.excerpt import excerpt
from ...context.memory.words import whole_words
from ...context.tokens import estimate
from ...turn import Turn

_SHORTEST, _LONGEST = 80, 700  # tokens


async def material_for(turn: Turn, focus: str) -> str:
    """The text that has most of the focus's words, if it has a fair share of them. Of equals, this thread's newest."""
    recalled = await turn.recall()
    said = [turn.text, *(each.text for each in reversed(turn.state["messages"]) if each.type == "human")]
    said += [hit.text for hit in (*recalled.hits, *recalled.further) if hit.role == "user"]
    wanted = set(whole_words(focus))
    shared = {text: len(wanted.intersection(whole_words(text))) for text in said if estimate(text) >= _SHORTEST}
    best = max(shared, key=shared.__getitem__, default="")
    return excerpt(best, focus, _LONGEST) if best and shared[best] >= max(2, len(wanted) / 4) else ""
