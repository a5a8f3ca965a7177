"""A file as it is sent, and as it is kept."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

MAX_BYTES = 10 * 2**20
MAX_CHARACTERS = 200_000
MAX_PAGES = 300
MAX_LINE = 300
NO_WORDS = "📎"
"""The message of a file that was sent alone. The file's name is not the user's words, so it cannot stand there."""


class Upload(NamedTuple):
    name: str
    content: bytes


class Attachment(BaseModel, frozen=True):
    """Kept as `data.file` of the user's message. The bytes are not kept."""

    name: str = Field(max_length=MAX_LINE)
    kind: Literal["pdf", "docx", "text", "email"]
    text: str
    """Of an email, without the earlier mails that it quotes."""
    partial: bool = False
    """Some of it was not read: pages that are images, or text beyond the limit."""
    sender: str = ""
    subject: str = ""
    date: AwareDatetime | None = None
    quoted: str = ""
    """The earlier mails."""
    enclosed: list[str] = []
    """The names of an email's own attachments, which are not read."""

    @classmethod
    def of(cls, data: Mapping[str, Any] | None) -> "Attachment | None":
        """From a message's data, which an import may have given any shape."""
        try:
            return cls.model_validate(data["file"]) if data and "file" in data else None
        except ValidationError:
            return None

    def as_data(self) -> dict[str, Any]:
        return {"file": self.model_dump(mode="json", exclude_defaults=True)}

    @property
    def whole(self) -> str:
        """All that was read, with an email's headers."""
        date = f"{self.date:%a %Y-%m-%d %H:%M %z}" if self.date else ""
        headers = {"From": self.sender, "Subject": self.subject, "Date": date}
        headers["Attachments (not read)"] = ", ".join(self.enclosed)
        head = "\n".join(f"{name}: {value}" for name, value in headers.items() if value)
        return "\n\n".join(filter(None, [head, self.text, self.quoted and f"Earlier mails, quoted:\n{self.quoted}"]))
