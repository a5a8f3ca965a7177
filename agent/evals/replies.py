"""What can be told of a reply without knowing its skill: its language, and whether it asks something."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..phrase import Language, detect_language

_CLAUSE = re.compile(r"[^。.!?！？:：\n「」『』“”\"()（）|]+")
_UNIT = re.compile("[ぁ-ゖァ-ヺ㐀-鿿]|[A-Za-z]+")
_CHARACTERS_A_WORD = 2
_SHARE = 0.3
_QUESTION = re.compile(r"[?？]|(?:です|ます|ません|でした|ました|ましょう|でしょう)か(?:。|$)", re.MULTILINE)


def language_of(text: str) -> Language:
    """An explanation in Chinese or English may be mostly Japanese examples, so either needs only a share."""
    weights: Counter[Language] = Counter()
    for clause in _CLAUSE.findall(text):
        language = detect_language(clause)
        weights[language] += len(_UNIT.findall(clause)) * (_CHARACTERS_A_WORD if language == "en" else 1)
    other: Language = "zh" if weights["zh"] >= weights["en"] else "en"
    return other if weights[other] > _SHARE * weights.total() else "ja"


def readable_in(data: Mapping[str, Any], language: Language) -> bool:
    translation = (data.get("translation") or {}).get(language)
    return any(text and language_of(text) == language for text in (data["text"], translation))


def asks(data: Mapping[str, Any], state: Mapping[str, Any]) -> bool:
    waits_for_a_button = state["context"].get("awaiting") and (data.get("choices") or data.get("ticks"))
    return bool(waits_for_a_button or _QUESTION.search(data["text"]))
