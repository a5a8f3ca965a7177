"""Speaks Japanese with Open JTalk, from the same readings that the furigana show."""

import io
import re
import wave
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..errors import BadInput
from ..japanese import readings
from ..japanese.jtalk import open_jtalk
from ..japanese.morphs import KANJI, Morph
from ..phrase import Phrase

NORMAL, SLOW = 1.0, 0.72
RATE = 24_000
MAX_CHARACTERS = 3000
"""About nine minutes. A longer text is spoken up to here."""
NOTHING_TO_SAY = Phrase(
    "読み上げる日本語がありません。", "There is no Japanese here to read aloud.", "没有可以朗读的日语。"
)

_JAPANESE = re.compile(f"[{KANJI}ぁ-ゖァ-ヺｦ-ﾝ]")
_REWRITES = (
    (r"```.*?```", ""),
    (r"!?\[([^\[\]\n]*)\]\([^()\s]*\)", r"\1"),
    (r"https?://[!-~]+|\[\d+\]|[*`]+|^[ \t]*(?:#+|[->+・])", ""),
    (r"(?<!\d)([01]?\d|2[0-4]):00(?!\d)", r"\1時"),
    (r"(?<!\d)([01]?\d|2[0-4]):0?(\d\d?)(?!\d)", r"\1時\2分"),
    (r"(?<!\d)(\d{4})[-/]0?(\d\d?)[-/]0?(\d\d?)(?!\d)", r"\1年\2月\3日"),
    (r"(?<=[\d万円時分日月歳年])[~〜～](?=\d)", "から"),
    (r"\|", "、"),
)
_SAME_FIELDS = ("pos", "pos_group1", "pos_group2", "pos_group3", "ctype", "cform", "orig", "read", "pron", "chain_rule")


def spoken_form(markdown: str) -> str:
    """Without marks and addresses, and with 23:59 or 3~5 written as they are said."""
    for pattern, replacement in _REWRITES:
        markdown = re.sub(pattern, replacement, markdown, flags=re.DOTALL | re.MULTILINE)
    return markdown


def labels(text: str) -> Iterator[list[str]]:
    """Each sentence's sounds and accents, as the synthesiser takes them."""
    for sentence in readings.sentences(text):
        if any(morph.reading for morph in sentence):
            features: list[Any] = [_feature(morph) for morph in sentence if not morph.node["is_ignored"]]
            # The synthesiser crashes on an empty list.
            if found := open_jtalk().make_label(features):
                yield found


def synthesize(markdown: str, *, slow: bool = False) -> bytes:
    """A WAV file."""
    text = spoken_form(markdown[:MAX_CHARACTERS])
    if not _JAPANESE.search(text):
        raise BadInput(NOTHING_TO_SAY)
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        for sentence in labels(text):
            samples, rate = open_jtalk().synthesize(sentence, speed=SLOW if slow else NORMAL)
            step = rate // RATE
            samples = samples[: len(samples) // step * step].reshape(-1, step).mean(axis=1)
            # The synthesiser's peaks can pass what 16 bits hold.
            loudness = min(1.0, 30_000 / max(1.0, float(np.abs(samples).max(initial=0))))
            out.writeframes((samples * loudness).astype("<i2").tobytes())
        if not out.getnframes():
            raise BadInput(NOTHING_TO_SAY)
    return file.getvalue()


def _feature(morph: Morph) -> dict[str, Any]:
    node = morph.node
    renamed = {"string": node["surface"], "acc": node["accent_nucleus"], "mora_size": node["mora_count"]}
    flags = {"chain_flag": node["chain_flag"], "is_reading_protected": False, "is_reading_rewritten": False}
    return {name: node[name] for name in _SAME_FIELDS} | renamed | flags
