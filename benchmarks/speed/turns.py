"""One turn, model calls a turn, and many people at once."""

import asyncio
import json
import random
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median, quantiles

from .rig import diary, madoguchi, model, streamed_turn
from .rivals import Bare, usual

DELAY = 0.4


def talk(folder: Path, arguments: Namespace) -> None:
    async def measure() -> None:
        chance = random.Random(2)
        times: dict[str, list[tuple[float, ...]]] = {"bare call": [], "usual design": [], "Madoguchi": []}
        with model(DELAY) as env, madoguchi(folder / "talk", env) as app:
            bare = Bare(env)
            async with usual(folder / "talk-usual", env) as rival:
                for _ in range(43):
                    text = diary(chance, arguments.characters)
                    times["bare call"].append(await bare.turn(text))
                    times["usual design"].append(await rival.turn(text))
                    times["Madoguchi"].append(streamed_turn(app, text, "talk")[:2])
                asked = "課題の締切を一覧で見せて"
                theirs = median([await rival.tool_turn(asked) for _ in range(5)])
                ours = median(streamed_turn(app, asked, "tools")[1] for _ in range(5))
        limit = [median(column) for column in zip(*times["bare call"][3:], strict=True)]
        for name, rows in times.items():
            first, whole = (median(column) for column in zip(*rows[3:], strict=True))
            print(f"{name}: first token {first:.0f} ms ({first / limit[0]:.2f}x)", end=", ")
            print(f"whole {whole:.0f} ms ({whole / limit[1]:.2f}x)")
        print(f"listing deadlines: usual design {theirs:.0f} ms, Madoguchi {ours:.0f} ms")

    asyncio.run(measure())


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


def crowd(folder: Path, _: Namespace) -> None:
    people, each = 50, 10
    with model(DELAY) as env, madoguchi(folder / "crowd", env) as app:

        def person(number: int) -> list[float]:
            chance, name = random.Random(number), f"p{number}"
            return [streamed_turn(app, diary(chance, 40), name, name)[1] for _ in range(each)]

        with ThreadPoolExecutor(people) as pool:
            times = [ms for theirs in pool.map(person, range(people)) for ms in theirs]
        stored = sum(
            len(app.api.get(f"/threads/p{n}", params={"user_id": f"p{n}"}).json()["messages"]) for n in range(people)
        )
    print(f"{people} people, {each} turns each with no pause: no error, {people * each - stored // 2} turns lost")
    print(f"median {median(times):.0f} ms, p95 {quantiles(times, n=20)[-1]:.0f} ms")
