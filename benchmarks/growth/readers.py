"""Repeats a fragment at each function that reads a message: python -m benchmarks.growth.readers [--effort 3] [name]"""

import argparse
import datetime as dt
import inspect
import itertools
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from zoneinfo import ZoneInfo

from agent.runtime.validation import MAX_MESSAGE

from .attacks import Attacker
from .collecting import ROOT, Use, collect, modules
from .timing import STEP, cost, outgrows

Reader = Callable[[str], object]
_MODULES = (
    *("agent.context", "agent.japanese", "agent.reading", "agent.reminders", "agent.router", "agent.skills"),
    *("agent.text", "agent.tool_loop", "agent.translations", "agent.phrase", "agent.foreign.masking"),
    *("mcp_server.companies", "mcp_server.deadlines.dates", "mcp_server.research.text"),
    *("pages.widgets.markdown", "pages.widgets.safe"),
)
_TEXT = re.compile("text|message|words|sentence|clause|question|request|answer|reply|markdown|value")
_MARKS = " \n,、。.!?「」([*_`<>#-|:/@&1aAあア日㍿ﷺ😀"
_NESTED = "⋯"
_BRACKETS = ("（）", "「」", "[]", "<>", ("[", "]()"), ("**", "**"))
_JOINTS = ("", " ", "、", "。", "\n", ", ")
_NO_READERS = ("agent.skills.companies.search.words.whole", "mcp_server.companies.tools.find_companies")
"""One makes a pattern of our own words. The other needs a request, and only calls `mentions.find`."""
_PATIENCE = 5.0
"""CPU seconds that no reader may take for a legal message."""


@dataclass(frozen=True)
class Result:
    reader: str
    fragment: str
    seconds: float
    """For the longest message, or for a shorter one that cost more."""
    outgrows: bool

    def __str__(self) -> str:
        return f"{self.seconds * 1000:6.0f} ms {'WORSE THAN LINEAR ' * self.outgrows}{self.reader} {self.fragment!r}"


def repeated(fragment: str, length: int) -> str:
    """`{}` counts up, for the readers that pass over what they have seen. `(⋯)` gives `((()))`."""
    if len(halves := fragment.split(_NESTED)) == 2:
        return "".join(half * (length // len("".join(halves))) for half in halves)
    pieces = (fragment.replace("{}", str(number)) for number in range(1, length // max(len(fragment) - 1, 1) + 2))
    return "".join(pieces)[:length]


def _with_more_arguments() -> dict[str, Reader]:
    from agent.reading import grounding
    from agent.skills.deadlines import pasted, rules
    from agent.skills.deadlines.request import MAX_TASKS
    from agent.skills.deadlines.tools import Mention
    from agent.skills.drafts import changes, invented
    from agent.skills.research import citations
    from agent.text import quotes, secrets
    from mcp_server.companies import mentions
    from mcp_server.deadlines.dates.find import find_mentions

    now = dt.datetime(2027, 1, 4, 9)
    dates = partial(find_mentions, now=now, zone=ZoneInfo("Asia/Tokyo"))

    most = 2 * MAX_TASKS + 1

    def with_dates(read: Callable[[str, list[Mention]], object]) -> Reader:
        return lambda text: read(text, [Mention.model_validate(each.model_dump()) for each in dates(text)[:most]])

    return {
        "mcp_server.deadlines.dates.find.find_mentions": dates,
        "mcp_server.companies.mentions.find": partial(mentions.find, "local", guess=True),
        "agent.skills.deadlines.rules.read": lambda text: with_dates(rules.read)(text[: rules.MAX_LENGTH]),
        "agent.skills.deadlines.pasted.read": with_dates(pasted.read),
        "agent.reading.grounding.ungrounded": lambda text: grounding.ungrounded(text, text.replace("1", "7")),
        "agent.skills.drafts.changes.compare": lambda text: changes.compare(text, "も".join(text[: len(text) // 2])),
        "agent.skills.drafts.invented.find": lambda text: invented.find(text, text.replace("1", "7"), now.date(), "ja"),
        "agent.skills.research.citations.check": lambda text: citations.Checker({1: None}, set()).check(text),
        "agent.text.quotes.span": lambda text: quotes.span(f"{text[-100:]}x", text),
        "agent.text.secrets.redact": partial(secrets.redact, secrets=["a" * 20 + "b"]),
    }


def readers() -> dict[str, Reader]:
    """Each public function of those modules that needs nothing but a text, and a few that need more."""
    found = _with_more_arguments()
    for module in (module for module in modules().values() if module.__name__.startswith(_MODULES)):
        for name, value in vars(module).items():
            function = inspect.unwrap(value) if hasattr(value, "cache_info") else value
            if inspect.isfunction(function) and function.__module__ == module.__name__ and name[0] != "_":
                needed = [
                    each for each in inspect.signature(function).parameters.values() if each.default is each.empty
                ]
                if len(needed) == 1 and _TEXT.fullmatch(needed[0].name) and needed[0].annotation is str:
                    found[f"{module.__name__}.{name}"] = function
    return {name: reader for name, reader in found.items() if name not in _NO_READERS}


def fragments(reader: str, uses: Sequence[Use], effort: int, seed: int) -> list[str]:
    """Marks, pieces of what users say, and texts that the patterns near the reader match."""
    chance = Random(f"{seed} {reader}")
    file = reader.rpartition(".")[0].replace(".", "/")
    folder = file.rpartition("/")[0]
    examples = sorted((ROOT / "agent/skills").rglob("*examples.txt"))
    own = [each for each in examples if each.parent.name in reader.split(".")] or examples
    said = [line for each in own for line in each.read_text("utf-8").splitlines() if line and line[0] != "#"]
    found = chance.sample(said, 3 * effort)
    for line in chance.sample(said, 3 * effort):
        found.append(line[(start := chance.randrange(len(line))) : start + chance.randint(2, 8)])
    for near in ([use for use in uses if use.where.startswith(where)] for where in (file, folder)):
        for use in chance.choices(near, k=5 * effort) if near else ():
            found.append(Attacker(use.pattern, chance.randrange(1000), effort).example()[:80])
    found += [chance.choice(found) + chance.choice(("{}", chance.choice(found))) for _ in range(4 * effort)]
    pairs = ("".join(chance.choices(_MARKS, k=chance.randint(2, 3))) for _ in range(4 * effort))
    marks = [*chance.sample(_MARKS, min(len(_MARKS), 10 * effort)), *pairs, "{}万円、"]
    marks += [_NESTED.join(pair) for pair in chance.sample(_BRACKETS, min(len(_BRACKETS), 3 * effort))]
    return list(dict.fromkeys([*marks, *(each + chance.choice(_JOINTS) for each in found if each)]))


def measure(name: str, reader: Reader, tried: Sequence[str]) -> Result:
    """The worst of the fragments. Only those that cost most, or whose cost bends upwards, get the longest message."""
    runs = itertools.count()

    def work(text: str) -> None:
        with suppress(ValueError):  # it has refused the text
            reader(text[next(runs) % 16 :])  # never quite the same text, which a cache would answer

    for fragment in tried[:3]:
        work(fragment * 40)  # loads its tables
    costs = {}
    for fragment in tried:
        short, long = (cost(work, repeated(fragment, length), _PATIENCE) for length in (300, 300 * STEP))
        costs[fragment] = (max(short, long), long / short if long < _PATIENCE else long)
    costliest = sorted(costs, key=lambda each: -costs[each][0])
    results = []
    for fragment in dict.fromkeys([*costliest[:2], *[each for each in costliest if costs[each][1] > 1.5 * STEP][:3]]):
        text_of = partial(repeated, fragment)
        seconds = cost(work, text_of(MAX_MESSAGE), _PATIENCE)
        if seconds < costs[fragment][0]:
            seconds = max(seconds, *(cost(work, text_of(length), _PATIENCE) for length in (300, 300 * STEP)))
        worse = seconds > 0.02 and outgrows(work, text_of, MAX_MESSAGE, floor=0.02)
        results.append(Result(name, fragment, seconds, worse))
    return max(results, key=lambda result: (result.outgrows, result.seconds))


def results(uses: Sequence[Use], effort: int, seed: int, only: str = "") -> Iterator[Result]:
    for name, reader in readers().items():
        if only in name:
            yield measure(name, reader, fragments(name, uses, effort, seed))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="", help="only the readers whose full name has this")
    parser.add_argument("--effort", type=int, default=3, help="more fragments")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MADOGUCHI_HOME=home, MADOGUCHI_DATABASE_URL="", MADOGUCHI_WEB="off")
        found = list(results(collect()[0], arguments.effort, arguments.seed, arguments.name))
    found.sort(key=lambda result: (not result.outgrows, -result.seconds))
    failed = [result for result in found if result.outgrows or result.seconds > _PATIENCE]
    print(*found[: len(failed) + 25], sep="\n")
    print(f"{len(failed)} of {len(found)} readers cost more than linearly, or over {_PATIENCE:.0f} s.")
    return int(bool(failed))


if __name__ == "__main__":
    raise SystemExit(main())
