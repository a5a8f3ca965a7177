"""Finds lasting facts in what a user says, by rules and with no model. A fact is kept in the user's own words."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from ...text.folding import lowered, single_spaced
from ...text.questions import is_question
from ...text.sentences import sentences
from .patterns import CJK_ATTRIBUTE, EN_ATTRIBUTE, PATTERNS, QUESTIONS
from .quoted import QUOTATION, is_exercise, without_pasted
from .words import terms

LONGEST_FACT = 300
LONGEST_MESSAGE = 4_000

_VERBS = r"(?:I|my|am|live|study|work|major|come|like|love|hate|have|moved|want)\b"
_CLAUSE_END = (
    rf"[、，；;]\s*|(?<=[^\x00-\x7f]),\s*|(?:,|(?<!\s))\s++(?:and|but|so|because)\s+(?=(?:now )?{_VERBS})"
    rf"|(?:,|:| [-–—])\s+(?=(?:now )?{_VERBS}"
    r"|(?:so |but |and )?(?:what|which|how|where|who|can|could|do|any|is|please)\b)"
)
_OPENER = (
    r"^(?:(?:actually|well|oh|hi|hello|hey|by the way|btw|also|and|but|so|now|yes|no|yeah|ok|okay|fyi|these days"
    r"|last (?:week|month|year)|recently|currently|sorry|correction)\b[,!]?\s*|実は|ちなみに|でも|あと|今は|現在は?"
    r"|其实|对了|不过|但是|而且|另外)+"
)
_WRITTEN_OUT = {"i'm": "i am", "im": "i am", "i've": "i have", "don't": "do not", "can't": "cannot"}

# A fact is not kept on a doubt, so these count as asking wherever they stand.
_MAY_ASK = r"何(?!度|回|でも)|どこ|誰|だれ|どんな|哪|谁|^(?:do|did|am)\b"
# The whole sentence is supposed, reported or being worked on as language.
_NOT_MEANT = (
    r"\b(?:if|suppose|imagine|pretend|wish|said|says|translate|translation|how do (?:i|you) say|for example"
    r"|correct this|just kidding)\b|もし|仮に|としたら"
    r"|と言っ|って言っ|そうです|らしい|訳して|訳すと|例文|例えば|添削|という意味|冗談"
    r"|如果|假如|要是|假设|[他她]说|听说|翻译(?:成|一下)|怎么说|比如|例句|开玩笑"
)
_PASSING = (
    r"\b(?:today|tonight|right now|at the moment|used to)\b"
    r"|今日|今夜|今朝|今晩|以前|昔|^前は|子供の[頃時]|今天|今晚|曾经|小时候"
)
_SOMEONE_ELSE = (
    r"(?:友達|友だち|友人|彼女?|彼氏|[兄姉弟妹父母]|両親|家族|先生|先輩|後輩|さん|くん|君|ちゃん|あなた|夫|妻|息子|娘|の人|ルームメイト|主人公|猫|犬)"
    r"(?:たち)?(?:[はがも](?!大?(?:好き|嫌い|苦手))|の(?:名前|専攻|専門|出身|趣味|夢|誕生日|好きな|母語))"
    r"|^(?:he|she|they|we|you (?!can call)|my (?:\w+ )?(?:friend|sister|brother|mother|father|mom|dad|parents)s? )"
    r"|^(?:[他她你]|我的?(?:朋友|[哥姐弟妹爸妈]|同学|老师|[男女]朋友))"
)
_MYSELF = r"^(?:i|my)\b|^(?:私|僕|俺|わたし)[はのも]|^我(?!们)"

# "I'm Ken" gives a name only in an introduction, and only with its capital.
_INTRODUCING = (
    r"^(?:hi|hello|hey)\b|^こん(?:にち|ばん)は|nice to meet|\bstudent\b|はじめまして|初めまして|よろしく|出身|留学生"
)
_NAME = (
    r"(?-i:\bI(?:['’]m| am) (?![A-Z][a-z]+(?:ese|ish)\b)[A-Z][a-z]+(?: [A-Z][a-z]+)?)(?=[,.!]|$| and | from )"
    r"|(?:(?:私|僕|わたし)は|(?<=まして[、。！!])|(?<=こんにちは[、。！!]))\s?"
    r"(?!ベジタリアン|エンジニア|テスト|ピンチ|ハッピー|ホームシック|アルバイト|バイト)[ァ-ヺー・]{2,15}です(?!か)"
    r"|(?<=まして[、。！!])\s?(?:私は|僕は)?(?!元気|主婦|新人|教師|担当)[一-鿿]{1,4}(?<![生人員者歳才身年])です(?!か)"
)

_REMEMBER = (
    r"^(?:(?:please|also|and|oh|ok),? )*(?:(?:can|could) you (?:please )?(?=remember that)|i want you to )?"
    r"(?:remember|keep in mind|don['’]t forget|note(?= that))(?! (?:to|when|me|what|how|where|who|the time)\b)"
    r"(?: that| this)?(?:\s*[:,]\s*|\s+|[.!]?$)(?P<after>.*)"
    r"|^(?:これを?|それを?)?(?:(?:覚えて|おぼえて)(?:おいて|いて|て|ください)|覚えといて|忘れないで)(?:ください|ほしい|ね|よ)*"
    r"(?:[、,:：…。！!\s]+|$|(?=[^ぁ-ゖ]))(?P<ja_after>.*)"
    r"|^(?P<before>.+?)(?:ということ|ってこと|こと|の)?(?:を|って|と|から|ので)?[、,]?"
    r"(?:(?:覚えて|おぼえて)(?:おいて|いて|て|ください)|覚えといて)(?:ください|ほしい|ね|よ)*[。！!]*$"
    r"|^(?:请你?|帮我|你要)*(?:记住(?!了)|记一下|别忘了)[，,:：。！!\s]*(?P<zh_after>.*)"
    r"|^(?P<rest>.+?)[，,]\s*(?:(?:请你?|帮我)*记住[了哦吧]?|(?:please )?remember (?:that|this|it))[。！!.]*$"
)
_FORGET = (
    r"^(?:(?:please|pls|ok|and|actually|just|can you|could you|i want you to),? )*(?:forget (?:about )?"
    r"(?:(?:the fact )?that (?:i|my)\b|my\b|me\b"
    r"|(?:what|where|everything|all)\b.{0,20}\b(?:i|me|my)\b|i (?:am|said|told|have))"
    r"|(?:delete|erase|remove|clear)\b.{0,60}\b(?:your memory|you (?:know|remember))\b)"
    r"|(?:こと|の|話|件|情報|名前|住所|って)[はをも]?、?(?:もう|全部)?忘れて(?:ください|下さい|ほしい|くれる?|ね)+\??$"
    r"|(?:(?:こと|の)は|(?:話|件|情報)[はを]?)、?(?:もう|全部)?忘れて$"
    r"|記憶(?:から|を).{0,20}(?:消|削除)して"
    r"|^(?:请|你|帮我|麻烦)*(?:忘[掉了记]我.{2,}(?<!了)$|把我.{1,30}忘[掉了记]吧?$)|从记忆[里中]删"
)
# "My roommate is Ken" says who somebody is. "My roommate is N1" or "is sick" only describes them.
_WHO_IS = (
    r"(?:advis[oe]r|supervisor|professor|landlord|roommate) is (?!named|called|prof|dr\b|m[rs]+\b)|(?:室友|导师)是"
)
_DESCRIBES = rf"(?:{_WHO_IS})(?-i:[a-z]|\S{{0,40}}\d)"
_NAMED_VALUE = (
    rf"^(?:the |my |私の|我的?)?(?P<key>.{{0,30}}?(?:\b{EN_ATTRIBUTE}|{CJK_ATTRIBUTE}|password|パスワード|密码))"
    r"(?: is |は|是)"
)


@dataclass(frozen=True)
class Statement:
    topic: str
    text: str


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _has(pattern: str, text: str) -> re.Match[str] | None:
    return _compiled(pattern).search(text)


def own_words(message: str) -> str:
    """A quoted sentence is not the user's own; a quoted title or name is part of what they say."""

    def kept(quotation: re.Match[str]) -> str:
        inside = quotation[0][1:-1]
        return "" if len(sentences(inside)) > 1 or any(_stated(inside[: LONGEST_FACT * 2])) else quotation[0]

    return QUOTATION.sub(kept, without_pasted(message[:LONGEST_MESSAGE]))


def statements(message: str) -> list[Statement]:
    """At most one statement a topic."""
    message = own_words(message)
    if is_exercise(message):
        return []
    said = sentences(message)
    found: dict[str, list[str]] = {}
    for at, sentence in enumerate(said):
        for topic, text in _noted(said, at) or _stated(sentence[: LONGEST_FACT * 2]):
            if text not in found.setdefault(topic, []):
                found[topic].append(text)
    message = QUOTATION.sub("", message)
    name = _has(_INTRODUCING, message) and not _has(_NOT_MEANT, message) and _has(_NAME, message)
    if name and not any(_topics(_plain(name[0]))):  # "I'm Korean" is no name
        found.setdefault("name", [name[0].strip()])
    return [Statement(topic, " / ".join(texts)[:LONGEST_FACT]) for topic, texts in found.items()]


def asks_to_forget(message: str) -> bool:
    return len(message) <= LONGEST_FACT and any(_has(_FORGET, _plain(each)) for each in sentences(message))


def topics_asked(question: str) -> set[str]:
    """The topics of the user's own facts that a question asks for. "My cat's name" is not their name."""
    if len(question) > LONGEST_FACT or _has(_NOT_MEANT, question):
        return set()
    plain = _plain(question)
    if _has(r"^(?!私|わたし|僕|俺)[^、]*[はの、 ](?:何|なん|どこ|いつ)(?!.{0,300}っけ)", plain):
        return set()  # A bare 趣味は何ですか asks about the listener.
    return {topic for topic, pattern in QUESTIONS.items() if _has(pattern, plain)}


def _noted(said: list[str], at: int) -> list[tuple[str, str]]:
    """What the user asks us to remember. A bare "Remember this." means the sentence after it, or else before."""
    asked = _has(_REMEMBER, said[at][: LONGEST_FACT * 2])
    if not asked or (said[at].endswith(("?", "？")) and not _has("^(?:can|could) you", said[at])):
        return []
    body = next(filter(None, asked.groups()), "") or next(iter(said[at + 1 : at + 2] or said[:at][-1:]), "")
    if len(body := body.strip(" .。!！?…")) < 3:
        return []
    if _has(rf"(?:\b{EN_ATTRIBUTE}|{CJK_ATTRIBUTE})$", body) and said[at + 1 :]:  # its value comes next
        return [(_topic("detail", _plain(body)), f"{body}: {said[at + 1]}")]
    stated = list(_stated(body))
    if stated and len({text for _, text in stated}) == len(clauses(body)):
        return stated
    if named := _has(_NAMED_VALUE, _plain(body)):
        return [(_topic("detail", named["key"]), body)]
    return [
        *stated,
        (f"note:{hashlib.blake2b(_plain(body).encode(errors='replace'), digest_size=8).hexdigest()}", body),
    ]


def clauses(sentence: str) -> list[str]:
    return [clause for clause in _compiled(_CLAUSE_END).split(sentence) if clause.strip()]


def _stated(sentence: str) -> Iterator[tuple[str, str]]:
    if _has(_NOT_MEANT, sentence) or _has(_FORGET, _plain(sentence)):
        return
    subject = ""  # carried into clauses that have none: "I live in Kobe and study law"
    for clause in clauses(sentence):
        text, plain = _compiled(_OPENER).sub("", clause.strip()).strip(" .。!！"), _plain(clause)
        other = _has(_SOMEONE_ELSE, plain)
        if other:
            subject = "other"
        elif _has(_MYSELF, plain):
            subject = "我" if plain.startswith("我") else "I " if plain[0].isascii() else ""
        elif subject in ("我", "I ") and not _has("[ぁ-ゖ]", plain):
            text, plain = subject + text, subject.lower() + plain
        asks = is_question(plain, loosely=True) or _has(_MAY_ASK, plain)
        asked_about = is_question(sentence) and _has("(?:もの|物|こと|ところ|の|は|って)$", plain)
        topics = [] if asks or asked_about or _has(_PASSING, plain) else list(_topics(plain))
        topics = [] if _has(_DESCRIBES, text) else topics
        if subject == "I " and not topics:  # in "I felt joy and love for it", "love" is no verb
            subject = ""
        general = [topic for topic in topics if not topic.startswith("detail:")]
        # "友達の名前は…" is no fact about the user, but is a detail worth keeping.
        for topic in sorted(set(topics) - set(general)) if subject == "other" else general or topics:
            yield topic, text


def _topics(plain: str) -> Iterator[str]:
    for kind, patterns in PATTERNS.items():
        if match := next(filter(None, (_has(pattern, plain) for pattern in patterns)), None):
            yield _topic(kind, match.groupdict().get("key"))


def _topic(kind: str, key: str | None) -> str:
    if not key:
        return kind
    key = _compiled("^(?:my |the |私の|僕の|我的)|[「」『』]").sub("", key)
    return f"{kind}:{' '.join(terms(key)) if key.isascii() else key}"[:100]


def _plain(clause: str) -> str:
    text = single_spaced(lowered(clause))
    text = _compiled(r"\b(?:i'?m|i've|don't|can't)\b").sub(lambda word: _WRITTEN_OUT.get(word[0], word[0]), text)
    return _compiled(_OPENER).sub("", text).strip(" .。!~〜")
