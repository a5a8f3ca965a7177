"""A message as the words that rules know: companies, stages, results, dates and cues. What is left is unexplained."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...text.folding import normal_width
from ...tools.employers import FIND_COMPANIES
from ...turn import Turn
from . import cues
from .dates import Mention, dates_in
from .stages import STAGE_WORDS, STATUS_WORDS
from .tools import Application

BLANK = "、"
"""Stands for each letter that has been explained. The finders of names and dates read it as the end of a word."""
_STAGES = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in STAGE_WORDS.items()))
_RESULTS = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in STATUS_WORDS.items()))
_NEWS = re.compile(f"{_STAGES.pattern}|{_RESULTS.pattern}")
_CUES = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in cues.TOKENS.items()))
_BREAK = re.compile(r"[,;、。!?\n]|\.(?!\w)|(?<![a-z])(?:and|but)(?![a-z])")


@dataclass(frozen=True)
class Token:
    kind: str
    """company, stage, status, date, or one of cues.TOKENS."""
    start: int
    end: int
    value: str = ""
    when: Mention | None = None
    sure: bool = True


class Scanned:
    def __init__(self, text: str) -> None:
        self.text = normal_width(text).replace("’", "'")
        self.lowered = self.rest = "".join(letter.lower()[0] for letter in self.text)
        """In `rest`, each letter of a token is a BLANK."""
        self.tokens: list[Token] = []

    def take(self, token: Token) -> None:
        if all(token.end <= other.start or other.end <= token.start for other in self.tokens):
            self.tokens.append(token)
            self.rest = self.rest[: token.start] + BLANK * (token.end - token.start) + self.rest[token.end :]

    def without(self, pattern: re.Pattern[str] | None = None) -> str:
        """As it was written, with blanks for the tokens and for what `pattern` matches."""
        rest = pattern.sub(lambda match: BLANK * len(match[0]), self.rest) if pattern else self.rest
        return "".join(BLANK if left == BLANK else letter for left, letter in zip(rest, self.text, strict=True))

    def of(self, *kinds: str) -> list[Token]:
        return sorted((token for token in self.tokens if token.kind in kinds), key=lambda token: token.start)

    def clauses(self) -> Iterator[tuple[int, int, list[Token]]]:
        start, ordered = 0, sorted(self.tokens, key=lambda token: token.start)
        for match in _BREAK.finditer(f"{self.lowered}\n"):
            if not any(token.start <= match.start() < token.end for token in ordered):
                yield start, match.start(), [token for token in ordered if start <= token.start < match.start()]
                start = match.end()


def has_news(text: str) -> bool:
    """Whether it is worth a look. Most messages with a test, or with something sent or done, are about study."""
    said = Scanned(text).lowered
    found = [match for match in _NEWS.finditer(said) if match[0] not in ("test", "テスト")]
    return any(match.lastgroup not in ("ahead", "done") for match in found) or bool(found and cues.JOB.search(said))


async def scan(turn: Turn, text: str, board: Sequence[Application]) -> Scanned:
    scanned = Scanned(text)
    # A name runs on into what follows it (楽天二面), and may itself look like a result (富士通过了).
    for hidden in (_STAGES, _NEWS):
        found = (await turn.call(FIND_COMPANIES, text=scanned.without(hidden))).mentions
        for mention in found:
            if mention.sure or (hidden is _NEWS and mention.known):
                sure = mention.sure or bool(cues.JOB.search(scanned.lowered))
                scanned.take(Token("company", mention.start, mention.end, mention.text, sure=sure))
        if not found and not _RESULTS.search(scanned.rest):
            break
    _own_words(scanned, board)
    for match in _NEWS.finditer(scanned.rest):
        name = str(match.lastgroup)
        scanned.take(Token("stage" if name in STAGE_WORDS else "status", *match.span(), name))
    for match in re.finditer(cues.TOKENS["place"], scanned.rest):
        scanned.take(Token("place", *match.span(), match[0]))
    letters = list(scanned.without())
    for token in scanned.of("status"):  # "the 29th" is a date only after such words as "moved to"
        letters[token.start : token.end] = scanned.text[token.start : token.end]
    for when in await dates_in(turn, "".join(letters)):
        scanned.take(Token("date", when.start, when.end, when.text, when))
    for match in _CUES.finditer(scanned.rest):
        scanned.take(Token(str(match.lastgroup), *match.span(), scanned.text[match.start() : match.end()]))
    return scanned


def _own_words(scanned: Scanned, board: Sequence[Application]) -> None:
    """The names and postings on the user's board, which no list may hold."""
    names = {("company", each.company) for each in board} | {("role", each.role) for each in board if each.role}
    for kind, name in sorted(names, key=lambda each: (-len(each[1]), each)):
        for match in re.finditer(rf"(?<![a-z]){re.escape(normal_width(name).lower())}(?![a-z])", scanned.rest):
            scanned.take(Token(kind, *match.span(), name))
