"""A fact that the model finds shows under its reply, and Undo forgets it."""

import threading

from playwright.sync_api import expect

from tests.support.browser import replies, send, settle
from tests.support.endpoint import Answer


def test_a_fact_shows_once_it_is_there_and_can_be_undone(start_app, page, endpoint):
    hold, fact = threading.Event(), {"topic": "graduation", "quote": "卒業は2028年です"}
    endpoint.queue(Answer({"tells_something": "yes", "lasting_facts": [fact]}, hold=hold))
    page.goto(start_app(**endpoint.env).url)
    send(page, "こんにちは。卒業は2028年です")
    expect(replies(page).get_by_role("button", name="Regenerate")).to_be_visible()
    expect(replies(page)).not_to_contain_text("Remembered")
    hold.set()
    expect(replies(page)).to_contain_text("Remembered: 卒業は2028年です")
    settle(page)
    replies(page).get_by_role("button", name="Undo").click()
    expect(replies(page)).not_to_contain_text("Remembered")
