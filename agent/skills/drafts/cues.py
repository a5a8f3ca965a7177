"""The words by which rules know a request about a text. The patterns are in cues.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path

from ...text.folding import letters, lowered

_LONGEST = 400


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    listed = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
    return {name: re.compile("|".join(patterns)) for name, patterns in listed.items()}


def find(name: str, text: str) -> re.Match[str] | None:
    return _patterns()[name].search(lowered(text[:_LONGEST]))


def has(name: str, text: str) -> bool:
    return find(name, text) is not None


def is_only(name: str, text: str) -> bool:
    """It has this cue, and beside it nothing but politeness and words for "it"."""
    if len(text) > _LONGEST or not has(name, text):
        return False
    return not letters(_patterns()["filler"].sub(" ", _patterns()[name].sub(" ", lowered(text))))
