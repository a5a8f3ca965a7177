"""Research, the Knowledge page and approvals in the real app."""

from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from tests.skills.research.scripts import diary_config, follow
from tests.skills.research.web_mock import OFFICIAL, RULE, Web
from tests.support.app import eventually
from tests.support.browser import replies, settle

IMAGE = "https://images.example/pixel.png"


def test_research_notes_and_approvals(start_app, page, endpoint, tmp_path):
    env, diary = diary_config(tmp_path)
    outside = []
    with closing(Web()) as web:
        app = start_app(**env, **web.env, **endpoint.env)
        page.route(
            lambda url: not url.startswith((app.url, "data:", "blob:")), lambda r: (outside.append(r), r.abort())
        )
        title = f"![写真]({IMAGE}) <img src={IMAGE}> :smile:"
        web.pages[OFFICIAL] = (title, f'![写真]({IMAGE})<img src="{IMAGE}">\n{"あ" * 60}。{RULE}')
        search, read = ("search_web", {"query": "アルバイト"}), ("extract_urls", {"urls": [OFFICIAL]})
        follow(endpoint, [search], [read], f"週28時間までです[1]。![写真]({IMAGE})", translation=f"![x]({IMAGE})")
        app.chat("留学生のアルバイトについて調べて", "research")
    page.goto(f"{app.url}/?thread=research")
    reply = replies(page)
    expect(reply.get_by_role("link", name=title)).to_have_attribute("href", OFFICIAL)
    expect(reply).to_contain_text("Reliability 0.85")

    page.goto(f"{app.url}/knowledge")
    notes = page.locator(".mg-note")
    page.get_by_text("Read the text").click()
    page.get_by_role("button", name="Add a note").click()
    page.get_by_label("Title").fill("=明日の面接対策")
    page.get_by_label("Note", exact=True).fill("早く寝る")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(notes).to_have_count(2)
    page.get_by_label("Search notes").fill("面接")
    page.get_by_label("Search notes").press("Enter")
    expect(notes).to_have_count(1)
    settle(page)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert '"\'=明日の面接対策"' in Path(download.value.path()).read_text("utf-8-sig")
    page.keyboard.press("Escape")
    page.locator('[class*="st-key-delete-note-"] button').click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("No note contains")).to_be_visible()
    assert outside == []

    def decide(thread, action, **more):
        return app.api.post(f"/threads/{thread}/approval", json={"action": action, **more})

    follow(endpoint, *([("diary__write_entry", {"text": text})] for text in "一二三"), "書きました。")
    eventually(lambda: app.api.get("/health").json()["servers"]["diary"]["status"] == "ready")
    for thread in ("rest", "page"):
        assert app.chat("diaryサーバーに書いて", thread)["status"] == "waiting"
    assert decide("rest", "approve").json()["data"]["approval"]["arguments"] == {"text": "二"}
    app.restart(kill=True)
    assert decide("rest", "approve", user_id="someone-else").status_code == 404
    assert decide("rest", "edit", arguments={"text": "弐"}).json()["status"] == "waiting"
    assert decide("rest", "reject").json()["data"]["report"] == "書きました。"
    assert decide("rest", "approve").status_code == 409
    assert diary.read_text("utf-8").split() == ["一", "弐"]

    page.goto(f"{app.url}/?thread=page")
    arguments = page.get_by_label("Arguments")
    for text, edit, button in [("一", None, "Reject"), ("二", '{"text": "貳"}', "Approve"), ("三", None, "Approve")]:
        expect(arguments.filter(has_text=text)).to_be_visible()
        expect(arguments).to_have_count(1)
        settle(page)
        if edit:
            arguments.fill(edit)
            arguments.blur()
            settle(page)
        page.get_by_role("button", name=button).click()
    expect(replies(page)).to_contain_text("書きました。")
    assert diary.read_text("utf-8").split() == ["一", "弐", "貳", "三"]
