"""How often an employer's name, inside a question, resolves rightly or leads to a question, and how long it takes.

    python benchmarks/company_names.py [names.tsv]

Each line of the file is a name, a tab, and the ticker or a part of the legal name that is meant.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from mcp_server.companies.mentions import find
from mcp_server.companies.registry import Employer
from mcp_server.companies.spelling import plain

QUESTIONS = {
    "ja": "来週{}の面接があります。年収はどう？",
    "en": "Is {} a good place to work?",
    "zh": "{}的待遇怎么样？",
}


def outcome(question: str, meant: str) -> str:
    def fits(employer: Employer) -> bool:
        return meant == employer.ticker or plain(meant) in employer.name

    mentions = find("local", question, guess=True)
    if len(mentions) != 1:
        return "missed"
    found = mentions[0].resolution
    if found.employer is None:
        return "asked" if any(map(fits, found.candidates)) else "asked, without the right one"
    if not found.known:
        return "taken as written"
    return "right" if fits(found.employer) else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_name("data") / "company-names.tsv")
    lines = parser.parse_args().file.read_text("utf-8").splitlines()
    counts: Counter[str] = Counter()
    times = []
    with tempfile.TemporaryDirectory() as home:
        os.environ["MADOGUCHI_HOME"] = home
        find("local", "トヨタ")
        for name, meant in (line.split("\t") for line in lines if line and not line.startswith("#")):
            chinese = name.encode("cp932", "ignore").decode("cp932") != name
            language = "zh" if chinese and not re.search("[ァ-ヶ]", name) else "en" if name.isascii() else "ja"
            started = time.process_time()
            counts[result := outcome(QUESTIONS[language].format(name), meant)] += 1
            times.append(time.process_time() - started)
            if result != "right":
                print(f"{name}\t{result}")
    good = counts["right"] + counts["asked"]
    print(f"{good} of {counts.total()} right or asked ({good / counts.total():.1%}): {dict(counts)}")
    print(f"median {statistics.median(times) * 1000:.1f} ms of CPU a sentence, at most {max(times) * 1000:.1f} ms")


if __name__ == "__main__":
    main()
