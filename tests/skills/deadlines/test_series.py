"""Repeating deadlines in the store, and through a calendar."""

import datetime as dt

import pytest
import recurring_ical_events
from fastmcp.exceptions import ToolError

from mcp_server.deadlines import ics
from tests.skills.deadlines.test_import import TOKYO, calendar, take

WEEKLY = {"unit": "week"}


async def edit(call, action, key=None, **values):
    return await call("change_deadlines", edits=[{"action": action, **values}], key=key)


async def add(call, date="2099-01-01", repeat=WEEKLY, **more):
    """1 January 2099 is a Thursday."""
    return await edit(call, "add", title="Quiz", date=date, repeat=repeat, **more)


async def ids(call, **period):
    return {item["date"][5:]: item["id"] for item in (await call("list_deadlines", **period))["deadlines"]}


async def january(call, **more):
    listed = (await call("list_deadlines", start="2099-01-01", end="2099-01-31", **more))["deadlines"]
    return [" ".join(filter(None, [item["date"][8:], item["time"]])) for item in listed]


async def test_completing_brings_the_next_once_and_can_be_taken_back(call):
    await add(call)
    first = (await ids(call))["01-01"]
    change = await edit(call, "complete", key="turn", id=first)
    assert (await edit(call, "complete", key="turn", id=first))["replayed"]
    assert list(await ids(call)) == ["01-08"]
    await edit(call, "undo", id=change["id"])
    assert await ids(call) == {"01-01": first}
    await edit(call, "complete", id=first)
    await edit(call, "reopen", id=first)
    assert await ids(call) == {"01-01": first}
    assert await ids(call, who="another") == {}


async def test_one_is_skipped_or_moved_alone_and_a_deleted_series_comes_back_with_them(call):
    await add(call, repeat=WEEKLY | {"count": 4})
    each = await ids(call, end="2099-12-31")
    await edit(call, "skip", id=each["01-08"])
    await edit(call, "update", id=each["01-15"], date="2099-01-17")
    await edit(call, "update", id=each["01-01"], scope="series", time="09:00")
    assert await january(call) == ["01 09:00", "17", "22 09:00"]
    await edit(call, "delete", id=each["01-22"], scope="series")
    assert await january(call) == []
    await edit(call, "undo")
    assert await january(call) == ["01 09:00", "17", "22 09:00"]
    await edit(call, "end", id=each["01-01"], date="2099-01-10")
    assert await january(call) == ["01 09:00"]
    with pytest.raises(ToolError, match="no_occurrence"):
        await edit(call, "end", id=each["01-01"], date="2098-12-01")


async def test_missed_ones_are_counted_reminded_and_kept_through_a_new_rule(call):
    await add(call, date="2020-01-02", repeat=WEEKLY | {"count": 8})
    now = "2020-02-05T12:00"
    listed = (await call("list_deadlines", now=now))["deadlines"]
    assert ([item["date"][5:] for item in listed], listed[0]["repeat"]["missed"]) == (
        ["01-16", "01-23", "01-30", "02-06"],
        5,
    )
    for at, new in ((now, 4), (now, 0), ("2020-02-12T12:00", 2)):
        assert sum(each["new"] for each in (await call("take_reminders", now=at))["reminders"]) == new
    change = await edit(call, "update", id=listed[0]["id"], repeat={"unit": "month", "days": [-1]})
    series = change["effects"][0]["deadline"]["repeat"]
    assert (series["missed"], series["rule"]["count"], len(change["effects"])) == (8, 1, 1)
    await edit(call, "skip", id=listed[0]["id"], scope="missed")
    assert [item["overdue"] for item in (await call("list_deadlines"))["deadlines"]] == [False]


async def test_the_same_series_or_one_of_its_days_is_not_added_twice(call):
    await call("add_deadline", title="Quiz", date="2099-01-01")
    await add(call)
    for change in (await add(call, date="2099-01-15"), await call("add_deadline", title="quiz", date="2099-01-22")):
        assert [effect["outcome"] for effect in change["effects"]] == ["existing"]
    assert await january(call) == ["01", "08", "15", "22", "29"]


@pytest.mark.parametrize("time", ["08:30", None])
async def test_the_export_expands_to_the_same_days_and_imports_back(call, time):
    await add(call, time=time, repeat={"unit": "week", "weekdays": [0, 3], "until": "2099-01-22"})
    each = await ids(call, end="2099-12-31")
    await edit(call, "complete", id=each["01-01"])
    await edit(call, "skip", id=each["01-12"])
    await edit(call, "update", id=each["01-15"], date="2099-01-16")
    exported, expected = (await call("export_deadlines"))["ics"], await january(call)
    starts = sorted(event.start for event in recurring_ical_events.of(exported).between(2098, 2100))
    assert [f"{start:%d %H:%M}" if time else f"{start:%d}" for start in starts] == expected
    assert [day[:2] for day in expected] == ["05", "08", "16", "19", "22"]
    assert (await take(call, exported))["effects"] == []
    preview = await call("preview_deadline_import", text=exported, who="another")
    await call("import_deadlines", entries=preview["entries"], who="another")
    assert await january(call, who="another") == expected


async def test_a_calendar_that_moves_one_occurrence_changes_only_that(call):
    event = "UID:q\nSUMMARY:Quiz due\nDTSTART;TZID=Asia/Tokyo:20990101T170000\nRRULE:FREQ=WEEKLY;COUNT=3"
    moved = "UID:q\nSUMMARY:Quiz due\nRECURRENCE-ID:20990101T080000Z\nDTSTART;TZID=Asia/Tokyo:20990101T200000"
    await take(call, calendar(event))
    await take(call, calendar(event, moved))
    assert await january(call) == ["01 20:00", "08 17:00", "15 17:00"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("DTSTART:20261101T080000Z\nRRULE:FREQ=MONTHLY;BYMONTHDAY=-1", "2027-03-31 17:00:00 series"),
        ("DTSTART;VALUE=DATE:20260110\nRRULE:FREQ=MONTHLY;BYMONTH=1,6", "2027-06-10 None"),
        ("DTSTART;TZID=America/New_York:20270201T200000\nRRULE:FREQ=WEEKLY", "2027-03-23 09:00:00"),
        (
            "DTSTART;TZID=Asia/Tokyo:20270304T080000\nRRULE:FREQ=WEEKLY;UNTIL=20270324T230000Z",
            "2027-03-25 08:00:00 series",
        ),
        ("DTSTART:20270101T000000Z\nRDATE:20270401T000000Z", "2027-04-01 09:00:00"),
        ("DTSTART:20270322T000000Z\nDURATION:P2D", "2027-03-24 09:00:00"),
        ("DTSTART;VALUE=DATE:19700101\nRRULE:FREQ=DAILY;INTERVAL=7", "2027-03-25 None series"),
        ("DTSTART;VALUE=DATE:20270401\nRRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "2027-04-01 None"),
        ("DTSTART:19800101T000000Z\nRRULE:FREQ=SECONDLY", "1980-01-01 09:00:00"),
        ("DTSTART;VALUE=DATE:20270401T000000", "2027-04-01 None"),
    ],
)
def test_an_imported_event_is_offered_from_its_next_occurrence(lines, expected):
    [entry], _ = ics.read(calendar(f"UID:1\nSUMMARY:Essay due\n{lines}").encode(), TOKYO, dt.date(2027, 3, 20))
    assert f"{entry.date} {entry.time}" + " series" * bool(entry.repeat) == expected


@pytest.mark.parametrize(
    ("rule", "dropped"),
    [
        ("FREQ=WEEKLY", False),
        ("FREQ=WEEKLY;COUNT=1", False),
        ("FREQ=HOURLY", True),
        ("FREQ=DAILY;COUNT=0", True),
        ("FREQ=WEEKLY;UNTIL=20200101T000000Z", True),
        ("FREQ=DAILY\nEXRULE:FREQ=WEEKLY;BYDAY=SA,SU", True),
        ("FREQ=DAILY;BYHOUR=1,9;COUNT=6", True),
        ("FREQ=WEEKLY;INTERVAL=0", True),
        ("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", True),
        ("FREQ=MONTHLY;BYMONTH=4,6", True),
    ],
)
@pytest.mark.parametrize("start", ["20270401", "20260401"])
def test_an_event_whose_repeats_are_not_kept_says_so(start, rule, dropped):
    event = f"UID:1\nSUMMARY:Essay due\nDTSTART;VALUE=DATE:{start}\nRRULE:{rule}"
    [entry], _ = ics.read(calendar(event).encode(), TOKYO, dt.date(2027, 3, 20))
    assert entry.model_dump().get("repeat_dropped", False) == dropped and not (dropped and entry.repeat)


@pytest.mark.parametrize("rule", ["FREQ=WEEKLEY", "FREQ=WEEKLY;BYDAY=XX", "FREQ=DAILY;COUNT=abc"])
def test_a_repeat_rule_that_cannot_be_read_is_named_as_the_cause(rule):
    event = f"UID:1\nSUMMARY:Essay due\nDTSTART;VALUE=DATE:20270401\nRRULE:{rule}"
    entries, [skipped] = ics.read(calendar(event).encode(), TOKYO, dt.date(2027, 3, 20))
    assert (entries, skipped.title, skipped.reason) == ([], "Essay", "bad_repeat")


def test_moved_and_cancelled_occurrences_and_an_exdate_in_utc():
    event = "UID:1\nSUMMARY:Essay due\n"
    series = f"{event}DTSTART;TZID=Asia/Tokyo:20270105T083000\nRRULE:FREQ=WEEKLY\nEXDATE:20270104T233000Z"
    changes = [
        f"{event}RECURRENCE-ID;TZID=Asia/Tokyo:202701{day}T083000\nDTSTART;TZID=Asia/Tokyo:202701{to}T083000{more}"
        for day, to, more in ((12, 15, ""), (19, 19, "\nSTATUS:CANCELLED"))
    ]
    entries, _ = ics.read(calendar(series, *changes).encode(), TOKYO, dt.date(2027, 1, 1))
    assert [(entry.date.day, entry.kind) for entry in entries] == [
        (26, "deadline"),
        (15, "deadline"),
        (19, "cancelled"),
    ]
