"""Makes, from a pattern's own parse tree, the texts on which it would backtrack most."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from random import Random
from re import _parser  # type: ignore[attr-defined]
from typing import Any

_USUAL = " a1\n.あ日ア-A_,\t/、。!'\"é"
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_SINGLE = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")
_SPOILER = "\x01ʘ\nʘ\x01"
"""No pattern ends well on this: it has a letter, a line break and something that is neither."""
_BOUNDARY = "\udbff"
"""Stands for `\\b` until both of its neighbours are known."""
Node = tuple[Any, Any]


@dataclass(frozen=True)
class Attack:
    prefix: str
    pump: str
    suffix: str = ""

    def text(self, length: int) -> str:
        return (
            self.prefix + self.pump * max(1, (length - len(self.prefix + self.suffix)) // len(self.pump)) + self.suffix
        )

    def __str__(self) -> str:
        return f"{self.prefix!r} + {self.pump!r} * n + {self.suffix!r}"


def _children(node: Node) -> list[Any]:
    kind, value = node[0].name, node[1]
    if kind == "BRANCH":
        return list(value[1])
    if kind == "GROUPREF_EXISTS":
        return [each for each in value[1:] if each]
    if kind == "ATOMIC_GROUP":
        return [value]
    return [value[-1]] if kind in (*_REPEATS, "SUBPATTERN", "ASSERT", "ASSERT_NOT") else []


def _nodes(tree: Any) -> Iterator[Node]:
    for node in tree:
        yield node
        for child in _children(node):
            yield from _nodes(child)


def has_loop(pattern: Any, effort: int) -> bool:
    """A quick look, which may say yes in error. With no loop, a pattern costs at most its length at each position."""
    return bool(re.search(r"[*+]|,\}|\)\{" if effort == 1 else r"[*+{]", _text(pattern)))


def _text(pattern: Any) -> str:
    text: str = pattern.pattern.decode("latin-1") if isinstance(pattern.pattern, bytes) else pattern.pattern
    if isinstance(pattern, re.Pattern):
        return text
    return re.sub(r"\\[pP]\{[^}]*\}", r"\\w", text).replace(r"\X", ".")  # what only `regex` can parse


@cache
def _category(name: str, character: str) -> bool:
    return bool(re.match(_CATEGORIES[name.rpartition("_")[2]], character)) != ("NOT" in name)


def _holds(node: Node, character: str) -> bool:
    kind, value = node[0].name, node[1]
    if kind == "IN":
        return any(_holds(each, character) for each in value) != (value[0][0].name == "NEGATE")
    if kind == "RANGE":
        return bool(value[0] <= ord(character) <= value[1])
    if kind == "CATEGORY":
        return _category(value.name, character)
    if kind in ("LITERAL", "NOT_LITERAL"):
        return (ord(character) == value) == (kind == "LITERAL")
    return kind == "ANY" and character != "\n"


def _named(node: Node) -> str:
    """Some of the characters that a class names."""
    kind, value = node[0].name, node[1]
    if kind == "IN":
        return "".join(map(_named, value[:12]))
    return chr(value) if kind in ("LITERAL", "NOT_LITERAL") else chr(value[0]) if kind == "RANGE" else ""


class Attacker:
    def __init__(self, pattern: Any, seed: int, effort: int) -> None:
        text, self.effort = _text(pattern), effort
        self.tree = _parser.parse(text, pattern.flags & (re.VERBOSE | re.IGNORECASE | re.MULTILINE))
        self.random = Random(f"{seed} {text!a}")
        self.loops = [node for node in _nodes(self.tree) if self._is_loop(node)]
        self._members: dict[int, str] = {}
        self._groups: dict[int, str] = {}
        self._classes = [node for loop in self.loops for node in _nodes([loop]) if node[0].name in _SINGLE][:40]
        self._alphabet = "".join(dict.fromkeys(_USUAL + "".join(map(_named, self._classes))))

    def _is_loop(self, node: Node) -> bool:
        """At the least effort, `.{0,20}` is none: it can only be slow, not worse than linear."""
        if node[0].name not in _REPEATS or node[1][1] <= 3:
            return False
        return bool(self.effort > 1 or node[1][1] > 500 or node[1][2].getwidth()[1] > 1)

    def _characters(self, node: Node) -> str:
        """One member of a class for each way in which the pattern's loops can tell its members apart."""
        if id(node) not in self._members:
            kinds: dict[tuple[bool, ...], str] = {}
            for each in self._alphabet + _named(node):
                if _holds(node, each):
                    held = (_holds(other, each) for other in self._classes)
                    kinds.setdefault((each.isalnum(), each.isascii(), each == "\n", *held), each)
            self._members[id(node)] = "".join(kinds.values()) or "ʘ"
        return self._members[id(node)]

    def sample(self, tree: Any, eager: float = 0.3) -> str:
        """A text that these nodes are likely to match. `eager` is the chance that an optional part is in it."""
        text = ""
        for node in tree:
            kind, value = node[0].name, node[1]
            if kind == "LITERAL":
                text += chr(value)
            elif kind in _SINGLE:
                text += self.random.choice(self._characters(node))
            elif kind in _REPEATS:
                times = min(value[0], 300) or int(self.random.random() < eager)
                text += "".join(self.sample(value[2], eager) for _ in range(times))
            elif kind == "AT":
                line_ends = self.tree.state.flags & re.MULTILINE and value.name in ("AT_BEGINNING", "AT_END")
                text += _BOUNDARY if value.name == "AT_BOUNDARY" else "\n" * bool(line_ends and text[-1:] != "\n")
            elif kind == "GROUPREF":
                text += self._groups.get(value, "")
            elif kind == "ASSERT":
                text += self.sample(value[1], eager) if value[0] < 0 and not text else ""
            elif kind != "ASSERT_NOT" and (children := _children(node)):
                text += (part := self.sample(self.random.choice(children), eager))
                if kind == "SUBPATTERN":
                    self._groups[value[0]] = part
        return text

    def example(self) -> str:
        return _with_boundaries(Attack(self.sample(self.tree), " ")).prefix

    def _ways(self, tree: Any, before: list[Node]) -> Iterator[tuple[list[Node], Node, list[Node]]]:
        """Each loop, with the nodes that lead to it and those that follow it in its group."""
        nodes = list(tree)
        for at, node in enumerate(nodes):
            if self._is_loop(node):
                yield [*before, *nodes[:at]], node, nodes[at + 1 :]
            for child in _children(node):
                if any(map(self._is_loop, _nodes(child))):
                    yield from self._ways(child, [*before, *nodes[:at]])

    def _pumps(self, body: Any, effort: int) -> list[str]:
        if len(body) == 1 and body[0][0].name in _SINGLE:
            alone = list(self._characters(body[0]))
        else:
            choices = [[each] for node in _nodes(body) if node[0].name == "BRANCH" for each in _children(node)]
            alone = [self.sample(body, eager) for eager in (0, 0.5, 1) for _ in range(effort * (2 + len(choices)))]
            alone = sorted(set(alone) - {""}, key=lambda each: (len(each), each))
        pairs = ["".join(pair) for pair in permutations(alone[:8], 2)]
        # An optional space on both sides of a word is ambiguous only where one space lies between two words.
        spaced = [f"{each.strip()} " for each in alone if len(each) > 1][: 4 * effort]
        alone = alone[: 6 * effort] + self.random.sample(
            alone[6 * effort :], min(len(alone[6 * effort :]), 12 * effort)
        )
        return [*alone, *spaced, *self.random.sample(pairs, min(len(pairs), 3 * effort))]

    def _aimed(self, effort: int) -> Iterator[Attack]:
        for before, loop, after in self._ways(self.tree, []):
            body = loop[1][2]
            pumps = self._pumps(body, effort) or [" "]
            stop = next((each for each in self._alphabet if not _holds(body[0], each)), "")
            for suffix in ("", stop + _SPOILER):
                # The loop runs long: it is ambiguous, or shares the run with a neighbour, or a search restarts in it.
                for pump in pumps:
                    for turn in range(min(effort, 3)):
                        yield Attack(self.sample(before, turn / 2), pump, suffix)
                # What leads to the loop comes again inside it, from the start or from an earlier loop.
                starts = [0, *(at for at, node in enumerate(before) if any(map(self._is_loop, _nodes([node]))))]
                for start in starts[:1] + starts[1:][-3:] if before else ():
                    for turn in range(3 * effort):
                        pump = self.sample(before[start:], turn % 2 / 2) + self.random.choice(pumps) * (turn % 3 > 0)
                        yield Attack(self.sample(before[:start], 0), pump + " " * (turn % 3 == 2), suffix)
                # Nearly a whole match, again and again.
                for _ in range(effort if after else 0):
                    rest = self.sample(after[: self.random.randint(1, len(after))])
                    yield Attack("", self.sample(before) + self.random.choice(pumps) + rest, suffix)

    def _mutated(self, attack: Attack) -> Attack:
        parts = [attack.prefix, attack.pump, attack.suffix]
        which, whole = self.random.choice((0, 1, 1, 2)), self.sample(self.tree, 0.5)
        start, at = self.random.randint(0, len(whole)), self.random.randint(0, len(parts[which]))
        new = self.random.choice(("", self.random.choice(self._alphabet), whole[start:][:6], whole[:start]))
        parts[which] = parts[which][:at] + new + parts[which][at + self.random.randint(0, 2) :]
        return Attack(*parts)

    def attacks(self) -> list[Attack]:
        effort = self.effort
        aimed = list(dict.fromkeys(self._aimed(effort)))
        mutated = [self._mutated(self.random.choice(aimed)) for _ in range(len(aimed) * (effort - 1) // effort)]
        return [each for each in dict.fromkeys(map(_with_boundaries, aimed + mutated)) if each.pump]


def _with_boundaries(attack: Attack) -> Attack:
    def resolved(text: str, before: str, after: str) -> str:
        before, after = before.replace(_BOUNDARY, "")[-1:] or " ", after.replace(_BOUNDARY, "")[:1] or " "
        return re.sub(rf"(?<=\w){_BOUNDARY}+(?=\w)", " ", before + text + after)[1:-1].replace(_BOUNDARY, "")

    pump = attack.pump
    return Attack(resolved(attack.prefix, "", pump), resolved(pump, pump, pump), resolved(attack.suffix, pump, ""))
