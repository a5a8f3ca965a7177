"""A page of a thread's checkpoints as a tree: forks beside the main line, subgraphs under the step that ran them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from .checkpoint import START, Checkpoint, listing, mapping
from .conversation import as_message
from .decode import plain
from .masking import masked
from .source import Place, Tables
from .tasks import ERROR, INTERRUPT, Task, ran, tasks_of

PAGE = 60


@dataclass
class Step:
    """A checkpoint without its state."""

    place: Place
    parent: str | None
    number: int | None
    source: str
    time: datetime | None
    hosts: list[Place]
    unreadable: bool
    ran: list[str]
    said: str
    """How the last message of a run's input begins, masked."""
    seconds: float | None
    """Since the parent, for a step that the loop took."""
    marks: list[tuple[str, str]]
    """A status and a node, for the tasks from here that need a look: see `status_of`."""
    branches: list["Branch"] = field(default_factory=list)


@dataclass
class Branch:
    kind: str
    """subgraph; fork, for a line that the thread has left; or root."""
    steps: list[Step]

    @property
    def node(self) -> str:
        """The node that a subgraph ran in. A second call from one node ends in a number."""
        parts = [part for part in self.steps[0].place[0].split("|") if not part.isdecimal()]
        return parts[-1].partition(":")[0] if parts else ""


@dataclass
class Tree:
    branches: list[Branch]
    places: list[Place]
    """Newest first."""
    earlier: str | None
    """The `through` of the page before."""


def is_current(tables: Tables, point: Checkpoint) -> bool:
    """Whether the thread stands here, in this graph and in those around it."""
    places = [*point.hosts, point.place]
    return all(tables.head(point.thread, namespace) == id for namespace, id in places)


def status_of(task: Task, current: bool) -> str:
    """failed, retried, waiting, answered, unanswered, next, done, or empty if the file does not tell."""
    if task.status == "done":
        return "retried" if task.written(ERROR) else "answered" if task.written(INTERRUPT) else "done"
    if task.status == "interrupted":
        return "waiting" if current else "unanswered"
    return "failed" if task.status == "failed" else "next" if current else ""


def read_step(tables: Tables, point: Checkpoint, parent: Checkpoint | None) -> Step:
    tasks = tasks_of(point, tables.writes(point.thread, point.place))
    before = tasks_of(parent, tables.writes(point.thread, parent.place)) if parent else []
    current = any(task.status != "done" for task in tasks) and is_current(tables, point)
    marks = [(status, task.node) for task in tasks if (status := status_of(task, current)) not in ("", "done")]
    began = parent.time if parent and point.source == "loop" else None
    # After an interrupt or an error, the time between the two is mostly a person's.
    paused = any(task.written(INTERRUPT) or task.written(ERROR) for task in before)
    return Step(
        point.place,
        point.parent,
        point.step,
        point.source,
        point.time,
        point.hosts,
        bool(point.unreadable),
        ran(point, parent, before),
        _said(point, tables) if point.source == "input" and not point.namespace else "",
        (point.time - began).total_seconds() if point.time and began and not paused else None,
        list(dict.fromkeys(marks)),
    )


def _said(point: Checkpoint, tables: Tables) -> str:
    given: Any = mapping(masked(plain(point.values.get(START)), tables.secrets)).get("messages")
    last = given if as_message(given) or not listing(given) else given[-1]
    text = message.text if (message := as_message(last)) else last if isinstance(last, str) else ""
    return " ".join(text[:100].split())


def read_tree(tables: Tables, thread: str, through: str | None = None) -> Tree:
    places = tables.newest(thread, PAGE + 1, through)
    earlier = places.pop()[1] if len(places) > PAGE else None
    steps: dict[Place, Step] = {}
    wanted, last = list(places), None
    while wanted:
        place = wanted.pop()
        if place in steps or not (point := tables.checkpoint(thread, place, whole=False)):
            continue
        above = place[0], point.parent or ""
        parent = last if last and last.place == above else tables.checkpoint(thread, above, whole=False)
        steps[place], last = read_step(tables, point, parent), point
        wanted += point.hosts
    return Tree(_arranged(sorted(steps.values(), key=lambda step: step.place[1])), places, earlier)


def _arranged(steps: list[Step]) -> list[Branch]:
    """`steps` are oldest first. At a fork, the line goes on towards the newest checkpoint."""
    by_place = {step.place: step for step in steps}
    placed: set[Place] = set()
    top: list[Branch] = []
    for end in reversed(steps):
        line, step = [], by_place.get(end.place)
        # A subgraph that keeps its state has one line through many steps of its host.
        while step and step.place not in placed and step.hosts == end.hosts:
            placed.add(step.place)
            line.append(step)
            parent = by_place.get((step.place[0], step.parent or ""))
            step = parent if parent and parent.place[1] < step.place[1] else None
        if not line:
            continue
        line.reverse()
        if step and step.hosts == end.hosts:
            step.branches.insert(0, Branch("fork", line))
        elif end.place[0]:
            host = _host(line[0], steps, by_place)
            (host.branches if host else top).insert(0, Branch("subgraph", line))
        else:
            top.insert(0, Branch("root", line))
    for each in steps:
        each.branches.sort(key=lambda branch: branch.steps[0].place[1])
    return sorted(top, key=lambda branch: branch.steps[0 if branch.kind == "subgraph" else -1].place[1])


def _host(first: Step, steps: list[Step], by_place: dict[Place, Step]) -> Step | None:
    """With durability="exit" the host was never stored, and the outer checkpoint before it stands in."""
    namespace, id = first.place
    if first.hosts and (host := by_place.get(first.hosts[-1])) and host.place[1] < id:
        return host
    outer = [step for step in steps if step.place[1] < id and step.place[0] != namespace]
    return next((s for s in reversed(outer) if not s.place[0] or namespace.startswith(f"{s.place[0]}|")), None)
