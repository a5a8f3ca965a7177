import base64
import datetime as dt
from contextlib import suppress
from zoneinfo import ZoneInfo

import pytest
from fastmcp.exceptions import ToolError
from hypothesis import given, settings
from hypothesis import strategies as st
from icalendar import Calendar

from agent.skills.deadlines.skill import TABLE
from mcp_server.deadlines import ics, manaba
from mcp_server.deadlines.entries import Unreadable
from mcp_server.deadlines.models import Deadline, one_line

TOKYO, NOW = ZoneInfo("Asia/Tokyo"), dt.datetime(2099, 1, 1)


def calendar(*events):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n".replace("\n", "\r\n")


def moodle(number, summary, start="20990110T145900Z", end=None, course="経済学"):
    return f"UID:{number}@lms.example\nSUMMARY:{summary}\nDTSTART:{start}\nDTEND:{end or start}\nCATEGORIES:{course}"


def read(text):
    entries, skipped = ics.read(text if isinstance(text, bytes) else text.encode(), TOKYO, NOW.date())
    return [(e.title, e.course, f"{e.date} {e.time}", e.kind) for e in entries] + [s.reason for s in skipped]


async def take(call, text):
    preview = await call("preview_deadline_import", text=text)
    return await call("import_deadlines", entries=preview["entries"])


async def listed(call):
    return {item["title"]: item for item in (await call("list_deadlines", include_done=True))["deadlines"]}


def test_moodle_deadlines_are_told_from_lectures_and_openings():
    text = calendar(
        moodle(1, "「第3回レポート」の提出期限が到来しています。"),
        moodle(2, "小テスト の受験可能期間開始"),
        moodle(3, "Lecture", "20990110T010000Z", "20990110T023000Z"),
        moodle(4, "Quiz 2 closes"),
        moodle(5, "Broken", "20991345T000000Z"),
    )
    assert read(text) == [
        ("第3回レポート", "経済学", "2099-01-10 23:59:00", "deadline"),
        ("小テスト の受験可能期間開始", "経済学", "2099-01-10 23:59:00", "opening"),
        ("Lecture", "経済学", "2099-01-10 10:00:00", "event"),
        ("Quiz 2", "経済学", "2099-01-10 23:59:00", "deadline"),
        "bad_date",
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("DTSTART;TZID=America/New_York:20990110T235900", "2099-01-11 13:59:00"),
        ("DTSTART;TZID=Tokyo Standard Time:20990110T170000", "2099-01-10 17:00:00"),
        ("DTSTART:20990110T170000", "2099-01-10 17:00:00"),
        ("DTSTART;VALUE=DATE;VALUE=DATE:20990110", "2099-01-10 None"),
        ("DTSTART;VALUE=DATE:20990108\nDTEND;VALUE=DATE:20990111", "2099-01-10 None"),
        ("DTSTART:20990105T000000Z\nDTEND:20990110T080000Z", "2099-01-10 17:00:00"),
        ("DTSTART:20981201T080000Z\nRRULE:FREQ=WEEKLY\nEXDATE:20990105T080000Z", "2099-01-12 17:00:00"),
    ],
)
def test_calendar_times(lines, expected):
    assert read(calendar(f"UID:1\nSUMMARY:Essay due\n{lines}"))[0][2] == expected


def test_an_unknown_zone_is_reported_and_not_guessed():
    assert read(calendar("UID:1\nSUMMARY:Essay\nDTSTART;TZID=Nowhere/Land:20990110T170000")) == ["bad_date"]


def test_encodings_and_a_fold_inside_a_character():
    text = calendar(moodle(1, "漢字の宿題"))
    cut = text.encode().index("字".encode()) + 1
    folded = text.encode()[:cut] + b"\r\n\t" + text.encode()[cut:]
    for data in (folded, text.encode("utf-8-sig"), text.encode("utf-16"), text.encode("cp932"), text.replace("\r", "")):
        assert read(data) == read(text)


async def test_importing_again_updates_and_keeps_what_the_user_did(call):
    names = ["done", "renamed", "removed", "moved"]
    await take(call, calendar(*(moodle(n, f"{name} is due") for n, name in enumerate(names))))
    ids = {title: item["id"] for title, item in (await listed(call)).items()}
    edits = [
        {"action": "complete", "id": ids["done"]},
        {"action": "update", "id": ids["renamed"], "title": "mine"},
        {"action": "delete", "id": ids["removed"]},
    ]
    await call("change_deadlines", edits=edits)
    later = calendar(*(moodle(n, f"{name} is due", "20990120T145900Z") for n, name in enumerate(names)))
    change = await take(call, later)
    after = {title: (item["date"], item["done"]) for title, item in (await listed(call)).items()}
    assert after == {"done": ("2099-01-20", True), "mine": ("2099-01-20", False), "moved": ("2099-01-20", False)}
    assert (await take(call, later))["effects"] == []
    await call("change_deadlines", edits=[{"action": "undo", "id": change["id"]}])
    assert (await listed(call))["moved"]["date"] == "2099-01-10"


async def test_a_canvas_section_date_replaces_the_assignments(call):
    link = "URL:https://canvas.example/calendar?month=01#assignment_7"
    await take(call, calendar(f"UID:event-assignment-7\nSUMMARY:Essay [EN101]\nDTSTART;VALUE=DATE:20990110\n{link}"))
    override = f"UID:event-assignment-override-3\nSUMMARY:Essay (B) [EN101]\nDTSTART:20990112T030000Z\n{link}"
    await take(call, calendar(override))
    assert [(d["title"], d["course"], d["date"], d["time"]) for d in (await listed(call)).values()] == [
        ("Essay (B)", "EN101", "2099-01-12", "12:00")
    ]


async def test_one_title_in_two_courses_is_two_and_a_typed_twin_is_one(call):
    await call("add_deadline", title="レポート", date="2099-01-10")
    await take(call, calendar(moodle(1, "レポート"), moodle(2, "レポート", course="法学")))
    items = (await call("list_deadlines"))["deadlines"]
    assert sorted((item["course"], item["time"]) for item in items) == [("法学", "23:59"), ("経済学", "23:59")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" ", "nothing to import"),
        (calendar(moodle(1, "a")).encode()[:-30], "cut off"),
        (b"Invalid authentication", "No calendar or table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"x" * 5_000_001, "over 5 MB"),
    ],
    ids=["empty", "cut", "words", "image", "large"],
)
async def test_a_bad_file_is_refused_with_its_cause(call, data, cause):
    with pytest.raises(ToolError, match=cause):
        await call("preview_deadline_import", file_base64=base64.b64encode(data).decode())


HEADER = ["タイプ", "タイトル", "コース", "受付開始日時", "受付終了日時"]
ROWS = [
    ["レポート", "第3回 課題", "ミクロ経済学", "2098-12-20 09:00", "2099-01-10 23:55"],
    ["小テスト", "確認テスト", "日本語 IV", "2098-12-21 09:00", "2099-01-12 05:00"],
    ["アンケート", "授業評価", "法学", "2098-12-01 00:00", ""],
]


def table(rows, cell="\t", row="\n"):
    return row.join(cell.join(cells) for cells in rows)


@pytest.mark.parametrize(
    "text",
    [
        table([HEADER, *ROWS]),
        table(ROWS),
        "マイページ\n未提出の課題一覧\n\n" + table([HEADER, *ROWS], row="\r\n\r\n") + "\nCopyright",
        table([HEADER, *ROWS], ","),
        table([HEADER, *ROWS], " | "),
        table([HEADER, *ROWS], "\n"),
        table([HEADER, *ROWS], "    "),
        table([row[::-1] for row in (HEADER, *ROWS)], ";"),
        table([HEADER]) + "\n" + "\n".join(f"{a}\t\n{b}\n{c}\n{d}\t{e}" for a, b, c, d, e in ROWS),
        table([HEADER, *ROWS])
        .replace("2099-01-10 23:55", "2099/1/10 23:55")
        .replace("2099-01-12 05", "2099年1月12日(月) 5"),
    ],
)
def test_a_manaba_table_however_it_was_copied(text):
    entries, skipped = manaba.read(text, TOKYO, NOW)
    assert [(e.title, e.course, f"{e.date} {e.time}") for e in entries] == [
        ("第3回 課題", "ミクロ経済学", "2099-01-10 23:55:00"),
        ("確認テスト", "日本語 IV", "2099-01-12 05:00:00"),
    ]
    assert [(s.title, s.reason) for s in skipped] == [("授業評価", "no_date")]


def test_a_table_date_that_reads_both_ways_is_not_guessed():
    entries, skipped = manaba.read(table([HEADER, [*ROWS[0][:4], "03/04/2099 12:00"]]), TOKYO, NOW)
    assert (entries, skipped[0].reason) == ([], "unclear_date")


async def test_the_export_has_alarms_and_imports_as_no_change(call):
    await call("add_deadline", title="面接, 一次; due", date="2099-01-10", time="09:00")
    await call("add_deadline", title="作文", date="2099-01-11")
    exported = (await call("export_deadlines"))["ics"]
    timed, all_day = Calendar.from_ical(exported).events
    assert timed.start == dt.datetime(2099, 1, 10, tzinfo=dt.UTC)
    assert all_day.start == dt.date(2099, 1, 11)
    assert [alarm.TRIGGER.total_seconds() / 3600 for e in (timed, all_day) for alarm in e.walk("VALARM")] == [
        -24,
        -3,
        -15,
        9,
    ]
    assert (await take(call, exported))["effects"] == []


@given(st.text(min_size=1, max_size=150).map(one_line).filter(bool))
def test_any_title_survives_export(title):
    item = Deadline(id="1", title=title, date=NOW.date(), time=None, course="", company="", done=False, overdue=False)
    assert [row[0] for row in read(ics.write([item], TOKYO))] == [title]


@settings(max_examples=200)
@given(st.integers(0, 260), st.integers(0, 20), st.text(':;=,"\n\t\\0ZT-', max_size=4))
def test_damage_gives_a_result_or_a_refusal(start, length, noise):
    whole = calendar(moodle(1, "a is due") + "\nRRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=3\nEXDATE:20990105T080000Z")
    for text, reader in ((whole, read), (table([HEADER, *ROWS]), lambda text: manaba.read(text, TOKYO, NOW)[0])):
        with suppress(Unreadable):
            assert len(reader(text[:start] + noise + text[start + length :])) <= 3


def test_the_rest_of_the_table_settles_the_order_of_day_and_month():
    rows = [HEADER, [*ROWS[0][:3], "20/12/2098 09:00", "03/04/2099 12:00"], [*ROWS[1][:4], "72695.5"]]
    assert [f"{e.date} {e.time}" for e in manaba.read(table(rows), TOKYO, NOW)[0]] == [
        "2099-04-03 12:00:00",
        "2099-01-10 12:00:00",
    ]
    with pytest.raises(Unreadable, match="no_rows"):
        manaba.read(table([[row[0], *row[2:]] for row in (HEADER, *ROWS)]), TOKYO, NOW)


@pytest.mark.parametrize("text", ["", "add these deadlines"])
def test_a_calendar_sent_in_the_chat_is_pointed_to_the_page(assistant, user, text):
    file = (
        b"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Essay\r\nDTSTART:20990105T090000Z\r\nEND:VEVENT\r\nEND:VCALENDAR"
    )
    outcome = assistant.chat(user, text, file=("moodle.ics", file))
    assert outcome.intent == "kadai.reminder" and outcome.data["text"] in TABLE.to_json().values()
