"""`python -m benchmarks.speed [MEASURE…] [--intents FILE]`"""

import argparse
import tempfile
from pathlib import Path

from . import history, length, resident, stalls, start, turns, uploads

_OF_TURNS = (turns.talk, turns.cpu, turns.calls, turns.crowd, stalls.stalls, uploads.uploads)
_OF_SIZE = (history.history, length.growth, start.start, resident.resident)
MEASURES = {measure.__name__: measure for measure in (*_OF_TURNS, *_OF_SIZE)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description="docs/performance.md explains each measure.")
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(MEASURES)}; all by default")
    parser.add_argument("--intents", type=Path, help="JSON lines of {text, intent}, for `calls`")
    parser.add_argument("--turns", type=int, default=1000, help="the long thread's length, for `growth`")
    parser.add_argument("--characters", type=int, nargs="+", default=[40, 200], help="message lengths, for `talk`")
    parser.add_argument("--release", default="1dfb5ca", help="the commit to compare with, for `crowd`")
    parser.add_argument("--messages", type=int, default=50_000, help="a long history's, for `history`")
    parser.add_argument("--resident-turns", type=int, default=5000, help="how many turns, for `resident`")
    arguments = parser.parse_args()
    if unknown := set(arguments.measures) - set(MEASURES):
        parser.error(f"no such measure: {', '.join(unknown)}")
    for name in arguments.measures or MEASURES:
        print(f"\n## {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            MEASURES[name](Path(folder), arguments)


if __name__ == "__main__":
    main()
