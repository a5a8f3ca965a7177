"""Turns across threads: filters, totals, thumbs, and the same by REST and by command."""

import json
from datetime import datetime

import pytest
import sqlalchemy as sa
from alembic import command
from fastapi.testclient import TestClient

from agent.api import create_api
from agent.cli import main
from agent.errors import BadInput
from agent.inspection.finding import Finder, TurnFilter
from agent.services import Services
from agent.settings import Settings
from agent.storage import migrate
from agent.storage.database import parse_url
from agent.storage.record import add_step, new_record
from agent.storage.schema import turns
from agent.storage.turns import record_columns
from tests.support.endpoint import Answer
from tests.support.turns import converse, small_talk


def places(finder, user, **wanted):
    found = finder.find(user, TurnFilter.of(**wanted))
    assert found.totals.turns == len(found.turns)
    return [(turn.thread_id, turn.turn) for turn in found.turns]


def record(decided_by, model, ms, cost=None):
    made = new_record({"route": None})
    add_step(made, "route", None, {"route": {"decided_by": decided_by}})
    made["model_calls"] = [{"model": model, "cost": cost, "usage": {"input_tokens": 10, "output_tokens": 2}}]
    return made | {"ms": ms}


def store(services, user, thread_id, *rows):
    """Each row is (text, status, intent, the time in Tokyo, record)."""
    said = [
        {"id": f"{thread_id}{number}", "turn": number, "role": "user", "content": row[0], "created_at": 0}
        for number, row in enumerate(rows, 1)
    ]
    ran = [
        {"number": number, "status": status, "intent": intent, "key": "k", **record_columns(made)}
        | {"asked_at": datetime.fromisoformat(f"{when}+09:00").timestamp()}
        for number, (_, status, intent, when, made) in enumerate(rows, 1)
    ]
    services.threads.insert(user, thread_id, thread_id, said, ran)
    return services.threads.get(user, thread_id)


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def services(request, variables_for):
    opened = Services.open(Settings(variables_for(request.param) | {"MADOGUCHI_TIMEZONE": "Asia/Tokyo"}))
    store(
        opened,
        "ann",
        "a",
        ("明日の面接対策", "done", "talk", "2026-04-01T23:59", record("classifier", "big", 100, 0.5)),
        ("ＳＯＮＹ 100%", "failed", "company.rating", "2026-04-02T00:01", record("model", "big-2", 3000, 0.25)),
    )
    store(opened, "ann", "b", ("a song", "running", None, "2026-04-03T12:00", None))
    store(opened, "bob", "c", ("面接", "done", "talk", "2026-04-01T12:00", record("user", "other", 5)))
    yield opened
    opened.db.dispose()


def test_each_filter(services):
    finder, talk, rating, cut = Finder(services), ("a", 1), ("a", 2), ("b", 1)
    for wanted, expected in [
        ({"status": ""}, [cut, rating, talk]),
        ({"status": "failed"}, [rating]),
        ({"status": "interrupted"}, [cut]),
        ({"status": "running"}, []),
        ({"intent": "talk"}, [talk]),
        ({"decided_by": "model"}, [rating]),
        ({"model": "big"}, [talk]),
        ({"min_ms": 100, "max_ms": 2999}, [talk]),
        ({"until": "2026-04-01"}, [talk]),
        ({"since": "2026-04-02", "until": "2026-04-02"}, [rating]),
        ({"since": "0001-01-01", "until": "9999-12-31", "thread_id": "b"}, [cut]),
        ({"q": "面接"}, [talk]),
        ({"q": "sony %"}, [rating]),
        ({"q": "_"}, []),
        ({"thread_id": "c"}, []),
    ]:
        assert places(finder, "ann", **wanted) == expected, wanted
    page = finder.find("ann", limit=1, offset=1)
    assert [turn.message for turn in page.turns] == ["ＳＯＮＹ 100%"]
    assert vars(page.totals) == {"turns": 3, "input_tokens": 20, "output_tokens": 4, "cost": 0.75, "ms": 3100}
    assert finder.choices("ann")["model"] == ["big", "big-2"]
    for wrong in ({"status": "x"}, {"since": "May"}, {"min_ms": "nan"}, {"min_ms": 2, "max_ms": 1}, {"colour": "red"}):
        with pytest.raises(BadInput):
            places(finder, "ann", **wrong)


def test_a_copy_counts_once_and_shares_its_thumb_also_without_its_original(services):
    finder = Finder(services)
    original = store(services, "cai", "z", ("hi", "done", "talk", "2026-04-01T12:00", record("user", "big", 5)))
    for fork in ("x", "y"):
        services.threads.copy(original, fork, 1)
    finder.rate(services.threads.get("cai", "y"), 1, "down")
    assert places(finder, "cai") == places(finder, "cai", thumb="down") == [("z", 1)]
    services.threads.delete(original)
    assert places(finder, "cai", thumb="down") == [("x", 1)]
    finder.rate(services.threads.get("cai", "x"), 1, None)
    assert places(finder, "cai", thumb="none") == [("x", 1)]


def test_the_command(services, monkeypatch, capsys):
    for name, value in services.settings.env.items():
        monkeypatch.setenv(name, value)
    assert main(["turns", "--user-id", "ann", "--status", "failed", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [turn["intent"] for turn in printed["turns"]] == ["company.rating"] and printed["totals"]["cost"] == 0.25
    assert main(["turns", "--user-id", "ann", "--text", "面接"]) == 0
    assert "2026-04-01 23:59" in capsys.readouterr().out
    assert main(["turns", "--since", "yesterday"]) == 1
    assert "since" in capsys.readouterr().err


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_turns_of_the_first_release_are_filled_in(variables_for, backend):
    """`fork` copied both turns of `first` and retried the second. `left` and `right` copied a thread that is gone."""
    settings, packed = Settings(variables_for(backend)), record_columns(record("context", "old", 7, 0.5))["record"]
    with sa.create_engine(parse_url(settings.database_url), poolclass=sa.NullPool).begin() as connection:
        config = migrate._config(migrate.AGENT)
        config.attributes.update(connection=connection, version_table=migrate.AGENT.version_table)
        command.upgrade(config, "conversation_1")

        def run(sql, values):
            connection.exec_driver_sql(sql.replace("?", "%s") if backend == "postgres" else sql, values)

        for at, (thread, parent, shared, asked) in enumerate(
            [
                ("first", None, None, [("p", "P"), ("q", None)]),
                ("fork", "first", 2, [("p", "P"), ("q", "Q")]),
                ("replay", "first", 0, [("p2", "P2")]),
                ("left", "gone", 1, [("r", "R")]),
                ("right", "gone", 1, [("r", "R")]),
            ]
        ):
            about = (thread, at, at, len(asked), parent, shared)
            run("INSERT INTO threads VALUES (?, 'ann', '', ?, ?, ?, ?, ?, '', 0, NULL, NULL)", about)
            for number, (message, reply) in enumerate(asked, 1):
                row = (thread, number, "done" if reply else "failed", message[0], packed if reply else b"damaged")
                run("INSERT INTO turns VALUES (?, ?, ?, ?, 1, 'talk', 10, 2, 7, ?)", row)
                for name, role in [(message, "user"), (reply, "assistant")][: 1 + bool(reply)]:
                    said = (name, thread, number, role, at + 1)
                    columns = "id, thread_id, turn, role, created_at, user_id, content, pinned"
                    run(f"INSERT INTO messages ({columns}) VALUES (?, ?, ?, ?, ?, 'ann', '', false)", said)
    services = Services.open(settings)
    answered = [("left", 1), ("replay", 1), ("fork", 2), ("first", 1)]
    assert places(Finder(services), "ann", model="old", decided_by="context") == answered
    assert vars(Finder(services).find("ann").totals).items() >= {("turns", 5), ("cost", 2)}
    with services.db.connect() as connection:
        assert connection.scalar(sa.select(sa.func.count(turns.c.uid))) == 7
    services.db.dispose()


def test_real_turns_by_rest(model_assistant, endpoint, user):
    client = TestClient(create_api(lambda: model_assistant), base_url="http://127.0.0.1")

    def listed(**wanted):
        found = client.get("/turns", params={"user_id": user, **wanted}).json()
        return [(turn["thread_id"], turn["turn"]) for turn in found["turns"]]

    def rate(number, **body):
        return client.post(f"/threads/{thread.id}/turns/{number}/thumb", json={"user_id": user, **body}).status_code

    thread = converse(model_assistant, user, small_talk(2))
    again = model_assistant.travel.replay(thread, 2).outcome.result().thread_id
    endpoint.queue(Answer(status=400))
    model_assistant.chat(user, *small_talk(1, 3), thread.id)
    assert listed(model="scripted", status="") == [(thread.id, 3), (again, 2), (thread.id, 2), (thread.id, 1)]
    assert [rate(2, thumb="down"), rate(3, thumb="up"), rate(9, thumb="up"), rate(1), rate(1, thumb="x")] == [
        200,
        409,
        404,
        422,
        422,
    ]
    assert listed(thumb="down") == [(thread.id, 2)]
    exported = model_assistant.export(thread).encode()
    assert model_assistant.inspection.row(model_assistant.import_thread(user, exported)[0], 2).thumb == "down"
    assert rate(2, thumb=None) == 200 and (thread.id, 2) not in listed(thumb="down")
    assert client.get("/turns", params={"since": "2026-04-02", "until": "2026-04-01"}).status_code == 422
