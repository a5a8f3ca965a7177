"""A model's replies in a file: one line that describes the model, then a line for each call."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from ..errors import BadInput
from ..storage.record_types import Usage

Key = tuple[str, int, str, int]


class Header(BaseModel):
    """What shapes a prompt or a route, and so must be the same in a replay."""

    recording: Literal[1]
    model: str
    context_tokens: int
    embeddings: bool


class Recorded(BaseModel):
    conversation: str
    turn: int
    purpose: str
    order: int
    prompt: str
    """A digest. It is no part of the key, so that rewording a prompt does not void the recording."""
    text: str = ""
    tool_calls: list[dict[str, Any]] = []
    usage: Usage | None = None
    error: str | None = None

    @property
    def key(self) -> Key:
        return self.conversation, self.turn, self.purpose, self.order


class Recording:
    def __init__(self, path: Path, *, must_exist: bool) -> None:
        self.path = path
        self.header: Header | None = None
        self.replies: dict[Key, Recorded] = {}
        if must_exist or (path.exists() and path.stat().st_size):
            self._read()

    def drop(self, conversations: Collection[str]) -> None:
        self.replies = {key: reply for key, reply in self.replies.items() if key[0] not in conversations}

    def save(self) -> None:
        assert self.header
        lines = [self.header, *(self.replies[key] for key in sorted(self.replies))]
        draft = self.path.with_name(f".{self.path.name}.new")
        try:
            draft.write_text("".join(f"{line.model_dump_json(exclude_defaults=True)}\n" for line in lines), "utf-8")
            draft.replace(self.path)
        except OSError as error:
            raise BadInput(f"{self.path} cannot be written: {error.strerror}.") from None

    def _read(self) -> None:
        try:
            first, *rest = self.path.read_bytes().splitlines() or [b""]
            self.header = Header.model_validate_json(first)
            self.replies = {reply.key: reply for reply in map(Recorded.model_validate_json, filter(None, rest))}
        except OSError as error:
            raise BadInput(f"{self.path} cannot be read: {error.strerror}.") from None
        except ValidationError:
            raise BadInput(f"{self.path} is not a recording of `madoguchi eval`. Name another file.") from None
