"""`madoguchi inspect`, from the command to the page."""

import sys

from playwright.sync_api import expect

from tests.storage.foreign.conftest import saver_on
from tests.storage.foreign.graphs import HIDDEN, MARKUP, chat, forked, waiting
from tests.support.app import ROOT
from tests.support.browser import sidebar_thread, view


def test_another_apps_threads_are_browsed_and_followed(start_app, page, tmp_path):
    file, requested = str(tmp_path / "other.db"), []
    page.on("request", lambda request: requested.append(request.url))
    with saver_on(file) as saver:
        forked(saver, "forked")
        chat(saver, "chat")
        command = [sys.executable, "-m", "agent", "inspect", file]
        # It is reached on 127.0.0.1 although Streamlit is told otherwise.
        app = start_app(command, PYTHONPATH=ROOT, STREAMLIT_SERVER_ADDRESS="127.0.0.2")

        page.goto(f"{app.url}/?database={tmp_path / 'another.db'}")
        expect(page.locator(".mg-call")).to_contain_text("Snow, 1 °C")
        for name, box in (("Conversation", ".mg-talk"), ("Changes", ".mg-diff"), ("State", ".mg-values")):
            view(page, name)
            expect(page.locator(box)).to_contain_text("not bold" if name == "State" else MARKUP)
            assert HIDDEN not in page.content()
        view(page, "Bytes")
        expect(page.locator(".mg-table")).to_contain_text("messages")

        sidebar_thread(page, "forked").click()
        page.locator(".mg-outline section.fork button").click()
        expect(page.get_by_role("heading", name="Step 2")).to_be_visible()
        view(page, "Nodes")
        expect(page.locator(".mg-tasks")).to_contain_text("two")

        waiting(saver, "written later")
        sidebar_thread(page, "written later").click()
        expect(page.locator(".mg-alert.warn")).to_contain_text("Send it?")
        expect(page.locator(".mg-outline .subgraph")).to_contain_text("ask: waiting for an answer")
    assert not [url for url in requested if "nowhere" in url]
    assert not (app.folder / "home").exists()
    assert "Traceback" not in app.log
