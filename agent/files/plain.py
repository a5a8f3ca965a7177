"""Bytes as text, and text in one form whatever made it."""

import codecs
import re
import unicodedata
from contextlib import suppress

from ..text.characters import without_controls
from .causes import Unreadable

_SAMPLE = 20_000
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Each encoding, with the one that orders its characters: the everyday ones have a first byte up to this.
_LEGACY = {"cp932": ("euc_jp", 0xCF), "euc_jis_2004": ("euc_jp", 0xCF), "gb18030": ("gb2312", 0xD7)}
_BINARY = re.compile("[\x00-\x08\x0e-\x19\ufffd\ue000-\uf8ff]")
_KANA = re.compile("[ぁ-ヶ]")
# PDFs give 日 as the radical ⽇, and fi as one letter.
_LOOKALIKE = re.compile("[\u2f00-\u2fdf\ufb00-\ufb06\u00a0]")
_RADICALS = str.maketrans(
    "⺟⺠⻁⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲⻅⻆⻉⻋⻓⻔⻚⻛⻜⻢⻥⻦⻬⻰",
    "母民虎西長青食鬼麦黄斉歯竜亀见角贝车长门页风飞马鱼鸟齐龙",
)
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]")


def decode(content: bytes) -> str:
    """UTF-8, UTF-16, ISO-2022-JP, Shift_JIS, EUC-JP, GBK or Windows' Western encoding."""
    text = content.decode(_encoding(content[:_SAMPLE], content), "replace").rstrip("\0")
    if len(_BINARY.findall(text)) > 2 + len(text) // 20:
        raise Unreadable("unsupported")
    return text


def _encoding(sample: bytes, content: bytes) -> str:
    if marked := next((encoding for mark, encoding in _MARKS.items() if sample.startswith(mark)), None):
        return marked
    if b"\0" in sample.rstrip(b"\0"):
        even, odd = sample[::2].count(0), sample[1::2].count(0)
        if min(even, odd) * 3 < max(even, odd) and max(even, odd) > len(sample) // 200:
            return "utf-16-le" if odd > even else "utf-16-be"
    if sample.isascii():
        if b"\x1b$" in sample:
            return "iso2022_jp_ext"
        start = len(content) - len(content.lstrip(bytes(range(128))))
        sample = content[start : start + _SAMPLE]
    as_utf8 = sample.decode("utf-8", "replace")
    if as_utf8.count("\ufffd") * 10 <= len(as_utf8) - len(as_utf8.encode("ascii", "ignore")):
        return "utf-8"
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(len(run) > 1 for run in runs) * 5 < len(runs):  # é and ’ stand alone, as bytes of kanji seldom do
        return "cp1252"
    best = max(_LEGACY, key=lambda encoding: _everyday(sample, encoding))
    if _everyday(sample, best) < 0.7:
        raise Unreadable("unsupported" if _BINARY.search(sample.decode("latin-1")) else "encoding")
    return best


def _everyday(sample: bytes, encoding: str) -> float:
    """The share of everyday characters. EUC-JP and GBK read each other's bytes without an error, as rarer ones."""
    wide = [letter for letter in sample.decode(encoding, "replace") if not letter.isascii()]
    ordered, last = _LEGACY[encoding]
    common = 0.0
    for letter in wide:
        with suppress(UnicodeEncodeError):
            common += 0xA1 <= letter.encode(ordered)[0] <= last
        common += 0.2 * (ordered == "euc_jp" and bool(_KANA.match(letter)))  # both have kana, at the same bytes
    return common / max(len(wide), 1)


def tidy(text: str) -> str:
    """With plain line ends, one blank line at most, and no character that a reader of the file does not see."""
    text = _LOOKALIKE.sub(lambda odd: unicodedata.normalize("NFKC", odd[0]), text).translate(_RADICALS)
    lines = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).splitlines()
    return re.sub(r"\n{3,}", "\n\n", without_controls("\n".join(line.rstrip() for line in lines)))
