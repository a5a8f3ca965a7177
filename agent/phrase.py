"""Our own wording, in the three languages the product speaks."""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Language = Literal["ja", "en", "zh"]
LANGUAGE_NAMES: dict[Language, str] = {"ja": "Japanese", "en": "English", "zh": "Simplified Chinese"}

_WEEKDAYS_EN = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
_MONTHS_EN = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ]")
_HAN = re.compile("[㐀-鿿]")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_LATIN_WORD = re.compile("[A-Za-z]+")
_QUOTED = re.compile("「[^「」]*」|『[^『』]*』")
_SAYS_SOMETHING = re.compile("[ぁ-ゖ㐀-鿿]{4}|[A-Za-z]{2} [A-Za-z]{2}")
_CHINESE_WORDS = re.compile(
    "[你您吗呢吧啊呀哦嘛她它这們们么很哪怎啥嗯没]|^我|我[的想要是在有不]|[今明昨后每]天|好的|[一这那]首"
)


@dataclass(frozen=True)
class Phrase:
    """One thing to say. `format` fills `{fields}`; a value that is itself a Phrase follows the language."""

    ja: str
    en: str
    zh: str

    def __getitem__(self, language: Language) -> str:
        return str(getattr(self, language))

    def __add__(self, other: "Phrase") -> "Phrase":
        return Phrase(self.ja + other.ja, f"{self.en} {other.en}".strip(), self.zh + other.zh)

    def format(self, **values: object) -> "Phrase":
        def fill(language: Language) -> str:
            return self[language].format(**{k: v[language] if isinstance(v, Phrase) else v for k, v in values.items()})

        return Phrase(fill("ja"), fill("en"), fill("zh"))

    def to_json(self) -> dict[str, str]:
        return {"ja": self.ja, "en": self.en, "zh": self.zh}

    @classmethod
    def same(cls, text: str) -> "Phrase":
        """Text that has no translation, such as a name or another program's message."""
        return cls(text, text, text)


COMMA = Phrase("、", ", ", "、")


def joined(phrases: Iterable[Phrase], between: Phrase = COMMA) -> Phrase:
    parts = list(phrases)
    return Phrase(*(between[language].join(part[language] for part in parts) for language in LANGUAGE_NAMES))


def paragraphs(*texts: Phrase, between: str = "\n\n") -> Phrase:
    return joined(texts, Phrase.same(between))


def moment(date: dt.date, time: dt.time | None = None, today: dt.date | None = None) -> Phrase:
    """The date with its weekday, and with its year unless that is the year of `today`."""
    with_year = not today or date.year != today.year
    day = (f"{date.year}年" if with_year else "") + f"{date.month}月{date.day}日"
    english = f"{_WEEKDAYS_EN[date.weekday()]} {date.day} {_MONTHS_EN[date.month - 1]}" + f" {date.year}" * with_year
    clock = f" {time:%H:%M}" if time else ""
    return Phrase(
        f"{day}({'月火水木金土日'[date.weekday()]}){clock}",
        english + clock,
        f"{day}(周{'一二三四五六日'[date.weekday()]}){clock}",
    )


def detect_language(text: str) -> Language:
    """The language a message is written in, whatever it quotes. Kanji alone are Japanese unless of Chinese form."""
    if _SAYS_SOMETHING.search(own := _QUOTED.sub(" ", text)):
        text = own
    han, kana = _HAN.findall(text), _KANA.findall(text)
    words = len(_LATIN_WORD.findall(text))
    if not han and not kana:
        return "en"
    hiragana = len(_HIRAGANA.findall(text))
    if words >= 3 and words > hiragana and words * 2 > len(han) + hiragana:
        return "en"
    if hiragana * 4 > len(han):
        return "ja"
    outside_japanese = any(not character.encode("shift_jis", "ignore") for character in han)
    return "zh" if outside_japanese or _CHINESE_WORDS.search(text) else "ja"
