import datetime as dt
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.reminders.support import Phone
from tests.support.app import eventually
from tests.support.browser import settle


def test_an_address_is_saved_and_tested_and_reminders_go_on_with_no_page(start_app, page):
    app = start_app(MADOGUCHI_WEB="on", MADOGUCHI_REMINDER_SECONDS="1", no_proxy="127.0.0.1")
    with Phone() as phone:
        page.goto(f"{app.url}/deadlines")
        page.get_by_role("link", name="Reminders on your phone").click()
        settle(page)
        page.get_by_label("Send to").fill(f"ntfy://{phone.host}/private-topic")
        page.get_by_role("button", name="Use this address").click()
        page.get_by_role("button", name="Send a test").click()
        expect(page.get_by_text("Sent. Check your phone.")).to_be_visible()
        assert "private-topic" not in page.content()
        page.goto("about:blank")
        tomorrow = dt.datetime.now(ZoneInfo("Asia/Tokyo")) + dt.timedelta(days=1)
        app.chat(f"Statistics essay due {tomorrow:%Y-%m-%d}")
        eventually(lambda: len(phone.received) == 2)
    assert "Statistics essay" in phone.received[1]["message"] and "private-topic" not in app.log
