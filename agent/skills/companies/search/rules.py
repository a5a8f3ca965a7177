"""Reads a search without a model. What it cannot explain is named as not applied."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ....text.folding import normal_width
from ....text.numbers import number
from . import words
from .amounts import Amount, amounts
from .measures import MEASURES, NEXT_TO_NONE
from .places import PLACE, PLACES
from .query import Change, Wish, better_side
from .sectors import SECTORS

MAX_TEXT = 600
_GONE = "\0"
_LABELS = {metric: words.whole(measure.words) for metric, measure in MEASURES.items()}
_SECTORS = {key: words.whole(sector.words) for key, sector in SECTORS.items()}
_BREAK = re.compile(r"[、。;!?\n]|[,.](?!\d)|\b(?:and|but)\b")
_BRIDGE = re.compile(
    r"(?:[ \-がはの]|も(?![っう])){0,2}"
    r"(?:もっと|もう少し|比較的|できるだけ|ほぼ|一番|最も?|比较|[很较更再要]|不太?|is |are )?"
)
Span = tuple[int, int]


@dataclass(frozen=True)
class Ruled:
    change: Change
    plural: bool
    """It speaks of employers in general."""
    plain: bool
    """Every word is explained."""
    within: bool
    """It speaks of results that were shown."""
    bounded: bool
    """An amount comes with a word such as "over", so it states no employer's figure."""


class _Reading:
    """Each step takes the words that it explains out of `rest`."""

    def __init__(self, text: str, names: Sequence[str]) -> None:
        self.typed = normal_width(text[:MAX_TEXT]).replace("’", "'").strip()
        self.text = self.rest = "".join(letter.lower()[0] for letter in self.typed)
        self.change, self.unused = Change(), [self._find(name) for name in names]
        for span in self.unused:
            self.take(span)

    def _find(self, name: str) -> Span:
        at = self.typed.find(name)
        return (at, at + len(name)) if at >= 0 else (0, 0)

    def take(self, span: Span) -> None:
        self.rest = self.rest[: span[0]] + _GONE * (span[1] - span[0]) + self.rest[span[1] :]

    def all(self, pattern: re.Pattern[str]) -> list[Span]:
        found = [match.span() for match in pattern.finditer(self.rest)]
        for span in found:
            self.take(span)
        return found

    def longest(self, patterns: dict[str, re.Pattern[str]]) -> list[tuple[Span, str]]:
        """In the order of the text. Of two that overlap, the longer counts."""
        found, kept = [(m.span(), key) for key, each in patterns.items() for m in each.finditer(self.rest)], []
        for span, key in sorted(found, key=lambda each: each[0][0] - each[0][1]):
            if _GONE not in self.rest[slice(*span)]:
                self.take(span)
                kept.append((span, key))
        return sorted(kept)

    def gap(self, one: Span, other: Span) -> int | None:
        """How far apart two spans are. None if they are in different clauses."""
        start, end = min(one[1], other[1]), max(one[0], other[0])
        return None if _BREAK.search(self.text, start, max(start, end)) else max(0, end - start)

    def sides(self, found: list[tuple[Span, list[str]]], wanted: list[str], unwanted: list[str]) -> None:
        """A "not" covers a whole list: "outside Tokyo or Osaka"."""
        runs: list[tuple[Span, list[str]]] = []
        for span, keys in found:
            if runs and words.LISTING.fullmatch(self.text, runs[-1][0][1], span[0]):
                earlier, before = runs.pop()
                span, keys = (earlier[0], span[1]), [*before, *keys]
            runs.append((span, keys))
        for (start, end), keys in runs:
            negations = (
                words.NOT_BEFORE.search(self.rest, max(0, start - 40), start),
                words.NOT_AFTER.match(self.rest, end),
            )
            (unwanted if any(negations) else wanted).extend(keys)
            for negation in filter(None, negations):
                self.take(negation.span())

    def scope(self) -> None:
        change = self.change
        change.only = [key for key, pattern in words.ONLY.items() if self.all(pattern)]
        change.drop += ["place"] * bool(self.all(words.ANYWHERE))
        places = [(match.span(), PLACES[match[1]]) for match in PLACE.finditer(self.rest)]
        self.all(PLACE)
        self.sides(places, change.prefectures, change.not_prefectures)
        capitals = [match.span() for match in words.whole("IT").finditer(self.typed) if self.rest[match.start()] == "i"]
        for span in capitals:
            self.take(span)
        found = sorted([*self.longest(_SECTORS), *((span, "it") for span in (*capitals, *self.all(words.IT)))])
        # 食品メーカー is one industry.
        ends = {span[1] + gap for span, _ in found for gap in (0, self.text[span[1] : span[1] + 1] == " ")}
        sectors = [
            (span, [key] * (key not in ("manufacturing", "services") or span[0] not in ends)) for span, key in found
        ]
        self.sides(sectors, change.industries, change.not_industries)

    def limits(self, found: list[Amount], labels: list[tuple[Span, str]]) -> set[Span]:
        """Gives each amount to the nearest figure that it fits. Returns the labels that got one."""
        used: set[Span] = set()
        for amount in found:
            span = amount.start, amount.end
            near = [
                (label in used, gap + (label[0] > span[0]), label, metric)
                for label, metric in labels
                if (gap := self.gap(label, span)) is not None and amount.of(metric) is not None
            ]
            named = [metric for label, metric in labels if metric in amount.fits and self.gap(label, span) is not None]
            if near:
                *_, label, metric = min(near)
                used.add(label)
            elif amount.unit in ("yen", "hours", "people", "age") or amount.size >= 1e4:
                metric = next(
                    (m for m in (named if amount.unit else []) or amount.fits if amount.of(m) is not None), ""
                )
            else:
                metric = ""
            if not metric:
                beside = [label for label, _ in labels if self.gap(label, span) in range(6) and label not in used]
                used.update(beside)
                self.unused.append((min(each[0] for each in (span, *beside)), max(each[1] for each in (span, *beside))))
                continue
            side, value = amount.side or better_side(metric), amount.of(metric)
            wish = Wish(metric=metric, side=side, value=value, strict=amount.strict)
            none = (metric, side, value) == ("overtime_hours", "max", 0)
            self.change.wishes.append(no_overtime(self.typed[slice(*span)]) if none else wish)
        return used

    def beside(self, label: Span, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The word just after a label (残業が少ない), or else just before it (little overtime)."""
        bridge = _BRIDGE.match(self.rest, label[1])
        after = pattern.match(self.rest, bridge.end() if bridge else label[1]) or pattern.match(self.rest, label[1])
        before = [
            match
            for match in pattern.finditer(self.rest, max(0, label[0] - 24), label[0])
            if re.fullmatch("[ -]?(?:average )?", self.rest[match.end() : label[0]])
        ]
        english = self.text[label[0]].isascii()
        return before[-1] if before and (english or not after) else after

    def vague(self, label: Span, metric: str, orders: list[tuple[Span, str]]) -> None:
        """A figure with no amount is sorted by, dropped, loosened, or wanted high or low."""
        change = self.change
        low, high = self.beside(label, words.LOW), self.beside(label, words.HIGH)
        word, side = low or high, better_side(metric)
        spans = [label]
        if word:
            negation = words.NEGATED.search(self.rest, 0, word.start()) or words.NEGATED_AFTER.match(
                self.rest, word.end()
            )
            spans += [each.span() for each in (word, negation) if each]
            if not words.GOOD.fullmatch(word[0]):
                side = "max" if bool(low) != bool(negation) else "min"
        span = min(spans)[0], max(spans)[1]
        self.take(span)
        said = self.typed[slice(*span)]
        near = [(gap, kind) for each, kind in orders if (gap := self.gap(each, span)) is not None and gap < 8]
        order = min(near)[1] if near else ""
        if order == "loosen" or (order == "drop" and not word):
            getattr(change, order).append(metric)
        elif order == "sort" or words.MOST.search(said):
            change.sort, change.descending = metric, side == "min"
        elif not word and metric == "overtime_hours" and (none := self.beside(label, words.NONE)):
            self.take(none.span())
            change.wishes.append(no_overtime(self.typed[min(label[0], none.start()) : max(label[1], none.end())]))
        elif word:
            change.wishes.append(Wish(metric=metric, side=side, words=said))
        else:
            self.unused.append(span)

    def qualities(self) -> None:
        for pattern, meanings in words.QUALITIES.items():
            for span in self.all(pattern):
                said = self.typed[slice(*span)]
                for metric, side in meanings:
                    if words.MOST.search(said.lower()):
                        self.change.sort, self.change.descending = metric, side == "min"
                    elif all(wish.metric != metric for wish in self.change.wishes):
                        self.change.wishes.append(Wish(metric=metric, side=side, words=said))

    def left_over(self) -> list[str]:
        """Runs of unexplained words, with the small words between them."""
        free = self.rest
        self.all(words.FILLER)
        runs: list[Span] = []
        for match in re.finditer(r"[^\W_]+", self.rest):
            joins = runs and _GONE not in free[runs[-1][1] : match.start()]
            if joins and self.gap(runs[-1], match.span()) in range(8):
                runs[-1] = runs[-1][0], match.end()
            else:
                runs.append(match.span())
        ending = re.compile("[ぁ-ん]{0,3}[るい]")  # 働ける, not 働
        runs = [(start, more.end() if (more := ending.match(free, end)) else end) for start, end in runs]
        return [self.typed[start:end].strip()[:60] for start, end in sorted([*runs, *self.unused]) if end > start]


def no_overtime(said: str) -> Wish:
    return Wish(metric="overtime_hours", side="max", value=NEXT_TO_NONE, strict=True, words=said)


def read(text: str, names: Sequence[str] = ()) -> Ruled:
    """`names` are employers' names in the text: 大阪ガス is no place and no industry."""
    reading = _Reading(text, names)
    change, plural = reading.change, bool(words.EMPLOYERS.search(reading.rest))
    if count := words.COUNT.search(reading.rest):
        change.count = number(count["top"] or count["many"])
        reading.take(count.span())
    anew, rising, falling = (bool(reading.all(each)) for each in (words.ANEW, words.RISING, words.FALLING))
    reading.scope()
    found = amounts(reading.rest)
    for amount in found:
        reading.take((amount.start, amount.end))
    labels = reading.longest(_LABELS)
    used = reading.limits(found, labels)
    orders = reading.longest({"drop": words.DROP, "loosen": words.LOOSEN, "sort": words.SORT})
    for label, metric in labels:
        if label not in used:
            reading.vague(label, metric, orders)
    for label, name in reading.longest(words.OTHERS):
        dropped = any(kind == "drop" and reading.gap(span, label) in range(8) for span, kind in orders)
        change.drop += [name] * dropped
    if any(kind == "loosen" for _, kind in orders) and not change.has_criteria:
        change.loosen = list(MEASURES)
    reading.qualities()
    if change.sort and (rising or falling):
        change.descending = falling
    change.of_listed = bool(words.LISTED.search(reading.text))
    more, within, change.also = (bool(reading.all(each)) for each in (words.MORE, words.WITHIN, words.ALSO))
    reading.all(words.EMPLOYERS)
    left_over = reading.left_over()
    change.not_applied = [each for each in left_over if not re.fullmatch("[ぁ-ん]+|[a-z]", each)]
    plain = not (left_over or words.YES_OR_NO.search(reading.text))
    if (more or (count and "next" in count[0])) and not change.has_criteria:
        change.action = "more"
    elif anew or (plural and _stands_alone(change) and not (within or change.also or change.of_listed)):
        change.action = "new"
    return Ruled(change, plural, plain, within, any(amount.side for amount in found))


def _stands_alone(change: Change) -> bool:
    scope = change.industries or change.prefectures or change.wishes or change.sort
    return bool(scope) and not (change.drop or change.loosen)


def is_one_term(text: str) -> bool:
    """Some employers are called what a search calls a place, an industry or a kind of company."""
    patterns = (PLACE, *_SECTORS.values(), *words.QUALITIES, words.FILLER, words.MORE, words.HIGH, words.COUNT)
    return any(pattern.fullmatch(text.lower()) for pattern in patterns)
