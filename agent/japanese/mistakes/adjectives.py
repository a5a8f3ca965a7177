"""The two kinds of adjective, each given the other's endings."""

import re
from collections.abc import Iterator

from ...phrase import Phrase
from ..analysis import Token
from .conjugation import adjective_stem
from .meanings import Words
from .sentence import Fix, Sentence, word_ending

I_PAST = Phrase(
    "い形容詞の過去形は、「い」を「かった」に変えます。",
    "An い-adjective makes its own past: い becomes かった, and です stays as it is.",
    "い形容词的过去式要把「い」变成「かった」，后面不用「でした」或「だった」。",
)
I_NEGATIVE = Phrase(
    "い形容詞の否定は、「い」を「くない」に変えます。",
    "To negate an い-adjective, change い to く: くない or くありません.",
    "い形容词的否定要把「い」变成「く」：くない／くありません。",
)
I_DROPS = Phrase(
    "「く」「かった」の前では、最後の「い」を取ります。「いい」は「よ」になります。",
    "Drop the last い before く or かった. いい becomes よく and よかった.",
    "接「く」「かった」时要去掉词尾的「い」。「いい」要变成「よく」「よかった」。",
)
I_JOINS = Phrase(
    "い形容詞をつなぐときは「くて」を使います。",
    "An い-adjective joins the next phrase with くて, not で.",
    "い形容词并列时用「くて」，不用「で」。",
)
I_BECOMES = Phrase(
    "い形容詞と「なる」は「〜くなる」の形です。「に」は要りません。",
    "Before なる an い-adjective ends in く, with no に.",
    "い形容词接「なる」时用「〜くなる」，不加「に」。",
)
NO_DA = Phrase(
    "い形容詞や動詞の後に「だ」は付けません。",
    "だ does not follow an い-adjective or a verb.",
    "い形容词和动词后面不加「だ」。",
)
DIRECTLY = Phrase(
    "い形容詞や動詞は、「{particle}」を入れずに名詞に付けます。",
    "An い-adjective or a verb goes straight before its noun, with no {particle}.",
    "い形容词和动词直接修饰名词，中间不加「{particle}」。",
)
MANY = Phrase(
    "名詞の前では「多くの」を使います。",
    "Before a noun, 多い becomes 多くの.",
    "修饰名词时，「多い」要说成「多くの」。",
)
NA_ENDINGS = Phrase(
    "「{word}」はな形容詞なので、「じゃない」「でした」「で」のように名詞と同じ形になります。",
    "{word} is a な-adjective, so it takes a noun's endings (じゃない, でした, で), not くない or かった.",
    "「{word}」是な形容词，变化和名词一样（じゃない、でした、で），不用「くない」「かった」。",
)
NA_BEFORE_NOUN = Phrase(
    "「{word}」はな形容詞なので、名詞の前に「な」を付けます。",
    "{word} is a な-adjective: it takes な before a noun.",
    "「{word}」是な形容词，修饰名词时要用「な」。",
)
NA_BEFORE_DESU = Phrase(
    "「{word}」には「です」をそのまま付けます。", "です follows {word} directly.", "「{word}」后面直接接「です」。"
)

# The ending of an い-adjective, and what a な-adjective has in its place.
_NA_FOR_I = {
    "くなかった": "じゃなかった",
    "くない": "じゃない",
    "くありません": "じゃありません",
    "かったです": "でした",
    "かった": "だった",
    "くて": "で",
    "くなり": "になり",
    "くなる": "になる",
    "くなっ": "になっ",
}
_I_ENDING = re.compile("|".join(_NA_FOR_I))
# Many な-adjectives take の as well (特別の, 最高の), and the dictionary does not say which. These never do.
ONLY_NA = Words(
    """きれい 静か 有名 便利 不便 親切 にぎやか 簡単 大切 大事 大変 素敵 丁寧 真面目 複雑 立派 新鮮 残念 丈夫 上手
    下手 好き 大好き 嫌い 大嫌い 苦手 重要 熱心 豊か 爽やか 穏やか ハンサム 快適 素直 優秀"""
)
_CLAUSE_NOUNS = Words("時 とき 頃 ころ 方 ほう 人 所 ところ 日 前 後 ため こと")
_ADVERBIAL_NOUNS = Words("本当 ほんと 普通 絶対 実 最高 最悪 自分 気 一緒 反対 意味 逆 次 他 代わり 基準 定義 一言")


def is_i_adjective(s: Sentence, index: int) -> bool:
    token = s[index]
    if token.lemma == "たい" and s[index - 1].surface == "み" and not s.particle(index - 2, "て", "で", "を", "が"):
        return False  # 夢みたい
    inflects = token.conjugation in ("形容詞", "助動詞-タイ", "助動詞-ナイ") and token.surface not in (
        "くらい",
        "ぐらい",
    )
    return inflects and token.surface == token.lemma and token.surface.endswith("い")


def _is_na_adjective(token: Token) -> bool:
    return token.pos[:2] == ("形状詞", "一般") or "形状詞可能" in token.pos[2]


def is_plain_verb(s: Sentence, index: int) -> bool:
    token = s[index]
    return (token.kind == "動詞" or token.conjugation == "助動詞-タ") and token.form.startswith(("終止", "連体"))


def na_with_i_ending(s: Sentence) -> Iterator[Fix]:
    """きれいくない, 元気かった"""
    for match in _I_ENDING.finditer(s.text):
        before, start = s.text[: match.start()], match.start()
        across = next((token for token in s.tokens if token.start < start < token.end), None)
        if before.endswith("た") and word_ending(before[:-1], "ます").kind == "動詞":
            continue  # したくない and たべたかった, whose した and べた could be な-adjectives
        if before.endswith("きれ") and not (across and across.conjugation == "形容詞"):
            yield Fix(start, match.end(), "い" + _NA_FOR_I[match[0]], NA_ENDINGS.format(word="きれい"))
        word = word_ending(before, "な人")
        # 暖かくない and 上手くない are い-adjectives that only look like な-adjectives, and ソフトかった may be 買った.
        other_word = across and (across.start <= start - len(word.surface) or across.conjugation == "形容詞")
        bought = match[0].startswith("か") and word.kind == "名詞" and re.fullmatch("[ァ-ー]+", word.surface)
        sino = re.fullmatch("[一-龠]{2}", word.surface) and across and across.start == start - 1
        certain = (word.normal in ONLY_NA or sino) and not before.endswith("上手")
        if _is_na_adjective(word) and (certain or not (other_word or bought)):
            yield Fix(start, match.end(), _NA_FOR_I[match[0]], NA_ENDINGS.format(word=word.surface))


def i_kept_before_ending(s: Sentence) -> Iterator[Fix]:
    """楽しいかった, いいくない"""
    for match in _I_ENDING.finditer(s.text):
        before, start = s.text[: match.start()], match.start()
        if not before.endswith("い"):
            continue
        if re.search("(?:^|[はがも、])いい$", before):
            yield Fix(start - 2, start, "よ", I_DROPS)
        if any(token.conjugation == "形容詞" and token.start < start < token.end for token in s.tokens):
            continue  # かわいかった
        word = word_ending(before, "です")
        if word.conjugation in ("形容詞", "助動詞-タイ") and word.surface == word.lemma:
            yield Fix(start - len(word.surface), start, adjective_stem(word.surface), I_DROPS)
        elif re.search("(?:^|[はがも、]|あまり)い$", before) and match[0] in ("くない", "くありません", "かったです"):
            yield Fix(start - 1, start, "よ", I_DROPS)


def i_with_copula(s: Sentence) -> Iterator[Fix]:
    """面白いでした, 高いじゃありません, 安いで、おいしい, 寒いになる"""
    for i, token in s:
        if token.conjugation == "形容詞" and token.surface.endswith("く") and s.followed_by(i, "にな[りるっ]"):
            yield Fix(token.end, token.end + 1, "", I_BECOMES)
        if not is_i_adjective(s, i):
            continue
        stem = adjective_stem(token.surface)
        # 高いじゃないですか is a way of insisting that it is expensive.
        negative = r"(?:じゃ|では)(?=(?:ありません|ないです|なかった)(?!(?:です|でした)?(?:か(?!ら)|っけ|[？?])))"
        if re.search("あまり|全然|そんなに", s.text[: token.start]):
            negative += r"|(?:じゃ|では)(?=ない(?:。|$))"
        if match := s.followed_by(i, r"\s?(でした|だった)(?!ら|っけ|り)"):
            ending = "かったです" if match[1] == "でした" else "かった"
            yield Fix(token.start, token.end + match.end(), stem + ending, I_PAST)
        elif token.lemma == "ない":
            continue
        elif match := s.followed_by(i, negative):
            yield Fix(token.start, token.end + match.end(), stem + "く", I_NEGATIVE)
        elif s.followed_by(i, "にな[りるっ]"):
            yield Fix(token.start, token.end + 1, stem + "く", I_BECOMES)
        elif s.particle(i + 1, "で") and s.polite and token.lemma != "いい":
            following = s[i + 3] if s[i + 2].surface == "、" else s[i + 2]
            if following.kind in ("形容詞", "形状詞", "副詞", "名詞") and following.normal not in ("良い", "大丈夫"):
                yield Fix(token.start, token.end + 1, stem + "くて", I_JOINS)


def needless_da(s: Sentence) -> Iterator[Fix]:
    """おいしいだと思う, 行くだから"""
    for i, token in s:
        plain = is_i_adjective(s, i) or is_plain_verb(s, i)
        if plain and s[i + 1].surface == "だ" and s.followed_by(i, "だ(?:と(?:思|おも)|から.|けど.|[よね]?(?:。|$))"):
            yield Fix(token.end, token.end + 1, "", NO_DA)


def particle_before_noun(s: Sentence) -> Iterator[Fix]:
    """大きいの犬, おいしいな料理, 買ったの本"""
    for i, token in s:
        link, noun = s[i + 1], s[i + 2]
        adjective = is_i_adjective(s, i)
        if not (s.particle(i + 1, "の", "な") if adjective else s.particle(i + 1, "の") and is_plain_verb(s, i)):
            continue
        if token.lemma in ("ます", "です") or s[i - 1].lemma in ("ます", "です") or link.end != noun.start:
            continue
        last = i + 2 + (noun.kind == "接頭辞")
        head = s[last]
        ordinary = head.pos[2] in ("一般", "サ変可能", "助数詞可能") and head.pos[1] == "普通名詞"
        if head.normal in _ADVERBIAL_NOUNS or not (ordinary or head.normal in _CLAUSE_NOUNS):
            continue
        while s[last + 1].kind in ("接尾辞", "名詞") and s[last + 1].pos[1] != "数詞":
            last += 1
        # The の of 安いの店にある？ is "one", as in "is a cheap one in the shop?": speech drops the particle after it.
        if head.normal in ("時", "頃", "方") and link.surface == "の":
            certain = True
        elif not adjective or token.kind == "助動詞":
            certain = s.polite and bool(s.followed_by(last, "[はがを]"))
        elif s.polite:
            certain = bool(s.followed_by(last, "[はがをにでともへ]|の(?!で)|じゃ|から"))
        else:
            bare = i == 0 and link.surface == "の" and s.followed_by(last, "。?$")
            certain = bool(
                bare or s.followed_by(last, r"[はがを]\w[^？?]*$|[にの]\w.*[^てよねの？?]。$|(?:だ|である|だった)。?$")
            )
        if certain and token.lemma == "多い" and link.surface == "の" and head.normal not in ("時", "方"):
            yield s.replace(i, "多く", MANY)
        elif certain:
            yield s.replace(i + 1, "", DIRECTLY.format(particle=link.surface))


def na_without_na(s: Sentence) -> Iterator[Fix]:
    """有名の人, 静かい町, きれい花, 元気いです"""
    for i, token in s:
        if not _is_na_adjective(token):
            continue
        link, noun, word = s[i + 1], s[i + 2], token.surface
        # 猫好きの人 is a noun, a cat lover.
        compound = s[i - 1].kind in ("名詞", "接尾辞", "接頭辞", "動詞", "形状詞") and s[i - 1].pos[2] != "副詞可能"
        only_na = token.normal in ONLY_NA and not compound
        before_noun = noun.kind in ("名詞", "接頭辞") and noun.normal not in _ADVERBIAL_NOUNS
        if link.surface in ("い", "な") and s.followed_by(i + 1, "で(?:す|した)"):
            yield s.replace(i + 1, "", NA_BEFORE_DESU.format(word=word))
        elif only_na and before_noun and link.surface in ("の", "い") and noun.surface not in ("気持ち", "秘訣", "横"):
            yield s.replace(i + 1, "な", NA_BEFORE_NOUN.format(word=word))
        elif (
            only_na
            and token.normal in ("奇麗", "綺麗", "静か", "賑やか")
            and s.polite
            and (
                link.pos[1] == "普通名詞"
                and link.normal not in ("事", "好き", "目")
                and s.followed_by(i + 1, "[でにをが]")
            )
        ):
            yield Fix(token.end, token.end, "な", NA_BEFORE_NOUN.format(word=word))


RULES = (na_with_i_ending, i_kept_before_ending, i_with_copula, needless_da, particle_before_noun, na_without_na)
