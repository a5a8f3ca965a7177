import zipfile

from playwright.sync_api import expect

from tests.support.app import eventually
from tests.support.browser import settle

ODD = "the code is **<b>7</b>** :red[x] $1~2$"


def test_facts_and_messages_are_searched_edited_and_forgotten(start_app, page):
    app = start_app()
    said = ["I live in Sendai", "I moved to Osaka", f"Remember that {ODD}", "明日の面接対策", "映画を見ました"]
    for user, texts in (("local", said), ("bob", ["I study law", "面接は秘密です"])):
        body = {"user_id": user, "messages": [{"role": "user", "content": text} for text in texts]}
        app.api.post("/threads/import", json=body).raise_for_status()
    # The page may run again when the tool server is up, which would close a dialog.
    eventually(lambda: app.api.get("/health").json()["servers"]["madoguchi"]["status"] == "ready")
    page.goto(f"{app.url}/memory")
    facts, hits = (page.locator(f'[class*="st-key-memory-{kind}-"]') for kind in ("fact", "hit"))
    dialog = page.get_by_role("dialog")
    expect(facts).to_contain_text([ODD, "before: I live in Sendai"])
    expect(facts).to_have_count(2)

    settle(page)
    facts.last.get_by_role("button", name="Edit").click()
    dialog.get_by_role("textbox").fill(" ")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("between 1 and 300")
    dialog.get_by_role("textbox").fill("I live in Kobe")
    dialog.get_by_role("button", name="Save").click()
    expect(facts.last).to_contain_text("I live in Kobe")
    expect(dialog).to_have_count(0)

    settle(page)
    facts.first.get_by_role("button", name="Forget").click()
    dialog.get_by_role("button", name="Forget").click()
    expect(facts).to_have_count(1)
    expect(dialog).to_have_count(0)

    search = page.get_by_placeholder("Search memory")
    search.fill("面接")
    search.press("Enter")
    expect(hits).to_have_count(1)
    expect(hits).to_contain_text("明日の面接対策")
    settle(page)
    hits.get_by_role("button", name="Forget").click()
    dialog.get_by_role("button", name="Forget").click()
    expect(page.get_by_text("No message matches")).to_be_visible()
    assert app.api.get("/memory/search", params={"q": "面接"}).json()["results"] == []

    page.goto(f"{app.url}/settings")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all").click()
    assert "data/memory_facts.json" in zipfile.ZipFile(download.value.path()).namelist()
    settle(page)
    page.get_by_role("button", name="Erase everything").click()
    expect(dialog.get_by_role("button", name="Erase everything")).to_be_disabled()
    dialog.get_by_text("I understand").click()
    dialog.get_by_role("button", name="Erase everything").click()
    expect(page.get_by_text("Your data has been erased.")).to_be_visible()
    left = [len(app.api.get("/threads", params={"user_id": user}).json()["threads"]) for user in ("local", "bob")]
    assert left == [0, 1]
