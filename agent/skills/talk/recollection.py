"""With no model, a question about what the user said before is answered in their own words."""

import asyncio

from ...context.memory.rules import topics_asked
from ...context.memory.words import terms, weight
from ...router.products import dots
from ...turn import Turn
from . import cues

_LONGEST_QUOTE = 200
_MOST_QUOTES = 3


async def recollect(turn: Turn) -> list[str]:
    """The user's own earlier words that best answer their question."""
    recalled = await turn.recall()
    # "リンです" shares neither a word nor much meaning with "What's my name?", but it is filed under the name.
    asked = topics_asked(turn.text)
    filed = [fact.text for fact in reversed(recalled.facts) if fact.topic.partition(":")[0] in asked]
    if filed:
        return [_shortened(text) for text in dict.fromkeys(filed)][:_MOST_QUOTES]
    window = [message.text for message in reversed(turn.state["messages"]) if message.type == "human"]
    hits = [hit.text for hit in sorted(recalled.hits, key=lambda hit: -hit.created_at) if hit.role == "user"]
    facts = [fact.text for fact in recalled.facts]
    # Facts first, then the newest: of equal matches, the first is the one still true.
    said = list(dict.fromkeys([*facts, *(text for text in [*window, *hits] if not cues.is_question(text))]))
    personal = cues.looks_back(turn.text) or cues.is_about_self(turn.text)
    scores = await asyncio.to_thread(_match, turn, said)
    best = max(scores, default=0)
    if best >= (0.3 if personal else 0.6):
        found = [next(text for text, score in zip(said, scores, strict=True) if score >= best * 0.85)]
    else:
        found = facts[:_MOST_QUOTES] if cues.asks_what_is_known(turn.text) else []
    return [_shortened(text) for text in found]


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def _match(turn: Turn, said: list[str]) -> list[float]:
    """The share of the question's words in each text, or their closeness in meaning, which crosses languages."""
    wanted = {term: weight(term) for term in terms(cues.subject_of(turn.text)) if weight(term) >= 0.5}
    shared = [sum(wanted[term] for term in wanted.keys() & terms(text)) / (sum(wanted.values()) or 1) for text in said]
    vectors = turn.embedder.embed([turn.text, *said]) if said else None
    if vectors is None:
        return shared
    nearness = dots(vectors[0], vectors[1:])
    return [words + max(0.0, float(near) - 0.25) for words, near in zip(shared, nearness, strict=True)]
