"""The drafts that a message may mean, and how a model is shown them."""

from dataclasses import dataclass
from typing import Any

from ...context.memory.words import whole_words
from ...context.tokens import clip, estimate
from ...errors import ToolError
from ...phrase import Phrase
from ...skill import StateKey
from ...text.folding import fold
from ...tools.employers import FIND_COMPANIES, Mentioned
from ...turn import Turn
from . import cues, tools, wording
from .tools import Draft

KEY = StateKey("drafts", Phrase("下書き", "Drafts", "草稿"), show=("title", "version", "characters"))
MOST_IN_THREAD, _MOST_LISTED = 12, 16
_ROOM, _ANSWERS = 2000, 400  # tokens


@dataclass(frozen=True)
class Shelf:
    drafts: list[Draft]
    """This thread's in the order they came, then the others that best suit the request."""
    current: Draft | None
    whole: set[str]
    """The ids of those whose text a model is shown."""
    scores: dict[str, int]
    everything: list[Draft]

    def likeliest(self) -> list[Draft]:
        """One, or those that the request's words do not tell apart."""
        best = max(self.scores.values(), default=0)
        found = [draft for draft in self.drafts if self.scores[draft.id] == best and best >= 0]
        return [self.current] if self.current in found and self.current else found

    def for_model(self) -> str:
        lines = []
        for at, draft in enumerate(self.drafts, 1):
            about = [draft.kind, draft.company, f"version {draft.version}", wording.size(draft.text, draft.length).en]
            about += [f"saved {draft.updated_at[:10]}", "the current one" * (draft == self.current)]
            lines.append(f"{at}. {draft.title} ({', '.join(filter(None, about))})")
            if draft.id not in self.whole:
                lines.append(f"Not shown. It begins: {' '.join(draft.text[:40].split())}")
                continue
            if draft.answers:
                lines.append(f"<it_answers>{clip(draft.answers, _ANSWERS)}</it_answers>")
            lines.append(f"<draft>\n{draft.text}\n</draft>")
        return "\n".join(["Their drafts:", *lines]) if lines else "They have no drafts yet."


def in_thread(turn: Turn) -> list[dict[str, Any]]:
    kept = turn.state.get(KEY.name)
    return [each for each in kept if isinstance(each, dict) and "id" in each] if isinstance(kept, list) else []


async def employers(turn: Turn, text: str) -> list[Mentioned]:
    try:
        return [each for each in (await turn.call(FIND_COMPANIES, text=text[:600])).mentions if each.sure]
    except ToolError:
        return []  # A draft can do without its company.


async def gather(turn: Turn, request: str, named: list[Mentioned]) -> Shelf:
    everything = (await turn.call(tools.LIST, limit=500, before=turn.key)).drafts
    theirs: set[str] = set()
    for company in named[:2] if everything else ():
        theirs |= {draft.id for draft in (await turn.call(tools.LIST, company=company.text, before=turn.key)).drafts}
    words = set(whole_words(request[:400]))
    kinds = [kind for kind in ("email", "entry_sheet") if cues.has(kind, request)]

    def score(draft: Draft) -> int:
        if kinds and draft.kind not in kinds:
            return -1
        title = fold(draft.title)
        return (
            3 * (draft.id in theirs)
            + 4 * (title in fold(request))
            + sum(len(word) > 1 and word in title for word in words)
        )

    scores, by_id = {draft.id: score(draft) for draft in everything}, {draft.id: draft for draft in everything}
    here = [by_id[each["id"]] for each in in_thread(turn) if each["id"] in by_id]
    current = next((by_id.get(each["id"]) for each in in_thread(turn) if each.get("current")), None)
    others = sorted((draft for draft in everything if draft not in here), key=lambda draft: -scores[draft.id])
    listed = [*here, *others][:_MOST_LISTED]
    whole, room = set(), _ROOM
    for draft in sorted(listed, key=lambda draft: (draft != current, -scores[draft.id])):
        if (cost := estimate(draft.text) + min(estimate(draft.answers), _ANSWERS)) <= room:
            whole.add(draft.id)
            room -= cost
    return Shelf(listed, current, whole, {draft.id: scores[draft.id] for draft in listed}, everything)
