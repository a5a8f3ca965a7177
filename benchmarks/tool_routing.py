"""How often a request that suits another server's tool reaches the tool loop, and how many other messages go astray.

    python -m benchmarks.tool_routing INTENTS.jsonl    (lines of {"text", "intent"})

It runs the local router with the research skill's hint only, with and without the made-up servers connected.
"""

import argparse
import asyncio
import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from agent.graph import load_skills
from agent.models.embeddings import Embedder
from agent.router import Router
from agent.settings import Settings
from agent.skills.research.replies import INTENT
from agent.tools import ToolInfo


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("intents", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print each message that goes astray")
    arguments = parser.parse_args()
    data = json.loads((Path(__file__).parent / "data" / "tool_requests.json").read_text("utf-8"))
    tools = [
        ToolInfo(f"{server}__{tool}", server, tool, about, {"properties": {"path": {}} if server == "files" else {}})
        for server, described in data["servers"].items()
        for tool, about in described.items()
    ]
    rows = map(json.loads, arguments.intents.read_text("utf-8").splitlines())
    sets = {
        "tool requests": [(text, INTENT) for texts in data["requests"].values() for text in texts],
        "other skills' messages": [(row["text"], row["intent"]) for row in rows if row["intent"] != INTENT],
    }
    embedder = Embedder(Settings.load())
    embedder.start()
    router = Router([s if s.intent == INTENT else replace(s, hint=None) for s in load_skills()], embedder)
    router.warm()
    print("embeddings:", "on" if router.uses_embeddings else "off")

    def route(text: str, connected: list[ToolInfo]) -> str:
        turn: Any = SimpleNamespace(
            text=text, awaited=None, has_model=False, embedder=embedder, tools=lambda: connected
        )
        return asyncio.run(router.route(turn)).intent

    for name, messages in sets.items():
        before, after = ([text for text, intent in messages if route(text, c) != intent] for c in ([], tools))
        total = len(messages)
        print(f"{name}: {total - len(after)} of {total} routed rightly; {total - len(before)} with no server connected")
        if arguments.verbose:
            print(*(f"  {text}" for text in after if name == "tool requests" or text not in before), sep="\n")
    embedder.close()


if __name__ == "__main__":
    main()
