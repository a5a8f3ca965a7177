"""What the agent and our tool server agree on. Both import it, so it stays light."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel

Result = TypeVar("Result", bound=BaseModel)

USER_META = "madoguchi/user_id"
TIMEZONE_META = "madoguchi/timezone"
NOW_META = "madoguchi/now"
REFUSAL_META = "madoguchi/refusal"
"""In the `_meta` of an error result: the code of the refusal."""
KEYED_META = "madoguchi/keyed"
"""In a tool's `_meta`: the same call with the same `key` writes once."""


@dataclass(frozen=True)
class Tool(Generic[Result]):
    """A tool's name with the model that its function returns. Called with this, a tool gives that model."""

    name: str
    result: type[Result]
