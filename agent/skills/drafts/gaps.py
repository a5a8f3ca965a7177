"""The marks in a draft's text: an email's subject line, and gaps for facts that only the user can give."""

import re

from ...phrase import Language

GAP = re.compile(
    r"[【\[［〔](?:要記入|要確認|fill in|check|待填|待确认) ?[:：] ?([^【】\[\]［］〔〕\n]{1,80})[】\]］〕]|[〇○◯]{2,}",
    re.I,
)
SUBJECT = re.compile(r"\A(?:件名|subject|主题|标题) ?[:：] *(.*)\n*", re.I)
NO_ANSWER = "【要記入：回答】"
_MISSING: dict[Language, str] = {"ja": "【要記入：{}】", "en": "[fill in: {}]", "zh": "【待填：{}】"}
_DOUBTFUL: dict[Language, str] = {"ja": "【要確認：{}】", "en": "[check: {}]", "zh": "【待确认：{}】"}


def missing(what: str, language: Language = "ja") -> str:
    return _MISSING[language].format(what)


def doubtful(words: str, language: Language) -> str:
    return _DOUBTFUL[language].format(words)


def gaps_in(text: str) -> list[str]:
    return list(dict.fromkeys(match[1] or match[0] for match in GAP.finditer(text)))


def blanked(text: str) -> str:
    """Without the gaps' words. Positions do not move."""
    return GAP.sub(lambda gap: "＿" * len(gap[0]), text)
