"""How often the research skill's hint finds the right server, and how often it fires on messages meant for others.

python -m benchmarks.tool_routing INTENTS.jsonl    (lines of {"text", "intent"}; needs the embedding model)
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from agent.models.embeddings import Embedder
from agent.settings import Settings
from agent.tool_match import CLOSE, SURE, rank
from agent.tools import ToolInfo


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("intents", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print misses and false alarms")
    arguments = parser.parse_args()
    data = json.loads((Path(__file__).parent / "data" / "tool_requests.json").read_text("utf-8"))
    tools = [
        ToolInfo(f"{server}__{tool}", server, tool, about, {"properties": {"path": {}} if server == "files" else {}})
        for server, described in data["servers"].items()
        for tool, about in described.items()
    ]
    rows = map(json.loads, arguments.intents.read_text("utf-8").splitlines())
    others = [(None, row["text"]) for row in rows if row["intent"] != "knowledge.research"]
    requests = [(server, text) for server, texts in data["requests"].items() for text in texts]
    embedder = Embedder(Settings.load())
    embedder.start()
    print("embeddings:", "on" if embedder.wait(600) else "off")
    results, times = [], []
    for server, text in [*requests, *others]:
        started = time.perf_counter()
        results.append((server, text, rank(text, tools, embedder)[0]))
        times.append(time.perf_counter() - started)
    embedder.close()
    for name, least in [("close", CLOSE), ("sure", SURE)]:
        found = sum(best.tool.server == server and best.score >= least for server, _, best in results)
        false = sum(server is None and best.score >= least for server, _, best in results)
        print(f"{name}: right server for {found} of {len(requests)}; fired on {false} of {len(others)} other messages")
    print(f"median {statistics.median(times) * 1000:.0f} ms a message")
    for server, text, best in results if arguments.verbose else ():
        if server or best.score >= CLOSE - 0.15:
            print(f"{best.score:.2f} {server or '-':9} {best.tool.name:26} {text}")


if __name__ == "__main__":
    main()
