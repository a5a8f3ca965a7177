"""Keeps keys and private addresses out of state, turn records, logs and exports."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast

from .characters import storable

MASK = "[secret]"
_SHORTEST = 8  # masking a placeholder such as "none" would rewrite ordinary text
_SECRET_NAME = re.compile(r"^(MADOGUCHI|OPENAI|TAVILY|SPOTIFY|EDINET|LANGFUSE)_.*(KEY|TOKEN|SECRET)$")
_KEY_SHAPE = re.compile(r"(?<![\w/-])(?:sk|tvly)-[\w-]{24,}", re.ASCII)
Json = TypeVar("Json")


def secrets_in(env: Mapping[str, str]) -> list[str]:
    return [value.strip() for name, value in env.items() if _SECRET_NAME.match(name)]


def redact(value: Json, secrets: Iterable[str], hiders: Sequence[Callable[[str], str]] = ()) -> Json:
    """A copy of a JSON value with the secrets masked, and without the characters that no database stores."""
    known = sorted({secret for secret in secrets if len(secret) >= _SHORTEST}, key=len, reverse=True)
    done: dict[str, str] = {}  # most of a record's strings are the same few keys and labels

    def masked(text: str) -> str:
        for secret in known:
            text = text.replace(secret, MASK)
        for hide in hiders:
            text = hide(text)
        text = storable(text)
        return _KEY_SHAPE.sub(MASK, text) if "-" in text else text

    def walk(node: Any) -> Any:
        if isinstance(node, str):
            return done.get(node) or done.setdefault(node, masked(node))
        if isinstance(node, (list, tuple)):
            return [walk(item) for item in node]
        return {walk(key): walk(item) for key, item in node.items()} if isinstance(node, (dict, Mapping)) else node

    return cast(Json, walk(value))
