"""The application tools."""

import base64
from typing import Annotated, Literal

from fastmcp import FastMCP
from pydantic import Field

from agent.phrase import Language
from agent.skills.applications.tools import Applications, Change, Edit, Export, Preview
from agent.tools.contract import KEYED_META

from ..since import SaidAt
from . import exporting, importing, store
from .editing import MAX_APPLICATIONS
from .refusals import Refusal


def application_list(company: Annotated[str, Field(max_length=200)] = "") -> Applications:
    """The user's job applications, each with its stage, history and open deadlines.

    Args:
        company: Keeps those at one company, named in any language or by an alias.
    """
    return Applications(applications=store.listed(store.caller(), company))


def application_change(
    edits: Annotated[list[Edit], Field(max_length=10 * MAX_APPLICATIONS)],
    key: str | None = None,
    request: str = "",
    language: Literal["ja", "en"] = "ja",
    said_at: SaidAt = None,
) -> Change:
    """Adds, moves, edits or removes job applications, with their deadlines: all of the edits or none.

    With a `key`, the same `request` is carried out once, and another `request` replaces what the first did.

    Args:
        edits: What to do, in order.
        key: Names the occasion, such as a chat turn. The same in every retry.
        request: Tells one wording under that key from another, such as a digest of the message.
        language: Of the titles of new deadlines.
    """
    return store.change(store.caller(said_at), edits, key, request, language)


def application_undo(change_id: str) -> Change:
    """Takes back a change to job applications, with what it did to their deadlines.

    Args:
        change_id: From `application_change`.
    """
    return store.undo(store.caller(), change_id)


def application_import_preview(file_base64: str, language: Literal["ja", "en"] = "ja") -> Preview:
    """Reads the user's own spreadsheet of job applications, and says what importing it would do. It saves nothing.

    Args:
        file_base64: A CSV or xlsx file of up to 5 MB, with a column of company names.
        language: As for `application_change`.
    """
    try:
        data = base64.b64decode(file_base64)
    except ValueError:
        raise Refusal("bad_file") from None
    return importing.preview(store.caller(), data, language)


def application_export(language: Language = "ja") -> Export:
    """The user's job applications as CSV, which `application_import_preview` reads back.

    Args:
        language: Of the headings and the stages.
    """
    listed = store.listed(store.caller())
    return Export(csv=exporting.write(listed, language), count=len(listed))


def register(server: FastMCP) -> None:
    for reads in (application_list, application_import_preview, application_export):
        server.tool(reads, annotations={"readOnlyHint": True, "openWorldHint": False})
    for tool in (application_change, application_undo):
        meta = {KEYED_META: True} if tool is application_change else None
        server.tool(tool, annotations={"readOnlyHint": False, "openWorldHint": False}, meta=meta)
