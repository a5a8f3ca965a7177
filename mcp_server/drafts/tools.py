"""The draft tools."""

from typing import Annotated

from fastmcp import FastMCP
from pydantic import Field

from agent.skills.drafts.tools import Change, Drafts, Edit, History, Kind
from agent.text.folding import fold
from agent.tools.contract import KEYED_META

from ..config import current_timezone, current_user
from ..since import Said, SaidAt
from . import journal
from .store import MAX_DRAFTS, Folder, Step
from .view import View

DraftId = Annotated[str, Field(max_length=64, description="The draft's id")]
Key = Annotated[str, Field(max_length=300, description="Names the turn. A second write under it replaces the first.")]
Before = Annotated[str, Field(max_length=300, description="A key: leave out what was written under it")]
Words = Annotated[str, Field(max_length=200)]


def draft_list(
    application: Words = "",
    company: Words = "",
    kind: Kind | None = None,
    query: Words = "",
    limit: Annotated[int, Field(ge=1, le=MAX_DRAFTS)] = 50,
    before: Before = "",
) -> Drafts:
    """List the user's drafts (entry-sheet answers, emails, other texts) with their current text, newest first.

    Args:
        application: Only those of the application with this id
        company: Only those for this company, under any of its names
        kind: Only this sort of document
        query: Only those whose title, company or text has all of these words
        limit: The most drafts to give
    """
    with journal.reading(current_user(), before) as folder:
        view = View(folder, current_timezone())
        found = [
            row
            for row in folder.current()
            if kind in (None, row["kind"])
            and all(word in fold(f"{row['title']} {row['company']} {row['text']}") for word in fold(query).split())
            and (not application or application in view.applications(row["company"]))
            and (not company.strip() or view.same_company(company.strip(), row["company"]))
        ]
        return Drafts(drafts=[view.draft(row) for row in found[:limit]], total=len(found))


def draft_get(id: DraftId, before: Before = "") -> History:
    """Read one draft with all its versions."""
    with journal.reading(current_user(), before) as folder:
        return View(folder, current_timezone()).history(folder.get(id))


def draft_save(
    edits: Annotated[list[Edit], Field(min_length=1, max_length=20)],
    key: Key = "",
    request: Annotated[str, Field(max_length=100_000)] = "",
    said_at: SaidAt = None,
) -> Change:
    """Make drafts, add versions to them, or change a title or company: all of the edits or none. Versions are kept.

    Args:
        edits: One for each draft
        request: The words that asked for it, which tell an edited message from a repeated one
    """
    with journal.writing(current_user()) as folder:

        def act(change_id: str) -> list[Step]:
            return [folder.apply(edit, change_id, journal.new_id(folder, key, at)) for at, edit in enumerate(edits)]

        return _result(folder, *journal.change(folder, key, request, act, Said(said_at)))


def draft_delete(id: DraftId, key: Key = "", said_at: SaidAt = None) -> Change:
    """Delete a draft with all its versions. draft_undo brings it back."""
    with journal.writing(current_user()) as folder:
        change_id, steps = journal.change(folder, key, id, lambda _: [folder.delete(id)], Said(said_at))
        return Change(id=change_id, drafts=[], removed=[step["deleted"]["title"] for step in steps])


def draft_undo(change_id: Annotated[str, Field(max_length=64, description="The id that the change gave")]) -> Change:
    """Take back one change to the drafts. Versions written after it stay."""
    with journal.writing(current_user()) as folder:
        steps, removed = journal.undo(folder, change_id)
        return _result(folder, None, steps).model_copy(update={"removed": removed})


def _result(folder: Folder, change_id: str | None, steps: list[Step]) -> Change:
    view = View(folder, current_timezone())
    return Change(id=change_id, drafts=[view.history(row) for step in steps if (row := folder.find(step["id"]))])


def register(server: FastMCP) -> None:
    for reads in (draft_list, draft_get):
        server.tool(reads, annotations={"readOnlyHint": True, "idempotentHint": True, "openWorldHint": False})
    for writes in (draft_save, draft_delete, draft_undo):
        meta = None if writes is draft_undo else {KEYED_META: True}
        server.tool(writes, annotations={"readOnlyHint": False, "openWorldHint": False}, meta=meta)
