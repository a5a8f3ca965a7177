import re
import threading

from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from tests.models.hub import Hub
from tests.support.browser import send, settle
from tests.support.endpoint import Answer

KEY = "sk-typed-into-the-page"


def select(page, label, option):
    settle(page)
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_an_owner_cancels_the_download_connects_a_provider_and_sets_preferences(
    start_app, endpoint, page, tmp_path, request
):
    hub = Hub()
    request.addfinalizer(hub.close)
    hub.files["a/b/model.gguf"], hub.hold = bytes(4_000_000), threading.Event()
    cache = tmp_path / "cache"
    app = start_app(MADOGUCHI_MODEL="", MADOGUCHI_GGUF="a/b/model.gguf", MADOGUCHI_CACHE=cache, **hub.env)
    page.goto(f"{app.url}/settings")
    expect(page.get_by_text("2 / 4 MB")).to_be_visible()
    press(page, "Cancel download")
    expect(page.get_by_role("button", name="Download or resume")).to_be_visible()

    select(page, "Provider", "Other")
    page.get_by_label("Base URL", exact=True).fill(endpoint.url)
    page.get_by_label("Model", exact=True).fill("**my-model**")
    page.get_by_label("API key", exact=True).fill(KEY)
    endpoint.queue(Answer(status=401))
    press(page, "Test connection")
    expect(page.get_by_text("The API key was refused")).to_be_in_viewport()
    press(page, "Test connection")
    expect(page.get_by_text("**my-model** answered.")).to_be_in_viewport()
    press(page, "Save")
    expect(page.get_by_text("Using **my-model**")).to_be_visible()
    settle(page)
    expect(page.get_by_label("API key", exact=True)).to_have_value("")
    assert app.api.get("/health").json()["model"] == "**my-model**"

    expect(page.get_by_role("combobox", name="Listed models")).to_be_visible()
    expect(page.get_by_text("The provider does not list")).to_have_count(0)  # it has answered, so it has not ended
    select(page, "Listed models", "scripted")
    expect(page.get_by_label("Model", exact=True)).to_have_value("scripted")
    gone = Answer("The model does not exist.", status=404)
    endpoint.script = lambda request: gone if request["model"] != "scripted" else None
    page.goto(app.url)
    send(page, "こんにちは")
    expect(page.get_by_text("Settings can switch to scripted.").first).to_be_visible()
    assert app.api.get("/health").json()["model"] == "**my-model**"
    press(page, "Switch to it")
    expect(page.get_by_text("Switched to scripted.")).to_be_visible()

    page.goto(f"{app.url}/settings")
    expect(page.get_by_text("about 20 model calls")).to_be_visible()
    threads = app.api.get("/threads").json()
    press(page, "Check this model")
    expect(page.get_by_text("Checking scripted")).to_be_visible()
    expect(page.get_by_text(re.compile(r"scripted passed \d+ of 12 turns"))).to_be_visible(timeout=180_000)
    expect(page.locator("summary", has_text="Economics quiz due January 21")).to_contain_text("Passed")
    expect(page.locator("summary", has_text="Why was the bit")).not_to_contain_text("Passed")
    assert app.api.get("/threads").json() == threads

    page.get_by_text("N2", exact=True).click()
    select(page, "Time zone", "Asia/Shanghai")
    page.get_by_text("Speak slowly").click()
    settle(page)
    page.get_by_text("日本語", exact=True).click()
    expect(page.get_by_role("heading", name="チャットモデル")).to_be_visible()
    expect(page.get_by_role("combobox", name="プロバイダー")).to_have_value("その他（OpenAI 互換）")
    settle(page)
    page.get_by_text("すべて", exact=True).click()
    settle(page)

    page.reload()
    for chosen in ("すべて", "丁寧", "N2"):
        expect(page.get_by_role("radio", name=chosen)).to_be_checked()
    expect(page.get_by_role("combobox", name="タイムゾーン")).to_have_value("Asia/Shanghai")
    expect(page.get_by_role("switch", name="ゆっくり読む")).to_be_checked()
    app.chat("こんにちは")
    assert "JLPT N2" in endpoint.requests[-1]["messages"][0]["content"]
    holders = [file.name for file in app.folder.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]
    assert holders == ["model.json"]
    assert KEY not in page.content()


def test_only_an_admin_is_offered_the_model(model_assistant, monkeypatch):
    def page_of(assistant):
        from pages import settings
        from pages.widgets import session

        session.begin(assistant)
        settings.render()

    for admin in (True, False):
        monkeypatch.setattr("pages.settings.is_admin", lambda admin=admin: admin)
        drawn = AppTest.from_function(page_of, args=(model_assistant,), default_timeout=60).run()
        assert not drawn.exception
        assert [box.label for box in drawn.selectbox] == ["Provider"] * admin + ["Time zone"]
        assert ("Check this model" in [button.label for button in drawn.button]) == admin
