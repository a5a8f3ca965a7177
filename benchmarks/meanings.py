"""How many words in context get a card with the right meaning: python -m benchmarks.meanings"""

from collections import Counter
from pathlib import Path

from agent.japanese.glosses import gloss, vocabulary

FILE = Path(__file__).parent / "data" / "meanings.tsv"


def score() -> tuple[Counter[str], list[str]]:
    total: Counter[str] = Counter()
    misses = []
    for line in FILE.read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        kind, marked, wanted, wrong = line.split("\t")
        words = vocabulary(marked.replace("[", "").replace("]", ""))
        word = next(word for word in words if word.end > marked.index("["))
        english = gloss(word).english
        total[kind] += 1
        if wanted not in english or (wrong != "-" and wrong in english):
            misses.append(f"{kind} {marked} {word.base_reading}: {english or 'no meaning'}")
    return total, misses


def main() -> None:
    total, misses = score()
    for kind, count in total.items():
        print(f"{kind}: {count - sum(miss.startswith(kind) for miss in misses)} of {count}")
    print(*misses, sep="\n")


if __name__ == "__main__":
    main()
