"""Ways to make a valid sample longer by repeating a part of it."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

_TOKEN = re.compile(r"\w+|\s|.", re.DOTALL)
_FILLERS = [*" \n\t,;|:\"'\\<>[{(-0a.#*&/=あ漢\u3000\u0301", "\r\n", "\n ", " \n", "\t\n"]
_FILLERS += ["{},", "/*", "${", "&a", "<a ", "1/"]
_BRACKETS = [("[", "]"), ('{"a":', "}"), ("<a>", "</a>"), ("<div>", "</div>"), ("BEGIN:X\n", "END:X\n"), ("${a:-", "}")]


@dataclass(frozen=True)
class Pump:
    """`opener` is repeated at `at`, and `closer` as often at `until`."""

    at: int
    opener: str
    until: int = 0
    closer: str = ""
    varied: bool = False
    """Each copy has its own number in place of 77, so that none is dropped as a duplicate."""

    def text(self, sample: str, size: int) -> str:
        times, until = max(size // len(self.opener + self.closer), 1), max(self.at, self.until)
        copies = (self.opener.replace("77", str(number)) if self.varied else self.opener for number in range(times))
        return f"{sample[: self.at]}{''.join(copies)}{sample[self.at : until]}{self.closer * times}{sample[until:]}"


def records(sample: str) -> Iterator[Pump]:
    """Of each stretch that the sample marks as ⟦one record⟧, equal copies and distinct ones."""
    opened = []
    for at, letter in enumerate(sample):
        if letter == "⟦":
            opened.append(at)
        elif letter == "⟧":
            start = opened.pop()
            for varied in (False, True):
                yield Pump(len(unmarked(sample[:start])), unmarked(sample[start:at]), varied=varied)


def unmarked(sample: str) -> str:
    return sample.replace("⟦", "").replace("⟧", "")


def pumps(sample: str, chance: random.Random) -> Iterator[Pump]:
    """Without end: a line, a few tokens, a separator, or a nesting."""
    sample = unmarked(sample)
    tokens = [0, *accumulate(map(len, _TOKEN.findall(sample)))]
    lines = [0, *accumulate(map(len, sample.splitlines(keepends=True)))]

    def span(edges: list[int], longest: int) -> tuple[int, str]:
        first = chance.randrange(len(edges) - 1)
        return edges[first], sample[edges[first] : edges[min(first + chance.randint(1, longest), len(edges) - 1)]]

    while True:
        match chance.choice(["lines", "tokens", "tokens", "filler", "filler", "own nesting", "brackets"]):
            case "lines":
                yield Pump(*span(lines, 3), varied=chance.random() < 0.5)
            case "tokens":
                yield Pump(*span(tokens, 8), varied=chance.random() < 0.5)
            case "filler":
                yield Pump(chance.choice(tokens), "".join(chance.choices(_FILLERS, k=chance.randint(1, 2))))
            case "own nesting":
                opener, closer = sorted([span(tokens, 5), span(tokens, 5)])
                yield Pump(*opener, *closer)
            case "brackets":
                at, (opener_text, closer_text) = chance.choice(tokens), chance.choice(_BRACKETS)
                yield Pump(at, opener_text, at, closer_text)
