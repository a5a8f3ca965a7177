"""One turn's time and CPU, model calls a turn, and many people at once."""

import asyncio
import json
import random
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median, quantiles

from tests.support.app import ROOT, App

from .rig import DELAY, busy, checkout, diary, madoguchi, model, rest, streamed_turn
from .rivals import Bare, one_node, usual

WARM, TURNS = 3, 40


def talk(folder: Path, arguments: Namespace) -> None:
    with model(DELAY) as env, madoguchi(folder / "talk", env) as app, asyncio.Runner() as loop:
        for characters in arguments.characters:
            print(f"{characters} characters")
            loop.run(_talk(folder / str(characters), env, app, characters))


async def _talk(folder: Path, env: dict[str, str], app: App, characters: int) -> None:
    chance, bare = random.Random(2), Bare(env)
    times: dict[str, list[tuple[float, ...]]] = {"bare call": [], "usual design": [], "Madoguchi": []}
    async with usual(folder, env) as rival:
        for _ in range(WARM + TURNS):
            text = diary(chance, characters)
            times["bare call"].append(await bare.turn(text))
            times["usual design"].append(await rival.turn(text))
            times["Madoguchi"].append(streamed_turn(app, text, f"talk-{characters}")[:2])
            await asyncio.sleep(1.5 * DELAY)  # the work after a reply would slow the bare call
        asked = "課題の締切を一覧で見せて"
        theirs = median([await rival.tool_turn(asked) for _ in range(3)])
        ours = median(streamed_turn(app, asked, "tools")[1] for _ in range(3))
    limit = [median(column) for column in zip(*times["bare call"][WARM:], strict=True)]
    for name, rows in times.items():
        first, whole = (median(column) for column in zip(*rows[WARM:], strict=True))
        print(f"  {name}: first token {first:.0f} ms ({first / limit[0]:.2f}x)", end=", ")
        print(f"whole {whole:.0f} ms ({whole / limit[1]:.2f}x)")
    print(f"  listing deadlines: usual design {theirs:.0f} ms, Madoguchi {ours:.0f} ms")


def cpu(folder: Path, _: Namespace) -> None:
    async def measure(env: dict[str, str], app: App) -> None:
        chance, theirs = random.Random(3), 0.0
        async with one_node(folder / "one-node", env) as rival:
            for number in range(WARM + TURNS):
                if number == WARM:
                    rest(app)
                    before, theirs = busy(app), 0.0
                streamed_turn(app, text := diary(chance, 40), "cpu")
                began = time.process_time()
                await rival.turn(text)
                theirs += time.process_time() - began
        await asyncio.sleep(2 * DELAY)
        ours, *children = ((spent - before.get(pid, 0)) / TURNS * 1000 for pid, spent in busy(app).items())
        theirs *= 1000 / TURNS
        records = (app.api.get(f"/threads/cpu/turns/{WARM + number + 1}").json() for number in range(TURNS))
        print(f"a one-node graph {theirs:.1f} ms, the app {ours:.1f} ms ({ours / theirs:.2f}x)", end=", ")
        print(f"with {mean(len(record['model_calls']) for record in records):.1f} model calls a turn")
        print(f"its tool server and embeddings: {sum(children):.1f} ms")

    with model(DELAY) as env, madoguchi(folder / "cpu", env) as app:
        asyncio.run(measure(env, app))


def calls(folder: Path, arguments: Namespace) -> None:
    if not arguments.intents:
        print("not measured: name a file of {text, intent} lines with --intents")
        return
    rows = [json.loads(line) for line in arguments.intents.read_text("utf-8").splitlines()]
    counts = []
    with model(0) as env, madoguchi(folder / "calls", env) as app:
        for number, row in enumerate(row for row in rows if row["intent"] != "knowledge.research"):
            app.chat(row["text"], f"t{number}", user_id=f"u{number}")
            turn = app.api.get(f"/threads/t{number}/turns/1", params={"user_id": f"u{number}"}).json()
            counts.append(sum(call["purpose"] != "memory" for call in turn["model_calls"]))
    print(f"Madoguchi: {mean(counts):.2f} model calls before the reply, mean of {len(counts)} utterances")


def crowd(folder: Path, arguments: Namespace) -> None:
    with model(DELAY) as env:
        theirs = _crowd(folder / "release", env, checkout(folder / "source", arguments.release), arguments.release)
        ours = _crowd(folder / "crowd", env, ROOT, "now")
    print(f"p95 against the release's: {ours / theirs:.2f}x")


def _crowd(folder: Path, env: dict[str, str], source: Path, label: str) -> float:
    people, each = 50, 10
    with madoguchi(folder, env, source) as app:

        def person(number: int) -> list[float]:
            chance, name = random.Random(number), f"p{number}"
            return [streamed_turn(app, diary(chance, 40), name, name)[1] for _ in range(each)]

        with ThreadPoolExecutor(people) as pool:
            times = [ms for theirs in pool.map(person, range(people)) for ms in theirs]
        stored = sum(
            len(app.api.get(f"/threads/p{n}", params={"user_id": f"p{n}"}).json()["messages"]) for n in range(people)
        )
    p95 = quantiles(times, n=20)[-1]
    print(f"{label}: {people} people, {each} turns each with no pause: no error, {people * each - stored // 2} lost")
    print(f"  median {median(times):.0f} ms, p95 {p95:.0f} ms")
    return p95
