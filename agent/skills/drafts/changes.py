"""What changed between two versions. Code finds it; a model only gives reasons."""

import re
from collections.abc import Iterable
from typing import Literal

import regex
from pydantic import BaseModel

from ...text.matching import Matcher
from .tools import Reason

_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}'’]*|\d+|\p{Han}+|[\p{Katakana}ー]+|\X")
_CLAUSE = re.compile(r"[^\n。、，,.!?！？]*[\n。、，,.!?！？]|[^\n。、，,.!?！？]+")
_MOST_PAIRS = 400_000
"""Comparing takes time in the product of the two lengths, so a larger stretch is shown as replaced whole."""
_SPARE_STEPS = 4_000_000
"""Shared by a text's words. Half of English is the space, so a corrected paragraph needs far more than its length."""


class Piece(BaseModel):
    kind: Literal["same", "removed", "added"]
    text: str


def compare(old: str, new: str) -> list[Piece]:
    """Without the added pieces it is `old`, and without the removed ones, `new`."""
    pairs: list[tuple[str, str]] = []
    spare = _SPARE_STEPS // max(len(_WORD.findall(old + new)), 1)
    for before, after in _aligned(_CLAUSE.findall(old), _CLAUSE.findall(new)):
        pairs += [(before, after)] if before == after else _aligned(_WORD.findall(before), _WORD.findall(after), spare)
    pieces = []
    for before, after in _joined(pairs):
        if before == after:
            pieces.append(Piece(kind="same", text=before))
        else:
            pieces += [Piece(kind="removed", text=before), Piece(kind="added", text=after)]
    return [piece for piece in pieces if piece.text]


def _aligned(old: list[str], new: list[str], spare: int = 0) -> list[tuple[str, str]]:
    if len(old) * len(new) > _MOST_PAIRS:
        return [("".join(old), "".join(new))]
    steps = Matcher(old, new, autojunk=False, spare=spare).get_opcodes()
    return [("".join(old[a:b]), "".join(new[c:d])) for _, a, b, c, d in steps]


def _joined(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """A particle or a space that two rewritten stretches happen to share does not split them."""
    joined: list[tuple[str, str]] = []
    for at, (before, after) in enumerate(pairs):
        kept = before == after
        if joined and joined[-1][0] != joined[-1][1]:
            follows = at + 1 < len(pairs) and pairs[at + 1][0] != pairs[at + 1][1]
            if not kept or (follows and re.fullmatch("[ぁ-ん、 ]{1,2}", before)):
                joined[-1] = (joined[-1][0] + before, joined[-1][1] + after)
                continue
        joined.append((before, after))
    return joined


def standing(reasons: Iterable[Reason], old: str, new: str) -> list[Reason]:
    """The reasons for changes that were really made, each without a quotation that is not in its text."""
    kept = []
    for reason in reasons:
        before, after = (words.strip(' \n「」『』"“”…') for words in (reason.before, reason.after))
        taken_out = bool(before) and old.count(before) > new.count(before)
        put_in = bool(after) and new.count(after) > old.count(after)
        if reason.why.strip() and (taken_out or put_in or not (before or after)):
            if (before and before not in old) or (after and after not in new):
                before, after = "", after if put_in else ""
            kept.append(Reason(before=before, after=after, why=reason.why.strip()))
    return kept if old != new else []


def alike(one: str, other: str) -> float:
    """The share of the shorter text's character pairs that the other has too."""
    a, b = ({text[at : at + 2] for at in range(len(text) - 1)} for text in (one, other))
    return len(a & b) / max(1, min(len(a), len(b)))
