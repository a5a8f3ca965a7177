"""A long thread is stored whole or not at all, and others write while it is made ready."""

from collections import UserDict

import pytest
import sqlalchemy as sa

from agent.services import Services
from agent.settings import Settings
from agent.storage.bulk import BATCH
from agent.storage.schema import turns

COUNT = 2 * BATCH + 7
RAN = [{"number": number, "status": "done", "key": "k", "asked_at": number} for number in range(1, COUNT + 1)]
SAID = [{"id": f"m{n}", "turn": 1, "role": "user", "content": f"Ｎｏ {n}", "created_at": 0} for n in range(COUNT)]


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def services(request, variables_for):
    opened = Services.open(Settings(variables_for(request.param)))
    yield opened
    opened.db.dispose()


def test_rows_keep_their_order_and_get_their_defaults(services, user):
    services.threads.insert(user, user, "long", SAID, RAN)
    thread = services.threads.get(user, user)
    assert [message.id for message in services.threads.messages(thread)] == [row["id"] for row in SAID]
    assert services.threads.page(user, f"no {COUNT - 1}") == [thread]
    with services.db.connect() as connection:
        rows = connection.execute(sa.select(turns).filter_by(thread_id=user)).all()
    assert len({row.uid for row in rows}) == COUNT
    assert all((row.ran_in, row.ran_at) == (user, row.number) for row in rows)


def test_a_bad_last_row_leaves_nothing_and_the_next_thread_is_stored(services, user):
    with pytest.raises(sa.exc.IntegrityError):
        services.threads.insert(user, user, "long", SAID, [*RAN, RAN[0]])
    assert not services.threads.page(user)
    services.threads.insert(user, user, "long", SAID, RAN)
    assert len(services.threads.messages(services.threads.get(user, user))) == COUNT


def test_another_user_writes_meanwhile_and_the_thread_is_not_yet_seen(services, user):
    seen = []

    class Late(UserDict):
        def __iter__(self):
            services.turns.ensure_thread(f"{user}-other", f"{user}-other", "hello")
            seen.append(services.threads.page(user))
            return super().__iter__()

    services.threads.insert(user, user, "long", [*SAID[:-1], Late(SAID[-1])], RAN)
    assert seen == [[]] and services.threads.page(f"{user}-other")
