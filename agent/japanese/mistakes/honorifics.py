"""Keigo applied twice, or to the wrong person. What custom accepts (お伺いします, お召し上がりください) is left."""

import re
from collections.abc import Iterator

from ...phrase import Phrase
from .conjugation import swap_verb
from .sentence import Fix, Sentence, word_ending

DOUBLED = Phrase(
    "「{word}」だけで敬語です。重ねると二重敬語になります。",
    "{word} is already honorific. A second honorific on top of it (二重敬語) is too much.",
    "「{word}」本身已经是敬语，再叠加就成了双重敬语。",
)
HUMBLE_FOR_OTHERS = Phrase(
    "「{word}」は自分の動作に使う謙譲語です。相手には「{better}」を使います。",
    "{word} is humble, for your own actions. For someone you respect, use {better}.",
    "「{word}」是用于自己动作的谦让语，对别人要用「{better}」。",
)
RESPECT_FOR_SELF = Phrase(
    "「{word}」は尊敬語なので、自分には使いません。",
    "{word} shows respect to others, so do not use it of yourself.",
    "「{word}」是尊敬语，不能用于自己。",
)

_RESPECTFUL = {"仰る", "召し上がる", "いらっしゃる", "為さる", "下さる"}
_OF_MYSELF = {"仰る": "申す", "召し上がる": "いただく", "為さる": "いたす"}
_O_NI_NARU = re.compile(r"(?:お|ご|御)([^おご、。はをにの]{1,6})に$")
_TITLE_AND_SAMA = re.compile("(先生|部長|課長|社長|教授|各位)(様|さま)(?![々子式])")


def doubled_respect(s: Sentence) -> Iterator[Fix]:
    """おっしゃられる, お読みになられる"""
    for i, token in s:
        if token.surface == "なさ" and s[i + 1].lemma == "られる":
            yield from swap_verb(s, token.start, i + 1, "なさる", DOUBLED.format(word="なさる"))
        if s[i + 1].lemma != "れる":
            continue
        if token.normal in _RESPECTFUL:
            yield from swap_verb(s, token.start, i + 1, token.lemma, DOUBLED.format(word=token.lemma))
        elif token.lemma == "なる" and (match := _O_NI_NARU.search(s.text, 0, token.start)) and _is_action(match):
            yield from swap_verb(s, token.start, i + 1, "なる", DOUBLED.format(word=f"{match[0]}なる"))


def _is_action(match: re.Match[str]) -> bool:
    """お世話になられる and お母さんになられる hold one honorific only: there なる means "become"."""
    word = match[1]
    if match[0].startswith("お"):
        verb = word_ending(word, "ます")
        return word == "いで" or (verb.kind == "動詞" and verb.surface == word and word not in ("金持ち", "知り合い"))
    return word == "覧" or (word_ending(word, "する").pos[2] == "サ変可能" and word not in ("病気", "馳走", "一緒"))


def doubled_humility(s: Sentence) -> Iterator[Fix]:
    """拝見させていただく, 部長様"""
    for i, token in s:
        if token.normal == "頂く" and (match := re.search("(拝見|拝読|拝聴|お伺い)させて$", s.text[: token.start])):
            verb = "伺う" if match[1] == "お伺い" else f"{match[1]}する"
            yield from swap_verb(s, match.start(), i, verb, DOUBLED.format(word=verb))
    for match in _TITLE_AND_SAMA.finditer(s.text):
        yield Fix(match.start(2), match.end(2), "", DOUBLED.format(word=match[1]))


def wrong_person(s: Sentence) -> Iterator[Fix]:
    """先生が申されました, 拝見してください, 私が召し上がります"""
    for match in re.finditer("ご?拝見して(?=ください|下さい)", s.text):
        yield Fix(*match.span(), "ご覧", HUMBLE_FOR_OTHERS.format(word="拝見する", better="ご覧になる"))
    for i, token in s:
        if token.lemma == "申す" and s[i + 1].lemma == "れる":
            reason = HUMBLE_FOR_OTHERS.format(word="申す", better="おっしゃる")
            yield from swap_verb(s, token.start, i + 1, "おっしゃる", reason)
        if token.normal in ("私", "僕") and s.particle(i + 1, "は", "が"):
            at = s.next_predicate(i + 1)
            verb, between = s[at], s.text[s[i + 1].end : s[at].start]
            if verb.normal in _OF_MYSELF and s.is_main(at) and not re.search("[はがもと]", between):
                reason = RESPECT_FOR_SELF.format(word=verb.lemma)
                yield from swap_verb(s, verb.start, at, _OF_MYSELF[verb.normal], reason)


RULES = (doubled_respect, doubled_humility, wrong_person)
