"""A turn of users with a long history, against one of users with a short one."""

import json
import random
import time
from argparse import Namespace
from pathlib import Path
from statistics import median

import psutil
import sqlalchemy as sa

from agent.assistant import Assistant
from agent.context.memory.schema import vectors
from agent.models.embeddings import DIMENSIONS
from agent.settings import Settings
from agent.storage.schema import messages
from tests.support.app import App, environment

from .rig import diary, madoguchi, model, streamed_turn

SHORT, ROUNDS = 500, 20


def history(folder: Path, arguments: Namespace) -> None:
    """The model answers at once. Two users of each kind take turns, each in the thread that holds their history."""
    chance, counts = random.Random(4), {"short": SHORT, "long": arguments.messages}
    users = {f"{kind}{number}": kind for number in (1, 2) for kind in counts}
    with Assistant(Settings(environment(folder / "history" / "home"))) as assistant:
        threads = {user: store(assistant, user, counts[kind], chance) for user, kind in users.items()}

    def compare(what: str, rounds: int) -> None:
        costs: dict[str, list[tuple[float, float]]] = {kind: [] for kind in counts}
        for user, kind in list(users.items()) * rounds:
            costs[kind].append(_turn(app, diary(chance, 40), threads[user], user))
        (ms, cpu), (long_ms, long_cpu) = (map(median, zip(*costs[kind], strict=True)) for kind in counts)
        print(f"{what}: {SHORT} messages {ms:.0f} ms, {counts['long']:,} {long_ms:.0f} ms", end="")
        print(f" ({long_ms / ms:.2f}x)", end="")
        print(f"; the app's CPU {cpu:.0f} ms, {long_cpu:.0f} ms ({long_cpu / cpu:.2f}x)", flush=True)

    with model(0) as env, madoguchi(folder / "history", env) as app:
        for _ in range(3):
            _turn(app, diary(chance, 40), "warm", "someone")
        compare("the first turn after a start", 1)
        compare("users alternating", ROUNDS)
        for user in users:
            app.api.delete("/threads/aside", params={"user_id": user}).raise_for_status()
        compare("the first turn after a deletion", 1)
        for user in users:
            (fact,) = app.api.get("/memory/facts", params={"user_id": user}).json()["facts"]
            app.api.delete(f"/memory/facts/{fact['id']}", params={"user_id": user}).raise_for_status()
        compare("the first turn after a Forget", 1)
        compare("later turns", ROUNDS // 4)


def store(assistant: Assistant, user: str, count: int, chance: random.Random) -> str:
    """The vectors are random: real ones would take twenty minutes a user, and cost a turn the same."""
    assistant.chat(user, diary(chance, 40), "aside")
    said = [{"role": ("user", "assistant")[n % 2], "content": diary(chance, 40 + n % 2 * 20)} for n in range(count)]
    said[0]["content"] = "仙台に住んでいます。"
    ((thread, _),) = assistant.imports.take(user, json.dumps({"messages": said}).encode())
    with assistant.db.begin() as connection:
        seqs = connection.scalars(sa.select(messages.c.seq).filter_by(user_id=user)).all()
        rows = [{"seq": seq, "user_id": user, "vector": chance.randbytes(DIMENSIONS)} for seq in seqs]
        connection.execute(vectors.insert(), rows)
    assistant.memory.unload(user)
    assistant.memory.index(user)
    return thread.id


def _turn(app: App, text: str, thread: str, user: str) -> tuple[float, float]:
    """Milliseconds to the answer, and of the app's CPU with the work that follows it."""
    process = psutil.Process(app.process.pid)
    before = sum(process.cpu_times()[:2])
    whole = streamed_turn(app, text, thread, user)[1]
    time.sleep(0.4)
    return whole, (sum(process.cpu_times()[:2]) - before) * 1000
