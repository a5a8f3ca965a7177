"""What a message does in a conversation, read from its wording in the three languages."""

import re
from typing import Literal

from ...text import numbers, questions
from .feelings import TRAILING_OFF
from .feelings import Emotion as Emotion
from .feelings import emotion as emotion
from .patterns import any_of, bare_words, both_ends

_SIMPLER = "(?:簡単|かんたん|やさし|易し|優し|[わ分]かりやす)"
_EASIER = any_of(
    rf"(?:(?:すみません|ごめん|難しい|むずかしい|[わ分]かりません)\S{{0,3}} ?)?"
    rf"(?:もっと|もう少し|もうすこし|もうちょっと)? ?{_SIMPLER}"
    r"(?:に|く|[ない](?:日本語|にほんご|言葉|ことば|質問)[でにを]?) ?(?:もう一度)?"
    r"(?:(?:言って|いって|して|話して|説明して|書いて|言い直して|言い換えて)\S{0,9}| ?(?:お願い|おねがい)\S{0,5})?",
    r"(?:ちょっと)?(?:難し|むずかし)すぎ\S{0,4}",
    r"(?:(?:sorry|please|can|could|would|you|say|make|put|explain|rephrase|rewrite|write|use|speak|that|it|this|again"
    r"|in|a|bit|little|i|don'?t|understand) )*(?:easier|simpler|more simply|simplify"
    r"|(?:simple|easy|plain) (?:japanese|words)|(?:that's |it's )?too (?:hard|difficult))"
    r"(?: (?:please|pls|japanese|words|terms|way|one|version|question|that|it|for me))*",
    r"(?:(?:太难了|[听看]不懂) ?)?(?:请|麻烦|你|能不能|可以|能|再|说|讲|写|得|的|用|换|个|更)*(?:简单|容易)"
    r"(?:一?点儿?|一?些|的?日语|的说法)(?:的|地|日语|再|说|讲|一遍|一下|吗|吧|好吗|可以吗| ?谢谢)*",
    "太难了(?: ?[听看]不懂)?",
)
_LOST = any_of(
    r"(?:すみません ?)?(?:(?:質問の?|意味)が?)*(?:ちょっと|よく|全然)?"
    r"(?:[わ分]か(?:りません|らない|んない)|難しい|むずかしい)(?:です)?",
    r"(?:それは? ?)?どういう意味(?:ですか)?|(?:もっと|もう少し)?ゆっくり ?(?:言って|話して|お願い)\S{0,6}",
    r"(?:sorry )?(?:i (?:don'?t|do not|can'?t) (?:understand|get it)(?: (?:that|it|you|the question))?"
    r"|what does (?:that|it|this) mean|what do you mean"
    r"|(?:(?:can|could) you |please )*(?:speak )?(?:more slowly|slower)"
    r"(?: please)?)",
    r"(?:这是?|是)?什么意思啊?|我?(?:[听看]不懂|没[听看]懂|不明白|不懂)|请?说?慢一?点",
)
_REPEAT = any_of(
    r"(?:すみません ?)?もう(?:一度|いちど|一回|いっかい) ?(?:言って|いって|お願い|おねがい)\S{0,6}",
    r"(?:英語|中国語)で ?(?:言って|お願い|おねがい)\S{0,6}",
    r"(?:sorry )?(?:(?:can|could) you |please )*"
    r"(?:repeat(?: that| it| the question)?|say (?:that|it) again)(?: please)?",
    "请?再说一[遍次]吧?",
)
_AMOUNT = re.compile(
    r"(?:だいたい|大体|たぶん)? ?(?:(?:一?週間?|一?[日年]|一?か?月)に ?|毎[日週月] ?)?[\d一二三四五六七八九十半]+"
    r"(?:回|度|時間半?|分|年間?|[かヶ]月|週間|人|冊|杯)(?:[ぐく]らい)?(?:です)?"
)
_STOP = any_of(
    "(?:ロールプレイ|クイズ)?[をは]? ?(?:終了|ストップ|(?:やめ|終わり|おわり)(?:る|ます|たい|よう)?)"
    "(?:する|します|です)?",
    "(?:stop|end|quit|exit)(?: (?:the )?(?:role ?play|quiz))?(?: please)?|(?:结束|退出|停止)(?:角色扮演|测验)?吧?",
)
_PASS = any_of("スキップ|パス|[わ分]か(?:りません|らない)|skip|pass|i don'?t know|no idea|跳过|不知道|不会")
_QUIZ = any_of(
    r"(?:クイズ|問題|[\d一二三四五十]問)を?.{0,4}(?:出して|だして|作って)(?!もらい|もらっ|い|しま|くれ[たま][^せす])|クイズを?(?:して|しよう|したい|お願い)|^クイズ$",
    r"\b(?:quiz|test) me\b|\b(?:give me|make|start|do) (?:\S+ ){0,3}quiz\b|^quiz\b(?: please|$)",
    "考考?我|出.{0,4}题|^测验$",
)
_NOTES = any_of(r"クイズ|ノート|復習|間違[いえ]|\b(?:quiz|notebook|mistakes|saved words)\b|测验|笔记本|复习|错误|错题")
_COUNT = re.compile(
    rf"(\d{{1,4}}|{numbers.HAN_NUMBER}|{numbers.ENGLISH_NUMBER})(?: ?[問道题]|个问?题|[- ](?:\w+ )?question)"
)
_ROLE = any_of(
    r"ロールプレイ(?!ング)|ロープレ|役[をに](?:やって|して|なって)|\brole.?play\b",
    r"\bpretend (?:to be|you)|\bact as\b|扮演|你来?[演当](?![然时])",
)
_REMEMBER = any_of(
    "(?:覚|おぼ)え(?:ておいて|といて|ていて|てて|て(?:ください|下さい|ね))|忘れないで",
    r"(?:^|[.,!] |please )(?:remember|keep in mind|don'?t forget)\b(?! to\b)",
    "记住|记一下|别忘了",
)
_LOOKING_BACK = any_of(
    "(?:覚|おぼ)えて(?:い?る|い?ます)|っけ|(?:言|話し|伝え)(?:った|いました|た|ました)",
    r"\b(?:you (?:still )?(?:remember|recall)|did i (?:say|tell|mention)|i (?:told|said|mentioned)|know about me)\b",
    "记得|来着|我(?:之前|刚才|上次|以前)?(?:跟你|和你)?(?:说过|说的|告诉|提)",
)
_ABOUT_ME = any_of(r"私|わたし|僕|俺|\b(?:my|i|me)\b|我")
_OWN_FACT = any_of(
    r"^(?:what|when|where|who|which)(?:'s| is| was| are)? my\b|^(?:what|where) (?:do|did|am) i\b(?! (?:need|have to))",
    "^(?:私|わたし|僕)の(?!.*(?:どう|正し|上手))|^我的(?!.*(?:怎么|对|好))|^我叫什么",
)
_IS_IT_RIGHT = any_of(
    "(?:正しい|合って|あって|自然|おかしい|変|間違って)い?(?:です|ます|る)?(?:か|\\?)|添削|直して",
    r"\b(?:correct|natural|right|wrong)\?|\b(?:correct|check) (?:my|this)\b|对吗|对不对|正确吗|自然吗",
)
_WAS_THAT_RIGHT = any_of(
    "(?:[こそ]れ|(?:[こそ]の|今の|さっきの|私の)(?:文|日本語)?)[はで]? ?"
    "(?:正しい|合って|あって|自然|おかしい|変|間違って)"
    "い?(?:です|ます|る)?か?",
    "(?:is|was) (?:that|this|it|my (?:japanese|sentence))(?: sentence)? (?:correct|natural|grammatical)",
    "(?:这样|这句话?|刚才那句|我)(?:说|写)?[得的]?(?:对吗|对不对|正确吗|自然吗)",
)
_ADVICE = any_of(r"どうやって|どうすれば|どうしたら|べき|\bhow (?:do|can|to)\b|\bshould\b|怎[么样]|如何|应该|一般|通常")
_ALL_ABOUT_ME = any_of(r"(?:私|わたし|僕)(?:のこと|について)|\b(?:about|remember) me\b|关于我|记得我[吗么]")

Courtesy = Literal["morning", "evening", "hello", "meet", "how_are_you", "thanks", "sorry", "night", "bye"]
_COURTESIES: dict[Courtesy, re.Pattern[str]] = {
    "night": any_of(r"おやすみ|お休みなさい|\bgood ?night\b|晚安"),
    "bye": any_of(
        r"さよう?なら|またね|また(?:明日|あした)$|じゃあね|バイバイ|\b(?:(?:good)?bye|see you)\b|再见|拜拜|明天见"
    ),
    "how_are_you": any_of(r"元気ですか|げんきですか|^元気$|\bhow are you\b|\bhow's it going\b|你好吗|最近怎么样"),
    "meet": any_of(r"はじめまして|初めまして|よろしく|\bnice to meet\b|初次见面|认识你"),
    "thanks": any_of(r"ありがと|有難う|^どうも$|サンキュー|\b(?:thanks?|thx)\b|谢谢|多谢|感谢"),
    "morning": any_of(r"^おはよ|^good morning|^早上好|^早安|^早$"),
    "evening": any_of(r"^こんばん[はわ]|^good evening|^晚上好"),
    "hello": any_of(r"^こんにち[はわ]|^やあ|^もしもし|^(?:hi|hello|hey|good afternoon)\b|^[你您]好|^嗨|^哈喽"),
    "sorry": any_of(r"^(?:すみません|ごめん(?:なさい|ね)?|(?:i'm )?sorry|对不起|抱歉)$"),
}


def wants_easier(text: str) -> bool:
    return len(text) < 80 and bool(_EASIER.fullmatch(bare_words(text)))


def is_lost(text: str) -> bool:
    return len(text) < 60 and bool(_LOST.fullmatch(bare_words(text)))


def wants_repeat(text: str) -> bool:
    return len(text) < 60 and bool(_REPEAT.fullmatch(bare_words(text)))


def is_amount(text: str) -> bool:
    """週に三回, 二時間ぐらい: a whole answer that looks like a piece of a deadline."""
    return len(text) < 30 and bool(_AMOUNT.fullmatch(bare_words(text)))


def wants_stop(text: str) -> bool:
    return len(text) < 40 and bool(_STOP.fullmatch(bare_words(text)))


def passes(text: str) -> bool:
    return len(text) < 20 and bool(_PASS.fullmatch(bare_words(text)))


def wants_quiz(text: str) -> bool:
    return bool(_QUIZ.search(bare_words(text)))


def mentions_notes(text: str) -> bool:
    """Whether the Notebook is worth its tokens. A miss costs only a second model call."""
    return bool(_NOTES.search(both_ends(text)) or _QUIZ.search(bare_words(text)))


def questions_wanted(text: str) -> int:
    return numbers.number(count[1]) if (count := _COUNT.search(both_ends(text))) else 0


def wants_role(text: str) -> bool:
    return bool(_ROLE.search(both_ends(text)))


def is_request(text: str) -> bool:
    """A feeling that trails off, as in 今日は疲れて, has the form of one."""
    return questions.is_request(TRAILING_OFF.sub("", both_ends(text)))


def is_question(text: str) -> bool:
    return questions.is_question(both_ends(text), loosely=True)


def is_answer(text: str) -> bool:
    """A polite Japanese statement."""
    return bool(re.search("(?:です|でした|ます|ました|ません)[よね]?$", bare_words(text))) and not is_request(text)


def asks_to_remember(text: str) -> bool:
    return bool(_REMEMBER.search(both_ends(text))) and not looks_back(text)


def looks_back(text: str) -> bool:
    """A question about what was said before."""
    return is_question(text) and bool(_LOOKING_BACK.search(both_ends(text)))


def asks_own_fact(text: str) -> bool:
    """A question that only the user's own earlier words could answer."""
    return looks_back(text) or bool(_OWN_FACT.search(both_ends(text)))


def asks_if_right(text: str) -> bool:
    """Asks for a check of some Japanese that stands in the message."""
    return bool(_IS_IT_RIGHT.search(both_ends(text)) and re.search("[ぁ-ん]", _IS_IT_RIGHT.sub("", text)))


def asks_if_that_was_right(text: str) -> bool:
    """Asks for a check of the message before, and holds no sentence of its own."""
    return len(text) < 50 and bool(_WAS_THAT_RIGHT.fullmatch(bare_words(text)))


def asks_advice(text: str) -> bool:
    """A question that the user's own earlier words cannot answer, however close their topic."""
    return bool(_ADVICE.search(both_ends(text))) and not looks_back(text)


def is_about_self(text: str) -> bool:
    return bool(_ABOUT_ME.search(both_ends(text)))


def courtesy(text: str) -> Courtesy | None:
    bare = bare_words(text)
    longest = 50 if bare.isascii() else 30
    return next((kind for kind, words in _COURTESIES.items() if len(bare) <= longest and words.search(bare)), None)


def asks_what_is_known(text: str) -> bool:
    return bool(_ALL_ABOUT_ME.search(both_ends(text)))


def subject_of(question: str) -> str:
    """A question without its "do you remember"."""
    return _LOOKING_BACK.sub(" ", both_ends(question))
