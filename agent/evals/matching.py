"""What a file may say about a value, and why a value falls short of it."""

import datetime as dt
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from ..text.folding import fold

Item = TypeVar("Item")
Many = Annotated[list[Item], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]
"""A list, or its one item alone."""


class Closed(BaseModel):
    """A misspelt key must be an error: it would otherwise be a check that never runs."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Match(Closed):
    """All the conditions given must hold. A bare value stands for `equals`."""

    equals: Any = None
    one_of: list[Any] | None = None
    present: bool | None = None
    has: Many[str] = []
    has_any: Many[str] = []
    lacks: Many[str] = []
    min: float | None = None
    max: float | None = None
    count: int | None = None
    min_count: int | None = None
    max_count: int | None = None
    some: "dict[str, Match] | None" = None
    distinct: bool = False
    fresh: bool = False

    @model_validator(mode="before")
    @classmethod
    def _bare(cls, value: Any) -> Any:
        if value == {}:
            raise ValueError("give a value or a condition")
        return _dates_as_text(value if isinstance(value, dict) else {"equals": value})

    def unmet(self, value: Any, earlier: Sequence[Any] = ()) -> Iterator[str]:
        """Each condition that fails, in words. `earlier` is what stood in this place in earlier replies."""
        if "equals" in self.model_fields_set and value != self.equals:
            yield f"be {brief(self.equals)}"
        if self.one_of is not None and value not in self.one_of:
            yield f"be one of {brief(self.one_of)}"
        if self.present is not None and self.present != (value is not False and value not in (None, "", [], {})):
            yield "be present" if self.present else "be absent"
        yield from (f"have {brief(text)}" for text in self.has if not mentions(value, text))
        if self.has_any and not any(mentions(value, text) for text in self.has_any):
            yield f"have one of {brief(self.has_any)}"
        yield from (f"not have {brief(text)}" for text in self.lacks if mentions(value, text))
        yield from _bounds("be", value, self.min, self.max)
        size = 0 if value is None else len(value) if isinstance(value, str | list | dict) else None
        if self.count is not None and size != self.count:
            yield f"count {self.count}, not {size}"
        yield from _bounds("count", size, self.min_count, self.max_count)
        items = _items(value)
        if self.some and not any(fits(self.some, item) for item in items):
            yield f"have an item like {describe(self.some)}"
        if self.distinct and any(item in items[:at] for at, item in enumerate(items)):
            yield "repeat no item"
        if self.fresh and (not items or any(item in _items(old) for item in items for old in earlier)):
            yield "be new in this conversation"


Fields = dict[str, Match]
"""By path: `draft.text`, `songs.0.artist`, or `songs.*.artist` for the list of them all."""


def misfits(fields: Fields, value: Any, earlier: Sequence[Any] = ()) -> Iterator[str]:
    for path, match in fields.items():
        found = at_path(value, path)
        for wish in match.unmet(found, [at_path(old, path) for old in earlier]):
            yield f"{path} should {wish}; it is {brief(found)}"


def fits(fields: Fields, value: Any) -> bool:
    return next(misfits(fields, value), None) is None


def at_path(value: Any, path: str) -> Any:
    """None where there is nothing."""
    if not path:
        return value
    step, _, rest = path.partition(".")
    if isinstance(value, list) and step == "*":
        return [at_path(item, rest) for item in value]
    if isinstance(value, list) and step.isdecimal():
        return at_path(value[int(step)], rest) if int(step) < len(value) else None
    return at_path(value.get(step), rest) if isinstance(value, Mapping) else None


def mentions(value: Any, text: str) -> bool:
    """Whether any text or number in the value holds `text`, whatever the case and width."""
    if isinstance(value, Mapping | list):
        return any(mentions(part, text) for part in (value.values() if isinstance(value, Mapping) else value))
    return value is not None and fold(text) in fold(str(value))


def describe(fields: Fields) -> str:
    given = {path: match.model_dump(exclude_unset=True) for path, match in fields.items()}
    return brief({path: each.get("equals", each) for path, each in given.items()})


def brief(value: Any, longest: int = 240) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= longest else f"{text[:longest]}…"


def _bounds(verb: str, number: Any, least: float | None, most: float | None) -> Iterator[str]:
    known = isinstance(number, int | float)
    if least is not None and not (known and number >= least):
        yield f"{verb} at least {least:g}"
    if most is not None and not (known and number <= most):
        yield f"{verb} at most {most:g}"


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _dates_as_text(value: Any) -> Any:
    """YAML reads 2027-01-15 as a date, and replies and rows hold it as text."""
    if isinstance(value, dict):
        return {key: _dates_as_text(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_dates_as_text(each) for each in value]
    return value.isoformat() if isinstance(value, dt.date) else value
