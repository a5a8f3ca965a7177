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

    def walk(node: Any) -> Any:
        if isinstance(node, str):
            for secret in known:
                node = node.replace(secret, MASK)
            for hide in hiders:
                node = hide(node)
            return _KEY_SHAPE.sub(MASK, storable(node))
        if isinstance(node, Mapping):
            return {walk(key): walk(item) for key, item in node.items()}
        return [walk(item) for item in node] if isinstance(node, list | tuple) else node

    return cast(Json, walk(value))
