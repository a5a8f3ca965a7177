"""Verb forms, and verbs carried over word for word from English or Chinese."""

import re
from collections.abc import Iterator

from ...phrase import Phrase
from .conjugation import form_of, swap_verb
from .meanings import Words, is_place
from .sentence import Fix, Sentence, word_ending

SOUND_CHANGE = Phrase(
    "「{verb}」のて形・た形は「{te}」「{past}」です。",
    "The て and た forms of {verb} are {te} and {past}.",
    "「{verb}」的て形和た形是「{te}」「{past}」。",
)
STEM = Phrase(
    "「ます」「たい」の前では、「{verb}」は「{stem}」になります。",
    "Before ます or たい, {verb} becomes {stem}.",
    "接「ます」「たい」时，「{verb}」要变成「{stem}」。",
)
MASU = Phrase(
    "動詞を丁寧にするときは、「です」ではなく「ます」を使います。",
    "A verb is made polite with ます, not です.",
    "动词的礼貌体用「ます」，不用「です」。",
)
KOTO = Phrase(
    "動詞を「です」の前に置くときは、「こと」を付けて名詞にします。",
    "こと turns the verb into a noun, so that です can follow.",
    "动词后面要加「こと」变成名词，才能接「です」。",
)
PAST_ONCE = Phrase(
    "過去の形は一度だけ使います。",
    "Mark the past only once: no でした after た.",
    "过去式只用一次，「た」后面不再加「でした」。",
)
POLITE_PAST = Phrase(
    "「ません」の過去形は「ませんでした」です。",
    "The past of ません is ませんでした.",
    "「ません」的过去式是「ませんでした」。",
)
SHITA = Phrase(
    "「ます」「です」の過去形は「ました」「でした」です。",
    "The past of ます is ました, and the past of です is でした.",
    "「ます」「です」的过去式是「ました」「でした」。",
)
ONE_ENDING = Phrase(
    "文の終わりの形は一つだけ使います。",
    "One ending is enough: です does not follow ます, ました or だ.",
    "句尾形式只用一个，「ます」「ました」「だ」后面不再加「です」。",
)
CHANGES_ITSELF = Phrase(
    "「ます」「です」は、それ自体の形を変えます。後ろにもう一つ付けません。",
    "ます and です change their own form. No second ending follows them.",
    "「ます」「です」本身要变形，后面不再加另一个句尾。",
)
BEFORE = Phrase(
    "「前に」の前は、過去のことでも辞書形です。",
    "前に follows the dictionary form, even for the past.",
    "「前に」前面用辞书形，即使说的是过去的事。",
)
AFTER = Phrase("「後で」の前はた形です。", "後で follows the た form.", "「後で」前面要用た形。")
COMES_TO = Phrase(
    "動詞と「なる」の間には「ように」が要ります。",
    "A verb needs ように before なる.",
    "动词接「なる」时要用「ようになる」。",
)
PLEASE_DONT = Phrase(
    "しないように頼むときは「〜ないでください」です。",
    "To ask someone not to do something, say ないでください.",
    "请别人不要做某事时用「〜ないでください」。",
)
NOT_KNOW = Phrase(
    "「知っています」の否定は「知りません」です。",
    "The negative of 知っています is 知りません.",
    "「知っています」的否定是「知りません」。",
)
EXTRA_SA = Phrase(
    "五段動詞の使役形は「せる」です。「さ」は入れません。",
    "A う-verb makes its causative with せる: there is no extra さ.",
    "五段动词的使役形用「せる」，不要多加「さ」。",
)
COLLOCATION = Phrase(
    "「{noun}」には「{verb}」を使います。",
    "The verb that goes with {noun} is {verb}.",
    "和「{noun}」搭配的动词是「{verb}」。",
)

_COLLOCATIONS = (
    (Words("薬 お薬 風邪薬"), "食べる", "飲む"),
    (Words("靴 靴下 ズボン スカート ジーンズ スニーカー ブーツ サンダル"), "着る", "はく"),
    (Words("帽子 ヘルメット"), "着る", "かぶる"),
    (Words("眼鏡 サングラス"), "着る", "かける"),
    (Words("電気 テレビ エアコン"), "開ける", "つける"),
    (Words("電気 テレビ エアコン"), "閉める", "消す"),
    (Words("ピアノ ギター バイオリン"), "遊ぶ", "弾く"),
    (Words("サッカー テニス 野球 バスケ バスケットボール 卓球 スポーツ"), "遊ぶ", "する"),
    (Words("シャワー"), "取る", "浴びる"),
)
# The dictionary lists these as verbs of their own, and so sees nothing odd in 休まさせて.
_SHORT_CAUSATIVES = Words(
    "休ます 読ます 飲ます 行かす 書かす 働かす 聞かす 待たす 使わす 歌わす 帰らす 作らす 終わらす やらす"
)
_OWN_FORMS = ("逝く", "いらっしゃる", "為さる", "下さる")
_TWO_ENDINGS = {
    "ますません": "ません",
    "ますました": "ました",
    "ますましょう": "ましょう",
    "ますでした": "ました",
    "ますない": "ません",
    "ましたません": "ませんでした",
    "ませんました": "ませんでした",
    "ですでした": "でした",
}
_SET_PHRASES = (
    (re.compile("(?<=ません)(?:だった|かった(?:です)?(?=[。！!]|$))"), "でした", POLITE_PAST),
    (re.compile("(?<=ました)でした"), "", PAST_ONCE),
    (re.compile("知っていません(?!か)"), "知りません", NOT_KNOW),
)


def garbled_ending(s: Sentence) -> Iterator[Fix]:
    """行きますた, 行きましだ, 行きましたです, 学生だです"""
    for match in re.finditer("(?<=.[まで])(?:すた|しだ|っした)", s.text):
        # こっちのほうがましだ is "this one is better".
        better = match[0] == "しだ" and word_ending(s.text[: match.start() - 1], "ます").kind != "動詞"
        if s.ends_clause(match.end()) and not better and not re.search("(?:ほう|方|より|まだ).{0,99}ましだ", s.text):
            yield Fix(*match.span(), "した", SHITA)
    for i, token in s:
        if token.surface != "です" or not s.ends_clause(token.end):
            continue
        if s[i - 1].surface == "た" and s[i - 2].lemma == "ます" and s[i - 3].normal != "御座る":
            yield s.replace(i, "", ONE_ENDING)
        # Not after kana: the dictionary cuts a word that it does not know, such as the name はまだ, at its だ.
        elif (
            s[i - 1].surface == "だ"
            and s[i - 2].kind in ("名詞", "形状詞")
            and re.search("[^ぁ-ん]$", s[i - 2].surface)
        ):
            yield s.replace(i - 1, "", ONE_ENDING)


def two_endings(s: Sentence) -> Iterator[Fix]:
    """しますませんでした, 学生ですでした"""
    for _, token in s:
        for wrong, right in _TWO_ENDINGS.items() if token.kind == "助動詞" else ():
            if s.text.startswith(wrong, token.start):
                end = token.start + len(wrong)
                end += 3 * s.text.startswith("でした", end)
                past = "でした" if right == "ません" and end > token.start + len(wrong) else ""
                if s.ends_clause(end):
                    yield Fix(token.start, end, right + past, CHANGES_ITSELF)


def sound_change(s: Sentence) -> Iterator[Fix]:
    """行きて, 読みた, 飲んて"""
    for i, token in s:
        ending = s[i + 1]
        if not token.conjugation.startswith("五段") or not token.form.startswith("連用形"):
            continue
        if token.kind != "動詞":
            continue  # 連れてって is short for 連れていって, and has its sounds.
        if s.followed_by(i, "たん?たる|たる"):
            continue
        if token.surface == "いき" and not (s.particle(i - 1, "に", "へ") and is_place(s, i - 2)):
            continue  # It may be 生きて.
        if ending.surface not in ("て", "た") or ending.kind not in ("助詞", "助動詞") or ending.start != token.end:
            continue
        te, past = form_of(token, "te"), form_of(token, "past")
        right = te if ending.surface == "て" else past
        # 問うて keeps an old form, and 飲みてえ is rough speech for 飲みたい.
        special = token.form == "連用形-ウ音便" or s.followed_by(
            i + 1, "[えぇー〜]|な[あぁー。]|$" if right == te else "[ーぁ〜]"
        )
        if (
            token.surface + ending.surface != right
            and not special
            and not token.normal.endswith(_OWN_FORMS)
            and token.lemma != "ゆく"
        ):
            yield Fix(token.start, ending.end, right, SOUND_CHANGE.format(verb=token.lemma, te=te, past=past))


def dictionary_form_misused(s: Sentence) -> Iterator[Fix]:
    """食べるます, 行くです, 話せるになる, 食べる後で"""
    for i, token in s:
        if token.kind != "動詞" or token.surface != token.lemma or token.conjugation.startswith("文語"):
            continue
        stem = form_of(token, "stem")
        if s[i + 1].lemma in ("ます", "たい") and s[i + 1].kind == "助動詞":
            yield s.replace(i, stem, STEM.format(verb=token.lemma, stem=stem))
        elif (match := s.followed_by(i, "で(す|した)")) and s.ends_clause(token.end + match.end()):
            # 趣味は読むです wants こと, and 答えは行くです is a quotation.
            if re.search("(?:趣味|しゅみ|夢|ゆめ|目標|特技)は", s.text[: token.start]):
                yield Fix(token.end, token.end, "こと", KOTO)
            elif s[i - 1].pos[1] == "格助詞" or s[i - 1].pos[2] == "サ変可能":
                yield Fix(token.start, token.end + match.end(), f"{stem}ま{match[1]}", MASU)
        elif s.followed_by(i, "にな(?:りま|りたい|った)"):
            yield Fix(token.end, token.end, "よう", COMES_TO)
        elif s.followed_by(i, r"(?:後|あと)で、?\w") and s.polite:
            yield s.replace(i, form_of(token, "past"), AFTER)


def past_form_misused(s: Sentence) -> Iterator[Fix]:
    """楽しかったでした, 寝た前に"""
    for i, token in s:
        word = s[i - 1]
        if token.conjugation != "助動詞-タ" or token.surface not in ("た", "だ"):
            continue
        if s.followed_by(i, "でした(?!っけ|ら)"):
            if word.kind == "動詞":
                yield Fix(word.start, token.end + 3, form_of(word, "stem") + "ました", PAST_ONCE)
            elif word.surface.endswith("かっ"):
                yield Fix(token.end, token.end + 3, "です", PAST_ONCE)
        elif word.kind == "動詞" and not s.particle(i - 2, "て", "で") and s.followed_by(i, "前に(?![もは])"):
            yield Fix(word.start, token.end, word.lemma, BEFORE)


def wrong_auxiliary(s: Sentence) -> Iterator[Fix]:
    """行かなくてください, 読まさせていただく, 行きませんだった"""
    for i, token in s:
        if token.kind == "動詞" and token.form.startswith("未然形"):
            if s.followed_by(i, "な[くい]て(?:ください|下さい)"):
                yield Fix(token.end, token.end + 3, "ないで", PLEASE_DONT)
            elif token.conjugation.startswith("五段") and s[i + 1].lemma == "させる":
                yield Fix(token.end, token.end + 1, "", EXTRA_SA)
            elif token.lemma in _SHORT_CAUSATIVES and s.followed_by(i, "せて"):
                yield Fix(token.end - 1, token.end, "", EXTRA_SA)
    for pattern, better, reason in _SET_PHRASES:
        for match in pattern.finditer(s.text):
            yield Fix(match.start(), match.end(), better, reason)


def collocation(s: Sentence) -> Iterator[Fix]:
    """薬を食べる, 靴を着る"""
    for i, token in s:
        if token.kind == "動詞" and s.particle(i - 1, "を") and s.is_main(i):
            for nouns, wrong, right in _COLLOCATIONS:
                if token.normal == wrong and s[i - 2].normal in nouns:
                    yield from swap_verb(
                        s, token.start, i, right, COLLOCATION.format(noun=s[i - 2].surface, verb=right)
                    )


RULES = (
    two_endings,
    garbled_ending,
    sound_change,
    dictionary_form_misused,
    wrong_auxiliary,
    past_form_misused,
    collocation,
)
