"""A checkpoint and a write as stored. Any part may be missing or of the wrong shape."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from .decode import OPAQUE, is_opaque, opaque, packed_size, plain, unpack

START, SENDS = "__start__", "__pregel_tasks"
_WIRING = ("branch:", "join:", "start:", "__pregel_", START, "__interrupt__", "__no_writes__", "__snapshot_bumps__")


def is_wiring(channel: str) -> bool:
    """LangGraph's own channels, which carry the edges and are no part of the state."""
    return channel.startswith(_WIRING)


def mapping(value: Any) -> dict[str, Any]:
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def listing(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


@dataclass(frozen=True)
class Write:
    task_id: str
    task_path: str
    channel: str
    kind: str | None
    blob: Any

    @property
    def value(self) -> Any:
        return plain(unpack(self.kind, self.blob))


@dataclass
class Checkpoint:
    thread: str
    namespace: str
    id: str
    parent: str | None
    body: Any
    described: Any
    size: int
    blob_sizes: dict[str, int] = field(default_factory=dict)
    """Of the values that Postgres stores apart, once for all the checkpoints that hold them."""

    @property
    def place(self) -> tuple[str, str]:
        return self.namespace, self.id

    @cached_property
    def unreadable(self) -> dict[str, Any] | None:
        if is_opaque(self.body):
            return mapping(plain(self.body))
        return None if isinstance(self.part("channel_values"), dict) else opaque("damaged", self.size)

    def part(self, name: str) -> Any:
        return self.body.get(name) if isinstance(self.body, dict) else None

    @cached_property
    def values(self) -> dict[str, Any]:
        """Every channel, not yet decoded."""
        return mapping(self.part("channel_values"))

    @cached_property
    def versions(self) -> dict[str, Any]:
        return mapping(self.part("channel_versions"))

    @cached_property
    def seen(self) -> dict[str, dict[str, Any]]:
        return {node: mapping(versions) for node, versions in mapping(self.part("versions_seen")).items()}

    @cached_property
    def metadata(self) -> dict[str, Any]:
        return mapping(plain(self.described))

    @property
    def step(self) -> int | None:
        step = self.metadata.get("step")
        return step if type(step) is int else None

    @property
    def source(self) -> str:
        """input, loop, update or fork."""
        source = self.metadata.get("source")
        return source if isinstance(source, str) else ""

    @property
    def hosts(self) -> list[tuple[str, str]]:
        """The checkpoints of the graphs around a subgraph's, outermost first."""
        found = mapping(self.metadata.get("parents")).items()
        return sorted((name, id) for name, id in found if isinstance(id, str) and len(name) < len(self.namespace))

    @property
    def time(self) -> datetime | None:
        """From the id if need be, which is a version 6 UUID and can be read when nothing else can."""
        try:
            if isinstance(written := self.part("ts"), str):
                return datetime.fromisoformat(written).astimezone(UTC)
            digits = self.id.replace("-", "")
            ticks = int(digits[:12] + digits[13:16], 16)
            return datetime(1582, 10, 15, tzinfo=UTC) + timedelta(0, 0, ticks // 10) if digits[12] == "6" else None
        except (ValueError, IndexError, OverflowError):
            return None

    @property
    def keys(self) -> list[str]:
        """Those of the state. In LangGraph 0.2, a node also left its name in a channel of that name."""
        return [key for key in self.values if not is_wiring(key) and not (key in self.seen and self.values[key] == key)]

    @property
    def deltas(self) -> list[str]:
        """The delta channels that have been written, but whose value is not stored here."""
        counted = mapping(self.metadata.get("counters_since_delta_snapshot"))
        return [key for key in counted if key not in self.values and key in self.versions]

    def sizes(self) -> dict[str, int]:
        """Bytes by channel. The rest, which is versions and ids, is under the empty name."""
        found = {key: self.blob_sizes.get(key) or packed_size(value) for key, value in self.values.items()}
        return found | {OPAQUE if self.unreadable else "": max(self.size - sum(found.values()), 0)}
