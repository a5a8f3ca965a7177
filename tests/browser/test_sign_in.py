"""Several users: sign-in, the API token, and what each may see."""

import httpx
import pytest
from playwright.sync_api import expect

from agent.assistant import Assistant
from agent.settings import Settings
from tests.support.app import App
from tests.support.browser import box, new_page, say, settle
from tests.support.oidc import Provider

TOKEN = "a-token-for-the-trusted-service"
PRIVATE = "秘密堂"
PAGES = ("", "inspector", "deadlines", "companies", "knowledge", "notebook", "memory", "tools", "settings")


@pytest.fixture
def provider():
    with Provider() as serving:
        yield serving
        serving.shutdown()


@pytest.fixture
def with_sign_in(tmp_path, provider):
    apps = []

    def start(**env):
        apps.append(app := App(tmp_path, MADOGUCHI_ADMINS="Admin@university.example", **env))
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit" / "secrets.toml").write_text(provider.secrets(app.url))
        return app.start()

    yield start
    apps[0].stop()


def signed_in(browser, app, name):
    page = new_page(browser)
    page.goto(f"{app.url}/settings")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Name").press("Enter")
    expect(box(page)).to_be_visible()
    return page


def text_of(page, url):
    page.goto(url)
    page.locator(".stMain h1").first.wait_for(state="attached")
    settle(page)
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    return page.locator("body").inner_text()


def test_one_user_sees_nothing_of_another_on_any_page(with_sign_in, provider, browser):
    app = with_sign_in(MADOGUCHI_API_TOKEN=TOKEN)
    admin = signed_in(browser, app, "admin")
    say(admin, f"覚えておいて、私は{PRIVATE}で働いています")
    thread = admin.url.partition("thread=")[2]
    say(admin, f"来月10日までに{PRIVATE}のレポート")
    say(admin, f"{PRIVATE}のパンはおいしいでした")
    say(admin, f"{PRIVATE}商会は初任給25万円、残業は月20時間")
    with Assistant(Settings(app.env)) as assistant:
        note = {"url": "https://example.org/", "title": PRIVATE, "summary": PRIVATE, "reliability": 0.5}
        assistant.call_tool(f"{provider.url}#admin", "save_search_result", **note)
    admin.goto(f"{app.url}/companies")
    expect(admin.locator(".stMain")).to_contain_text("only you")
    for path in ("deadlines", "knowledge", "notebook", "memory"):
        admin.goto(f"{app.url}/{path}")
        expect(admin.locator(".stMain")).to_contain_text(PRIVATE)
    admin.goto(f"{app.url}/settings")
    expect(admin.get_by_text("Chat model", exact=True)).to_be_visible()
    expect(admin.get_by_role("combobox", name="Provider")).to_be_visible()

    student = signed_in(browser, app, "student")
    seen = {path: text_of(student, f"{app.url}/{path}?thread={thread}&turn=1") for path in PAGES}
    assert [path for path, text in seen.items() if PRIVATE in text] == []
    assert "only you" not in seen["companies"]
    assert "There is no such thread" in seen[""] and "Provider" not in seen["settings"]

    assert app.api.get("/threads").status_code == 401
    assert app.api.get("/threads", headers={"Authorization": "Bearer wrong"}).status_code == 401
    trusted = {"headers": {"Authorization": f"Bearer {TOKEN}"}, "params": {"user_id": f"{provider.url}#admin"}}
    assert [each["thread_id"] for each in app.api.get("/threads", **trusted).json()["threads"]] == [thread]
    assert "Traceback" not in app.log and TOKEN not in app.log


def test_with_sign_in_and_no_token_rest_is_closed(with_sign_in):
    app = with_sign_in()
    refused = app.api.post("/chat", json={"user_input": "こんにちは"})
    assert refused.status_code == 403 and "MADOGUCHI_API_TOKEN" in refused.json()["detail"]
    assert httpx.get(f"{app.url}/_stcore/health", trust_env=False).is_success


def test_a_network_address_without_sign_in_is_refused(tmp_path):
    app = App(tmp_path, STREAMLIT_SERVER_ADDRESS="0.0.0.0").launch()
    try:
        assert app.process.wait(120) == 1
    finally:
        app.stop(kill=True)
    assert "MADOGUCHI_ALLOW_PUBLIC" in app.log and "Traceback" not in app.log


def test_past_the_rate_limit_one_user_gets_429_and_others_do_not(start_app):
    app = start_app(MADOGUCHI_RATE_LIMIT=3)
    answers = [app.api.get("/threads", params={"user_id": name}) for name in "aaaaaab"]
    assert [answers[index].status_code for index in (0, 2, 5, 6)] == [200, 200, 429, 200]
    assert answers[5].headers["Retry-After"] and "3 a minute" in answers[5].json()["detail"]
