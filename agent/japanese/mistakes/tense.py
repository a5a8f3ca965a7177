"""A tense that contradicts 昨日 or 明日. Only a time word and the one predicate it must belong to are compared."""

import re
from collections.abc import Iterator

from ...phrase import Phrase
from .conjugation import adjective_stem, form_of
from .meanings import ACTIVITIES, MOVEMENTS, Words
from .sentence import Fix, Sentence

PAST = Phrase(
    "「{word}」は過去のことなので、過去形を使います。",
    "{word} is in the past, so the sentence needs the past tense.",
    "「{word}」是过去的时间，要用过去式。",
)
FUTURE = Phrase(
    "「{word}」はこれからのことなので、過去形は使いません。",
    "{word} is still to come, so the sentence cannot be in the past tense.",
    "「{word}」是将来的时间，不能用过去式。",
)

_PAST = (
    "一昨日|おととい|一昨年|おととし|昨日|きのう|昨夜|昨晩|ゆうべ|先々週|先週末?|先月|去年|昨年|先日"
    # Not 三日前, nor 卒業の一年前: those can count back from something still to come.
    r"|(?<![の\d])[\d二三四五六七八九十]{1,8}年前に?"
)
_FUTURE = "明後日|あさって|明日|あした|再来週|再来月|再来年|来週末?|来月|来年"
_PART = (
    r"の?(?:朝|昼|夜|晩|夕方|午前中?|午後|週末|[月火水木金土日]曜日?|[春夏秋冬](?:休み)?"
    r"|[\d一二三四五六七八九十]+[月時日])"
)
_TIME = re.compile(rf"(?:(?P<past>{_PAST})|{_FUTURE})(?:(?:{_PART})+に?)?")
_OTHER_TIME = re.compile(
    rf"{_PAST}|{_FUTURE}|今|きょう|いま(?![すしせ])|これから|毎|いつも|さっき|もう|まだ|そういえば|確か|実は"
)
_NOT_ADVERBIAL = re.compile(
    "以[上来降前後]|同様|並み|分|比|度|中|ぶり|付|あたり|頃|ごろ|限り|時点|通り|っぽ|らし|みたい"
)
_ENDS_PAST = re.compile(r"(?:た|[んい]だ)(?:ん?です|と思(?:います|う))?[かねよ]{0,2}\W{0,3}$")
_NOT_WHEN = ("の", "から", "まで", "より")
# Said now about something past: 昨日はありがとうございます.
_SAID_NOW = Words(
    """ござる 済む 分かる 違う 思う 知る 言う 覚える 助かる 失礼 感謝 恐れ入る 申し訳ない すまない ありがたい 無い
    残念 恐縮"""
)
# An arrangement for tomorrow can be past (明日、面接が入りました), so only verbs for the event itself count.
_EVENTS = Words(
    """会う 見る 書く 買う 作る 受ける 起きる 寝る 降る 休む 話す 聞く 登る 走る 歩く 始まる 出かける 引っ越す 戻る
    着く 乗る 泊まる 手伝う 教える 送る 卒業 旅行 出発 帰国 留学 結婚 入学 参加 出席 提出 訪問 伺う 片付ける 運転
    発表 登山 出張 開く 電話 スピーチ プレゼン 面接 受験 ある 住む 勤める 就職 始める 借りる 返す 払う"""
)
_DAY_STATES = Words("雨 雪 晴れ 曇り 休み 天気 暇 大変")


def _happens(s: Sentence, index: int) -> bool:
    action = s.action(index)
    return s[index].kind == "動詞" and (action in ACTIVITIES or action in MOVEMENTS or action in _EVENTS)


def _end_of_sequence(s: Sentence, index: int) -> int:
    """In 学校に行って、勉強します the last verb carries the tense of both."""
    while _happens(s, index) and s.particle(index + 1, "て", "で") and s[index + 2].pos[1] != "非自立可能":
        following = s.next_predicate(index + 1)
        if not _happens(s, following) or s.action(following) == "有る" or s.followed_by(index, "[てで][もは]"):
            break
        index = following
    return index


def _predicates(s: Sentence) -> Iterator[tuple[re.Match[str], int]]:
    """Each time word used as an adverb, with its predicate."""
    for match in _TIME.finditer(s.text):
        first = next((i for i, token in s if token.start == match.start()), None)
        i = next((i for i, token in s if token.end == match.end()), None)
        if first is None or i is None or _NOT_ADVERBIAL.match(s.text, match.end()):
            continue
        following = s[i + 1]
        if following.kind in ("助詞", "助動詞", "接尾辞") and following.surface not in ("は", "国"):
            continue
        at = s.next_predicate(i)
        at = _end_of_sequence(s, at)
        if at < 0 or any(_OTHER_TIME.match(s.text, token.start) for k, token in s if not first <= k <= i):
            continue
        # In 昨日発売の本 the day belongs to the noun, and in 昨日は何の日か to a clause of its own.
        if any(
            (s[k].pos[2] == "サ変可能" and s.followed_by(k, "の|予定|済|、"))
            or (k == i + 1 and s[k].normal in ("休み", "締め切り", "締切", "生まれ") and s.followed_by(k, "の"))
            or s.particle(k, "か", "って")
            or (s[k].kind == "形容詞" and s[k + 1].normal in ("こと", "事", "はず", "筈"))
            for k in range(i + 1, at)
        ):
            continue
        yield match, at


def _runs_on(s: Sentence, verb: int) -> bool:
    """来ます、 with a comma for a full stop. Before a と it may be what somebody said."""
    quoted = any(s.particle(at, "と", "って") and s[at - 1].kind != "名詞" for at in range(verb, len(s.tokens)))
    return _happens(s, verb) and bool(s.followed_by(verb, "ま(?:す|せん)、")) and not quoted


def present_for_past(s: Sentence) -> Iterator[Fix]:
    """昨日、映画を見ます"""
    for match, at in _predicates(s):
        word, reason = s[at], PAST.format(word=match["past"])
        if (
            not match["past"]
            or s.action(at) in _SAID_NOW
            or re.search("申し訳|すみません|ありがと|お疲れ|お世話|おめでと", s.text)
        ):
            continue
        if s.is_main(at) or _runs_on(s, at):
            if ending := s.followed_by(at, "ます(?![たで])|ません(?![でかだ])"):
                yield Fix(
                    word.end, word.end + ending.end(), "ました" if ending[0] == "ます" else "ませんでした", reason
                )
            elif word.surface == word.lemma and s.followed_by(at, "。?$") and s.action(at) != "有る":
                yield s.replace(at, form_of(word, "past"), reason)
        elif not s.text.startswith("は", match.end()):
            continue
        elif word.kind == "形容詞" and word.surface == word.lemma and s.followed_by(at, "(?:です)?。?$"):
            yield s.replace(at, adjective_stem(word.surface) + "かった", reason)
        elif word.surface == "です" and s.followed_by(at, "。?$") and s[at - 1].normal not in _SAID_NOW:
            describes_day = s[at - 1].normal in _DAY_STATES or s[at - 1].pos[:2] == ("形状詞", "一般")
            if describes_day:
                yield s.replace(at, "でした", reason)


def past_for_future(s: Sentence) -> Iterator[Fix]:
    """明日、東京に行きました"""
    for match, at in _predicates(s):
        if match["past"]:
            continue
        word, action, reason = s[at], s.action(at), FUTURE.format(word=match[0].removesuffix("に"))
        if s.is_main(at) and _happens(s, at):
            # 明日は試験がありましたね and 明日、試験があった！ are someone remembering.
            if ending := s.followed_by(at, "(ました|ませんでした)(?=。?$|か[。？?]?$)"):
                if action != "有る" or not s.text.rstrip("。？?").endswith("か"):
                    yield Fix(word.end, word.end + ending.end(), "ます" if ending[0] == "ました" else "ません", reason)
            elif action != "有る" and s.followed_by(at, "[ただ]。?$"):
                yield Fix(word.start, word.end + 1, word.lemma, reason)
        elif word.kind == "形容詞" and word.normal not in ("良い", "無い") and s.followed_by(at, "たです。?$"):
            yield Fix(word.start, word.end + 1, word.lemma, reason)


def contradicts_its_day(s: Sentence) -> bool:
    """Whether the tense may not fit a time word, whatever the verb and whichever clause the word is in."""
    for match in _TIME.finditer(s.text):
        if s.text.startswith(_NOT_WHEN, match.end()):
            continue
        if not match["past"] and _ENDS_PAST.search(s.text) and not re.search(_PAST, s.text):
            return True
        if match["past"] and not any(t.conjugation == "助動詞-タ" and t.start >= match.end() for t in s.tokens):
            return True
    return False


RULES = (present_for_past, past_for_future)
