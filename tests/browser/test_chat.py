"""The chat page in Chromium."""

import re
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.files.builders import pdf
from tests.support.app import App
from tests.support.browser import box, new_page, replies, say, send, settle, sidebar_thread, turn
from tests.support.endpoint import Answer, said

LONG = "はじめの部分です。" * 12 + "おわりです。"


@pytest.fixture(scope="module")
def running(tmp_path_factory, shared_endpoint):
    app = App(tmp_path_factory.mktemp("chat"), **shared_endpoint.env).start()
    yield app
    app.stop()
    assert "Traceback" not in app.log, app.log


@pytest.fixture
def app(running, endpoint):
    for thread in running.api.get("/threads").json()["threads"]:
        running.api.delete(f"/threads/{thread['thread_id']}")
    return running


def thread_in_url(page):
    return parse_qs(urlsplit(page.url).query)["thread"][0]


def panel(page, key):
    return page.locator(f'.mg-state section[data-key="{key}"]')


@pytest.mark.parametrize("with_model", [True, False], ids=["model", "no-model"])
def test_five_skills_two_threads_and_a_restart(start_app, endpoint, page, with_model):
    app = start_app(**(endpoint.env if with_model else {}))
    endpoint.queue({"reply": "おつかれさまです。", "emotion": "tired"}, {"artist": "スピッツ", "song": "チェリー"})
    page.goto(app.url)
    expect(page.locator(".mg-options.tiles button").first).to_be_visible()
    expect(page.get_by_text("Working without a chat model")).to_have_count(0 if with_model else 1)

    for text, intent, key, shown in [
        ("今日はとても疲れました", "talk", "context", "awaiting: music.recommend"),
        ("うん", "music.recommend", "recommended_tracks", " · "),
        ("トヨタってどんな会社？", "company.rating", "companies_discussed", "トヨタ"),
        ("How is Sony as an employer?", "company.rating", "companies_discussed", "ソニー"),
        ("どっちがいい？", "company.comparison", "messages", "10/20"),
        ("作业ddl是明晚", "kadai.reminder", "kadai_list", "作业"),
    ]:
        expect(say(page, text).locator(".mg-translation").first).to_be_visible()
        expect(panel(page, "intent").locator(".mg-chip.accent")).to_have_text(intent)
        expect(panel(page, key)).to_contain_text(shown)
        expect(panel(page, key)).to_have_class("changed")
    expect(turn(page, 2).get_by_role("link", name=re.compile("Search|Spotify|Apple")).first).to_be_visible()
    expect(turn(page, 5).locator("table").first).to_contain_text("ソニー")
    assert bool(endpoint.requests) == with_model
    first = thread_in_url(page)

    page.get_by_role("button", name="New thread").click()
    expect(replies(page)).to_have_count(0)
    if with_model:
        endpoint.queue(Answer({"reply": LONG}, hold=(hold := threading.Event())))
        send(page, "こんにちは")
        expect(page.locator(".mg-live")).to_contain_text("はじめの部分です。")
        app.restart(kill=True)
        hold.set()
        page.reload()
        page.get_by_role("button", name="Resume").click()
    else:
        say(page, "こんにちは")
        app.restart()
        page.reload()
    expect(replies(page).get_by_role("button", name="Regenerate")).to_have_count(1)
    sidebar_thread(page, "今日はとても疲れました").click()
    expect(replies(page)).to_have_count(6)
    expect(panel(page, "companies_discussed")).to_contain_text("トヨタ")
    assert thread_in_url(page) == first and "Traceback" not in app.log


def test_text_stands_as_written_and_loads_nothing(app, endpoint, page):
    typed = "やあ a -> b -- c :smile: :red[x] **d** $1 $2\n<b>e</b> &amp; <img src=x>"
    image = f"{app.url}/never-fetched.png"
    reply = f"これは**「敬語」**です。年収300~400万、残業10~20時間。![図]({image})"
    endpoint.queue({"reply": reply, "reply_translation": f"![图]({image})"})
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(app.url)
    shown = say(page, typed).locator(".mg-reply").first

    assert page.locator(".mg-asked").inner_text() == typed
    expect(shown.locator("strong")).to_have_text("「敬語」")
    expect(shown).to_have_text("これは「敬語」です。年収300~400万、残業10~20時間。図")
    expect(shown.locator("a")).to_have_attribute("href", image)
    expect(page.locator(".mg-options.list .mg-option")).to_contain_text("やあ a -> b -- c :smile: :red[x] **d** $")
    assert [url for url in requested if "never-fetched" in url or url.endswith("/x")] == []
    assert {urlsplit(url).hostname for url in requested if url.startswith("http")} == {"127.0.0.1"}

    say(page, "你好，今天天气很好")
    expect(shown).to_have_attribute("lang", "ja")
    expect(turn(page, 2).locator(".mg-asked .mg-text")).to_have_attribute("lang", "zh")
    expect(turn(page, 2).locator(".mg-translation").first).to_have_attribute("lang", "zh")

    box(page).fill("かんじ")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        box(page).dispatch_event("keydown", {"key": "Enter", "bubbles": True, **composing})
    say(page, "漢字は楽しいです")
    expect(page.locator(".mg-asked")).to_have_text([re.compile("やあ"), re.compile("你好"), "漢字は楽しいです"])


def test_a_reply_survives_clicks_switches_and_a_reload(app, endpoint, page):
    other = app.chat("こんばんは")["session_id"]
    hold = threading.Event()
    endpoint.queue({"reply": "最初の返事です。"}, Answer({"reply": LONG}, hold=hold))
    page.goto(app.url)
    say(page, "こんにちは")
    send(page, "元気です")
    expect(page.locator(".mg-live")).to_contain_text("はじめの部分です。")
    expect(page.locator(".mg-path")).to_contain_text("running: talk")
    expect(page.locator(".mg-reply", has_text="最初の返事です。")).to_have_count(1)

    turn(page, 1).get_by_role("button", name="Pin").first.click()
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    sidebar_thread(page, "こんばんは").click()
    expect(page.locator(".mg-asked")).to_have_text(["こんばんは"])
    sidebar_thread(page, "こんにちは").click()
    expect(page.locator(".mg-live")).to_be_visible()
    page.reload()
    expect(page.locator(".mg-live")).to_contain_text("はじめの部分です。")
    turn(page, 2).get_by_role("button", name="Edit").click()
    (editor := page.get_by_role("dialog").get_by_role("textbox")).fill("楽しい")
    hold.set()
    settle(page)
    expect(page.locator(".mg-reply")).to_have_text(["最初の返事です。", LONG])
    assert len(app.api.get(f"/threads/{other}").json()["messages"]) == 2
    assert [said(request) for request in endpoint.asking_for("reply")].count("元気です") == 1

    expect(editor).to_have_value("楽しい")
    page.get_by_role("dialog").get_by_role("button", name="Send").dblclick()
    expect(page.locator(".mg-asked")).to_have_text(["こんにちは", "楽しい"])
    settle(page)
    turn(page, 2).get_by_role("button", name="Regenerate").dblclick()
    expect(turn(page, 2).locator(".mg-version")).to_have_text(["2/2", "2/2"])
    settle(page)
    page.get_by_role("button", name="Previous version").first.click()
    expect(page.locator(".mg-version")).to_have_text(["1/2"])
    expect(sidebar_thread(page, "こんにちは")).to_have_count(1)
    page.get_by_role("button", name="Delete", exact=True).first.click()
    expect(page.get_by_role("dialog")).to_contain_text("All 3 versions")
    page.get_by_role("button", name="Delete thread").click()
    expect(page.locator(".mg-welcome")).to_be_visible()
    assert [thread["thread_id"] for thread in app.api.get("/threads").json()["threads"]] == [other]


def test_stop_retry_and_a_message_that_is_too_long(app, endpoint, page):
    hold = threading.Event()
    endpoint.queue(Answer({"reply": LONG}, hold=hold), Answer(status=401), {"reply": "三度目の正直です。"})
    page.goto(app.url)
    send(page, "こんにちは")
    expect(page.locator(".mg-live")).to_contain_text("はじめの部分です。")
    page.locator(".st-key-stop button").click()
    expect(page.get_by_text("Stopped before it replied.")).to_be_visible()
    hold.set()
    page.get_by_role("button", name="Retry").click()
    expect(turn(page, 1).get_by_role("alert")).to_contain_text("refused the API key")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".mg-reply")).to_have_text(["三度目の正直です。"])
    expect(page.locator(".mg-asked")).to_have_count(1)

    endpoint.queue({"reply": "A gentle and calming song for you."}, {"reply": "何ラーメンでしたか？"})
    reply = say(page, "きのうラーメンを食べました")
    expect(reply).to_contain_text("It was in the wrong language.")
    expect(reply).not_to_contain_text("gentle")
    reply.get_by_role("link", name="Inspect").click()
    expect(page.locator(".mg-card", has_text="Whole reply dropped")).to_contain_text("A gentle and calming song")
    page.go_back()
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".mg-reply").last).to_have_text("何ラーメンでしたか？")

    settle(page)
    send(page, "あ" * 20_001)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 20,000")
    expect(box(page)).to_have_value("あ" * 20_001)


def test_ten_turns_in_two_tabs(app, endpoint, browser):
    endpoint.script = lambda request: {"reply": f"返事：{said(request)}"}
    tabs = [new_page(browser), new_page(browser)]
    for tab in tabs:
        tab.goto(app.url)
    for number in range(10):
        text = f"こんにちは、楽しいですね{number}"
        expect(say(tabs[number % 2], text)).to_contain_text(f"返事：{text}")


def test_fast_switching_rename_search_and_deleting_all(app, page):
    threads = {title: app.chat(title)["session_id"] for title in ("おはよう", "こんばんは")}
    page.goto(app.url)
    drafts = {None: "new draft", "おはよう": "朝の下書き", "こんばんは": ""}
    for title, draft in drafts.items():
        if title:
            sidebar_thread(page, title).click()
        expect(page.locator(".mg-title")).to_have_text(title or "")
        expect(box(page)).to_have_value("")
        box(page).fill(draft)
    for title in ("おはよう", None):
        page.go_back()
        expect(page.locator(".mg-title")).to_have_text(title or "")
        expect(box(page)).to_have_value(drafts[title])

    for _ in range(10):
        for title in threads:
            sidebar_thread(page, title).click()
    send(page, "元気です")
    expect(page.locator(".mg-asked")).to_have_text(["こんばんは", "元気です"])
    settle(page)
    assert [len(app.api.get(f"/threads/{each}").json()["messages"]) for each in threads.values()] == [2, 4]

    page.get_by_role("button", name="Rename").click()
    page.get_by_role("textbox", name="Title").fill("面接 :smile: *a*")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".mg-title")).to_have_text("面接 :smile: *a*")
    titles = page.locator(".mg-options.list .mg-option")
    for query, found in (("面接", ["面接 :smile: *a*"]), ("", ["面接 :smile: *a*", "おはよう"])):
        page.get_by_placeholder("Search threads").fill(query)
        page.get_by_placeholder("Search threads").press("Enter")
        expect(titles).to_have_text(found)

    for left in (1, 0):
        titles.first.hover()
        page.get_by_role("button", name="Delete", exact=True).first.click()
        page.get_by_role("button", name="Delete thread").click()
        expect(titles).to_have_count(left)
    expect(page.get_by_text("No threads yet.")).to_be_visible()
    say(page, "こんにちは")

    for shown in (0, 1):
        page.get_by_text("State", exact=True).click()
        expect(page.locator(".mg-state")).to_have_count(shown)
        if not shown:
            page.reload()
            expect(page.get_by_role("switch", name="State")).not_to_be_checked()


@pytest.mark.parametrize(("locale", "inspect"), [("ja-JP", "中を見る"), ("zh-CN", "查看过程")])
def test_a_phone_in_the_browsers_language(app, browser, locale, inspect):
    page = new_page(browser, locale=locale, viewport={"width": 390, "height": 800}, color_scheme="dark")
    page.goto(f"{app.url}/?thread=gone")
    expect(page.locator(".mg-alert.warn")).to_be_visible()
    page.locator(".mg-options.tiles button").first.click()
    expect(page.get_by_role("link", name=inspect)).to_be_in_viewport()
    expect(page.locator("html")).to_have_attribute("lang", locale[:2])
    assert page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    page.locator(".mg-handle summary").click()
    expect(panel(page, "intent")).to_be_in_viewport()
    expect(panel(page, "intent").locator("p")).not_to_contain_text(re.compile("[a-z]{3}"))
    page.locator(".mg-handle summary").click()
    expect(panel(page, "messages")).not_to_be_in_viewport()
    page.get_by_test_id("stExpandSidebarButton").click()
    page.locator(".st-key-new-thread button").click()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_a_file_is_refused_with_its_cause_and_another_becomes_a_preview(app, endpoint, page):
    def attach(name, content, text):
        page.locator('[data-testid="stChatInput"] input[type="file"]').set_input_files(
            {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        )
        box(page).fill(text)
        page.get_by_test_id("stChatInputSubmitButton").click()

    page.goto(app.url)
    attach("scan.pdf", pdf(None), "What is due?")
    expect(page.locator(".mg-alert")).to_contain_text("It is a scan")
    expect(box(page)).to_have_value("What is due?")

    endpoint.queue({"course": "統計学", "due": [{"mark": 1, "title": "期末試験"}]})
    attach("<b>シラバス.pdf", pdf("シラバス\n科目名：統計学\n期末試験 2099年1月29日"), "")
    expect(turn(page, 1).locator(".mg-file summary")).to_contain_text("<b>シラバス.pdf")
    expect(turn(page, 1)).to_contain_text("期末試験")
    settle(page)
    turn(page, 1).get_by_role("button", name="Save").click()
    expect(turn(page, 2).locator(".mg-dues")).to_contain_text("統計学")
    turn(page, 2).get_by_role("button", name="Undo").click()
    expect(turn(page, 3)).to_be_visible()
