"""Names the holder of a lease, and tells whether it still lives."""

import os
import socket
import time
import uuid
from contextlib import suppress
from pathlib import Path

import psutil

LEASE_SECONDS = 30
_held: set[str] = set()  # this process's leases, whoever took them


def new_owner(suffix: str = "") -> str:
    """Alive until it is dropped."""
    _held.add(owner := f"{_machine()}/{os.getpid()}/{uuid.uuid4().hex}{suffix}")
    return owner


def drop(owner: str) -> None:
    _held.discard(owner)


def _machine() -> str:
    """Process ids can be compared only within one host and one container."""
    namespace = 0
    with suppress(OSError):
        namespace = Path("/proc/self/ns/pid").stat().st_ino
    return f"{socket.gethostname()}-{namespace}"


def alive(owner: str | None, until: float | None) -> bool:
    """A holder that died on this machine is seen at once; any other, when its lease runs out."""
    if not owner:
        return False
    machine, pid, _ = owner.rsplit("/", 2)
    if machine == _machine():
        if int(pid) == os.getpid():
            return owner in _held
        try:
            if psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE:
                return False
        except psutil.NoSuchProcess:
            return False
    return (until or 0) > time.time()
