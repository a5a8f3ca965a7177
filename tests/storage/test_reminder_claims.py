import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent.reminders.notices import Deadline, Notice
from agent.reminders.store import TRIES, Store
from agent.storage.database import open_database


def notice(due="monday", stage="soon"):
    return Notice(Deadline(id="essay", title="Essay", date=dt.date(2027, 1, 11), time=None), due, stage)


@pytest.fixture(params=["sqlite", "postgres"])
def stores(request, tmp_path):
    on_postgres = request.param == "postgres"
    url = request.getfixturevalue("postgres").new_database() if on_postgres else f"sqlite:///{tmp_path}/a.db"
    engines = [open_database(url) for _ in range(2)]
    Store(engines[0]).save("ann", "ntfy://topic")
    yield [Store(engine) for engine in engines]
    for engine in engines:
        engine.dispose()


def test_each_stage_is_claimed_by_one_replica_and_tried_a_few_times(stores):
    def sent(now, *notices, works=True):
        with ThreadPoolExecutor() as pool:
            claims = list(pool.map(lambda store: store.claim("ann", notices, now), stores * 2))
        for token, _ in claims if works is not None else ():
            stores[0].settle("ann", token, works, now, 60)
        return sum(len(claimed) for _, claimed in claims)

    assert [sent(now, notice()) for now in (1000, 2000)] == [1, 0]
    assert sent(3000, notice(stage="imminent")) == sent(4000, notice("tuesday")) == sent(5000, notice()) == 1
    # The process that claimed it dies.
    assert [sent(now, notice("friday"), works=None) for now in (6000, 6060, 7000)] == [1, 0, 1]
    assert sum(sent(now * 10_000, notice("sunday"), works=False) for now in range(1, 9)) == TRIES
    assert (stores[1].unsent("ann"), stores[1].unsent("bob")) == ((0, 1), (0, 0))
    stores[0].save("ann", "ntfy://another")
    assert sent(100_000, notice("sunday")) == 1
