"""How far a lesson reaches: the paraphrases that it takes, and the other messages that it should leave alone.

python benchmarks/lessons.py [intents.dev.jsonl] [--show]

Each row of data/lessons.jsonl is one user's only lesson. A file of unrelated messages is tried against all of them.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent))

from agent.graph import load_skills
from agent.models.embeddings import Embedder
from agent.router import Router
from agent.router.taught import Matcher, lesson_id
from agent.settings import Settings
from agent.storage.lessons import Lesson

KINDS = {"close": "close paraphrases", "loose": "loose paraphrases", "other": "look-alikes with another request"}


def read(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]


def report(matcher: Matcher, unrelated: list[str], show: bool) -> None:
    rows = read(Path(__file__).parent / "data" / "lessons.jsonl")
    lessons = [Lesson(lesson_id(row["text"]), row["text"], row["intent"], None, None, 0) for row in rows]
    tried = {
        name: [(text, [lesson]) for row, lesson in zip(rows, lessons, strict=True) for text in row[kind]]
        for kind, name in KINDS.items()
    }
    for name, cases in (tried | {"unrelated": [(text, lessons) for text in unrelated]}).items():
        taken = [text for text, among in cases if matcher.closest(text, among)]
        print(f"  {name:<34} {len(taken)} of {len(cases)} taken")
        for text, _ in cases if show else ():
            if (text in taken) != ("paraphrases" in name):
                print(f"    {text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path, nargs="?", help="JSON lines with text")
    parser.add_argument("--show", action="store_true", help="list the mistakes")
    arguments = parser.parse_args()
    unrelated = [row["text"] for row in read(arguments.file)] if arguments.file else []
    for title, embeddings in (("N-grams alone", "off"), ("N-grams and embeddings", "on")):
        with tempfile.TemporaryDirectory() as home:
            embedder = Embedder(Settings({**os.environ, "MADOGUCHI_HOME": home, "MADOGUCHI_EMBEDDINGS": embeddings}))
            embedder.start()
            try:
                if embedder.wait() != (embeddings == "on"):
                    sys.exit(f"No embeddings: {embedder.problem}")
                print(title)
                report(Router(load_skills(), embedder).matcher, unrelated, arguments.show)
            finally:
                embedder.close()


if __name__ == "__main__":
    main()
