"""Evidence recall@10 on LoCoMo (Maharana et al. 2024), and the speed of a search, through import and search.

python -m benchmarks.memory memory.conversations.json memory.dev.jsonl [--no-embeddings] [--messages 10000]
"""

import argparse
import json
import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from agent.assistant import Assistant
from agent.settings import Settings

TUNED_ON = {"conv-26", "conv-41", "conv-43"}


def messages_of(sample: dict[str, Any]) -> list[dict[str, str]]:
    talk = sample["conversation"]
    sessions = sorted((int(key[8:]), said) for key, said in talk.items() if re.fullmatch(r"session_\d+", key))
    return [
        {
            "role": "user" if turn["speaker"] == talk["speaker_a"] else "assistant",
            "content": turn["text"],
            "name": turn["speaker"],
            "id": turn["dia_id"],
        }
        for _, said in sessions
        for turn in said
    ]


def load(assistant: Assistant, user: str, messages: list[dict[str, str]]) -> None:
    assistant.import_thread(user, json.dumps({"messages": messages}).encode())
    while assistant.embedder.status == "ready" and assistant.memory.totals(user).unembedded:
        assistant.memory.index(user, True)


def accuracy(assistant: Assistant, talks: dict[str, list[dict[str, str]]], questions: list[dict[str, Any]]) -> None:
    for user, messages in talks.items():
        load(assistant, user, messages)
    groups: dict[str, list[tuple[float, bool]]] = {}
    for row in questions:
        user, evidence = row["sample_id"], set(row["evidence"])
        found = {hit.id for hit in assistant.memory.search(user, row["question"], 10)}
        prompt = {hit.id for hit in assistant.memory.recall(user, row["question"]).hits}
        for group in ("all", "tuned on" if user in TUNED_ON else "held out", f"category {row['category']}"):
            groups.setdefault(group, []).append((len(found & evidence) / len(evidence), bool(prompt & evidence)))
    print(f"{'':12} questions  recall@10  evidence in the prompt")
    for group, results in sorted(groups.items()):
        recall, in_prompt = map(statistics.fmean, zip(*results, strict=True))
        print(f"{group:12} {len(results):9} {recall:10.3f} {in_prompt:10.3f}")


def timed(name: str, call: Callable[[str], object], queries: Sequence[str]) -> None:
    times = []
    for query in queries:
        start = time.perf_counter()
        call(query)
        times.append((time.perf_counter() - start) * 1000)
    print(f"{name}: median {statistics.median(times):.1f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.1f} ms")


def speed(assistant: Assistant, talks: dict[str, list[dict[str, str]]], queries: list[str], size: int) -> None:
    said = [message for messages in talks.values() for message in messages]
    # Repeats stand together, so that the embedder's cache shortens the import. Each is still searched on its own.
    load(assistant, "many", [said[n * len(said) // size] | {"id": str(n)} for n in range(size)])
    print(f"at {assistant.memory.totals('many').messages:,} messages")
    timed("search, embedding the query", lambda query: assistant.memory.search("many", query, 10), queries)
    timed("recall, query already embedded", lambda query: assistant.memory.recall("many", query), queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conversations", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--no-embeddings", action="store_true")
    parser.add_argument("--messages", type=int, default=10_000, help="for the speed test; 0 skips it")
    options = parser.parse_args()
    talks = {sample["sample_id"]: messages_of(sample) for sample in json.loads(options.conversations.read_bytes())}
    questions = [json.loads(line) for line in options.questions.read_text("utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as home:
        env = {name: value for name, value in os.environ.items() if not name.endswith(("DATABASE_URL", "POINT_URL"))}
        env |= {"MADOGUCHI_HOME": home, "MADOGUCHI_WEB": "off", "MADOGUCHI_MODEL": "none"}
        env["MADOGUCHI_EMBEDDINGS"] = "off" if options.no_embeddings else "on"
        with Assistant(Settings(env)) as assistant:
            if not options.no_embeddings and not assistant.embedder.wait():
                raise SystemExit("The embedding model is not available. Use --no-embeddings.")
            accuracy(assistant, talks, [row for row in questions if row["evidence"]])
            if options.messages:
                speed(assistant, talks, [row["question"] for row in questions[:200]], options.messages)


if __name__ == "__main__":
    main()
