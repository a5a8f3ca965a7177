"""Where Open JTalk and Sudachi read a stretch of a sentence differently, JMdict says which is the everyday word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..text.kana import hiragana
from . import homographs, jmdict, morphs
from .analysis import Token, tokenize
from .inflection import base_reading, without_potential
from .morphs import KANJI, Morph

_KANJI = re.compile(f"[{KANJI}]")
_INFLECTING = ("動詞", "形容詞")
# Sudachi's parts of speech as the voice knows them. Any other is a noun.
_TAGS = {
    "動詞": ("動詞", "自立", "*"),
    "形容詞": ("形容詞", "自立", "*"),
    "形状詞": ("名詞", "形容動詞語幹", "*"),
    "接尾辞": ("名詞", "接尾", "一般"),
    "接頭辞": ("接頭詞", "名詞接続", "*"),
    "副詞": ("副詞", "一般", "*"),
    "連体詞": ("連体詞", "*", "*"),
    "助詞": ("助詞", "格助詞", "一般"),
    "助動詞": ("助動詞", "*", "*"),
}


@dataclass(frozen=True)
class _Stretch:
    """The shortest piece of text that begins and ends between words for both."""

    morphs: list[Morph]
    tokens: list[Token]
    previous: Token | None

    @property
    def text(self) -> str:
        return "".join(token.surface for token in self.tokens)


def reconsider(sentence: list[Morph], text: str) -> list[Morph]:
    """The sentence of `text`, with Sudachi's words in place of those that are misread."""
    for stretch in list(_stretches(sentence, text)):
        if _is_disputed(stretch) and _is_misread(stretch):
            at = sentence.index(stretch.morphs[0])
            words = [_as_morph(token, stretch.morphs[0]) for token in stretch.tokens]
            sentence = [*sentence[:at], *words, *sentence[at + len(stretch.morphs) :]]
    return sentence


def _stretches(sentence: list[Morph], text: str) -> Iterator[_Stretch]:
    first, last = min((m.start for m in sentence), default=0), max((m.end for m in sentence), default=0)
    tokens = tokenize(text[first:last], start=first)
    starts, ends = {t.start: i for i, t in enumerate(tokens)}, {t.end: i for i, t in enumerate(tokens)}
    held: list[Morph] = []
    for morph in sentence:
        held.append(morph)
        if morph.end in ends:
            if (at := starts.get(held[0].start)) is not None:
                yield _Stretch(held, tokens[at : ends[morph.end] + 1], tokens[at - 1] if at else None)
            held = []


def _is_disputed(stretch: _Stretch) -> bool:
    """Sudachi does not know how numbers sound, and JMdict has no names."""
    if not _KANJI.search(stretch.text) or "".join(morph.text for morph in stretch.morphs) != stretch.text:
        return False
    if any(morph.is_a("数", "記号") for morph in stretch.morphs):
        return False
    if any(token.pos[1] in ("数詞", "固有名詞") for token in stretch.tokens):
        return False
    return "".join(m.reading for m in stretch.morphs) != hiragana("".join(t.reading for t in stretch.tokens))


def _is_misread(stretch: _Stretch) -> bool:
    morph, token = stretch.morphs[0], stretch.tokens[0]
    if len(stretch.tokens) == 1 < len(stretch.morphs):
        listed = [entry.reading for entry in jmdict.entries(token.surface)]
        if hiragana(token.reading) in listed:  # 砂利道 is one word
            return "".join(each.reading for each in stretch.morphs) not in listed
    if not all(_is_common(each.surface, each.lemma, hiragana(each.reading)) for each in stretch.tokens):
        return False
    if token.kind in _INFLECTING and not morph.is_a(*_INFLECTING, "接尾"):
        return True  # 重そう and 大きすぎ hold no noun
    if token.kind == "接尾辞" and len(stretch.morphs) == 1:
        return False
    if len(stretch.morphs) < len(stretch.tokens) and not morph.is_a(*_INFLECTING):
        # A compound knows its own sound better than its parts do, but 前と is none.
        return stretch.tokens[-1].kind == "助詞" and not jmdict.entries(stretch.text)
    if len(stretch.morphs) == 1 and _takes_suffix(stretch.previous) and not morph.is_a(*_INFLECTING):
        return False  # in a compound, the sound may well change: 運送会社, 映画好き
    if morph.is_a("接尾") and not _takes_suffix(stretch.previous):
        return morph.text != "頃"  # いちばん好き and 毎日会社へ are no compounds
    if morph.is_a(*_INFLECTING) and morph.base == token.lemma:
        if homographs.has_rule(morph) and _is_common(morph.text, morph.base, morph.reading):
            return False
        return base_reading(token.surface, token.lemma, hiragana(token.reading)) == _alone(morph.base) or not any(
            entry.reading == _alone(morph.base) for entry in jmdict.entries(morph.base)
        )
    return not all(_is_common(each.text, each.base, each.reading) for each in stretch.morphs)


def _takes_suffix(token: Token | None) -> bool:
    if token is None or token.pos[2] == "副詞可能" or token.normal in ("一番", "全部", "皆"):
        return False
    return token.kind in ("名詞", "接尾辞", "接頭辞", "形状詞") or token.form.startswith(("連用形", "語幹"))


def _is_common(text: str, base: str, reading: str) -> bool:
    if not _KANJI.search(text):
        return True
    reading = base_reading(text, base, reading)
    forms = [(base, reading), *without_potential(base, reading)]
    return any(entry.common and entry.reading == said for word, said in forms for entry in jmdict.entries(word))


@lru_cache(maxsize=1024)
def _alone(base: str) -> str:
    """How Open JTalk reads the dictionary form. It gives 誘う as さそう, and yet 誘おう as いざなおう."""
    return "".join(morph.reading for sentence in morphs.sentences(base) for morph in sentence)


def _as_morph(token: Token, like: Morph) -> Morph:
    part, group, kind = _TAGS.get(token.kind, ("名詞", "一般", "*"))
    node = like.node | {"surface": token.surface, "orig": token.lemma, "pos": part, "pos_group1": group}
    node |= {"pos_group2": kind, "pos_group3": "*", "chain_flag": int(token.kind in ("助詞", "助動詞", "接尾辞"))}
    morph = Morph(token.start, token.end, token.surface, "", node)
    morph.read_as(hiragana(token.reading))
    return morph
