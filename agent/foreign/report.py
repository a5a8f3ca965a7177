"""What the page shows of a thread and of a checkpoint. Every value here is masked."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .checkpoint import START, Checkpoint, Write, is_wiring, mapping
from .conversation import conversations
from .decode import plain
from .masking import masked
from .source import Place, Tables
from .state import States
from .tasks import COMMAND, CONTROL, ERROR, INTERRUPT, RESUME, Task, tasks_of
from .tree import Step, is_current, read_step, status_of

WEIGHED = 300


@dataclass
class Summary:
    thread: str
    head: Step | None
    opening: str
    """What the user said first, if the state has messages."""


@dataclass
class Report:
    step: Step
    state: dict[str, Any]
    before: dict[str, Any] | None
    """The parent's state. None if that is gone."""
    given: Any
    """The run's input, at a checkpoint that took one."""
    led_here: list[dict[str, Any]]
    from_here: list[dict[str, Any]]
    """Tasks: node, status, argument, writes, interrupts, answers and errors."""
    metadata: dict[str, Any]
    size: int
    sizes: dict[str, int]


@dataclass
class Weights:
    """Bytes by key over a thread's newest checkpoints. LangGraph's own channels are under the empty key."""

    checkpoints: int
    stored: Counter[str]
    written: Counter[str]


def read_summary(tables: Tables, thread: str) -> Summary:
    point = tables.checkpoint(thread, ("", tables.head(thread) or ""))
    if not point:
        return Summary(thread, None, "")
    # Only the start of each list is decoded, and its secrets are known from the other keys.
    values = {key: point.values[key] for key in point.keys}
    start = {key: value[:4] if isinstance(value, list) else value for key, value in values.items()}
    said = conversations(masked(plain(start), tables.secrets)).values()
    opening = next((message.text for messages in said for message in messages if message.role == "user"), "")
    return Summary(thread, read_step(tables, point, None), " ".join(opening[:200].split()))


def read_report(tables: Tables, thread: str, place: Place) -> Report | None:
    point = tables.checkpoint(thread, place)
    if not point:
        return None
    parent, states = tables.checkpoint(thread, (place[0], point.parent or "")), States(tables)
    shown = {
        "before": states.at(parent) if parent else None if point.parent else {},
        "state": states.at(point),
        "given": plain(point.values.get(START)) if point.source == "input" else None,
        "led_here": _led_here(tables, point, parent),
        "from_here": _tasks(tables, point),
        "metadata": point.metadata,
    }
    sizes = dict(_by_key(point.sizes().items()))
    return Report(read_step(tables, point, parent), size=point.size, sizes=sizes, **masked(shown, tables.secrets))


def read_weights(tables: Tables, thread: str) -> Weights:
    places = tables.newest(thread, WEIGHED)
    stored: dict[object, tuple[str, int]] = {}
    for place in places:
        if point := tables.checkpoint(thread, place, whole=False):
            for key, size in point.sizes().items():
                shared = key in point.blob_sizes
                stored[place[0], key, str(point.versions.get(key)) if shared else place[1]] = key, size
    return Weights(len(places), _by_key(stored.values()), _by_key(tables.written_bytes(thread, places)))


def _by_key(sizes: Iterable[tuple[str, int]]) -> Counter[str]:
    found: Counter[str] = Counter()
    for key, size in sizes:
        found["" if is_wiring(key) and key != START else masked(key)] += size
    return found


def _led_here(tables: Tables, point: Checkpoint, parent: Checkpoint | None) -> list[dict[str, Any]]:
    """A new input, an edit or a fork comes after its parent's tasks, but not from them."""
    return _tasks(tables, parent) if parent and point.source == "loop" else []


def _tasks(tables: Tables, point: Checkpoint) -> list[dict[str, Any]]:
    current = is_current(tables, point)
    found = tasks_of(point, tables.writes(point.thread, point.place))
    tasks = [_task(task, current) for task in found]
    for task, shown in zip(found, tasks, strict=True):
        if shown["status"] == "answered" and not shown["answers"]:
            shown["answers"] = _answers_below(tables, point, task)
    answered = [task for task in tasks if task["status"] == "answered"]
    if len(answered) == 1 and not answered[0]["answers"]:
        # A subgraph that keeps no checkpoints asked, so only the Command has the answer.
        answered[0]["answers"] = [answer for task in tasks if task["node"] == COMMAND for answer in task["answers"]]
    return tasks


def _answers_below(tables: Tables, point: Checkpoint, task: Task) -> list[Any]:
    """An interrupt rises through every graph around it, but its answer stays with the task that asked."""
    ids = [id for asked in _items(task.written(INTERRUPT)) if (id := mapping(asked).get("id"))]
    asked, answers = (tables.writes_below(point.thread, point.namespace, channel) for channel in (INTERRUPT, RESUME))
    askers = sorted(asked.keys() & answers.keys())
    by_id = {str(mapping(each).get("id")): answers[at] for at in askers for each in _items([asked[at]])}
    return _items(by_id[str(id)] for id in ids if str(id) in by_id)


def _items(writes: Iterable[Write]) -> list[Any]:
    values = [write.value for write in writes]
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _task(task: Task, current: bool) -> dict[str, Any]:
    def each(channel: str) -> list[Any]:
        return _items(task.written(channel))

    kept = [write for write in task.writes if write.channel not in CONTROL and not is_wiring(write.channel)]
    edges = [
        write.channel.removeprefix("branch:to:") for write in task.writes if write.channel.startswith("branch:to:")
    ]
    sent = [mapping(send).get("node") for send in each("__pregel_tasks")]
    return {
        "node": task.node,
        "status": status_of(task, current),
        "argument": task.argument,
        "writes": [{write.channel: write.value} for write in kept],
        "goes_to": [*edges, *map(str, sent)],
        "interrupts": [mapping(asked).get("value", asked) for asked in each(INTERRUPT)],
        "answers": each(RESUME),
        "errors": each(ERROR),
    }
