"""The knowledge tools."""

from typing import Annotated, Literal

from fastmcp import FastMCP
from pydantic import Field

from agent.skills.research.tools import (
    Deleted,
    Extracted,
    Found,
    Kind,
    Note,
    Notes,
    Opinion,
    Rows,
    Saved,
    Schema,
    TakenBack,
)

from ..config import current_time, current_timezone, current_user
from . import reliability as opinions
from . import text, web
from .notes import Shelf
from .query import SCHEMA, select

NoteId = Annotated[int, Field(ge=1, lt=2**31, description="The note's id")]
Limit = Annotated[int, Field(ge=1, le=100, description="The most notes to give")]
Offset = Annotated[int, Field(ge=0, lt=2**31, description="How many notes to skip")]
Query = Annotated[str, Field(max_length=400)]
Count = Annotated[int, Field(ge=0)]


def _shelf() -> Shelf:
    return Shelf(current_user(), current_timezone())


async def search_web(
    query: Query,
    max_results: Annotated[int, Field(ge=1, le=20)] = 5,
    language: Literal["ja", "en", "zh"] | None = None,
    time_range: Literal["day", "week", "month", "year"] | None = None,
) -> Found:
    """Search the web. Gives each result's address, title and a snippet.

    Args:
        query: A few search words
        max_results: The most results to give
        language: Which Wikipedia to fall back on; by default that of the query
        time_range: Only pages this recent
    """
    return await web.search(query, max_results, language, time_range)


async def extract_urls(
    urls: Annotated[list[str], Field(min_length=1, max_length=20)],
    query: Query = "",
    max_characters: Annotated[int, Field(ge=200, le=50_000)] = 4000,
) -> Extracted:
    """Read the text of web pages. With a query, a long page is cut down to the sentences about it.

    Args:
        urls: The pages' addresses
        query: What to look for in them
        max_characters: The most text to give of each page
    """
    return await web.extract(urls, query, max_characters)


def save_search_result(
    title: Annotated[str, Field(max_length=300)],
    summary: Annotated[str, Field(max_length=4000)],
    url: Annotated[str, Field(max_length=2000)] = "",
    reliability: Annotated[float | None, Field(ge=0, le=1)] = None,
    query: Query = "",
    content: Annotated[str, Field(max_length=20_000, description="Text from the source")] = "",
    key: Annotated[str, Field(max_length=200, description="Names a note without a url, so a retry adds none")] = "",
    overwrite: Annotated[bool, Field(description="False leaves a known note as it is")] = True,
    extend: Annotated[bool, Field(description="Add to a known note's text, and replace none of it")] = False,
) -> Saved:
    """Save a note with a summary and a reliability from 0 to 1. Saving a known address updates its note.

    Args:
        title: A short title
        summary: What is worth keeping
        url: The source's address, if it has one
        reliability: From 0 to 1
        query: What was being looked up
    """
    fields = {"url": url, "title": title, "query": query, "summary": summary, "content": content}
    return _shelf().save(fields, reliability, key, overwrite, extend)


def take_back_saved(result_id: NoteId, marks: Annotated[list[str], Field(max_length=20_000)]) -> TakenBack:
    """Undo one save_search_result that had `extend`. What else the note holds stays.

    Args:
        marks: As that call gave them
    """
    return _shelf().take_back(result_id, set(marks))


def get_recent_results(limit: Limit = 10, offset: Offset = 0) -> Notes:
    """List the user's saved notes, newest first. Long content is cut: get_result gives all of it."""
    return search_notes("", limit=limit, offset=offset)


def search_notes(
    query: Query,
    match: Annotated[Literal["all", "related"], Field(description="Every word, or most of a question")] = "related",
    limit: Limit = 10,
    offset: Offset = 0,
    whole: Annotated[bool, Field(description="Do not cut long content")] = False,
) -> Notes:
    """Search the user's saved notes, best match first.

    Args:
        query: Words to look for; empty gives every note
    """
    notes = _shelf().search(query, match, limit, offset)
    if not whole:
        for note in notes.results:
            note.excerpt = text.quotation(note.summary, note.content, query, 300) if query.strip() else ""
            note.content = text.passage(note.content, query, 400)
    return notes


def get_result(result_id: NoteId) -> Note:
    """Read one saved note in full."""
    return _shelf().get(result_id)


def delete_result(result_id: NoteId) -> Deleted:
    """Delete one saved note for good."""
    return Deleted(id=result_id, deleted=_shelf().delete(result_id))


def get_schema() -> Schema:
    """Describe the table of notes, search_results, for execute_select_query."""
    return SCHEMA


def execute_select_query(query: Annotated[str, Field(max_length=20_000)]) -> Rows:
    """Run one SQLite SELECT (WITH is allowed) on search_results, the user's own notes.

    Args:
        query: The SQL
    """
    return select(query, _shelf())


def evaluate_reliability(
    url: str = "",
    kind: Kind = "unknown",
    published: Annotated[str, Field(max_length=40, description="YYYY-MM-DD, YYYY-MM or YYYY")] = "",
    agreeing_sources: Count = 0,
    disagreeing_sources: Count = 0,
    names_author: bool = False,
    cites_sources: bool = False,
) -> Opinion:
    """Get a second opinion on a source's reliability, from 0 to 1 with reasons. State only signals you have seen.

    Args:
        url: The source's address
        kind: The kind of source; a known address outranks it
        agreeing_sources: How many other sources agree
        disagreeing_sources: How many other sources disagree
        names_author: It names its author
        cites_sources: It cites its own sources
    """
    today = current_time().date()
    return opinions.evaluate(
        url, kind, published, today, agreeing_sources, disagreeing_sources, names_author, cites_sources
    )


def register(server: FastMCP) -> None:
    reading = {"readOnlyHint": True, "idempotentHint": True}
    for online in (search_web, extract_urls):
        server.tool(online, annotations={**reading, "openWorldHint": True})
    for local in (search_notes, get_recent_results, get_result, get_schema, execute_select_query, evaluate_reliability):
        server.tool(local, annotations={**reading, "openWorldHint": False})
    for writing in (save_search_result, take_back_saved, delete_result):
        server.tool(writing, annotations={"readOnlyHint": False, "idempotentHint": True, "openWorldHint": False})
