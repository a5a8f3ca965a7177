"""The user's entry sheet, from their drafts, and the sentences of it that an interviewer would take up."""

import re
from itertools import zip_longest

from pydantic import BaseModel

from ...context.tokens import clip
from ...errors import ToolError
from ...text.folding import lowered
from ...text.sentences import sentences
from ...tools.contract import Tool
from ...turn import Turn
from .bank import bank
from .progress import Claim

_MOST_ANSWERS, _TOKENS = 3, 1000
_SHORTEST, _LONGEST = 12, 100
_GAP = re.compile(r"[【\[](?:要記入|要確認|fill in|check|待填|待确认)")


class Answer(BaseModel):
    title: str
    company: str
    answers: str
    text: str

    @property
    def topic(self) -> str:
        signs = bank()["sheet"]["topics"]
        texts = map(lowered, (self.answers, self.title, self.text[:80]))
        return next((topic for text in texts for topic, sign in signs.items() if re.search(sign, text)), "effort")

    @property
    def said(self) -> list[str]:
        """A sentence with a gap is not yet the user's."""
        return [each for each in sentences(self.text) if not _GAP.search(each)]


class _Drafts(BaseModel):
    drafts: list[Answer]


_LIST = Tool("draft_list", _Drafts)


async def sheet_for(turn: Turn, company: str, topics: list[str], named: bool) -> list[Answer]:
    """The answers written for this company and for none in particular. Without a company, only if they are `named`."""
    if not (company or named):
        return []
    try:
        found = (await turn.call(_LIST, kind="entry_sheet")).drafts
        if company and found:
            theirs = (await turn.call(_LIST, kind="entry_sheet", company=company)).drafts
            covered = {each.topic for each in theirs}
            found = [*theirs, *(each for each in found if not each.company and each.topic not in covered)]
    except ToolError:
        return []  # The interview can go ahead with its usual questions.
    wanted = [each for each in found if each.topic in topics and each.said]
    return (wanted or [each for each in found if each.said])[:_MOST_ANSWERS]


def as_material(answers: list[Answer]) -> str:
    return "\n".join(f"{each.title}: {clip(''.join(each.said), _TOKENS // len(answers))}" for each in answers)


def claims_in(answers: list[Answer]) -> list[Claim]:
    """Each answer's point, and then each one's result or figure."""
    found = []
    for answer in answers:
        usable = [each.rstrip("。") for each in answer.said if len(each) >= _SHORTEST]
        results = [each for each in usable[1:] if re.search(bank()["sheet"]["result"], each)]
        results.sort(key=lambda each: not re.search(r"\d", each))
        picked = [*(("point", each) for each in usable[:1]), *(("result", each) for each in results[:1])]
        found.append([Claim(topic=answer.topic, about=about, quote=_brief(each)) for about, each in picked])
    return [claim for row in zip_longest(*found) for claim in row if claim]


def _brief(sentence: str) -> str:
    return sentence if len(sentence) <= _LONGEST else f"{sentence[:_LONGEST]}…"
