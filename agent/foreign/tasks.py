"""Which nodes ran, and what became of each. No saver stores that, so it is worked out as LangGraph's loop would."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha1
from typing import Any
from uuid import UUID

from xxhash import xxh3_128_hexdigest

from .checkpoint import SENDS, START, Checkpoint, Write, listing, mapping
from .decode import plain

INTERRUPT, ERROR, RESUME = "__interrupt__", "__error__", "__resume__"
CONTROL = (INTERRUPT, ERROR, RESUME, "__error_source_node__")
COMMAND = "Command"
_PULL, _PUSH, _EDGE = "__pregel_pull", "__pregel_push", "branch:to:"
_NO_TASK = "00000000-0000-0000-0000-000000000000"  # writes the Command that a run was given


@dataclass
class Task:
    node: str
    """Empty if the file does not tell, as for a function marked @task."""
    send: int | None = None
    """Its place among the checkpoint's Sends."""
    argument: Any = None
    writes: list[Write] = field(default_factory=list)
    planned: bool = True
    """False for what another task or the caller started."""

    def written(self, channel: str) -> list[Write]:
        return [write for write in self.writes if write.channel == channel]

    @property
    def status(self) -> str:
        """done, failed, interrupted, or due if it has left nothing."""
        if (self.node == COMMAND and not self.planned) or any(write.channel not in CONTROL for write in self.writes):
            return "done"
        return "failed" if self.written(ERROR) else "interrupted" if self.written(INTERRUPT) else "due"


def tasks_of(point: Checkpoint, writes: Sequence[Write]) -> list[Task]:
    """The tasks that start from this checkpoint."""
    sends = listing(plain(point.values.get(SENDS) or point.part("pending_sends")))
    tasks = [Task(str(mapping(send).get("node", "")), n, mapping(send).get("arg")) for n, send in enumerate(sends)]
    tasks += map(Task, _triggered(point))
    by_task: dict[str, list[Write]] = {}
    for write in writes:
        by_task.setdefault(write.task_id, []).append(write)
    by_path = {_path(task): task for task in tasks}
    by_id = {_task_id(point, task): task for task in tasks} if writes else {}
    for task_id, written in by_task.items():
        path = next((write.task_path for write in written if write.task_path), "") or _signed(written)
        task = by_id.get(task_id) or by_path.get(path)
        if task is None or task.writes:
            pulled = path.startswith(f"~{_PULL}, ")
            node = COMMAND if task_id == _NO_TASK else path.partition(", ")[2] if pulled else ""
            tasks.append(task := Task(node, planned=pulled))
        task.writes = written
    return tasks


def ran(point: Checkpoint, parent: Checkpoint | None, tasks: Sequence[Task]) -> list[str]:
    """The nodes that led here from the parent, whose tasks those are. A node that was sent to twice is there twice."""
    if point.source != "loop":
        return []
    if named := mapping(point.metadata.get("writes")):  # older releases stored them
        return list(named)
    planned = [task for task in tasks if task.planned]
    if point.unreadable or (point.parent and (not parent or parent.unreadable)):
        return [task.node for task in planned]
    before = parent.seen if parent else {}
    moved = [node for node, seen in point.seen.items() if seen != before.get(node, {}) and node != INTERRUPT]
    return [task.node for task in planned if task.send is not None] + sorted(moved)


def _triggered(point: Checkpoint) -> list[str]:
    nodes = set()
    for channel, stored in point.values.items():
        if channel == START:
            node = START
        elif channel.startswith(("branch:", "start:", "join:")):
            node = channel.rpartition(":")[2]
            if not _is_open(channel, plain(stored)):
                continue
        else:
            continue
        if channel not in point.seen.get(node, {}) or point.seen[node][channel] != point.versions.get(channel):
            nodes.add(node)
    return sorted(nodes)


def _is_open(channel: str, value: Any) -> bool:
    """A join waits for all its nodes, and a deferred node for the end of the run."""
    if isinstance(value, list) and len(value) == 2 and isinstance(value[1], bool):
        if not value[1]:
            return False
        value = value[0]
    return not channel.startswith("join:") or "+".join(sorted(map(str, listing(value)))) == _joined(channel)


def _joined(channel: str) -> str:
    return "+".join(sorted(channel.split(":")[1].split("+")))


def _path(task: Task) -> str:
    return f"~{_PULL}, {task.node}" if task.send is None else f"~{_PUSH}, {task.send:010d}, 0000000000"


def _signed(writes: Sequence[Write]) -> str:
    """The path of a task from LangGraph 0.2, where a node writes its name to a channel of that name."""
    named = (write.channel for write in writes if write.value == write.channel)
    return next((_path(Task(node)) for node in named), "")


def _task_id(point: Checkpoint, task: Task) -> str:
    """LangGraph's own hash. Older savers keep no task's path, and then this alone ties a write to its node."""
    node = task.node
    joins = [each for each in point.versions if each.startswith("join:") and each.endswith(f":{node}")]
    triggers = [START] if node == START else sorted([_EDGE + node, *joins])
    name = f"{point.namespace}|{node}" if point.namespace else node
    how = [_PULL, *triggers] if task.send is None else [_PUSH, str(task.send)]
    try:
        seed = bytes.fromhex(point.id.replace("-", ""))
        seed += "".join([name, str((point.step or 0) + 1), node, *how]).encode()
    except ValueError:
        return ""
    digits = sha1(seed, usedforsecurity=False).hexdigest() if point.part("v") == 1 else xxh3_128_hexdigest(seed)
    return str(UUID(digits[:32]))
