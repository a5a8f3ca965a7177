import asyncio

import pytest
from fastmcp.exceptions import ToolError

from agent import errors


async def add(call, title, date="2099-01-10", **more):
    return (await call("add_deadline", title=title, date=date, **more))["effects"][0]["deadline"]["id"]


async def titles(call, **arguments):
    return [item["title"] for item in (await call("list_deadlines", **arguments))["deadlines"]]


async def test_parse_deadline_gives_iso_values_and_nulls(call):
    async def parse(text):
        found = await call("parse_deadline", text=text, now="2026-04-01T00:30:00")
        return found["date"], found["time"], bool(found["question"])

    assert await parse("明日の17時") == ("2026-04-02", "17:00", False)
    assert await parse("下周一") == ("2026-04-06", None, False)
    assert await parse("第3回") == (None, None, False)
    assert await parse("June 31") == (None, None, True)
    with pytest.raises(ToolError, match="ISO date"):
        await call("parse_deadline", text="明日", now="soon")


async def test_the_list_is_soonest_first_and_a_twin_is_not_added(call):
    await add(call, "all day")
    await add(call, "Essay", time="09:00")
    await add(call, "earlier", "2099-01-09", company="トヨタ自動車株式会社")
    await add(call, "ＥＳＳＡＹ")
    assert await titles(call) == ["earlier", "Essay", "all day"]
    assert await titles(call, company="トヨタ自動車株式会社") == ["earlier"]


async def test_requests_at_once_under_one_key_write_once(call):
    edits = [[{"action": "add", "title": f"try {n}", "date": "2099-01-10"}] for n in range(5)]
    results = await asyncio.gather(*(call("change_deadlines", edits=e, key="k", request="r") for e in edits))
    assert len(await titles(call)) == 1
    assert sorted(result["replayed"] for result in results) == [False, True, True, True, True]


async def test_a_refused_edit_leaves_the_others_unwritten(call):
    first, _ = await add(call, "a"), await add(call, "b")
    edits = [{"action": "add", "title": "c", "date": "2099-01-10"}, {"action": "update", "id": first, "title": "b"}]
    with pytest.raises(ToolError, match="already has that title"):
        await call("change_deadlines", edits=edits)
    assert await titles(call) == ["a", "b"]


async def test_undo_reverses_only_its_own_change(call):
    item = await add(call, "a")
    moved = await call("change_deadlines", edits=[{"action": "update", "id": item, "date": "2099-02-01"}])
    await call("change_deadlines", edits=[{"action": "update", "id": item, "title": "b"}])
    undone = await call("change_deadlines", edits=[{"action": "undo", "id": moved["id"]}])
    assert [(e["deadline"]["title"], e["deadline"]["date"]) for e in undone["effects"]] == [("b", "2099-01-10")]


async def test_a_time_follows_the_user_to_another_zone(call):
    await add(call, "timed", time="00:30")
    await add(call, "all day")
    listed = (await call("list_deadlines", zone="Asia/Shanghai"))["deadlines"]
    assert [(d["date"], d["time"]) for d in listed] == [("2099-01-09", "23:30"), ("2099-01-10", None)]


async def test_each_reminder_is_new_once_and_again_when_the_date_moves(call):
    async def take(now):
        return [(r["stage"], r["new"]) for r in (await call("take_reminders", now=now))["reminders"]]

    item = await add(call, "a", time="17:00")
    assert await take("2099-01-08T23:00") == []
    for now, stage in (("2099-01-09T00:10", "soon"), ("2099-01-10T14:30", "imminent"), ("2099-01-10T17:01", "overdue")):
        assert await take(now) + await take(now) == [(stage, True), (stage, False)]
    await call("change_deadlines", edits=[{"action": "update", "id": item, "date": "2099-01-11"}])
    assert await take("2099-01-10T17:02") == [("soon", True)]
    await call("change_deadlines", edits=[{"action": "complete", "id": item}])
    assert await take("2099-01-12T00:00") == []


async def test_no_tool_shows_or_changes_another_users_deadline(call, user):
    edits = [{"action": "add", "title": "private", "date": "2099-01-10", "company": "A"}]
    change = await call("change_deadlines", edits=edits, key="k", request="r")
    item, other = change["effects"][0]["deadline"]["id"], {"who": f"{user}-other"}
    answers = [
        await call("list_deadlines", include_done=True, company="A", **other),
        await call("review_deadlines", key="k", request="r", **other),
        await call("take_reminders", now="2099-01-10T00:00", **other),
        await call("export_deadlines", **other),
        await call("change_deadlines", edits=[{"action": "undo", "id": change["id"]}], key="k", request="r", **other),
    ]
    assert "private" not in str(answers)
    for action in ("update", "complete", "delete"):
        with pytest.raises(ToolError, match="no longer exists"):
            await call("change_deadlines", edits=[{"action": action, "id": item}], **other)
    assert await titles(call) == ["private"]


def test_a_refusal_brings_its_code(assistant, user):
    for tool, arguments, code in (
        ("change_deadlines", {"edits": [{"action": "delete", "id": "gone"}]}, "missing"),
        ("add_deadline", {"title": "レポート"}, "bad_arguments"),
    ):
        with pytest.raises(errors.ToolError) as raised:
            assistant.call_tool(user, tool, **arguments)
        assert raised.value.refusal == code


async def test_a_reminder_stays_unread_until_it_is_marked(call):
    id = (await call("add_deadline", title="作文", date="2099-01-10"))["effects"][0]["deadline"]["id"]
    steps = [("take_reminders", {})] * 2 + [("mark_reminders_read", {"ids": [id]}), ("take_reminders", {})]
    seen = [(await call(tool, now="2099-01-09T10:00", **more))["reminders"][0] for tool, more in steps]
    assert [(each["new"], each["unread"]) for each in seen] == [(True, True), (False, True), *[(False, False)] * 2]
    assert (await call("take_reminders", now="2099-01-11T10:00"))["reminders"][0]["unread"]
