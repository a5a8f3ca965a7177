"""How many words in context get the right furigana: python -m benchmarks.readings [FILE ...]"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from agent.japanese import morphs, readings


def shown(words: Sequence[readings.Word], start: int, end: int) -> str:
    """What a reader sees for these characters. Ruby that reaches beyond them counts whole."""
    seen = ""
    for word in words:
        at = word.start
        for part, over in word.ruby():
            if at < end and at + len(part) > start:
                seen += over or morphs.hiragana(part[max(0, start - at) : end - at])
            at += len(part)
    return seen


def score(file: Path, *, rules: bool) -> tuple[Counter[str], Counter[str], list[str]]:
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    misses = []
    for line in file.read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        kind, marked, accepted = line.split("\t")
        text = marked.replace("[", "").replace("]", "")
        words = readings.words(text) if rules else readings.group(text, morphs.sentences(text))
        got = shown(words, marked.index("["), marked.index("]") - 1)
        total[kind] += 1
        if got in accepted.split("/"):
            right[kind] += 1
        else:
            misses.append(f"{marked} {got}, not {accepted}")
    return right, total, misses


def main() -> None:
    for file in [Path(name) for name in sys.argv[1:]] or sorted(
        (Path(__file__).parent / "data").glob("readings-*.tsv")
    ):
        for rules in (False, True):
            right, total, misses = score(file, rules=rules)
            kinds = ", ".join(f"{kind} {right[kind]}/{count}" for kind, count in total.items())
            print(f"{file.name}, {'with' if rules else 'without'} rules: {right.total()}/{total.total()} ({kinds})")
            for miss in misses:
                print("   ", miss)


if __name__ == "__main__":
    main()
