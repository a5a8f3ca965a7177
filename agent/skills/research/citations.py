"""Keeps a report to the sources and addresses that tools returned."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

_CHARACTER = r"[A-Za-z0-9\-._~:/?#@!$&+,;=%]"
# Japanese runs on without a space, so kanji and katakana belong to an address only straight after a separator.
_REST = rf"(?:{_CHARACTER}|\({_CHARACTER}*\)|(?<=[/=_])[ァ-ー㐀-鿿々]+)"
_DOMAIN = r"(?:[a-z0-9-]{1,63}\.){1,6}(?:com|org|net|gov|edu|info|io|jp|cn|uk|co|ai|dev|app|me|ly|xyz|biz|site)"
_ADDRESS = re.compile(
    rf"(?:(?:https?|ftp)://[ァ-ー㐀-鿿]*|(?<![a-z0-9.@/_-])(?:www\.|{_DOMAIN}(?![a-z0-9-]))){_REST}*(?<![.,;:!?])",
    re.IGNORECASE | re.ASCII,
)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\(\s*+<?((?:[^()\s<>]|\([^()\s]*\))*)>?(?:\s*+(?<=\s)\"[^\"]*\")?\s*\)")
_DEFINITION = re.compile(r"^( {0,3}\[[^\[\]]+\]):", re.MULTILINE)
_NUMBERS = r"\d{1,3}(?:\s*[-–~〜,、，]\s*\d{1,3})*"
CITATION = re.compile(rf" ?[\[［【]\s*+(?:\^|出典|来源|[Ss]ources?)?[\s:：]*({_NUMBERS})\s*[\]］】]")
_CODE_OR_CITATION = re.compile(rf"{CITATION.pattern}|```.*?```|`[^`\n]+`", re.DOTALL)
_SOURCE_LIST = re.compile(
    r"\n[#*\s【]{0,8}(?:出典|参考(?:文献|資料)?|情報源|来源|Sources?|References?)[*:：】 ]*"
    r"(?>(?:\n+(?:[-*・\[]|\d+\.).*){1,100})\s*+\Z"
)
_BRACKETS = re.compile(r"[][()<>（）［］【】]")
_MOST_PASSES = 8
"""Each undoes one level of nested brackets. A text with more levels than any report has loses its brackets."""


def addresses_in(text: str, bare: bool = False) -> list[str]:
    """With `bare`, also those written without a scheme."""
    return [address for address in _ADDRESS.findall(text) if bare or re.match("https?://.", address, re.IGNORECASE)]


def address_key(url: str) -> str:
    host, _, path = re.sub(r"(?i)^https?://", "", unquote(url.partition("#")[0])).partition("/")
    return f"{host.lower()}/{path}".rstrip("/")


@dataclass
class Checker:
    """Checks one text, and remembers what it cited."""

    sources: Mapping[int, str | None]
    """The number that the model was shown → that source's address."""
    returned: set[str]
    """The keys of other addresses in the tools' results."""
    cited: list[int] = field(default_factory=list)
    """The numbers shown to the model, in order of first citation."""
    removed: int = 0

    def check(self, text: str) -> str:
        """Without unknown addresses and citations. A source's address becomes its number; numbers start at 1."""
        text = _DEFINITION.sub(r"\1", _SOURCE_LIST.sub("", text))
        for number, url in self.sources.items():
            if url and not (readable := unquote(url)).isascii():
                text = re.sub(rf"{re.escape(readable)}(?![A-Za-z0-9_/%ァ-ー㐀-鿿])", f"[{number}]", text)
        # Taking something out can join its neighbours into a new address or citation.
        passes = 0
        while (shorter := self._without_unknown(text)) != text:
            passes += 1
            text = _BRACKETS.sub(" ", shorter) if passes == _MOST_PASSES else shorter
        text = _CODE_OR_CITATION.sub(self._renumber, text)
        return re.sub(r"(\[\d+\])(?: ?\1| ?[(（]\1[)）])+", r"\1", text).strip()

    def renumbered(self) -> "Checker":
        """For a translation of the checked text: it may cite the same sources, by their new numbers."""
        sources = {new: self.sources[old] for new, old in enumerate(self.cited, 1)}
        return Checker(sources, self.returned, list(sources))

    def _without_unknown(self, text: str) -> str:
        text = _ADDRESS.sub(self._address, _LINK.sub(self._unlink, text))
        text = _CODE_OR_CITATION.sub(self._known_only, text)
        return re.sub(r"(?<![A-Za-z0-9_])(?:（\s*）| \(\s*\)|<>)", "", text)

    def _unlink(self, link: re.Match[str]) -> str:
        label, target = link[1], link[2]
        label = f"[{label}]" if label.isdecimal() else label
        return f"{label} {target} " if _ADDRESS.match(target) or re.fullmatch(r"\[\d+\]", target) else label

    def _address(self, address: re.Match[str]) -> str:
        key = address_key(address[0])
        for number, url in self.sources.items():
            if url and address_key(url) == key and "/" in address[0]:
                return f"[{number}]"
        hosts = {known.partition("/")[0].removeprefix("www.") for known in self.returned}
        if key in self.returned or address[0].lower().removeprefix("www.") in hosts:
            return address[0]
        self.removed += 1
        return ""

    def _known_only(self, citation: re.Match[str]) -> str:
        numbers = _numbers(citation[1] or "")
        known = [number for number in numbers if number in self.sources]
        self.removed += len(numbers) - len(known)
        return citation[0] if known == numbers else "".join(f"[{number}]" for number in known)

    def _renumber(self, citation: re.Match[str]) -> str:
        if not citation[1]:
            return citation[0]
        numbers = _numbers(citation[1])
        self.cited += [number for number in numbers if number not in self.cited]
        return " " * citation[0].startswith(" ") + "".join(f"[{self.cited.index(n) + 1}]" for n in numbers)


def _numbers(citation: str) -> list[int]:
    numbers: list[int] = []
    for part in filter(None, re.split("[,、，]", citation)):
        ends = sorted(map(int, re.findall(r"\d+", part)))
        numbers += range(ends[0], ends[-1] + 1)
    return list(dict.fromkeys(numbers))
