"""What code can see to be wrong with a model's words. Pure, and linear in the length of the text."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from ..phrase import Language, detect_language
from ..text.folding import fold, letters, lowered
from ..text.questions import is_question, is_request
from ..text.sentences import sentences

_QUOTED = re.compile(
    r'「[^「」]{0,300}」|『[^『』]{0,300}』|“[^“”]{0,300}”|"[^"\n]{0,300}"|`[^`\n]{0,300}`|https?://[!-~]+'
)
_CLAUSE = re.compile(r"[^\n。.，：:（）()|！？!?]+")
_KANA, _HAN = re.compile("[ぁ-ヺ]"), re.compile("[㐀-鿿]")
_HIRAGANA, _CONTENT = re.compile("[ぁ-ゖ]"), re.compile("[ァ-ー]+|[㐀-鿿]")
_PLAIN_WORD = re.compile(r"(?<![A-Za-z])[a-z]+")
_UNIT = re.compile(r"[a-z]+|\d+|[^\W_]")
_GREETING = re.compile(
    r"こんにち[はわ]|こんばん[はわ]|おはよ|はじめまして|初めまして|やあ|もしもし"
    r"|\b(?:hi|hello|hey|good (?:morning|afternoon|evening))\b|[你您早上]好|[早午]安|哈喽|嗨"
)
_RETURNED = re.compile(
    r"よろしく|おやすみ|さよう?なら|また[ね明あ]|じゃあね|バイバイ|お疲れ|おつかれ|ありがと|おめでと|失礼|お大事|お年を"
    r"|\b(?:bye|good ?night|thank)|再见|晚安|谢谢"
)
_AGAIN = re.compile(
    r"もう[一1いっ]|もっかい|再度|[繰く]り返|リピート|復唱|そのまま|同じ|さっき|先ほど|[\d十百]回|っけ"
    r"|\b(?:again|repeat|same|times|once more|one more time|earlier|before|back|pardon|just said|resend|copy)\b"
    r"|再[说讲发写来给念]|重[复新发]|[一两几\d十百]遍|刚才|刚刚|原样|来着|跟着?我"
)
_A_LANGUAGE = re.compile(
    r"(?<![本敬単譲寧用物言熟主述])語|(?<![日敬词短成])语(?!法)|[中英]文|[訳译]"
    r"|translat|english|chinese|mandarin|英語"
)
_SHORT = 10
"""Units up to which a reply is a set phrase, which may come any number of times."""
TAIL, _PERIOD = 600, 150


def units(text: str) -> list[str]:
    """Words of an alphabet, numbers, and single kana or kanji."""
    return _UNIT.findall(fold(text))


def is_in(text: str, language: Language) -> bool:
    """Quotations and names are in any language. English and Chinese may hold more Japanese examples than prose."""
    own = rest if letters(rest := _QUOTED.sub(" ", text)) else text
    weights: Counter[str] = Counter()
    for clause in _CLAUSE.findall(own):
        written, words = len(_KANA.findall(clause)) + len(_HAN.findall(clause)), len(_PLAIN_WORD.findall(clause))
        if words * 2 > written or (words > 2 and detect_language(clause) == "en"):
            weights["en"] += 2 * len(clause.split())
        elif written:
            chinese = detect_language(clause) == "zh"
            weights["zh" if chinese else "ja" if _KANA.search(clause) else "either"] += written
    if not (total := weights.total()):
        return language == "en" or not letters(own).isalpha()  # "OK", or a figure
    if language == "ja":
        return 2 * (weights["ja"] + weights["either"]) >= total and (weights["ja"] > 0 or total <= 6)
    if language == "zh" and weights["ja"] < 3 * weights["either"]:  # kanji alone, and not a few among Japanese
        weights["zh"] += weights["either"]
    return 5 * weights[language] >= total


def names_a_language(text: str) -> bool:
    """Whether it may ask for another language than its own."""
    return bool(_A_LANGUAGE.search(lowered(text)))


def wants_it_again(message: str) -> bool:
    return bool(_AGAIN.search(lowered(message)))


def echoes(text: str, message: str) -> bool:
    """Mostly the user's own sentences. An answer may give back their text, and a greeting is returned as it came."""
    said, written = _key(message), _key(text)
    if not written or _is_courtesy(text):
        return False
    if any(is_request(part) or is_question(part, loosely=True) for part in sentences(message)):
        return written == said
    own = [_key(part) for part in sentences(text)]
    copied = sum(len(part) for part in own if part in said and not _is_courtesy(part) and len(units(part)) > 5)
    return written in said or 2 * copied > len(written)


def recites(text: str, instructions: str) -> bool:
    """Mostly the prompt's own words, or a placeholder of its schema."""
    written = units(text)
    if text.strip()[:1] + text.strip()[-1:] == "<>" or "<context>" in text:
        return True
    if len(written) < 4:
        return len(written) > 1 and text.isascii() and f"<{text.strip()}>" in instructions
    if _HIRAGANA.search(text):
        return False
    runs, known = _runs(written, 4), _runs_of_prompt(instructions)
    return 2 * sum(run in known for run in runs) > len(runs)


def repeats(text: str, replies: Iterable[str], message: str) -> bool:
    """An earlier reply again, or its opening. A set phrase may come again, but a greeting only for a greeting."""
    written = _key(text)
    greets_unasked = _GREETING.match(lowered(text)) and not _GREETING.search(lowered(message))
    if len(units(text)) <= _SHORT and not greets_unasked:
        return False
    return any(_key(reply).startswith(written) for reply in replies)


def loops(text: str) -> bool:
    """Most of it is a few words that come round again and again, and it never gets out of them."""
    runs = _runs(units(text), 5)
    again = {run: count for run, count in Counter(runs).items() if count >= 3}
    return len(runs) >= 12 and runs[-1] in again and 2 * sum(again.values()) > len(runs) + 4


def is_stuck(arriving: str) -> bool:
    """Its end is one piece over and over, letter for letter. It holds for JSON too, whose keys come back anyway."""
    tail = arriving[-TAIL:]
    return len(tail) == TAIL and bool(tail.strip()) and tail.find(tail[:-_PERIOD], 1) > 0


def keeps(original: str, better: str) -> bool:
    """Whether a better wording is still about the same: it has some of the kanji and loanwords, or of the kana."""
    content, new = set(_CONTENT.findall(original)), set(_CONTENT.findall(better))
    if 3 * len(content & new) >= max(min(len(content), len(new)), min(len(content), 4), 1):
        return True
    pairs = set(_runs(units(original), 2))
    kept = len(pairs & set(_runs(units(better), 2)))
    return len(pairs) < 6 or kept >= len(pairs) / (4 if len(content) < 3 else 2)


def _key(text: str) -> str:
    return letters(fold(text))


def _runs(parts: list[str], length: int) -> list[tuple[str, ...]]:
    return [tuple(parts[at : at + length]) for at in range(len(parts) - length + 1)]


@lru_cache(maxsize=8)
def _runs_of_prompt(instructions: str) -> frozenset[tuple[str, ...]]:
    return frozenset(_runs(units(instructions), 4))


def _is_courtesy(text: str) -> bool:
    return len(units(text)) <= 2 * _SHORT and bool(_GREETING.search(lowered(text)) or _RETURNED.search(lowered(text)))
