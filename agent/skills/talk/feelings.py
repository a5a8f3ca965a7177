"""The feeling that a message states, by its words."""

import re
from typing import Literal

from ...text.sentences import split_sentences
from .patterns import any_of, both_ends

Emotion = Literal["happy", "sad", "tired", "anxious", "angry", "lonely", "neutral"]

_FEELINGS: dict[Emotion, re.Pattern[str]] = {
    "lonely": any_of(
        "寂し|淋し|さ[びみ]し|孤独|ひとりぼっち|一人ぼっち|ホームシック|友達が(?:いない|いません|できない|できません)|恋しい",
        "(?:国|実家)[にへ]帰りたい|(?:家族|両親|母|父)に会いたい",
        r"\b(?:lonely|homesick|all alone|so alone|feel alone|no friends|miss (?:my|home))\b",
        "孤[单独]|寂寞|想家|想妈妈|没有?朋友",
    ),
    "sad": any_of(
        "悲し|かなし|落ち込|おちこ|泣[きいけ]|つら[いかく]|へこ[むんみ]|凹[むん]|ショック|失恋|[振ふフ]られ|憂鬱|ゆううつ",
        "(?:気持ち|心|毎日|生活|人生|仕事|就活|勉強)が辛|元気が?(?:ない|出ない|でない|ありません|出ません)|不合格|不採用|亡くな",
        "(?:試験|面接|テスト|選考|n[1-5])[にもで、]?(?:また|全部)?落ち|(?:彼氏|彼女|恋人)と別れ|(?:猫|犬|ペット|祖[父母])が死(?:んだ|にました|んでしま)",
        r"\bmy (?:cat|dog|pet|grand\w+) (?:just )?died\b|(?:猫|狗|宠物)死了|去世",
        r"\b(?:sad|depressed|unhappy|heartbroken|miserable|crying|cried|upset|broke up)\b",
        r"\b(?:got|was|been) (?:rejected|dumped)\b",
        r"\b(?:feel(?:ing)?|i'?m|am) (?:\w+ ){0,2}?(?:down|blue|low|awful|terrible)\b(?! (?:for|to|on|at)\b)",
        r"\b(?:failed (?:my|the|an)|(?:bad|rough|terrible|awful) day|passed away|not (?:\w+ )?happy)\b",
        "难过|伤心|难受|想哭|哭了|郁闷|沮丧|失落|不开心|不高兴|心情.{0,2}(?:不好|差|糟|低落)|分手|失恋|被拒|挂科|考砸|emo了",
    ),
    "tired": any_of(
        "(?<!お)疲れ|(?<!お)つかれ[たてま]|しんど|くたくた|クタクタ|へとへと|ヘトヘト|だる[いく]|眠い|ねむい|寝不足",
        r"\b(?:tired|exhausted|worn out|burn(?:ed|t) out|drained|sleepy)\b",
        "(?<![积连拖])累(?![计积])|疲[惫劳倦]|[好很太]困(?!难)|困死",
    ),
    "anxious": any_of(
        "不安|心配|緊張|きんちょう|ストレス|焦[るっり]|どうしよう",
        r"\b(?:anxious|nervous|worried|stressed|scared|panicking)\b",
        "紧张|焦虑|担心|害怕|压力",
    ),
    "angry": any_of(
        "腹が?立|[むム][かカ][つツ]|イライラ|いらいら|頭に[き来]|怒って",
        r"\b(?:angry|furious|annoyed|frustrated|pissed|so mad)\b",
        "生气|气死|[好很真]烦|烦死|火大",
    ),
    "happy": any_of(
        "嬉し|うれし|楽し[いかくみ]|たのし[いかくみ]|幸せ|しあわせ|最高|合格し|受かっ|受かり|やった[ー!]|内定を?もら",
        r"\b(?:happy(?! (?:new|birthday))|glad|excited|thrilled|so much fun|i passed|great day)\b",
        "开心|高兴|幸福|太棒|太好了|考上|通过了",
    ),
}
_DENIED_BEFORE = re.compile(
    r"(?:\b(?:not|never|no longer)|n'?t)(?: \w+){0,2} $|(?:不|没有?|别)[太是那么怎很会觉得用]{0,3}$"
)
_DENIED_AFTER = re.compile(
    "(?:[くてで]|じゃ|して|ん?で|っ?て)?[はも]?[いあ]?り?(?:ない|なかった|ません)|[がは](?:取れ|とれ)[たま]"
    "|い?(?:曲|歌|映画|話|ドラマ)| (?:song|movie|film|story|music)|的?(?:歌|电影)"
)
TRAILING_OFF = re.compile(f"(?:{'|'.join(each.pattern for each in _FEELINGS.values())})[くっん]?[てで](?=$|。)")
_QUOTED = re.compile('「[^」]{0,600}+」|"[^"]*"|“[^”]{0,600}+”')
_ABOUT_YOU_OR_A_WORD = any_of(
    r"\bare you\b|how do (?:you|i) say|what does|你.{0,6}(?:吗|什么)|让你|认识你|怎么说|意思|意味|[すた]か[。?]?$"
)


def emotion(text: str) -> Emotion:
    """The feeling that the writer states. The last one wins, as in 疲れたけど楽しかった."""
    said = _QUOTED.sub("", both_ends(text))
    stated: list[tuple[int, int, Emotion]] = []
    end = 0
    for sentence in split_sentences(said):
        start, end = end, end + len(sentence)
        if _ABOUT_YOU_OR_A_WORD.search(sentence.strip()):
            continue
        for feeling, pattern in _FEELINGS.items():
            for match in pattern.finditer(said, start, end):
                if not _DENIED_BEFORE.search(said[: match.start()]) and not _DENIED_AFTER.match(said, match.end()):
                    stated.append((match.end(), -match.start(), feeling))
    return max(stated)[2] if stated else "neutral"
