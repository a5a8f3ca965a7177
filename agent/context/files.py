"""Files in a prompt: fenced as data, and cut to the passages that bear on the message. Pure."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from ..files import Attachment
from ..text.folding import fold
from .tokens import estimate

MOST_TOKENS = 30_000
GAP = "[…]"
_PASSAGE = 300  # characters
_FENCE = re.compile(r"[<＜](?=\s{0,9}/?\s{0,9}(?:file|context)\b)", re.IGNORECASE)
_TERM = re.compile(r"[a-z]{3,}|\d+|(?=([^\W\x00-\x7f]{2}))")
_SOME = f"Only a part of it is shown, and {GAP} marks what is left out. Do not say that it lacks something.\n"


def fenced(files: Sequence[Attachment], about: str, room: int) -> tuple[str, bool]:
    """The files within `room` tokens, and whether some of their text was left out."""
    blocks, cut = {}, False
    room = min(room, MOST_TOKENS)
    # The short ones first, so that what they do not need goes to the long ones.
    for done, (place, file) in enumerate(sorted(enumerate(files), key=lambda each: len(each[1].whole))):
        name, text = (_FENCE.sub("‹", each) for each in (file.name.replace('"', "'"), file.whole))
        frame = f'<file name="{name}">\n', "\n</file>"
        share = room // (len(files) - done) - estimate("".join(frame)) - 2
        if estimate(text) > share:
            text, cut = _SOME + chosen(text, about, share - estimate(_SOME)), True
        blocks[place] = text.join(frame)
        room -= estimate(blocks[place]) + 1
    return "\n".join(blocks[place] for place in sorted(blocks)), cut


def passages(text: str) -> list[str]:
    """Whole lines where they are short enough. They join up to the text."""
    found = [""]
    for piece in re.findall(rf"[^\n]{{1,{_PASSAGE}}}\n*|\n+", text):
        if len(found[-1]) + len(piece) > _PASSAGE and found[-1]:
            found.append("")
        found[-1] += piece
    return found


def bearing(parts: Sequence[str], about: str) -> list[float]:
    """How much each part shares with `about`. A term that few parts have counts for more."""
    wanted = _terms(about)
    shared = [_terms(part) & wanted for part in parts]
    spread = Counter(term for terms in shared for term in terms)
    return [sum(math.log((len(parts) + 1) / spread[term]) for term in terms) for terms in shared]


def chosen(text: str, about: str, room: int) -> str:
    """The opening, the passages that bear on `about` with what follows each, and then others from all through it."""
    parts = passages(text)
    own = bearing(parts, about)
    scores = [max(score, before / 2) for score, before in zip(own, [0, *own], strict=False)]
    kept = set()
    # Reversed binary digits order the places so that any first few are evenly spread.
    for at in sorted(range(len(parts)), key=lambda at: (at > 0, -scores[at], f"{at:016b}"[::-1])):
        if (cost := estimate(parts[at]) + estimate(GAP) + 1) <= room - 3:
            kept.add(at)
            room -= cost
    return "".join(part if at in kept else f"{GAP}\n" * (at - 1 in kept) for at, part in enumerate(parts)).strip()


def _terms(text: str) -> set[str]:
    """Pairs of CJK characters, and four letters of an English word, so that "grading" meets "grades"."""
    return {term[1] or term[0][:4] for term in _TERM.finditer(fold(text))}
