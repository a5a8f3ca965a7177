"""What the draft tools take and return. The tool server imports it."""

from typing import Literal

from pydantic import BaseModel, Field

from ...tools.contract import Tool
from .length import LONGEST, Length

Kind = Literal["entry_sheet", "email", "text"]
Author = Literal["user", "model", "rules", "template"]
MAX_TITLE = 120


class Reason(BaseModel):
    before: str = Field(default="", max_length=2000, description="The words that were changed, if it is about some")
    after: str = Field(default="", max_length=2000, description="What stands in their place")
    why: str = Field(max_length=2000, description="The reason, in the user's language")


class Wording(BaseModel):
    text: str = Field(max_length=2 * LONGEST, description="The whole text. An email's first line is its subject.")
    author: Author = Field(default="user", description="Who wrote it")
    length: Length | None = Field(default=None, description="How long it must be")
    reasons: list[Reason] = Field(default=[], max_length=40, description="Why it differs from the version before")
    restores: int | None = Field(default=None, ge=1, lt=2**31, description="The earlier version that it goes back to")


class Version(Wording):
    version: int
    characters: int
    limit: int | None
    created_at: str


class Draft(BaseModel):
    """With the text of its current version."""

    id: str
    title: str
    kind: Kind
    company: str
    applications: list[str] = Field(description="The ids of the applications at that company")
    answers: str = Field(description="The entry sheet's question, or the email that it replies to")
    text: str
    characters: int
    limit: int | None
    length: Length | None
    version: int
    updated_at: str


class History(Draft):
    versions: list[Version] = Field(description="Oldest first")


class Drafts(BaseModel):
    drafts: list[Draft] = Field(description="The last changed first")
    total: int


class Edit(BaseModel):
    id: str | None = Field(
        default=None, max_length=64, description="The draft to change. Leave it out to make a new one."
    )
    title: str | None = Field(default=None, max_length=MAX_TITLE, description="A short name; a new draft needs one")
    kind: Kind | None = Field(default=None, description="What sort of document it is")
    company: str | None = Field(
        default=None, max_length=200, description="Whose application it belongs to; empty for none"
    )
    answers: str | None = Field(default=None, max_length=LONGEST, description="The question or email that it answers")
    versions: list[Wording] = Field(default=[], max_length=5, description="Versions to add, oldest first")
    after: int | None = Field(default=None, description="Refuse unless this is still the current version")


class Change(BaseModel):
    id: str | None = Field(description="For draft_undo. Null if nothing changed.")
    drafts: list[History] = Field(description="As they stand after it")
    removed: list[str] = Field(default=[], description="The titles of those that are gone")


LIST = Tool("draft_list", Drafts)
GET = Tool("draft_get", History)
SAVE = Tool("draft_save", Change)
DELETE = Tool("draft_delete", Change)
UNDO = Tool("draft_undo", Change)
