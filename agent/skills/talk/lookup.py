"""What the word lists can say about a question, when no model can answer it."""

import re

from ...japanese.glosses import gloss, vocabulary
from ...phrase import Phrase
from ...text.markdown import literal

_MOST_WORDS, _LONGEST = 8, 300
_QUOTED = re.compile('[「『“"]([^「」『』“”"]+)[」』”"]')
_JAPANESE = re.compile("[ぁ-ヺー㐀-鿿々]+")
# The words asked about stand before these, or after a colon.
_ABOUT = re.compile(
    "って|とは|の(?:意味|読み|違い)|はどういう|は(?:何|なん)と読|是什么意思|什么意思|怎么[读念用]|的(?:意思|区别)"
)


def glosses(question: str) -> list[Phrase]:
    """A Markdown list item for each listed word that the question is about. It blocks while the dictionary opens."""
    found: dict[str, Phrase] = {}
    for word in (word for words in _subjects(question[:_LONGEST]) for word in vocabulary(words)):
        if word.kind == "word" and (meant := gloss(word)).english:
            head = f"- **{word.base}**" + (f"（{word.base_reading}）" if word.has_kanji else "")
            english, chinese = literal(meant.english), literal(meant.chinese or meant.english)
            found[word.base] = Phrase(f"{head}：{english}", f"{head}: {english}", f"{head}：{chinese}")
    return list(found.values())[:_MOST_WORDS]


def _subjects(question: str) -> list[str]:
    if quoted := _QUOTED.findall(question):
        return [words for each in quoted for words in _JAPANESE.findall(each)]
    before, *after = re.split("[:：]", question, maxsplit=1)
    if after or len(re.findall("[A-Za-z]+", question)) > 1:
        return _JAPANESE.findall(after[0] if after else before)
    about = _ABOUT.search(question)
    return _JAPANESE.findall(question[: about.start()]) if about else []
