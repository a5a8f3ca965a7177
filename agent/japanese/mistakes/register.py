"""Expressions that are fine among friends and out of place in an interview."""

import re
from collections.abc import Iterator

from ...text.sentences import sentences
from .sentence import Sentence

_CASUAL_WORDS = re.compile(
    "俺|おれ|僕|ぼく|あたし|お前|[めむ]っ?ちゃ(?:くちゃ)?|マジ|まじ|ガチ|(?:やば|ヤバ)(?:い|かっ|く)|すげ[えー]|すっごく"
    "|ぶっちゃけ|やっぱり?|ちょっと|いろんな|あんまり?|ほんと|バイト|うん|ううん|ごめん|[こそあど]っち|超"
)
_CONTRACTIONS = frozenset(["ちゃう", "じゃう", "てる", "でる", "とく", "っす"])
_CASUAL_PARTICLES = frozenset(["けど", "じゃん", "っけ", "って"])
_WITHOUT_RA = re.compile("(?:見|来|食べ|寝|起き|出|着|決め|考え|続け|覚え|教え|始め|受け|答え)れる")
_POLITE = re.compile("です|でし[たょ]|ま[すせ]|まし[たてょ]|ください|下さい")
_QUOTED = re.compile("[「『][^」』]{0,300}+[」』]")
_LONGEST_SENTENCE = 400
"""Of a longer one only the end is read: from each word the rules walk to the edges of its phrase."""


def casual_forms(text: str) -> list[str]:
    """Slang, contractions and plain sentence endings, quoted as they stand in the text, each once."""
    own = (_QUOTED.sub(_blank, each)[-_LONGEST_SENTENCE:] for each in sentences(text))
    found = (form for each in own for form in _casual(Sentence(each)))
    return list(dict.fromkeys(form for form in found if form in text))


def _blank(quote: re.Match[str]) -> str:
    return "＿" * len(quote[0])


def _casual(s: Sentence) -> Iterator[str]:
    for i, token in s:
        if _CASUAL_WORDS.fullmatch(token.surface) and not (
            token.surface == "超" and s[i + 1].kind not in ("形容詞", "形状詞")
        ):
            yield token.lemma if token.kind == "形容詞" and token.lemma in s.text else token.surface
        elif (
            (token.kind == "助動詞" and (token.lemma in _CONTRACTIONS or token.surface == "っす"))
            or (token.kind == "助詞" and token.surface in _CASUAL_PARTICLES)
            or (token.kind == "動詞" and _WITHOUT_RA.fullmatch(token.lemma) and s[i + 1].surface != "ば")
        ):
            yield _phrase(s, i)
    last = len(s.tokens) - 1
    while s[last].kind in ("補助記号", "記号") or s[last].pos[1] == "終助詞" or s[last].pos[1] == "接続助詞":
        last -= 1
    if s[last].kind in ("動詞", "形容詞", "助動詞") and s[last].form.startswith(("終止", "連体", "意志")):
        ending = _phrase(s, last)
        if not _POLITE.search(ending):
            yield ending


def _phrase(s: Sentence, index: int) -> str:
    """The word at `index` with the word it hangs on and the endings after it."""
    first = last = index
    while first > 0 and (
        s[first].kind in ("助動詞", "助詞", "接尾辞")
        or (
            s[first].pos[1] == "非自立可能" and (s.particle(first - 1, "て", "で") or s[first - 1].pos[2] == "サ変可能")
        )
    ):
        first -= 1
    while s[last + 1].kind == "助動詞" or s[last + 1].pos[1] == "終助詞":
        last += 1
    return s.text[s[first].start : s[last].end]
