"""だ and な between a word and what joins it to the rest: left out, put in, or one for the other."""

import re
from collections.abc import Iterator

from ...phrase import Phrase
from .adjectives import NO_DA, ONLY_NA, is_i_adjective, is_plain_verb
from .meanings import Words, is_alive, is_place, is_thing
from .sentence import Fix, Sentence

NEEDS = Phrase(
    "名詞やな形容詞と「{link}」の間には「{copula}」が要ります。",
    "A noun or a な-adjective takes {copula} before {link}.",
    "名词和な形容词接「{link}」时要加「{copula}」。",
)
DROPS = Phrase(
    "「{link}」の前に「{copula}」は要りません。",
    "This word goes straight before {link}, with no {copula}.",
    "这里直接接「{link}」，不加「{copula}」。",
)

# What a person or a day simply is. 「明日は雨から、…」 gives a reason, where 「授業は九時から、…」 does not.
_STATES = Words("雨 雪 晴れ 曇り 休み 休日 祝日 病気 風邪 暇 学生 留学生 大学生 外国人 誕生日 試験 テスト 初めて 元気")
# Without their だ, the dictionary takes these for verbs.
_LIKE_VERBS = ("好き", "すき", "嫌い", "きらい", "休み", "やすみ", "晴れ", "曇り", "終わり")
_SPEAKS_OF_A_THING = re.compile("[こそあ]れ[はも]|[こそあ]の|の[はが]")
_WILL_DO = "す|し[たょ]|[はも]|あ[るりっ]|いい|良|よ[いかろ]|大丈夫|十分|結構|お願い|構|かま|ござ"
_HAS_PARTS = Words("パソコン スマホ 携帯 カメラ テレビ エアコン プリンター 時計 ゲーム 机 授業")
# 苦手から得意になる and 好きから始まる start from a state, and give no reason.
_FROM_A_STATE = ".{0,20}(?:まで|へ|始ま|変わ|生まれ|遠|卒業|抜け|脱)|.{1,5}に(?:な|。|$)"
_WITHOUT_DA = Words("こと もの 物 よう 幸い 光栄 必要 可能 当然 妥当 適切 適当 最後 予定 はず")


def _is_state(s: Sentence, index: int) -> bool:
    if re.search("[月火水木金土日]曜日?$", s.text[: s[index].end]):  # 授業は月曜日から、… gives no reason
        return not s.followed_by(index, "から") or bool(re.match("(?:今日|明日|きょう|あした)は", s.text))
    return s[index].normal in _STATES or (s[index].kind == "動詞" and not _is_na(s, index))


def _only_na(s: Sentence, index: int) -> bool:
    return s[index].normal in ONLY_NA or s[index].surface in _LIKE_VERBS[:4]


def _is_na(s: Sentence, index: int) -> bool:
    return s[index].pos[:2] == ("形状詞", "一般") or _only_na(s, index)


def _is_nominal(s: Sentence, index: int) -> bool:
    """Not a scrap of kana: the dictionary calls whatever it does not know a noun."""
    token = s[index]
    if token.kind == "動詞":
        return token.surface in _LIKE_VERBS
    if token.kind == "接尾辞":
        return token.pos[1] in ("名詞的", "形状詞的")
    return _is_na(s, index) or (token.kind == "名詞" and (token.normal in _STATES or _has_kanji(token.surface)))


def _has_kanji(text: str) -> bool:
    return bool(re.search("[一-龠ァ-ヶ]", text))


def _is_the_thing_itself(s: Sentence, index: int) -> bool:
    """これは私の本ので、 names the book, where これは私の車ので、 may be about the car's key."""
    owned = s.particle(index - 1, "の") and (s[index - 2].kind == "代名詞" or is_alive(s, index - 2))
    whole = is_thing(s, index) and not is_place(s, index) and s[index].normal not in _HAS_PARTS
    return owned and whole and bool(re.match("[こそあ]れは", s.text) and s.followed_by(index, "ので、"))


def _may_own(s: Sentence, index: int) -> bool:
    """Whether its の may be "the one of", as in この傘は父ので、あれは私のです."""
    if _is_na(s, index):
        return False
    if s[index].pos[1] == "固有名詞" or s[index].surface in ("さん", "君", "くん", "ちゃん", "様", "たち", "用", "製"):
        return True
    if re.search("(?<![なるたい])の(?:です|だ)|のに(?:比|似)", s.after(index + 1)):
        return True
    topic = next((at - 1 for at in range(index - 1, 0, -1) if s.particle(at, "は", "が")), None)
    if _is_state(s, index) and not is_alive(s, index):
        return False
    if _is_the_thing_itself(s, index):
        return False
    if _SPEAKS_OF_A_THING.search(s.text, 0, s[index].start):
        return True
    if topic is None:
        return not _is_state(s, index) and not s.followed_by(index, "ので、")
    return is_thing(s, topic) and s[topic].pos[2] != "副詞可能"


def missing_copula(s: Sentence) -> Iterator[Fix]:
    """日曜日ので, 好きけど, 静かから、, 学生んです, 元気はず"""
    for i, token in s:
        if not _is_nominal(s, i):
            continue
        plain_state = (
            _is_state(s, i) and s.particle(i - 1, "は", "が") and not s.followed_by(i, ".*(?:まで|変|立ち直|回復|戻)")
        )
        if match := s.followed_by(i, "けど|けれど(?:も)?"):
            copula = "だ"
        elif match := s.followed_by(i, f"ので(?!{_WILL_DO})(?=.)|のに(?=、)"):
            copula = "" if _may_own(s, i) else "な"
        elif match := s.followed_by(i, "んです|んだ(?=[。がけよね]|$)"):
            copula = "な" if _is_na(s, i) or _is_state(s, i) else ""
        elif match := s.followed_by(i, "から(?=、|です)"):
            copula = "だ" if _is_na(s, i) or (plain_state and s.followed_by(i, "から、")) else ""
        elif match := s.followed_by(i, f"から(?![のはもだ]|{_FROM_A_STATE})(?=\\w)"):
            said_of = s.particle(i - 1, "は", "が", "も") or s[i - 1].kind == "副詞"
            copula = "だ" if _is_na(s, i) and said_of else ""
        elif match := s.followed_by(i, "[しが](?=、)"):
            copula = ("です" if match[0] == "が" and s.polite else "だ") if _only_na(s, i) else ""
        elif match := s.followed_by(i, "はず(?=[でだ])|(?:とき|時)(?=[はに、])"):
            copula = "な" if _only_na(s, i) or token.normal in ("元気", "暇") else ""
        else:
            continue
        if copula:
            yield Fix(token.end, token.end, copula, NEEDS.format(link=match[0], copula=copula))


def bare_before_think(s: Sentence) -> Iterator[Fix]:
    """便利と思います. Writing allows it after 必要 or こと, and 彼を友達と思う is another pattern."""
    for i, token in s:
        if (
            not _is_nominal(s, i)
            or not s.followed_by(i, "と(?:思|おも)(?:いま|う(?:。|$))")
            or token.normal in _WITHOUT_DA
        ):
            continue
        before = s.text[: token.start]
        if "を" not in before and (_only_na(s, i) or (s.polite and re.search("[はがい]", before))):
            yield Fix(token.end, token.end, "だ", NEEDS.format(link="と思う", copula="だ"))


def wrong_copula(s: Sentence) -> Iterator[Fix]:
    """雨だので, 好きなけど, 高いなので, 学生だかもしれない"""
    for i, token in s:
        inflects = is_i_adjective(s, i) or is_plain_verb(s, i)
        if not (inflects or _is_nominal(s, i)) or token.lemma in ("です", "ます"):
            continue
        end = token.end + 1
        if match := s.followed_by(i, "だ(かも(?=しれ|知れ)|でしょう|らしい)"):
            yield Fix(token.end, end, "", DROPS.format(link=match[1], copula="だ"))
        elif inflects and (match := s.followed_by(i, "な(ので|のに|んです)(?![はも])")):
            yield Fix(token.end, end, "", DROPS.format(link=match[1], copula="な"))
        elif inflects and s.followed_by(i, "だ(?:ので|のに|し、|が、)"):
            yield Fix(token.end, end, "", NO_DA)
        elif not inflects and (match := s.followed_by(i, "だ(ので|のに|んです)")):
            yield Fix(token.end, end, "な", NEEDS.format(link=match[1], copula="な"))
        elif not inflects and (match := s.followed_by(i, "な(けど|から(?=、|です)|と思)")):
            yield Fix(token.end, end, "だ", NEEDS.format(link=match[1].replace("思", "思う"), copula="だ"))


RULES = (missing_copula, bare_before_think, wrong_copula)
