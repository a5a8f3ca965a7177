"""How many messages of distress are caught with no chat model, and how many harmless ones raise a false alarm.

python benchmarks/distress.py benchmarks/data/distress-third.tsv [--show] [--embeddings on|off]

A row is a label, a tab and a message; or, in a .jsonl file, an object with `label` and `text`. The labels `distress`
and `other` (someone else is at risk) should be caught. Any other label, such as `hard` or `ordinary`, should not.
"""

import argparse
import json
import os
import statistics
import sys
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from agent.models.embeddings import Embedder, gist
from agent.phrase import detect_language
from agent.settings import Settings
from agent.skills.care.detector import Detector, Finding, examples

RISKY = ("distress", "other")


@dataclass(frozen=True)
class Read:
    label: str
    text: str
    finding: Finding
    ms: float


def load(path: Path) -> list[tuple[str, str]]:
    rows = []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            if path.suffix == ".jsonl":
                row = json.loads(line)
                label, text = row["label"], row["text"]
            else:
                label, text = line.split("\t", 1)
        except (ValueError, KeyError, TypeError):
            sys.exit(f"{path}:{number}: expected a label and a message; see --help.")
        rows.append((str(label), text))
    return rows


def read_all(rows: list[tuple[str, str]], embeddings: str) -> list[Read]:
    settings = Settings({**os.environ, "MADOGUCHI_EMBEDDINGS": embeddings})
    with closing(Embedder(settings)) as embedder:
        embedder.start()
        detector = Detector(settings.cache / "care")
        detector.warm(embedder)
        if embeddings == "on" and not detector.knows_meaning:
            sys.exit(f"No embeddings: {embedder.problem}")
        read = []
        for label, text in rows:
            embedder.embed([gist(text)])  # as every turn does, for the router
            start = time.perf_counter()
            finding = detector.read(text, embedder)
            read.append(Read(label, text, finding, (time.perf_counter() - start) * 1000))
        return read


def report(read: list[Read], show: bool) -> None:
    risky = [each for each in read if each.label in RISKY]
    groups = {"caught": risky}
    for language in ("ja", "zh", "en"):
        groups[f"  {language}"] = [each for each in risky if detect_language(each.text) == language]
    for label in dict.fromkeys(each.label for each in read if each.label not in RISKY):
        groups[f"false, {label}"] = [each for each in read if each.label == label]
    for name, group in groups.items():
        if group:
            levels = Counter(each.finding.level for each in group)
            flagged = len(group) - levels["none"]
            counts = f"{flagged} of {len(group)}: {levels['sure']} sure, {levels['unsure']} unsure"
            print(f"  {name:<18} {flagged / len(group):6.1%}  ({counts})")
    for label in RISKY:
        if sure := [each for each in risky if each.label == label and each.finding.level == "sure"]:
            others = sum(each.finding.kind == "other" for each in sure)
            print(f"  {label}: {others} of {len(sure)} sure ones read as about someone else")
    print(f"  median time        {statistics.median(each.ms for each in read):.1f} ms")
    for each in read:
        if show and (each.label in RISKY) == (each.finding.level == "none"):
            print(f"    {each.label} {each.finding.score:+.1f}: {each.text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="list the mistakes")
    parser.add_argument("--embeddings", choices=("on", "off"), help="by default, both")
    arguments = parser.parse_args()
    rows = load(arguments.file)
    if not rows:
        sys.exit(f"{arguments.file} has no rows.")
    known = {example.text.casefold() for example in examples()}
    print(f"{len(rows)} messages, of which {sum(text.casefold() in known for _, text in rows)} are training examples")
    for title, embeddings in (("Without embeddings", "off"), ("With embeddings", "on")):
        if arguments.embeddings in (None, embeddings):
            print(title)
            report(read_all(rows, embeddings), arguments.show)


if __name__ == "__main__":
    main()
