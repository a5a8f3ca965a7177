import pytest

from agent.skills.deadlines.feed_address import HIDDEN_FEED, hide_feed_addresses


@pytest.mark.parametrize(
    "address",
    [
        "https://lms.example/calendar/export_execute.php?userid=1&authtoken=abc&preset_what=all",
        "https://canvas.example/feeds/calendars/user_AbCdEfGhIjKlMnOpQrSt.ics",
        "https://calendar.example/calendar/ical/me%40example.com/private-0a1b/basic.ics",
        "https://lms.example:8443/d2l/le/calendar/feed/user/feed.ics?token=abc",
        "https://lms.example/ical/export?user=1&token=abc",
        "https://links.example/?url=https%3A%2F%2Flms.example%2Fabc.ics&data=1",
        "WEBCAL://p01.example/anything",
    ],
)
def test_a_feed_address_is_hidden_and_the_words_around_it_stay(address):
    assert hide_feed_addresses(f"see ({address}). これ{address}です") == f"see ({HIDDEN_FEED}). これ{HIDDEN_FEED}です"


@pytest.mark.parametrize(
    "address",
    [
        "https://www.ics.keio.ac.jp/",
        "https://www.ics.example",
        "https://uni.example/cal/2027.html",
        "https://uni.example/ical/help",
        "https://uni.example/calendar/feedback?year=2027",
        "https://search.example/?q=www.ics.keio.ac.jp",
        "https://lms.example/calendar/view.php?view=month",
    ],
)
def test_an_ordinary_link_is_left_alone(address):
    assert hide_feed_addresses(f"見て {address}") == f"見て {address}"
