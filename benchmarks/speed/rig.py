"""What the measurements share: the loopback model, the running app, and text to say."""

import json
import multiprocessing
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from tests.support.app import ROOT, App, eventually
from tests.support.endpoint import Endpoint, fields_of

DELAY = 0.4

_WHEN = ["昨日", "今朝", "週末", "先週", "夏休みに", "この前", "夕方", "久しぶりに", "去年", "昼休みに"]
_WHO = ["友達と", "一人で", "先輩と", "家族と", "ルームメイトと", "妹と", "隣の人と", "後輩と"]
_WHERE = ["公園", "駅前", "海の近く", "商店街", "山の上", "川沿い", "寮の食堂", "古い神社", "小さな喫茶店", "動物園"]
_WHAT = [
    "散歩しました",
    "写真を撮りました",
    "ラーメンを食べました",
    "猫を見かけました",
    "お茶を飲みました",
    "絵を描きました",
]
_FELT = [
    "楽しかったです",
    "少し寒かったです",
    "人が多かったです",
    "また行きたいです",
    "景色がきれいでした",
    "うれしかったです",
]


def diary(chance: random.Random, length: int) -> str:
    """Everyday Japanese of exactly this length."""
    text = ""
    while len(text) < length:
        when, who, where, what, felt = map(chance.choice, (_WHEN, _WHO, _WHERE, _WHAT, _FELT))
        text += f"{when}{who}{where}で{what}。{felt}。"
    return text[: length - 1] + "。"


def _serve(delay: float, reply_length: int, pipe: Any) -> None:
    endpoint, chance = Endpoint(delay), random.Random(1)

    def script(request: dict[str, Any]) -> dict[str, str] | None:
        endpoint.requests.clear()
        if "intent" in fields_of(request):
            return {"intent": "talk"}
        return {"reply": diary(chance, reply_length), "suggestion": ""} if "reply" in fields_of(request) else None

    endpoint.script = script
    pipe.send(endpoint.env)
    pipe.recv()


@contextmanager
def model(delay: float, reply_length: int = 60) -> Iterator[dict[str, str]]:
    """The variables that point at it. It has a process of its own, so it slows none of the three."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=(delay, reply_length, theirs))
    process.start()
    try:
        yield ours.recv()
    finally:
        ours.send(None)
        process.join()


@contextmanager
def madoguchi(folder: Path, env: dict[str, str], source: Path = ROOT) -> Iterator[App]:
    """The real app, with embeddings and recall on."""
    command = [sys.executable, "-m", "streamlit", "run", str(source / "app.py")]
    app = App(folder, command, **env, MADOGUCHI_EMBEDDINGS="on", MADOGUCHI_RATE_LIMIT=0).start()

    def ready() -> bool:
        health = app.api.get("/health").json()
        assert health["embeddings"] != "unavailable", app.log
        return bool(health["embeddings"] == "ready" and health["servers"]["madoguchi"]["status"] == "ready")

    try:
        eventually(ready, 900)
        rest(app)
        yield app
    finally:
        app.stop()


def checkout(folder: Path, commit: str) -> Path:
    """Of this repository. It runs with today's libraries."""
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", str(ROOT), str(folder)], check=True)
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=folder, check=True)
    return folder


def busy(app: App) -> dict[int, float]:
    """The CPU seconds of the app, then of each of its children, by process id."""
    main, spent = psutil.Process(app.process.pid), {}
    for process in (main, *main.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            spent[process.pid] = sum(process.cpu_times()[:2])
    return spent


def rest(app: App) -> None:
    """Waits for its training and indexing to end."""

    def idle() -> bool:
        before = sum(busy(app).values())
        time.sleep(1)
        return sum(busy(app).values()) - before < 0.05

    eventually(idle, 3600)


def streamed_turn(app: App, text: str, thread: str, user: str = "local") -> tuple[float, float, dict[str, Any]]:
    """Milliseconds to the first token and to the end, over REST; and the answer."""
    body, began, first, kind = {"user_input": text, "session_id": thread, "user_id": user}, time.perf_counter(), 0.0, ""
    with app.api.stream("POST", "/chat/stream", json=body) as response:
        for line in response.iter_lines():
            if line.startswith("event: "):
                kind = line.removeprefix("event: ")
                first = first or (since(began) if kind == "token" else 0)
            elif line.startswith("data: ") and kind in ("done", "error"):
                whole, answer = since(began), json.loads(line.removeprefix("data: "))
    assert kind == "done", f"{response.status_code} {kind}"
    return first, whole, answer


def since(began: float) -> float:
    return (time.perf_counter() - began) * 1000


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6
