"""What was deleted leaves the journals once it is too old to undo."""

import time
from functools import partial

import sqlalchemy as sa

from agent.storage.undo import KEPT_SECONDS
from mcp_server import journals


def test_an_old_deletion_leaves_and_all_else_stays(assistant, user):
    call = partial(assistant.call_tool, user)
    for word in ("quokka", "wombat", "numbat"):
        (draft,) = call("draft_save", edits=[{"title": word, "versions": [{"text": word}]}], key=word)["drafts"]
        due = call("change_deadlines", edits=[{"action": "add", "title": word, "date": "2040-01-15"}], key=word)
        call("application_change", edits=[{"company": word, "stage": "test"}], key=word)
        if word != "wombat":
            call("draft_delete", id=draft["id"])
            call("change_deadlines", edits=[{"action": "delete", "id": due["effects"][0]["deadline"]["id"]}])
            call("application_change", edits=[{"action": "remove", "company": word}])
    db = sa.create_engine(f"sqlite:///{assistant.settings.home / 'tools.db'}", poolclass=sa.NullPool)
    times = {"draft_changes": "created_at", "deadline_changes": "said_at", "application_changes": "said_at"}
    with db.begin() as connection:
        for table, column in times.items():
            aged = (
                f"UPDATE {table} SET {column} = 1 WHERE user_id = ? AND (steps NOT LIKE '%numbat%' OR key = 'numbat')"
            )
            connection.exec_driver_sql(aged, (user,))
    journals.sweep(db, time.time() - KEPT_SECONDS)
    with db.connect() as connection:
        for table in times:
            rows = connection.exec_driver_sql(f"SELECT key, steps FROM {table} WHERE user_id = ?", (user,)).all()
            counts = [sum(word in str(tuple(row)) for row in rows) for word in ("quokka", "wombat", "numbat")]
            assert counts == [0, 1, 2], table
