"""How often the router picks the labelled intent with no chat model, and how often it would ask one.

python benchmarks/routing.py intents.dev.jsonl [--show]

Each row is the first message of a thread, and goes through the real router, hints and tool server.
"""

import argparse
import hashlib
import json
import os
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from agent.assistant import Assistant
from agent.preferences import Preferences
from agent.router.decide import Decision
from agent.settings import Settings
from agent.storage.record import Recorder, new_record
from agent.turn import Run, Turn


@dataclass(frozen=True)
class Routed:
    row: dict[str, str]
    decision: Decision
    ms: float

    @property
    def right(self) -> bool:
        return self.decision.route.intent == self.row["intent"]

    @property
    def written(self) -> bool:
        return self.row.get("source") == "model-written"

    @property
    def held_out(self) -> bool:
        """This half was not read while examples were written and the method was tuned. `--show` leaves it out."""
        return hashlib.sha256(self.row["text"].encode()).digest()[0] % 2 == 1


def route_all(rows: list[dict[str, str]], embeddings: str) -> list[Routed]:
    with tempfile.TemporaryDirectory() as home:
        quiet = {"MADOGUCHI_HOME": home, "MADOGUCHI_WEB": "off", "MADOGUCHI_MODEL": "none"}
        with Assistant(Settings({**os.environ, **quiet, "MADOGUCHI_EMBEDDINGS": embeddings})) as assistant:
            router = assistant.engine.router
            router.warm()
            if embeddings == "on" and not router.uses_embeddings:
                sys.exit(f"No embeddings: {assistant.embedder.problem}")
            assistant.chat("local", "トヨタについて教えて")  # waits for the tool server and its list of companies
            routed = []
            for row in rows:
                now = datetime.now(assistant.settings.timezone)
                run = Run("local", "thread", 1, "message", "key", now, Preferences(), Recorder(new_record({})))
                turn = Turn(assistant.engine.services, run, assistant.initial_state() | {"user_input": row["text"]})
                start = time.perf_counter()
                decision = assistant.run(router.decide(turn))
                routed.append(Routed(row, decision, (time.perf_counter() - start) * 1000))
            return routed


def report(routed: list[Routed], show: bool) -> None:
    groups = {
        "all rows": routed,
        "public": [each for each in routed if not each.written],
        "model-written": [each for each in routed if each.written],
        "held-out half": [each for each in routed if each.held_out],
        "held-out, model-written": [each for each in routed if each.held_out and each.written],
        "sure": [each for each in routed if each.decision.sure],
    }
    for name, group in groups.items():
        if group:
            right = sum(each.right for each in group)
            print(f"  {name:<24} {right / len(group):6.1%}  ({right} of {len(group)})")
    print(f"  would ask the model      {1 - len(groups['sure']) / len(routed):6.1%}")
    print(f"  median time              {statistics.median(each.ms for each in routed):.1f} ms")
    for each in routed:
        if show and not each.right and not each.held_out:
            print(f"    {each.row['intent']}: {each.row['text']}  {list(each.decision.route.scores.items())[:2]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path, help="JSON lines with text, intent and source")
    parser.add_argument("--show", action="store_true", help="list the mistakes of the half that is not held out")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.file.read_text("utf-8").splitlines() if line.strip()]
    for title, embeddings in (("N-grams alone", "off"), ("N-grams and embeddings", "on")):
        print(title)
        report(route_all(rows, embeddings), arguments.show)


if __name__ == "__main__":
    main()
