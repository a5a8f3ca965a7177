import datetime as dt
from zoneinfo import ZoneInfo

import pytest

from agent.skills.applications.tools import Edit
from mcp_server.applications import store
from mcp_server.deadlines import models
from mcp_server.deadlines import store as deadlines


class Hunt:
    """One user's applications and deadlines, through the stores, on 5 January 2027."""

    def __init__(self, user):
        self.owner = deadlines.Owner(user, ZoneInfo("Asia/Tokyo"), dt.datetime(2027, 1, 5, 10))

    def change(self, *edits, **more):
        return store.change(self.owner, [Edit(**edit) for edit in edits], **more)

    def set(self, company, stage=None, status=None, **more):
        return self.change({"company": company, "stage": stage, "status": status, **more})

    def undo(self, change):
        return store.undo(self.owner, change.id)

    def listed(self, company=""):
        return store.listed(self.owner, company)

    def board(self):
        return [(each.name, each.stage, each.status, each.next) for each in self.listed()]

    def deadline(self, action, **more):
        return deadlines.change(self.owner, [models.Edit(action=action, **more)])

    def deadlines(self):
        with deadlines.reading(self.owner) as book:
            return [(each.title, str(each.date), each.done) for each in book.listed()]


@pytest.fixture(scope="session")
def applications_home(tmp_path_factory):
    return tmp_path_factory.mktemp("applications")


@pytest.fixture
def hunt(applications_home, user, monkeypatch):
    monkeypatch.delenv("MADOGUCHI_DATABASE_URL", raising=False)
    monkeypatch.setenv("MADOGUCHI_HOME", str(applications_home))
    return Hunt(user)
