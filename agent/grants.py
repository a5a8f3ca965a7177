"""A tool is always allowed on one server only. That ends when that server goes or becomes another."""

import sqlalchemy as sa

from .preferences import Preferences
from .storage.schema import preferences
from .tools.catalog import Listing
from .tools.names import prefix


def stamped(chosen: Preferences, listing: Listing) -> Preferences:
    """Notes which server each newly allowed tool belongs to."""
    known = {name: identity for name in chosen.allowed_tools if (identity := _identity(name, listing))}
    kept = {name: identity for name, identity in chosen.allowed_on.items() if name in chosen.allowed_tools}
    return chosen.model_copy(update={"allowed_on": known | kept})


def review(db: sa.Engine, listing: Listing) -> None:
    """Ends every user's permissions that `listing` no longer bears out."""
    with db.connect() as connection:
        rows = connection.execute(sa.select(preferences.c.user_id, preferences.c.data)).all()
    for user_id, data in rows:
        if data.get("allowed_tools"):
            before = Preferences.model_validate(data)
            standing = tuple(name for name in before.allowed_tools if _stands(name, before, listing))
            after = stamped(before.model_copy(update={"allowed_tools": standing}), listing)
            if after != before:
                with db.begin() as connection:
                    ours = preferences.update().where(preferences.c.user_id == user_id)
                    connection.execute(ours.values(data=after.model_dump(mode="json")))


def _stands(tool: str, chosen: Preferences, listing: Listing) -> bool:
    if identity := _identity(tool, listing):
        return chosen.allowed_on.get(tool, identity) == identity
    if tool.startswith(tuple(map(prefix, listing.removed))):
        return False
    # A slip while editing the file removes nothing.
    return bool(listing.unreadable) or any(tool.startswith(prefix(name)) for name in listing.problems)


def _identity(tool: str, listing: Listing) -> str | None:
    return next((server.identity for name, server in listing.servers.items() if tool.startswith(prefix(name))), None)
