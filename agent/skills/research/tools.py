"""What the research tools return. The tool server imports it."""

from typing import Literal

from pydantic import BaseModel, Field

from ...tools.contract import Tool

Kind = Literal["government", "academic", "news", "encyclopedia", "organization", "company", "blog", "social", "unknown"]


class Note(BaseModel):
    id: int
    url: str | None
    title: str
    query: str
    summary: str
    content: str
    reliability: float | None
    created_at: str
    updated_at: str
    excerpt: str = Field(default="", exclude_if=lambda text: not text, description="Where it matches the search")


class Notes(BaseModel):
    results: list[Note]
    total: int


class Saved(BaseModel):
    id: int
    status: Literal["created", "updated", "kept", "extended"]
    title: str
    url: str | None
    reliability: float | None
    marks: list[str] = Field(
        default=[], exclude_if=lambda marks: not marks, description="With `extend`: for `take_back_saved`"
    )


class TakenBack(BaseModel):
    outcome: Literal["deleted", "shortened", "changed_since", "gone"]


class Deleted(BaseModel):
    id: int
    deleted: bool


class Page(BaseModel):
    url: str
    title: str
    content: str
    published: str = ""


class Found(BaseModel):
    provider: str
    results: list[Page]
    problems: list[str] = Field(description="Why earlier providers were passed over")


class Read(Page):
    excerpt: str = Field(description="The few sentences that say most about the query")


class Unread(BaseModel):
    url: str
    error: str


class Extracted(BaseModel):
    results: list[Read]
    failed_results: list[Unread]


class Column(BaseModel):
    name: str
    type: str
    description: str


class Schema(BaseModel):
    table: str
    dialect: str
    columns: list[Column]
    max_rows: int


class Rows(BaseModel):
    columns: list[str]
    rows: list[list[str | int | float | None]]
    truncated: bool


class Reason(BaseModel):
    signal: Literal["kind", "date", "author", "references", "agreement", "disagreement"]
    effect: float
    reason: str


class Opinion(BaseModel):
    reliability: float
    kind: Kind
    reasons: list[Reason]


SEARCH_WEB = Tool("search_web", Found)
EXTRACT = Tool("extract_urls", Extracted)
EVALUATE = Tool("evaluate_reliability", Opinion)
SAVE = Tool("save_search_result", Saved)
SEARCH_NOTES = Tool("search_notes", Notes)
RECENT = Tool("get_recent_results", Notes)
GET = Tool("get_result", Note)
DELETE = Tool("delete_result", Deleted)
TAKE_BACK = Tool("take_back_saved", TakenBack)
SELECT = Tool("execute_select_query", Rows)
