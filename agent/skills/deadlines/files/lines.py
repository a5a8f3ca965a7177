"""A file as lines that each say one thing: a sentence, a field, or a whole row of a schedule."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ....text.sentences import split_sentences
from ..tools import Mention

_LONGEST, _MOST_IN_A_ROW = 600, 4
_SESSION = re.compile(r"第\s?(\d\d?)\s?[回週周]|\b(?:week|session|class|lecture) (\d\d?)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"(\d\d?)[.\t ]")
# A Japanese mail breaks its lines between phrases.
_GOES_ON = re.compile(r"(?:[ぁ-ん]、|[をにはがでのて]|より|から)$")
_NEW_ITEM = re.compile(r"\W|[①-⑳]|[^:：\d]{1,8}[:：]")


@dataclass
class Line:
    text: str
    mentions: list[Mention] = field(default_factory=list)
    """All that it has, placed in `text`. Those without a `problem` are days to come."""

    @property
    def coming(self) -> list[Mention]:
        return [mention for mention in self.mentions if not mention.problem]


def split(text: str) -> Iterator[str]:
    joined: list[str] = []
    for line in map(str.strip, text.splitlines()):
        if (
            line
            and joined
            and len(joined[-1]) < _LONGEST
            and _GOES_ON.search(joined[-1][-2:])
            and not _NEW_ITEM.match(line)
        ):
            joined[-1] += line
        else:
            joined.append(line)
    for line in joined:
        for part in split_sentences(line, "prose") if len(line) > _LONGEST else [line]:
            yield from (part[at : at + _LONGEST] for at in range(0, len(part), _LONGEST))


def session_of(line: Line) -> int | None:
    """The number of a schedule's row, which its date follows."""
    row = _SESSION.match(line.text) or _NUMBERED.match(line.text)
    dated = row and any(each.date and row.end() <= each.start < row.end() + 4 for each in line.mentions[:1])
    return int(next(filter(None, row.groups()))) if row and dated else None


def whole_rows(lines: Sequence[Line]) -> list[Line]:
    """The few undated lines between one session's row and the next are the rest of its cells."""
    whole: list[Line] = []
    last = -1
    for line in lines:
        rest, number = whole[last + 1 : last + 2 + _MOST_IN_A_ROW], session_of(line)
        follows = number and last >= 0 and session_of(whole[last]) == number - 1 and len(rest) <= _MOST_IN_A_ROW
        if follows and not any(each.mentions or _SESSION.match(each.text) for each in rest):
            whole[last:] = [Line(" ".join(each.text for each in whole[last:]), whole[last].mentions)]
        last = len(whole) if number else last
        whole.append(line)
    return whole


def date_sessions(lines: Sequence[Line]) -> None:
    """ "Due in week 14" gets the date that the schedule gives week 14, if it gives one only."""
    rows: dict[int, list[Mention]] = {}
    for line in lines:
        if number := session_of(line):
            rows.setdefault(number, []).append(line.mentions[0])
    for line in lines:
        if not any(each.problem != "vague" for each in line.mentions):
            for named in _SESSION.finditer(line.text, 1):
                if len(days := rows.get(int(named[1] or named[2]), [])) == 1:
                    place = {"start": named.start(), "end": named.end(), "text": named[0], "time": None}
                    line.mentions = [each for each in line.mentions if not each.problem] + [
                        days[0].model_copy(update=place)
                    ]
