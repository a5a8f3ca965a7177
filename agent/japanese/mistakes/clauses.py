"""です and ます inside a sentence, where the plain form belongs."""

import re
from collections.abc import Iterator

from ...phrase import Phrase
from .conjugation import form_of
from .meanings import Words
from .sentence import Fix, Sentence

PLAIN_BEFORE = Phrase(
    "「{word}」の前は普通形にします。", "Use the plain form before {word}.", "「{word}」前面要用简体。"
)

_POLITE = re.compile("ませんでした|ました|ません|ます|でした|です")
_THINKS = "と(?:思|おも)(?:いま(?:す|した)|う|っ[てた])"
_TAKES_PLAIN = re.compile(
    f"{_THINKS}|と聞きました|かも(?=しれ|知れ)|かどうか|(?:つもり|予定|はず|よう|みたい|らしい|そう)(?=です(?![ねよか])|でした)"
    "|(?<=た)こと(?=があ)|こと(?=ができ|が好き|です)|の(?=が好き)|(?:とき|時)(?=[、には])|(?<=す)前に|(?:後|あと)で(?=、)|ほうがいい|方がいい"
    "|んです"
)
# Very polite speech keeps ます inside a sentence: いただきました資料.
_CEREMONIOUS = Words("ござる いたす いただく 申す 申し上げる 参る 伺う 存じる くださる いらっしゃる なさる おっしゃる")
_HAS_AN_OBJECT = Words("買う 作る 見る 読む 書く 食べる 飲む 借りる もらう 撮る 習う")


def polite_inside(s: Sentence) -> Iterator[Fix]:
    """行きましたと思います, 降りますかもしれません, 買いました本"""
    for i, token in s:
        ending = _POLITE.match(s.text, token.start) if token.lemma in ("ます", "です") else None
        word = s[i - 1]
        if not ending or word.normal in _CEREMONIOUS or word.lemma == "おる" or word.normal in ("済む", "願う", "そう"):
            continue
        follows = _TAKES_PLAIN.match(s.text, ending.end())
        head = follows[0] if follows else _described(s, i) if ending[0] == "ました" else ""
        if not head:
            continue
        reason = PLAIN_BEFORE.format(word="と思います" if re.match(_THINKS, head) else head)
        if token.lemma == "ます" and (
            word.kind == "動詞" or word.lemma in ("れる", "られる", "せる", "させる", "てる")
        ):
            yield _plain_verb(s, i - 1, ending, reason)
        elif token.lemma == "です" and re.match(f"{_THINKS}|かも|かどうか|そう|らしい", head):
            inflects = word.kind in ("形容詞", "助動詞") or word.conjugation == "形容詞"
            if ending[0] == "です":
                yield Fix(*ending.span(), "" if inflects or head[0] in "から" else "だ", reason)
            elif not inflects:
                yield Fix(*ending.span(), "だった", reason)


def _described(s: Sentence, masu: int) -> str:
    """The noun of 昨日買いました本は. Other verbs may end a sentence whose full stop is missing."""
    noun = s[masu + 2]
    is_object = s[masu - 1].normal in _HAS_AN_OBJECT and not any(s.particle(at, "を") for at in range(masu))
    plain_noun = noun.pos[1] == "普通名詞" and noun.pos[2] != "副詞可能" and noun.start == s[masu + 1].end
    return noun.surface if is_object and plain_noun and s.followed_by(masu + 2, "[はをが]|です") else ""


def _plain_verb(s: Sentence, index: int, ending: re.Match[str], reason: Phrase) -> Fix:
    verb, negative = s[index], form_of(s[index], "negative")
    plain = {"ます": verb.lemma, "ました": form_of(verb, "past"), "ません": negative + "ない"}
    return Fix(verb.start, ending.end(), plain.get(ending[0], negative + "なかった"), reason)


RULES = (polite_inside,)
