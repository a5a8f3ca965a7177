"""Resident memory of all the app's processes: after every kind of skill, and over many turns."""

import random
import time
from argparse import Namespace
from pathlib import Path
from statistics import linear_regression

import psutil

from tests.support.app import App
from tests.support.browser import chromium, new_page, say, settle

from .rig import diary, madoguchi, model, streamed_turn

A_DAY = (
    "昨日の映画は面白いでした",
    "元気が出る曲をお願い",
    "トヨタとソニーを比べて",
    "来月10日までにレポート",
    "課題の締切を一覧で見せて",
    "「曖昧」の意味と読み方を教えて",
    "先生に欠席のメールを書きたい",
    "面接の練習をしたい",
    "やめる",
    "在留カードの更新について調べて",
    "最近つらくて眠れません",
)
USERS, TURNS_A_THREAD, SAMPLES = 5, 50, 10


def resident(folder: Path, arguments: Namespace) -> None:
    chance, count = random.Random(5), arguments.resident_turns
    with model(0) as env, madoguchi(folder / "resident", env) as app:
        _report("ready", app)
        with chromium() as browser:
            page = new_page(browser)
            page.goto(app.url)
            for text in A_DAY:
                say(page, text)
            _report("after a day's skills in the chat page", app)
            for path in ("inspector", "memory", "settings"):
                page.goto(f"{app.url}/{path}")
                settle(page)
        _report("and the inspector, Memory and Settings", app)
        sizes = {}
        for number in range(1, count + 1):
            user = f"u{number % USERS}"
            streamed_turn(app, diary(chance, 40), f"{user}-{number // (USERS * TURNS_A_THREAD)}", user)
            if number % max(count // SAMPLES, 1) == 0:
                sizes[number] = _report(f"after {number:,} turns", app)
    if len(later := {number: size for number, size in sizes.items() if number >= count / 2}) > 1:
        print(
            f"over the second half: {linear_regression(list(later), list(later.values())).slope * 1000:+.1f} kB a turn"
        )


def _report(when: str, app: App) -> float:
    time.sleep(2)
    main = psutil.Process(app.process.pid)
    sizes = [process.memory_info().rss / 1e6 for process in (main, *main.children(recursive=True))]
    print(f"{when}: {sum(sizes):.0f} MB ({' + '.join(f'{size:.0f}' for size in sizes)})", flush=True)
    return sum(sizes)
