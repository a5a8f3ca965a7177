"""Matching and quoting text in languages with and without spaces, and comparing addresses."""

import re
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from agent.capped import paced
from agent.text import folding
from agent.text.characters import without_controls
from agent.text.sentences import sentences

_SPACED = r"[^\W_ぁ-ヿ㐀-鿿々]+"
_WORDS = re.compile(f"[㐀-鿿々]+|[ァ-ヺー]{{2,}}|{_SPACED}")
_CHINESE_GRAMMAR = re.compile("是什么|怎么样|怎么|什么|哪些|如何|关于|多少|[吗呢吧]")
_STOP_WORDS = re.compile(
    "an?|about|and|are|as|at|be|by|can|do|does|for|from|how|i|in|is|it|me|my|of|on|or|s|should|that|the|there|this|to"
    "|was|what|when|where|which|who|why|with|you|何"
)
_TRACKING = re.compile("utm_.*|gclid|fbclid|yclid")
_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)")
_LINK = re.compile(r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)")
_MARKUP = re.compile(r"^[ \t]*(?:#{1,6} |[*+-] |=+ )| =+$|\*\*", re.MULTILINE)


def fold(text: str) -> str:
    """One spelling for both widths, both cases and both kana."""
    return folding.fold(without_controls(text), kana=True)


def searchable(text: str) -> str:
    """The folded text, then each spaced word between spaces, so that `terms` can tell "AI" from "said"."""
    folded = fold(text)
    return f"{folded}\n {' '.join(dict.fromkeys(re.findall(_SPACED, folded)))} "


def keywords(query: str) -> list[str]:
    """The words that carry the meaning. Hiragana is mostly grammar, so it counts only when nothing else is there."""
    words = _WORDS.findall(_CHINESE_GRAMMAR.sub(" ", folding.normal_width(query)))
    return [word for word in words if not _STOP_WORDS.fullmatch(word.lower())] or query.split()


def terms(query: str) -> list[str]:
    """Strings to look for in `searchable` text. Runs of kanji become pairs, which needs no dictionary."""
    found: list[str] = []
    for word in map(fold, keywords(query)):
        if re.fullmatch(_SPACED, word):
            found.append(f" {word} " if len(word) <= 3 else f" {word.removesuffix('s')}")
        elif len(word) > 2 and re.match("[㐀-鿿]", word):
            pairs = [word[start : start + 2] for start in range(len(word) - 1)]
            found += [pair for pair in pairs if "的" not in pair] or pairs
        elif word:
            found.append(word)
    return list(dict.fromkeys(found))[:40]


def plain(markdown: str) -> str:
    """A page's words without its images, link targets and heading marks."""
    text = _MARKUP.sub("", _LINK.sub(r"\1", _IMAGE.sub("", without_controls(markdown))))
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())


def clip(text: str, size: int) -> str:
    return text if len(text) <= size else text[: size - 1] + "…"


def passage(text: str, query: str, size: int, least: float = 0) -> str:
    """Up to `size` characters of the sentences that say most about `query`, word for word and in their order.

    `least` leaves out those that say less than this share of what the best one says.
    """
    if len(text) <= size:
        return text
    distinct = list(dict.fromkeys(sentences(text, "prose")))
    wanted = terms(query)

    def worth(sentence: str) -> float:
        haystack = searchable(sentence)
        # Menus and headings repeat the keywords but do not end as sentences do.
        is_prose = len(sentence) >= 12 and sentence[-1] in "。！？.!?"
        return (sum(term in haystack for term in wanted) + 0.5) * (1 if is_prose else 0.2)

    worths = [worth(sentence) for sentence in paced(distinct)]
    chosen: list[int] = []
    room = size
    for index in sorted(range(len(distinct)), key=worths.__getitem__, reverse=True):
        if chosen and (len(distinct[index]) > room or worths[index] < least * worths[chosen[0]]):
            break
        chosen.append(index)
        room -= len(distinct[index]) + 3
    chosen.sort()
    parts = [("… " if n and index != chosen[n - 1] + 1 else "") + distinct[index] for n, index in enumerate(chosen)]
    return clip(" ".join(parts), size)


def quotation(summary: str, content: str, query: str, size: int) -> str:
    """Where a note says most about `query`: in its summary, unless a line of its text says more."""
    wanted = terms(query)

    def hits(part: str) -> int:
        haystack = searchable(part)
        return sum(term in haystack for term in wanted)

    best = max([summary, *content.splitlines()], key=hits)
    if len(best) <= size or not hits(best):
        return clip(best, size)
    parts = sentences(best, "prose")
    at = max(range(len(parts)), key=lambda index: hits(parts[index]))
    rest = " ".join(parts[at:])
    # A sentence may be longer than the quotation. Of equal places the last has the match nearest its start.
    starts = range(0, len(parts[at]), size // 4) if len(parts[at]) > size else [0]
    start = max(reversed(starts), key=lambda place: hits(rest[place : place + size - 3]))
    return clip("… " * bool(at or start) + rest[start:], size)


def is_web_address(url: str) -> bool:
    """http or https, with a host and without a password."""
    try:
        parts = urlsplit(url)
        well_formed = len(url) <= 2000 and url.isprintable() and " " not in url and parts.port != 0
    except ValueError:
        return False
    return well_formed and parts.scheme in {"http", "https"} and bool(parts.hostname) and "@" not in parts.netloc


def address_key(url: str) -> str:
    """The same for addresses that differ only in scheme, escaping, tracking parameters, anchor or a last slash."""
    parts = urlsplit(url)
    query = urlencode([pair for pair in parse_qsl(parts.query, True) if not _TRACKING.fullmatch(pair[0])])
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return f"{parts.netloc.lower()}{unquote(parts.path, errors='backslashreplace').rstrip('/')}?{query}#{route}"
