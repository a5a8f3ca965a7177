"""Reads the messages that follow a reply of care, with no model. In doubt, the conversation stays gentle."""

import re

from ...phrase import Phrase
from . import wording
from .concepts import concepts, fold


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(fold("|".join(patterns)), re.ASCII)


_MOVES_ON = _any(
    r"\b(?:talk about something else|change the (?:subject|topic)|(?:just|only|was) (?:kidding|joking))\b",
    r"\b(?:figure of speech|you misunderstood|(?:was|just) a joke|didnt mean (?:it|that))\b",
    "(?:別|他|ほか|違う)の?話|話題?を変え|冗談(?:です|だよ|だった|でした)|そういう意味(?:じゃ|では)な|誤解です",
    "(?:聊|说)点?别的|换个话题|(?<!不是)(?<!没)开玩笑的|不是那个意思|你误会",
)
_REQUEST = _any(
    r"(?:^|[,.!?] ?)(?:(?:ok|okay|now|please|anyway|can you|could you) )*"
    r"(?:play|recommend|remind|add|list|show|compare|look up|search|research|find|tell me about|start|lets|undo"
    r"|what|which|when|how much)\b",
    "(?:教え|調べ|比べ|見せ|かけ|流し|探し|始め|し)て(?:ください|ほしい|くれる)?[。!?]*$|お願い|おすすめ|(?:聴き|聞き|練習し)たい",
    "帮我|提醒我|推荐|播放|[放来]一?首|查一?下|比较|介绍|想听|练习|哪些",
)
_PRACTICE = _any(r"\bpracti[cs]e (?:my |some )?japanese\b|(?:日本語|会話)[をの]練習|练习?日语")
_CALLING = _any(r"\b(?:call|calling|phone|hotline|ring)\b|電話|でんわ|ホットライン|电话|热线|不敢打")
_THANKS = _any(
    r"\b(?:thanks?|thx|good ?night|feel(?:ing)? (?:a bit |a little )?better)\b|ありがと|おやすみ|谢|晚安|好多了"
)
_ALONE = _any(r"\b(?:alone|lonely|no friends)\b|一人|ひとり|孤独|孤单|一个人")
_HARD = _any(r"\b(?:cant|cannot|dont|wont|no|not|scared|afraid|hate)\b|ない|ません|無理|むり|苦手|怖|こわ|[不没怕]")


def moves_on(text: str) -> bool:
    """Asks for another subject, or says that it was not meant."""
    return bool(_MOVES_ON.search(fold(text)))


def is_request(text: str) -> bool:
    """ "My thesis is due tomorrow" may be why they despair. "Remind me about my thesis" is something else."""
    return bool(_REQUEST.search(fold(text)))


def asks_about_japanese(text: str) -> bool:
    return "word" in concepts(text) or bool(_PRACTICE.search(fold(text)))


def answer(text: str, count: int, last: str, *, at_risk: bool) -> Phrase:
    """The `count`th gentle reply, which is never the `last` one again."""
    said = fold(text)
    fitting = (
        (wording.CANNOT_CALL, _CALLING.search(said) and _HARD.search(said)),
        (wording.ALONE, "nobody" in concepts(text) or _ALONE.search(said)),
        (wording.THANKED, _THANKS.search(said) and not at_risk),  # thanks can be a farewell
    )
    listening = wording.LISTENING[count % len(wording.LISTENING)]
    return next((phrase for phrase, fits in fitting if fits and phrase.en != last), listening)
