from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver

from agent.foreign import open_source

from .graphs import WRITERS


@contextmanager
def saver_on(database):
    if database.startswith("postgres"):
        from langgraph.checkpoint.postgres import PostgresSaver as Saver
    else:
        Saver = SqliteSaver
    with Saver.from_conn_string(database) as saver:
        saver.setup()
        yield saver


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def other(request, tmp_path_factory):
    """Another app, still running, that has written a thread of each kind."""
    if request.param == "sqlite":
        database = str(tmp_path_factory.mktemp("other") / "面接 #1?.db")
    else:
        database = request.getfixturevalue("postgres").new_database()
    with saver_on(database) as saver:
        graphs = {thread: write(saver, thread) for thread, write in WRITERS.items()}
        yield SimpleNamespace(database=database, saver=saver, graphs=graphs, source=open_source(database))


@pytest.fixture
def file(tmp_path):
    """A file that its app has closed."""
    with saver_on(str(tmp_path / "app.db")) as saver:
        for thread in ("fanned", "chat"):
            WRITERS[thread](saver, thread)
    return tmp_path / "app.db"
