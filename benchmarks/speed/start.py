"""Start to first page, memory, and what an idle tab costs."""

import socket
import sys
import time
from argparse import Namespace
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser

from tests.support.app import App, eventually
from tests.support.browser import chromium, new_page, say

from .rig import madoguchi, model, since

BARE_APP = """
import streamlit as st
from langgraph.graph import StateGraph

st.chat_input()
"""
IDLE_SECONDS = 60


def start(folder: Path, _: Namespace) -> None:
    (script := folder / "bare_app.py").write_text(BARE_APP)
    command = [sys.executable, "-m", "streamlit", "run", str(script), "--server.address=127.0.0.1"]
    bare = App(folder / "bare", [*command, "--browser.gatherUsageStats=false"])
    with model(0) as env, chromium() as browser:
        with madoguchi(folder / "start", env) as app:
            _at_rest(browser, app)
        pairs = [(_first_page(browser, bare), _first_page(browser, app)) for _ in range(5)]
    theirs, ours = (median(column) for column in zip(*pairs, strict=True))
    print(f"start to first page: bare app {theirs:.0f} ms, Madoguchi {ours:.0f} ms ({ours / theirs:.2f}x)")


def _at_rest(browser: Browser, app: App) -> None:
    page = new_page(browser)
    page.goto(app.url)
    for text in (
        "昨日の映画は面白いでした",
        "元気が出る曲をお願い",
        "トヨタとソニーを比べて",
        "来月10日までにレポート",
    ):
        say(page, text)
    time.sleep(10)
    main = psutil.Process(app.process.pid)
    family = [main, *main.children(recursive=True)]
    sizes = [process.memory_info().rss / 1e6 for process in family]
    print(f"memory after four skills: {sum(sizes):.0f} MB resident ({' + '.join(f'{size:.0f}' for size in sizes)})")

    def busy() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in family)

    before = busy()
    page.wait_for_timeout(IDLE_SECONDS * 1000)
    print(f"an idle tab: {(busy() - before) / IDLE_SECONDS:.1%} of one core in all of the app's processes")
    page.context.close()


def _first_page(browser: Browser, app: App) -> float:
    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", app.port)) == 0

    page, began = new_page(browser), time.perf_counter()
    app.launch()
    try:
        eventually(listening)
        page.goto(app.url)
        page.wait_for_function("document.querySelector('[data-testid=stChatInputTextArea]')")
        return since(began)
    finally:
        page.context.close()
        app.stop()
