"""The tool behind Save as a test."""

import asyncio
from typing import Annotated

from fastmcp import FastMCP
from pydantic import Field

from agent.tools.past import RowsThen

from ..config import current_user
from ..database import database
from .rewind import Rewind, Tables


def register(server: FastMCP) -> None:
    @server.tool(annotations={"readOnlyHint": True, "openWorldHint": False})
    async def rows_as_they_stood(
        at: Annotated[float, Field(description="The moment, in seconds since 1970")],
        tools: Annotated[list[str] | None, Field(description="Only what these tools read; by default all")] = None,
        changes: Annotated[list[str] | None, Field(description="Ids or keys of journal entries to include")] = None,
    ) -> RowsThen:
        """The user's deadlines, applications, drafts and notes as they stood at an earlier time, as table rows."""
        feature = {
            tool.name: getattr(tool, "fn", register).__module__.removeprefix("mcp_server.").partition(".")[0]
            for tool in await server.local_provider.list_tools()
            if not (tool.annotations and tool.annotations.openWorldHint)
        }
        wanted = {each for name, each in feature.items() if tools is None or name in tools}
        tables, exact = await asyncio.to_thread(_rewound, current_user(), at, wanted, set(changes or ()))
        return RowsThen(
            tables={
                table: [{name: value for name, value in row.items() if name != "user_id"} for row in rows]
                for table, rows in tables.items()
            },
            answers=[name for name, each in feature.items() if each in exact and "feed" not in name],
        )


def _rewound(user_id: str, at: float, features: set[str], named: set[str]) -> tuple[Tables, set[str]]:
    """The tables, and the features that they hold exactly. A feed's address is a secret, and is in none."""
    tables: Tables = {}
    exact = {"deadlines", "applications"}
    with database().connect() as connection:
        rewind = Rewind(connection, user_id, at, named)
        if features & {"deadlines", "applications", "drafts"}:  # each shows the others' rows
            tables |= rewind.deadlines() | rewind.applications()
        if "drafts" in features:
            drafts, whole = rewind.drafts()
            tables |= drafts
            exact |= {"drafts"} if whole else set()
        if "research" in features:
            tables |= rewind.notes()
    return tables, exact
