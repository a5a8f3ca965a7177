"""Another user's turns, while someone sends the costliest input that is allowed."""

import base64
import json
import multiprocessing
import random
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from agent.runtime.validation import MAX_MESSAGE
from tests.support.app import App

from ..growth import costly
from .rig import DELAY, diary, madoguchi, model, rest, since, streamed_turn

Request = tuple[str, bytes]
LEAST_TURNS = 8


def _saying(text: str, **more: object) -> Request:
    return "/chat", json.dumps({"user_input": text[:MAX_MESSAGE], **more}).encode()


def _filled(fragment: str, end: str = "") -> Request:
    return _saying(fragment * ((MAX_MESSAGE - len(end)) // len(fragment)) + end)


def _with_file(content: bytes) -> Request:
    return _saying("締め切りを登録して", file={"name": "a.txt", "content_base64": base64.b64encode(content).decode()})


INPUTS: dict[str, Callable[[], Request]] = {
    "the longest message, a diary": lambda: _saying(diary(random.Random(4), MAX_MESSAGE)),
    "the longest message, of 期限": lambda: _filled("期限 ", "レポートを明日までに提出"),
    "the longest message, of dates": lambda: _filled("1月10日,11日,", "開催の説明会の会社の評判は？"),
    "a text file of 10 MB": lambda: _with_file(costly.long_text_file()),
    "an import of 63 MB of {}": lambda: ("/threads/import", b'{"messages":[' + b"{}," * 21_000_000 + b"{}]}"),
    "an import of 50,000 messages": lambda: ("/threads/import", costly.long_thread()),
}


def _send_again_and_again(url: str, name: str, pipe: Any) -> None:
    """In a process of its own, so that it does not hold up the one that times."""
    path, body = INPUTS[name]()
    pipe.send(None)
    sent: list[tuple[int, float]] = []
    with httpx.Client(base_url=url, timeout=None, trust_env=False, headers={"Content-Type": "application/json"}) as api:
        while not pipe.poll():
            began = time.perf_counter()
            sent.append((api.post(path, content=body, params={"user_id": "heavy"}).status_code, since(began)))
    pipe.send(sent)


def stalls(folder: Path, _: Namespace) -> None:
    chance = random.Random(5)

    def turn(app: App) -> float:
        time.sleep(chance.uniform(0, DELAY))
        return streamed_turn(app, diary(chance, 40), "other", "other")[1]

    roomy = {"MADOGUCHI_CONTEXT_TOKENS": "128000"}  # an unknown model's 8,192 would refuse the longest message
    with model(DELAY) as env, madoguchi(folder / "stalls", env | roomy) as app:
        usual = median(turn(app) for _ in range(2 * LEAST_TURNS))
        print(f"with nobody else: {usual:.0f} ms")
        for name in INPUTS:
            rest(app)
            ours, theirs = multiprocessing.Pipe()
            arguments = (str(app.api.base_url), name, theirs)
            sender = multiprocessing.get_context("spawn").Process(target=_send_again_and_again, args=arguments)
            sender.start()
            ours.recv()
            times = [turn(app) for _ in range(LEAST_TURNS)]
            ours.send(None)
            while not ours.poll():
                times.append(turn(app))
            report(name, ours.recv(), times, usual)
            sender.join()


def report(name: str, sent: Sequence[tuple[object, float]], times: Sequence[float], usual: float) -> None:
    answers, took = zip(*sent, strict=True)
    print(f"{name}: answered {set(answers)} in {median(took) / 1000:.1f} s", end="; ")
    print(f"the other's turn {median(times) / usual:.1f}x, the worst of {len(times)} {max(times) / usual:.1f}x")
