"""What the chat page keeps in view."""

import threading

from playwright.sync_api import expect

from agent.runtime.validation import MAX_MESSAGE
from tests.support.browser import say, send, settle, sidebar_thread, turn

LONG = "\n\n".join(f"{number}番目の話です。" for number in range(30))


def test_the_page_shows_the_newest_turn_and_otherwise_stays_where_the_reader_is(start_app, page, endpoint):
    app = start_app(**endpoint.env)
    for title, count in (("short", 6), ("long", 30)):
        said = [{"role": role, "content": f"{title} {n}"} for n in range(count) for role in ("user", "assistant")]
        thread = app.api.post("/threads/import", json={"messages": said}).json()["thread_id"]
    page.goto(f"{app.url}/?thread={thread}")
    expect(turn(page, 30)).to_be_in_viewport()

    page.get_by_role("button", name="Show earlier messages").click()
    turn(page, 1).wait_for()
    settle(page)
    expect(turn(page, 21)).to_be_in_viewport()

    endpoint.script = lambda request: {"reply": LONG}
    reply = say(page, "こんにちは")
    expect(turn(page, 31).get_by_text("こんにちは").first).to_be_in_viewport()
    expect(reply.get_by_role("button", name="Listen")).not_to_be_in_viewport()

    send(page, "あ" * (MAX_MESSAGE + 1))
    expect(page.locator(".st-key-refused")).to_be_in_viewport()

    go_on = threading.Event()
    endpoint.script = lambda request: go_on.wait(60) and {"reply": "おわりです。"}
    send(page, "こんばんは")
    expect(page.locator(".mg-live")).to_be_in_viewport()
    page.mouse.move(600, 300)
    page.mouse.wheel(0, -1500)
    expect(turn(page, 32)).not_to_be_in_viewport()
    go_on.set()
    settle(page)
    expect(turn(page, 32)).to_contain_text("おわりです")
    expect(turn(page, 32)).not_to_be_in_viewport()

    turn(page, 31).get_by_role("button", name="Regenerate").click()
    expect(turn(page, 32)).to_have_count(0)
    settle(page)
    turn(page, 31).get_by_role("button", name="Previous version").click()
    turn(page, 32).wait_for()
    settle(page)
    expect(turn(page, 31).get_by_text("こんにちは").first).to_be_in_viewport()

    sidebar_thread(page, "short 0").click()
    expect(turn(page, 6).get_by_text("short 5").last).to_be_in_viewport()
