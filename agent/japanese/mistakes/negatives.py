"""ない on the wrong form of a verb."""

import re
from collections.abc import Iterator

from ...phrase import Phrase
from .. import jmdict
from ..analysis import Token
from .conjugation import form_of
from .meanings import MOVEMENTS
from .sentence import Fix, Sentence, word_ending

NEGATIVE = Phrase(
    "「{verb}」のない形は「{negative}」です。",
    "The plain negative of {verb} is {negative}.",
    "「{verb}」的ない形是「{negative}」。",
)

_NAI = re.compile("な(?:い|かった|くて|ければ|くちゃ|きゃ)")
_NAI_OF_ARU = re.compile(
    "(?:(?<=[がはもにで、])|(?<=しか)|(?<=あまり)|(?<=全然)|(?<=じゃ)|^)(?:あら|あり|有ら)$|(?<=[一-龠])あら$"
)
# These look like る-verbs, and are not.
_GODAN_IN_RU = re.compile("(?<=[はがをにへも])[帰入走知]$")
_NAI_OF_SURU = re.compile("(?:すら|しら|す|さ)$")


def wrong_negative(s: Sentence) -> Iterator[Fix]:
    """あらない, 行きない, 食べるない, 買あない, 食べらない, 勉強すない"""
    for match in _NAI.finditer(s.text):
        before = s.text[: match.start()]
        if aru := _NAI_OF_ARU.search(before):
            yield Fix(*aru.span(), "", NEGATIVE.format(verb="ある", negative="ない"))
        elif verb_in_ru := _GODAN_IN_RU.search(before):
            reason = NEGATIVE.format(verb=f"{verb_in_ru[0]}る", negative=f"{verb_in_ru[0]}らない")
            yield Fix(match.start(), match.start(), "ら", reason)
        elif before.endswith(("にき", "へき", "がき")) and not re.search("を|服|着|ふく", s.text):
            yield Fix(match.start() - 1, match.start(), "こ", NEGATIVE.format(verb="くる", negative="こない"))
        elif not _is_sound(s, match.start()) and (found := _misformed(s, before)):
            verb, length = found
            base = form_of(verb, "negative")
            yield Fix(
                match.start() - length, match.start(), base, NEGATIVE.format(verb=verb.lemma, negative=base + "ない")
            )


def _is_sound(s: Sentence, position: int) -> bool:
    """Whether the ない here belongs to a word (少ない, 頼りない) or follows a form that takes it."""
    at = next(i for i, token in s if token.end > position)
    word = s[at - 1]
    if s[at].surface.startswith("あな"):
        return False  # 買あない
    if s[at].start < position or s[at].normal not in ("ない", "無い"):
        return True
    classical = word.conjugation.startswith("文語")
    return (word.form.startswith("未然形") and not classical) or word.kind in ("助詞", "助動詞", "形容詞", "副詞")


def _misformed(s: Sentence, before: str) -> tuple[Token, int] | None:
    """The verb that `before` ends in, and how many of its last characters that verb takes up."""
    if before.endswith("あ") and _is_verb(verb := word_ending(before[:-1] + "わ", "ない"), "五段-ワア行"):
        return verb, len(verb.surface)
    if before.endswith("ら") and _is_verb(verb := word_ending(before[:-1], "ます"), "上一段", "下一段"):
        return verb, len(verb.surface) + 1
    if (suru := _NAI_OF_SURU.search(before)) and word_ending(before[: suru.start()], "する").pos[2] == "サ変可能":
        return (word_ending("勉強し", "ます"), len(suru[0])) if suru[0] != "すら" else None
    verb = word_ending(before, "ことです")
    if _is_verb(verb, "") and verb.surface == verb.lemma and verb.normal != "有る":
        return verb, len(verb.surface)
    verb = word_ending(before, "ます")
    if _is_verb(verb, "五段") and verb.form == "連用形-一般" and not jmdict.entries(verb.surface + "ない"):
        # Speech drops the が of 休みがない, so a stem that is a noun too counts only with the verb's own particle.
        particle = before.removesuffix(verb.surface)[-1:]
        if particle in ("を", "が") or verb.normal in MOVEMENTS or not jmdict.entries(verb.surface):
            return verb, len(verb.surface)
    return None


def _is_verb(token: Token, *conjugations: str) -> bool:
    """One kana could be a scrap of anything."""
    whole = len(token.surface) > 1 or not re.match("[ぁ-ん]", token.surface)
    return (
        token.kind == "動詞"
        and whole
        and token.conjugation.startswith(conjugations)
        and "文語" not in token.conjugation
    )


RULES = (wrong_negative,)
