"""Attacks every regular expression of ours: python -m benchmarks.growth.patterns [--effort 4] [--seed 1] [path]"""

import argparse
import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from .attacks import Attack, Attacker, has_loop
from .collecting import Use, collect
from .timing import STEP, cost, outgrows

_PAST_BOUNDS = 20_000
"""On a shorter text `.{0,600}` looks somewhat like `.*`, so there only a plain case is condemned."""
_FLOOR = 0.002
_MOST_A_CHARACTER = 10e-6
"""Seconds. Bounds that multiply, as in `.{0,200}a.{0,200}b`, are linear and still too slow. The tests allow more."""
_STUCK = 600


@dataclass(frozen=True)
class Finding:
    use: Use
    attack: Attack

    def __str__(self) -> str:
        return f"{self.use.where} {self.use.name} {self.use.how} {self.use.pattern.pattern[:200]!r}\n    {self.attack}"


def _work(use: Use) -> Callable[[str], object]:
    method = getattr(use.pattern, use.how)
    run = (lambda text: deque(method(text), 0)) if use.how == "finditer" else method
    return run if isinstance(use.pattern.pattern, str) else lambda text: run(text.encode("latin-1", "replace"))


def succeeds(attack: Attack, use: Use, effort: int = 1) -> bool:
    work = _work(use)
    most = _MOST_A_CHARACTER * (1 if effort > 1 else 10)
    # Nearly every attack fails, so it goes on to a longer text only while that is cheap or the cost bends upwards.
    length = 120 * min(effort, 3)
    before = cost(work, attack.text(length), length * most)
    while (length := length * STEP) < _PAST_BOUNDS:
        now = cost(work, attack.text(length), length * most)
        if now > length * most and all(cost(work, attack.text(length), length * most) > length * most for _ in "ab"):
            return True
        if length > 5_000 and now > before * 4 * STEP and outgrows(work, attack.text, length, _FLOOR, times=6):
            return True
        if 20e-6 * effort**2 < now < before * 1.4 * STEP:
            return False
        before = now
    return outgrows(work, attack.text, length, _FLOOR)


def judge(use: Use, effort: int, seed: int) -> Finding | None:
    attacks = Attacker(use.pattern, seed, effort).attacks()
    return next((Finding(use, attack) for attack in attacks if succeeds(attack, use, effort)), None)


def findings(uses: Iterable[Use], effort: int = 1, seed: int = 0) -> Iterator[Finding]:
    """The work is done in a child process, which is killed if a pattern cannot be interrupted."""
    distinct = {(use.pattern, use.how): use for use in uses}
    looping = [use for use in distinct.values() if has_loop(use.pattern, effort)]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        verdicts = pool.imap(partial(judge, effort=effort, seed=seed), looping)
        for use in looping:
            try:
                if finding := verdicts.next(_STUCK):
                    yield finding
            except multiprocessing.TimeoutError:
                raise TimeoutError(f"The pattern at {use.where} does not end.") from None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", default="", help="only the patterns that are used under this path")
    parser.add_argument("--effort", type=int, default=3, help="more and longer attacks; the tests use 1")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    uses, unknown = collect()
    uses = [use for use in uses if use.where.startswith(arguments.path)]
    for where in unknown:
        print(f"{where}: cannot work out the pattern")
    found = 0
    for found, finding in enumerate(findings(uses, arguments.effort, arguments.seed), 1):
        print(f"{found}. {finding}", flush=True)
    print(f"{found} of {len(uses)} uses of {len({use.pattern for use in uses})} patterns cost more than linearly.")
    return int(bool(found or unknown))


if __name__ == "__main__":
    raise SystemExit(main())
