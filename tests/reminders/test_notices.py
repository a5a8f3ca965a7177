import datetime as dt
from zoneinfo import ZoneInfo

import pytest

from agent.errors import BadInput
from agent.reminders.addresses import HIDDEN, SERVICES, hide_addresses, service_of
from agent.reminders.notices import Deadline, body, notice

NOW = dt.datetime(2027, 1, 11, 10, tzinfo=ZoneInfo("Asia/Tokyo"))


def due(day, time=None, title="Essay", now=NOW):
    return notice(Deadline(id="a", title=title, date=dt.date(2027, 1, day), time=time), now)


def test_only_the_present_stage_counts_and_nothing_long_past():
    times = [(13, None), (12, None), (11, "13:01"), (11, "13:00"), (11, "09:59"), (10, None), (10, "09:00")]
    assert [due(*each).stage for each in times] == [None, "soon", "soon", "imminent", "overdue", "overdue", None]


def test_a_change_of_zone_is_no_move():
    assert due(11, "13:00").due == due(11, "12:00", now=NOW.astimezone(ZoneInfo("Asia/Shanghai"))).due


def test_a_title_stays_text_and_a_long_list_is_cut():
    text = body([due(12, title="@everyone <!here>\r\nBcc: x [a](b) **c**")] * 13, "zh", markup=True)
    assert not set(text) & set("@<>[]*\r") and len(text.splitlines()) == 11
    assert "1月12日(周二)" in text and text.endswith("另有3项")


@pytest.mark.parametrize("key", SERVICES)
def test_each_example_is_accepted_and_masked(key):
    assert service_of(SERVICES[key].example) == key
    assert hide_addresses(f"通知は{SERVICES[key].example}に送って") == f"通知は{HIDDEN}に送って"


@pytest.mark.parametrize(
    "address",
    [
        "",
        "syslog://SECRET",
        "dbus://SECRET",
        "https://example.org/SECRET",
        "discord://1/SECRET?template=notes.json",
        "discord://1/SECRET?to=a;%74emplate=notes.json",
        "ntfy://SECRET,json://example.org",
        "ntfy://SECRET\nx",
    ],
)
def test_other_addresses_are_refused_without_being_quoted(address):
    with pytest.raises(BadInput) as refused:
        service_of(address)
    assert "SECRET" not in str(refused.value)


def test_ordinary_links_stay():
    text = "https://ntfy.sh/docs mailto:a@example.org https://discord.com/channels/1 online://x"
    assert hide_addresses(text) == text
