"""The states of the tool loop's subgraph, put together from what each of its steps wrote."""

from typing import Any

from ..state import diff
from ..storage.record_types import Record
from .report import LoopStepReport


def loop_steps(record: Record) -> list[LoopStepReport]:
    latest: dict[str, dict[str, Any]] = {}
    reports = []
    for step in record.get("loop_steps", ()):
        old, writes = latest.get(step["loop"], {"step": 0, "proposal": None, "rounds": []}), step["writes"]
        new = latest[step["loop"]] = old | writes | {"rounds": old["rounds"] + writes.get("rounds", [])}
        reports.append(
            LoopStepReport(
                node=step["node"],
                checkpoint_id=step["checkpoint_id"],
                state=new,
                diff=diff(old, new),
                parent=step["parent"],
                after=step["after"],
                step=step["step"],
                finished=bool(writes),
                reused=bool(step.get("reused")),
                start_ms=step["start_ms"],
                ms=step["ms"],
                error=step["error"],
            )
        )
    return reports
