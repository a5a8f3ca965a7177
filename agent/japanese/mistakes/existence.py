"""ある for things, いる for people and animals."""

import re
from collections.abc import Iterator

from ...phrase import Phrase
from .conjugation import swap_verb
from .meanings import POSITIONS, is_alive, is_place, is_thing
from .sentence import Fix, Sentence

ALIVE = Phrase(
    "人や動物には「いる」を使います。「ある」は物に使います。",
    "People and animals take いる. ある is for things.",
    "人和动物用「いる」，「ある」用于物品。",
)
NOT_ALIVE = Phrase(
    "物や出来事には「ある」を使います。「いる」は人や動物に使います。",
    "Things, plants and events take ある. いる is for people and animals.",
    "物品、植物和事情用「ある」，「いる」用于人和动物。",
)
IS_A = Phrase(
    "自分や人が何であるかは「です」で言います。「あります」は物があることです。",
    "To say what someone is, use です. あります says that a thing exists.",
    "说某人是什么身份要用「です」，「あります」表示有某物。",
)
_ROLE = re.compile(
    "(?:学生|年生|院生|高校生|先生|教授|[社店駅職教務行究]員|[医学記]者|[教医講護容]師|[護計育防]士|[歌選転]手|[警察]官"
    "|[社部課店校]長|[画作治楽]家|[俳女声]優|主婦|エンジニア|パイロット|アナウンサー|(?:本|国|会|[ァ-ー])人)(?:さん|様)?$"
)
_COPULA = {
    "ありませんでした": "ではありませんでした",
    "ありません": "ではありません",
    "ありました": "でした",
    "あります": "です",
}
_SOMEWHERE = re.compile("の(?:上|下|中|前|横|隣)に(?!は)")
_HAS_FAMILY = re.compile("には(?:妻|夫|子供|子ども|息子|娘|家族|兄弟)が")
_LIKENESS = re.compile("ぬいぐるみ|人形|置物|おもちゃ|柄|デザイン|種類|メニュー|スタンプ|選択肢|役|意味|単語")


def _subject(s: Sentence, verb: int) -> int:
    """The noun that exists: 猫 in 猫が二匹います and in 猫は机の下にいます. -1 when it is not said."""
    at = verb - 1
    while s[at].kind == "副詞" or s[at].pos[1] == "数詞" or _counts(s, at):
        at -= 1
    if s.particle(at, "が") or (s.particle(at, "は", "も") and s[at - 1].normal in ("誰", "兄弟", "姉妹", "ペット")):
        return at - 1
    if s.particle(at, "は", "も") and s.particle(at - 2, "に") and is_place(s, at - 3):
        return at - 1  # 家に犬はいません
    if s.particle(at, "に") and (is_place(s, at - 1) or s[at - 1].normal in POSITIONS):
        at -= 1
        while s[at].kind in ("名詞", "代名詞", "接尾辞", "接頭辞", "連体詞") or s.particle(at, "の"):
            at -= 1
        at -= s[at].surface == "、"
        # 田中さんは大阪にあります can answer "where is your family's house?", but a learner seldom means that.
        if s.particle(at, "は", "が"):
            return at - 1
    return -1


def _counts(s: Sentence, index: int) -> bool:
    token = s[index]
    counter = s[index - 1].pos[1] == "数詞" and token.kind in ("接尾辞", "名詞")
    return counter or token.normal in ("一人", "二人", "沢山", "一杯", "大勢", "多く")


def says_what_one_is(s: Sentence, noun: int) -> bool:
    """私は学生があります is meant as "I am a student", which いる would not mend."""
    first = noun
    # 私はいい先生があります is about having one.
    described = () if s[noun].normal == "先生" else ("形容詞", "形状詞", "副詞")
    while s[first - 1].kind in ("名詞", "接頭辞", "接尾辞", *described) or s.particle(first - 1, "の", "な"):
        first -= 1
    topic = first - 2 - (s[first - 1].surface == "、")
    named = s[topic].pos[2] == "人名" or s[topic].normal in ("私", "僕", "彼", "彼女", "貴方", "さん", "君")
    person = named or is_alive(s, topic)
    return person and s.particle(topic + 1, "は", "も") and bool(_ROLE.search(s.noun(noun)))


def wrong_verb_of_being(s: Sentence) -> Iterator[Fix]:
    for i, token in s:
        if token.lemma not in ("ある", "有る", "いる", "居る") or not s.is_main(i) or (noun := _subject(s, i)) < 0:
            continue
        if token.normal == "有る" and says_what_one_is(s, noun):
            ending = next((each for each in _COPULA if s.text.startswith(each, token.start)), None)
            if ending and noun == i - 2:
                yield Fix(s[noun].end, token.start + len(ending), _COPULA[ending], IS_A)
        elif token.normal == "有る":
            # 彼には妻がある is an older way to say that he has one.
            has_family = not s.polite and _HAS_FAMILY.search(s.text)
            if is_alive(s, noun) and not _LIKENESS.search(s.text) and not has_family:
                yield from swap_verb(s, token.start, i, "いる", ALIVE)
        # Plain いる may be 要る, "to need".
        elif (token.surface in ("い", "居") or _SOMEWHERE.search(s.text)) and is_thing(s, noun):
            yield from swap_verb(s, token.start, i, "ある", NOT_ALIVE)


RULES = (wrong_verb_of_being,)
