"""What a model that never stops costs the app and another user: `python -m benchmarks.floods [KIND…]`."""

import json
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psutil

from benchmarks.speed.rig import diary
from tests.models.wire.server import Flood, Server, chunk, fragment, stream
from tests.support.app import App
from tests.support.endpoint import fill, schema_of

MODEL_SECONDS = 0.4
# It asks for repetition, which switches off the check that would end a loop at once.
FLOODED = "こんにちは。もう一度ゆっくり言ってください。"
_BEGUN = chunk(content='{"for_other_skills": [], "nothing_for_me": false, "reply": "はい')
ANSWERS = {
    "spaces": Flood(chunk(content=" "), _BEGUN),
    "phrase": Flood(chunk(content="そうですね。"), _BEGUN),
    "letter": Flood(chunk(content="あ"), _BEGUN),
    "empty": Flood(chunk()),
    "reasoning": Flood(chunk(reasoning_content="Hmm, ")),
    "arguments": Flood(chunk(**fragment("f", '{"a": {}', index=0))),
    "comments": Flood(": ping\n\n"),
    "line": Flood("data: {"),
    "error": Flood("no ", status=400),
}


def answer(flood: Any, request: dict[str, Any]) -> Any:
    if FLOODED in str(request["messages"]):
        return flood
    time.sleep(MODEL_SECONDS)
    return stream(json.dumps(fill(schema_of(request)), ensure_ascii=False))


def long_reply(request: dict[str, Any]) -> str:
    text = json.dumps(fill(schema_of(request)) | {"reply": diary(random.Random(1), 150_000)}, ensure_ascii=False)
    return stream(*(text[at : at + 3] for at in range(0, len(text), 3)))


def another_turn(app: App) -> float:
    began = time.perf_counter()
    app.chat("こんにちは", user_id="other")
    return time.perf_counter() - began


def flooded_turn(app: App) -> tuple[str, float]:
    began = time.perf_counter()
    events = app.api.post("/chat/stream", json={"user_input": FLOODED}).text
    last = json.loads(events.rpartition("data: ")[2])
    return last.get("status") or last["error"], time.perf_counter() - began


def main() -> None:
    server = Server()
    model = {"MADOGUCHI_MODEL": "m", "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "key-0123456789"}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as pool:
        app = App(folder, **model).start()
        try:
            process = psutil.Process(app.process.pid)
            server.answer = lambda _, request: answer(None, request)
            usual = statistics.median(another_turn(app) for _ in range(7))
            talk = server.requests[-1]
            print(f"Another user's usual turn: {usual:.2f} s\n")
            print("| Stream | Ends as | After, s | App's CPU, s | Memory gained, MB | Other's slowest turn, times |")
            print("|---|---|---|---|---|---|")
            for kind in sys.argv[1:] or [*ANSWERS, "long"]:
                sent = ANSWERS.get(kind) or long_reply(talk)
                server.answer = lambda _, request, sent=sent: answer(sent, request)
                cpu, memory = sum(process.cpu_times()[:2]), process.memory_info().rss
                running, turns, peak = pool.submit(flooded_turn, app), [], memory
                while not (turns and running.done()):
                    turns.append(another_turn(app))
                    peak = max(peak, process.memory_info().rss)
                (status, seconds), cpu = running.result(), sum(process.cpu_times()[:2]) - cpu
                gained, slowest = (peak - memory) / 1e6, max(turns) / usual
                print(f"| {kind} | {status} | {seconds:.1f} | {cpu:.1f} | {gained:.0f} | {slowest:.1f} |", flush=True)
        finally:
            app.stop()
            server.close()


if __name__ == "__main__":
    main()
