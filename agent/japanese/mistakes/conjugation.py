"""Just enough conjugation to write a correction."""

from typing import Literal

from ...phrase import Phrase
from ..analysis import Token, tokenize
from .sentence import Fix, Sentence

Form = Literal["plain", "stem", "te", "past", "negative"]

# A godan verb's last kana: its stem, its base before ない, its て-form.
_GODAN = {
    "う": ("い", "わ", "って"),
    "く": ("き", "か", "いて"),
    "ぐ": ("ぎ", "が", "いで"),
    "す": ("し", "さ", "して"),
    "つ": ("ち", "た", "って"),
    "ぬ": ("に", "な", "んで"),
    "ぶ": ("び", "ば", "んで"),
    "む": ("み", "ま", "んで"),
    "る": ("り", "ら", "って"),
}
_STEM_IN_I = ("おっしゃる", "仰る", "いらっしゃる", "なさる", "くださる", "下さる", "ござる")


def inflect(verb: str, conjugation: str, form: Form) -> str:
    """`negative` is the base that ない follows."""
    if form == "plain":
        return verb
    if conjugation.startswith("五段") and verb[-1] in _GODAN:
        stem, negative, te = (verb[:-1] + ending for ending in _GODAN[verb[-1]])
        if verb.endswith(("行く", "いく")):
            te = verb[:-1] + "って"
        if verb.endswith(_STEM_IN_I):
            stem = verb[:-1] + "い"
        if verb == "ある":
            negative = ""
    else:
        stem = negative = verb[:-1]
        if conjugation == "サ行変格":
            stem = negative = verb[:-2] + ("じ" if verb.endswith("ずる") else "し")
        elif conjugation == "カ行変格" and verb.endswith("くる"):
            stem, negative = verb[:-2] + "き", verb[:-2] + "こ"
        te = stem + "て"
    past = te[:-1] + ("だ" if te.endswith("で") else "た")
    return {"stem": stem, "te": te, "past": past, "negative": negative}[form]


def form_of(verb: Token, form: Form) -> str:
    return inflect(verb.lemma, verb.conjugation, form)


def swap_verb(s: Sentence, start: int, index: int, verb: str, reason: Phrase) -> list[Fix]:
    """Puts `verb` in place of the text from `start` through token `index`, in that token's form, if it can."""
    old, following = s[index], s[index + 1]
    form: Form
    if s.particle(index + 1, "て", "で"):
        form, end = "te", following.end
    elif following.conjugation == "助動詞-タ":
        form, end = "past", following.start + 1
    elif following.lemma == "ない":
        form, end = "negative", old.end
    elif following.lemma in ("ます", "たい"):
        form, end = "stem", old.end
    elif old.form.startswith(("終止", "連体")):
        form, end = "plain", old.end
    else:
        return []
    conjugation = "上一段" if verb == "いる" else tokenize(f"{verb}。")[-2].conjugation
    return [Fix(start, end, inflect(verb, "五段" if verb == "ある" else conjugation, form), reason)]


def adjective_stem(adjective: str) -> str:
    """What く and かった follow: 高 for 高い, よ for いい."""
    irregular = adjective.endswith("いい") and not adjective.endswith(("かわいい", "可愛いい"))
    return adjective[:-2] + "よ" if irregular else adjective[:-1]
