"""Employers named by their place in the results: "the second", 上位3社, 前两家."""

import re
from collections.abc import Sequence

from ....text.folding import normal_width
from ....text.numbers import CARDINALS, HAN_NUMBER, ORDINALS, number
from ....tools.employers import Company, Mentioned
from ....turn import Turn
from ..names import in_focus
from ..vocabulary import COMPANY, COMPARE, COMPARING, WORK
from .query import Shown, just_searched, standing

_N = rf"\d{{1,2}}|{HAN_NUMBER}|(?:{'|'.join(CARDINALS[:10])})\b"
# "The second interview" and "my first job" point at no employer.
_ALONE = (
    r"(?: (?:one|company|result)\b"
    r"|(?='s|\s{0,3}(?:$|[^\w\s])| (?:and|or|with|vs|to|is|has|does|like|for|please|pay)\b))"
)
_PLACES = re.compile(
    rf"(?:トップ|上位|最初の|上の|前|\b(?:the )?(?:top|first|best) ?)(?P<top>{_N})"
    r"(?: ?(?:[社つ件家个名位]|companies|results))?"
    rf"|\b(?:the )?(?P<nth>{'|'.join(ORDINALS)}|\d\d?(?:st|nd|rd|th)){_ALONE}"
    rf"|(?:第|#|\bno\. ?|\bnumber )(?P<no>{_N})(?![次志轮回面年週周天\d])(?:[位家个名]|番目?)?"
    rf"|(?P<ja>{_N})(?:番目|つ目|社目|位|(?<!一)番)"
    rf"|(?P<last>\bthe last{_ALONE}|最後の(?:会社)?|最后一[家个])|(?P<first>\bthe top one\b|一番上|最初の会社)"
    r"|(?P<all>\b(?:them|these|those)\b|これら|这几家|这些|它们)",
    re.IGNORECASE,
)
_BARE = re.compile(r"(?<![\w.])\d\d?(?![\w.%])|(?<![\d.])\d\d?(?=[と和跟、を])|(?<=[と和跟、])\d\d?(?![\d.万時小%])")


def pointed(turn: Turn, text: str) -> list[Mentioned]:
    """One mention for each employer meant. Several may have the same words."""
    query, focus, text = standing(turn), in_focus(turn), normal_width(text).strip()
    low = text.lower()
    about_employers = COMPARE.search(low) or COMPANY.search(low) or WORK.search(low)
    if not (query and query.shown and (just_searched(turn) or focus or about_employers)):
        return []
    table = [Shown(id=slot.company or "", name=slot.text) for slot in focus] if len(focus) > 1 else []
    found = []
    meant: Sequence[Shown]
    for match in _PLACES.finditer(text):
        kind = match.lastgroup
        if kind in ("top", "all") and not (COMPARING if kind == "top" else COMPARE).search(low):
            continue  # "the top five" alone asks for a list
        if kind == "all":
            meant = query.shown if just_searched(turn) else []
        elif kind == "last":
            meant = (table or query.shown)[-1:]
        else:
            count = 1 if kind == "first" else number(re.sub(r"(?<=\d)\D+", "", match[str(kind)]))
            # Right after a comparison, "the second" is its second column.
            rows, skipped = (table, 0) if count <= len(table) and kind != "top" else (query.shown, query.offset)
            meant = _at(rows, 1 - skipped if kind == "top" else count - skipped, count - skipped)
        found += [_mention(match, each) for each in meant]
    if not found and (just_searched(turn) or focus) and COMPARE.search(low):  # "compare 1 and 3"
        for match in _BARE.finditer(text):
            place = int(match[0]) - query.offset
            found += [_mention(match, each) for each in _at(query.shown, place, place)]
    return found


def _at(rows: Sequence[Shown], first: int, last: int) -> Sequence[Shown]:
    return rows[first - 1 : last] if first > 0 else []


def _mention(match: re.Match[str], shown: Shown) -> Mentioned:
    company = Company(id=shown.id, name=shown.name, short_name=shown.name)
    span = {"text": match[0], "start": match.start(), "end": match.end()}
    return Mentioned.model_validate(
        span | {"company": company, "candidates": [], "known": True, "sure": True, "related": False}
    )
