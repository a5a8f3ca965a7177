"""Pumps every parser of ours: python -m benchmarks.growth.parsers [--pumps 40] [--seed 1] [name ...]

A part of a valid sample is repeated up to the usual size and to ten times that. It is a finding if CPU time or peak
memory grows over twice as fast as the input, or if the parser fails with anything but a refusal.
"""

import argparse
import cProfile
import gc
import logging
import os
import random
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from .pumping import Pump, pumps, records, unmarked
from .targets import REFUSALS, TARGETS, Target

STEP, TOLERANCE = 10, 2


def _read(target: Target, file: Any) -> None:
    with suppress(*REFUSALS):
        target.read(file)


def _seconds(target: Target, file: Any) -> float:
    gc.collect(1)
    gc.disable()  # a full collection costs the same whichever input it falls on
    try:
        began = time.process_time()
        _read(target, file)
        return time.process_time() - began
    finally:
        gc.enable()


def _peak(target: Target, file: Any) -> float:
    tracemalloc.start()
    try:
        _read(target, file)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _calls(target: Target, file: Any) -> float:
    profile = cProfile.Profile()
    profile.runcall(_read, target, file)
    return sum(entry.callcount for entry in profile.getstats())


@dataclass(frozen=True)
class Measure:
    unit: str
    of: Callable[[Target, Any], float]
    floor: float
    """A cost below this is no finding, however it grew."""


SECONDS, BYTES = Measure("s of CPU", _seconds, 0.05), Measure("bytes", _peak, 5e6)
CALLS = Measure("calls", _calls, 20_000)
"""The same on a busy machine, so the tests use it."""


def outgrows(target: Target, pump: Pump, measure: Measure, usual: int) -> str:
    """The two costs, if the second is out of proportion three times running."""
    small, large = (target.file(pump.text(unmarked(target.sample), size)) for size in (usual, usual * STEP))
    for _ in range(3):
        after = measure.of(target, large)
        if after < measure.floor or after < (before := measure.of(target, small)) * STEP * TOLERANCE:
            return ""
    return f"{before:,.3f} to {after:,.3f} {measure.unit}"


def findings(name: str, chosen: Iterable[Pump], measure: Measure, scale: float = 1) -> Iterator[str]:
    target = TARGETS[name]
    target.read(target.file(unmarked(target.sample)))  # it must be valid, and this loads what the parser needs
    for pump in chosen:
        try:
            growth = outgrows(target, pump, measure, round(target.usual * scale))
        except Exception as error:
            growth = f"{error!r:.200}"
        if growth:
            yield f"{name}: {growth}, by {pump}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="name", help=f"of {', '.join(map(repr, TARGETS))}")
    parser.add_argument("--pumps", type=int, default=40, help="random ones for each parser, beside its records")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    found = 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.update(MADOGUCHI_HOME=home, MADOGUCHI_DATABASE_URL="")
        for name in arguments.names or TARGETS:
            sample, began = TARGETS[name].sample, time.process_time()
            chosen = [
                *records(sample),
                *islice(pumps(sample, random.Random(f"{arguments.seed} {name}")), arguments.pumps),
            ]
            # Tracing memory takes four times as long, so it has every fourth pump, from a place that the seed picks.
            traced = chosen[arguments.seed % 4 :: 4]
            for finding in chain(findings(name, chosen, SECONDS), findings(name, traced, BYTES)):
                found += 1
                print(finding, flush=True)
            print(f"{name}: done in {time.process_time() - began:.0f} s", flush=True)
    print(f"{found} findings")
    return bool(found)


if __name__ == "__main__":
    raise SystemExit(main())
