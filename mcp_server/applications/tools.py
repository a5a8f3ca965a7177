"""The application tools."""

from typing import Annotated, Literal

from fastmcp import FastMCP
from pydantic import Field

from agent.skills.applications.tools import Applications, Change, Edit

from . import store
from .editing import MAX_APPLICATIONS


def application_list(company: Annotated[str, Field(max_length=200)] = "") -> Applications:
    """The user's job applications, each with its stage, history and open deadlines.

    Args:
        company: Keeps those at one company, named in any language or by an alias.
    """
    return Applications(applications=store.listed(store.caller(), company))


def application_change(
    edits: Annotated[list[Edit], Field(max_length=4 * MAX_APPLICATIONS)],
    key: str | None = None,
    request: str = "",
    language: Literal["ja", "en"] = "ja",
) -> Change:
    """Adds, moves, edits or removes job applications, with their deadlines: all of the edits or none.

    With a `key`, the same `request` is carried out once, and another `request` replaces what the first did.

    Args:
        edits: What to do, in order.
        key: Names the occasion, such as a chat turn. The same in every retry.
        request: Tells one wording under that key from another, such as a digest of the message.
        language: Of the titles of new deadlines.
    """
    return store.change(store.caller(), edits, key, request, language)


def application_undo(change_id: str) -> Change:
    """Takes back a change to job applications, with what it did to their deadlines.

    Args:
        change_id: From `application_change`.
    """
    return store.undo(store.caller(), change_id)


def register(server: FastMCP) -> None:
    server.tool(application_list, annotations={"readOnlyHint": True, "openWorldHint": False})
    for tool in (application_change, application_undo):
        server.tool(tool, annotations={"readOnlyHint": False, "openWorldHint": False})
