"""The words by which a fact is known again in other text. They are digests, so they can outlive the fact. Pure."""

import re
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from ...text.folding import fold, normal_width
from ...text.sentences import split_sentences
from ..withholding import GAP
from .rules import clauses
from .words import CONTENT, terms, weight

Terms = frozenset[int]

# How people say a fact, as against what they say.
_FRAME_EN = """name call live move study major student university college school work job part time like love enjoy hate
dislike favourite favorite hobby allergic allergy eat drink number year old born come came go get got make take use want
hope plan become dream goal pass level language native japan japanese explain answer reply write speak always never new
longer anymore really actually still currently usually every day one thing please cannot"""
_FRAME_CJK = re.compile(
    "アレルギー|アルバイト|バイト|日本語|誕生日|引っ?越|留学生|大学院?|学生|学校|学部|名前|出身|専攻|専門|勉強|趣味|番号|苦手"
    "|将来|目標|仕事|合格|母語|説明|日本|一番|好き|嫌い|名字|来自|专业|学习|喜欢|讨厌|过敏|爱好|工作|打工|生日|号码|解释|回答"
    "|现在|以后|日语|[私僕俺我住学働飼食飲申来歳才岁搬叫吃喝养读]"
)
_ZH_GRAMMAR = re.compile("[的了是在对和很也到请用不只个最]")
_RUN = re.compile(r"([㐀-鿿々]+)|([ァ-ヺー]{2,})|([^\W_ぁ-ヺー㐀-鿿々]+)")
_KANA = re.compile("[ぁ-ヺ]")
_PARTICLES = re.compile("です|でした|ます|ました|して|んで|って|[はがをにのもで]")
_KANA_VALUE = re.compile("は、?((?:(?!です|と)[ぁ-ゖ]){2,12})(?:です|と|$)")
_NEGATED = re.compile(
    r"\b(?:not|no|never|cannot|hate|dislike|quit|left)\b|n['’]t|ない|ません|嫌|苦手|やめ|辞|治|[不没]|讨厌"
)
_LONG_WORD, _LONG_NUMBER, _PIECE = 7, 3, 10_000


def digests(text: str) -> Terms:
    pieces = (text[start : start + _PIECE] for start in range(0, len(text), _PIECE - 100))
    return _digested(term for piece in pieces for term in terms(piece))


def _digested(found: Iterable[str]) -> Terms:
    return frozenset(zlib.crc32(term.encode(errors="replace")) for term in set(found))


@dataclass(frozen=True)
class Wording:
    telling: frozenset[Terms] = frozenset()
    """Words that give the fact away alone, such as a name. A word is all of its terms."""
    hinting: frozenset[Terms] = frozenset()
    """Words that do so in pairs, or beside the frame."""
    frame: Terms = frozenset()
    """The rest of the statement: "live" in "I live in Sendai"."""

    @classmethod
    def of(cls, fact: str) -> "Wording":
        found = _key_words(normal_width(fact))
        content = _digested(term for term in terms(fact) if weight(term) >= CONTENT)
        if not found:
            return cls(frozenset([content] if content else []))
        few = sum(kind != "number" for kind in found.values()) <= 2
        telling = frozenset(word for word, kind in found.items() if kind == "name" or (few and kind == "word"))
        inside = digests(" ".join(_RUN.sub(r" \g<0> ", _FRAME_CJK.sub(" ", fact)).split())) - _frame_en()
        return cls(telling, frozenset(found) - telling, content - inside)

    @property
    def words(self) -> frozenset[Terms]:
        return self.telling | self.hinting

    def less(self, still_true: Terms) -> "Wording":
        """Without the words that stand in what is still true, if that leaves any."""
        shared = {word for word in self.words if word <= still_true}
        if shared == self.words:
            return self
        return Wording(self.telling - shared, self.hinting - shared, self.frame.union(*shared))

    def touches(self, text: Terms) -> bool:
        return any(word <= text for word in self.words)

    def stands_in(self, text: Terms, framed: bool = False) -> bool:
        """With `framed`, a bare mention is not enough: "Sendai is cold" does not say who lives there."""
        has_frame = not self.frame.isdisjoint(text)
        if framed and self.frame and not has_frame:
            return False
        hints = sum(word <= text for word in self.hinting)
        return any(word <= text for word in self.telling) or (hints > 0 and hints + has_frame > 1)

    def to_json(self) -> list[list[list[int]]]:
        return [sorted(map(sorted, words)) for words in (self.telling, self.hinting, [self.frame])]

    @classmethod
    def from_json(cls, stored: list[list[list[int]]]) -> "Wording":
        telling, hinting, (frame,) = (frozenset(map(frozenset, words)) for words in stored)
        return cls(telling, hinting, frame)


def says_the_same(one: str, other: str) -> bool:
    denied = [bool(_NEGATED.search(fold(text))) for text in (one, other)]
    return Wording.of(one).words == Wording.of(other).words and denied[0] == denied[1]


def without(text: str, wording: Wording, gives_away: Callable[[str], bool]) -> str:
    """The text with a gap for each sentence that gives the fact away, or for just its clauses that touch on it."""

    def kept(sentence: str) -> str:
        if not gives_away(sentence):
            return sentence
        parts = clauses(sentence.strip())
        for part in [part for part in parts if wording.touches(digests(part))] or parts:
            sentence = sentence.replace(part, GAP)
        return sentence

    return "".join(map(kept, split_sentences(text)))


def is_blank(text: str) -> bool:
    return not any(weight(term) >= CONTENT for term in terms(text))


@cache
def _frame_en() -> Terms:
    return digests(_FRAME_EN)


def _key_words(fact: str) -> dict[Terms, str]:
    """Each is a `name`, a `word` or a short `number`. Chinese has no spaces, so each pair of characters is a word."""
    rest = _FRAME_CJK.sub(" ", fact)
    rest = rest if _KANA.search(fact) else _ZH_GRAMMAR.sub(" ", rest)
    found: dict[Terms, str] = {}
    for run in _RUN.finditer(rest):
        han, katakana, spelt = run.groups()
        if han:
            found |= {_digested([han[at : at + 2]]): "word" for at in range(max(1, len(han) - 1))}
        elif katakana:
            found[digests(katakana)] = "name"
        elif not is_blank(spelt) and not (word := digests(spelt)) <= _frame_en():
            named = len(spelt) >= _LONG_WORD or (run.start() > 0 and not spelt.islower())
            number = "name" if len(spelt) >= _LONG_NUMBER else "number"
            found[word] = number if spelt.isdigit() else "name" if named else "word"
    # Hiragana is mostly grammar, unless it is the value (猫の名前はたまです) or all that is left.
    spoken = _KANA_VALUE.findall(fact) if found else re.findall("[ぁ-ゖ]{2,}", _PARTICLES.sub(" ", rest))
    return found | {digests(run): "word" for run in spoken}
