"""Deadlines that share a title, in a table, a calendar or the chat."""

import pytest

from mcp_server.deadlines.entries import source_id
from tests.skills.deadlines.chat import Chat
from tests.skills.deadlines.test_import import HEADER, calendar, moodle, table, take

OPENED = "2098-12-01 09:00"


def weekly(day, type="レポート", opened=OPENED):
    return [type, "週間課題", "経済学", opened, f"2099-01-{day:02} 17:00"]


async def stored(call):
    items = (await call("list_deadlines", include_done=True))["deadlines"]
    return [(int(item["date"][-2:]), item["done"]) for item in items]


@pytest.mark.parametrize("opened", [OPENED, ""])
async def test_rows_that_differ_in_type_or_date_are_all_taken_once(call, opened):
    rows = [weekly(5, opened=opened), weekly(5, "小テスト", opened), weekly(12, opened=opened)]
    change = await take(call, table([HEADER, *rows]))
    titles = {effect["deadline"]["title"] for effect in change["effects"]}
    assert titles == {"週間課題（レポート）", "週間課題（小テスト）", "週間課題"}
    for again in (rows[::-1], rows[1:], rows[:1]):
        assert (await take(call, table([HEADER, *again])))["effects"] == []


@pytest.mark.parametrize("opened", [OPENED, ""])
async def test_next_weeks_is_not_the_one_that_is_done(call, opened):
    (first,) = (await take(call, table([HEADER, weekly(5, opened=opened)])))["effects"]
    await call("change_deadlines", edits=[{"action": "complete", "id": first["deadline"]["id"]}])
    await take(call, table([HEADER, weekly(12, opened=opened)]))
    assert await stored(call) == [(5, True), (12, False)]


@pytest.mark.parametrize(("opened", "day", "moves"), [(OPENED, 12, True), ("", 8, True), ("", 12, False)])
@pytest.mark.parametrize("agrees", [True, False])
async def test_a_date_that_may_have_moved_is_asked_about(call, opened, day, moves, agrees):
    await take(call, table([HEADER, weekly(5, opened=opened)]))
    text = table([HEADER, weekly(day, opened=opened)])
    (entry,) = (await call("preview_deadline_import", text=text))["entries"]
    assert (entry["earlier_due"]["date"], entry.get("moves", False)) == ("2099-01-05", moves)
    await call("import_deadlines", entries=[entry | {"moves": moves == agrees}])
    assert await stored(call) == [(5, False)] * (moves != agrees) + [(day, False)]
    assert (await take(call, text))["effects"] == []


@pytest.mark.parametrize(("opened", "name"), [(OPENED, "2098-12-01"), ("", "1")])
async def test_a_row_stored_by_release_1_is_recognised(call, opened, name):
    text = table([HEADER, weekly(5, opened=opened)])
    (entry,) = (await call("preview_deadline_import", text=text))["entries"]
    entry["source"] = source_id("manaba", "経済学", "週間課題", name)
    (added,) = (await call("import_deadlines", entries=[entry]))["effects"]
    await call("change_deadlines", edits=[{"action": "update", "id": added["deadline"]["id"], "title": "mine"}])
    assert (await take(call, text))["effects"] == []
    await take(call, table([HEADER, weekly(8, opened=opened)]))
    assert await stored(call) == [(8, False)]


@pytest.mark.parametrize("rule", ["", "\nRRULE:FREQ=WEEKLY"])
async def test_two_events_with_one_title_and_day_are_two(call, rule):
    events = [moodle(hour, "Quiz due", f"20990112T0{hour}0000Z") + rule for hour in (1, 6)]
    for text in (calendar(events[0]), calendar(events[1]), calendar(*events)):
        await take(call, text)
    assert [item["time"] for item in (await call("list_deadlines"))["deadlines"]] == ["10:00", "15:00"]


@pytest.mark.parametrize("which", ["assistant", "model_assistant"])
def test_a_second_time_on_one_day_is_another_deadline(request, which, user):
    chat = Chat(request.getfixturevalue(which), user)
    reply = chat.say("2099年1月12日10時に面接", "2099年1月12日15時に面接")
    assert "same name" in reply["translation"]["en"]
    chat.say("2099年1月12日15時に面接")
    assert chat.open("time") == ["10:00", "15:00"]
