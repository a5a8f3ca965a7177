"""A model's corrections, held to what the user really wrote."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from ..text.folding import letters, normal_width
from ..text.matching import Matcher
from ..text.sentences import sentences

_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_LONGEST_COMPARED = 1000
BY_RULE = {"by": "rule"}
"""Marks a correction that no model made."""


class Proposed(BaseModel):
    original: str = Field(description="the student's sentence, copied exactly")
    corrected: str = Field(description="the whole sentence, corrected")
    reason: str = Field(
        "", description="one short sentence, in the language they want explanations in, else the translation language"
    )


def same_wording(one: str, other: str) -> bool:
    """Whether two texts differ in nothing but punctuation, spaces and width."""
    return letters(normal_width(one)) == letters(normal_width(other))


def merge(text: str, proposed: Sequence[Proposed], by_rule: Sequence[dict[str, str]]) -> list[dict[str, str]]:
    """One correction a sentence: the model's, made whole where it gave a fragment, else the rules'.

    What the model corrects in words that are not in this message, such as an earlier one's, is dropped.
    """
    found: dict[str, dict[str, str]] = {}
    written = [sentence for sentence in sentences(text) if _KANA.search(sentence)]
    for item in proposed:
        wrong, right = item.original.strip(), item.corrected.strip()
        if not letters(wrong) or not letters(right) or same_wording(wrong, right):
            continue
        sentence = next((each for each in [*written, text] if wrong in each or same_wording(wrong, each)), "")
        if not _KANA.search(sentence):
            continue
        earlier = found.get(sentence, {"corrected": sentence, "reason": ""})
        whole = same_wording(wrong, sentence) or _alike(right, sentence) > max(_alike(right, wrong), 0.6)
        corrected = right if whole else earlier["corrected"].replace(wrong, right, 1)
        reason = f"{earlier['reason']} {item.reason.strip()}".strip()
        found[sentence] = {"original": sentence, "corrected": corrected, "reason": reason}
    missed = [each for each in by_rule if not any(each["original"] in sentence for sentence in found)]
    return sorted([*found.values(), *missed], key=lambda each: text.find(each["original"]))


def applied(text: str, corrections: Sequence[dict[str, str]]) -> str:
    """The text with its corrections made. Empty if there are none, or if a sentence would still be doubtful."""
    if any("part_of" in correction for correction in corrections):
        return ""
    for correction in corrections:
        text = text.replace(correction["original"], correction["corrected"])
    return text if corrections else ""


def _alike(one: str, other: str) -> float:
    return Matcher(one[:_LONGEST_COMPARED], other[:_LONGEST_COMPARED]).ratio()


def changes(original: str, corrected: str) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The spans that a correction takes out of the original, and those that it puts into the better sentence."""
    if max(len(original), len(corrected)) > _LONGEST_COMPARED:
        return [], []
    edits: list[tuple[int, int, int, int]] = []
    for kind, a, b, c, d in Matcher(original, corrected, False).get_opcodes():
        if kind == "equal":
            continue
        # One kana that both endings happen to share, like the で of いでした and かったです, does not split a change.
        if edits and _KANA.fullmatch(original, edits[-1][1], a):
            a, _, c, _ = edits.pop()
        edits.append((a, b, c, d))
    return [(a, b) for a, b, _, _ in edits if a < b], [(c, d) for _, _, c, d in edits if c < d]
