"""A long thread: time a turn, bytes stored, and opening it in Chromium."""

import asyncio
import random
import time
from argparse import Namespace
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, expect

from agent.storage.database import open_database
from agent.storage.threads import new_thread
from tests.support.app import App
from tests.support.browser import chromium, new_page, settle

from .rig import diary, madoguchi, megabytes, model, since, streamed_turn
from .rivals import usual

CHARACTERS = 200
AROUND = 10


def growth(folder: Path, arguments: Namespace) -> None:
    """The model answers at once here, and the time of its calls is taken off."""
    chance, count = random.Random(3), arguments.turns
    marks = (count // 4, count // 2, count)
    with model(0, CHARACTERS) as env:
        with madoguchi(folder / "long", env) as app:
            times, sizes = [], {}
            for number in range(1, count + 1):
                whole = streamed_turn(app, diary(chance, CHARACTERS), "long")[1]
                made = app.api.get(f"/threads/long/turns/{number}").json()["model_calls"]
                times.append(whole - sum(call["ms"] for call in made if call["purpose"] not in ("summary", "memory")))
                if number in marks:
                    sizes[number] = megabytes(app.folder / "home")
            _report("Madoguchi", times, sizes)
            _opening(app)
        asyncio.run(_usual_growth(folder / "long-usual", env, marks))


async def _usual_growth(folder: Path, env: dict[str, str], marks: tuple[int, ...]) -> None:
    chance, times, sizes = random.Random(3), [], {}
    async with usual(folder, env) as rival:
        for number in range(1, marks[-1] + 1):
            times.append((await rival.turn(diary(chance, CHARACTERS)))[1])
            if number in marks:
                sizes[number] = megabytes(folder)
    _report("usual design (model calls included)", times, sizes)


def _report(name: str, times: list[float], sizes: dict[int, float]) -> None:
    early, late = median(times[20 - AROUND : 20 + AROUND]), median(times[-2 * AROUND :])
    print(f"{name}: turn 20 {early:.0f} ms, turn {len(times)} {late:.0f} ms ({late / early:.2f}x)")
    print(f"{name}: " + ", ".join(f"{size:.1f} MB at {turns}" for turns, size in sizes.items()))


def _opening(app: App) -> None:
    short = app.api.post("/threads/long/fork", json={"turn": 10}).json()["thread_id"]
    with chromium() as browser:
        for name, path, shown in (("thread", "", ".mg-reply"), ("inspector", "inspector", ".mg-fates")):
            few, many = (_open(browser, f"{app.url}/{path}?thread={each}", shown) for each in (short, "long"))
            print(f"opening the {name}: 10 turns {few:.0f} ms, all {many:.0f} ms ({many / few:.2f}x)")
        db, times = open_database(f"sqlite:///{app.folder / 'home' / 'madoguchi.db'}"), []
        for numbers in (range(2, 50), range(50, 5000)):
            with db.begin() as connection:
                for number in numbers:
                    connection.execute(new_thread("local", f"filler-{number}", f"会話 {number}"))
            times.append(_open(browser, app.url, ".mg-options.list .mg-option"))
        print(f"the sidebar: 50 threads {times[0]:.0f} ms, 5,000 {times[1]:.0f} ms ({times[1] / times[0]:.2f}x)")


def _open(browser: Browser, url: str, shown: str) -> float:
    page, times = new_page(browser), []
    for _ in range(6):
        page.goto("about:blank")
        began = time.perf_counter()
        page.goto(url)
        page.wait_for_function("shown => document.querySelector(shown)", arg=shown)
        times.append(since(began))
        settle(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    page.context.close()
    return median(times[1:])
