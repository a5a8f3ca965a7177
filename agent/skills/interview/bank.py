"""The questions, checks and wording of interview.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from ...phrase import Language, Phrase
from ...text import markdown
from ...turn import Turn


@cache
def bank() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("interview.toml").read_text("utf-8"))


def say(name: str, /, **values: object) -> Phrase:
    return Phrase(*bank()["say"][name]).format(**values)


def literal(text: str) -> str:
    """The user's words inside our Markdown."""
    return markdown.literal(" ".join(text.splitlines()))


def translations(turn: Turn, text: Phrase) -> dict[str, str]:
    """What a model writes comes in one language only."""
    languages: tuple[Language, ...] = (turn.translation,) if turn.has_model else ("en", "zh")
    return {language: text[language] for language in languages if text[language]}
