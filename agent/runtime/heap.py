"""Tunes the heap of a process that runs for long: Python's collector, and glibc's allocator where that is in use."""

import asyncio
import ctypes
import gc
import platform
import sys
import threading

_ARENA_MAX, _ARENAS = -8, 2  # the option's number in malloc.h, and its value
_MMAP_THRESHOLD, _LARGE = -3, 128 * 1024
_TRIM_EVERY = 30  # seconds


def _glibc() -> ctypes.CDLL | None:
    # Elsewhere `libc_ver` searches Python's executable, which the Microsoft Store's does not allow.
    return ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None


def tune_allocator() -> None:
    if libc := _glibc():
        # Or each of many threads keeps the most that it ever used. They take turns at the GIL anyway.
        libc.mallopt(_ARENA_MAX, _ARENAS)
        # Or glibc raises it, and the large buffers of each turn leave ever more holes between what stays.
        libc.mallopt(_MMAP_THRESHOLD, _LARGE)


async def keep_trimming() -> None:
    """Runs until cancelled. By itself, glibc gives back only what is free at the very end of a heap."""
    libc = _glibc()
    while libc:
        await asyncio.sleep(_TRIM_EVERY)
        await asyncio.to_thread(libc.malloc_trim, 0)


async def freeze_when(warm: threading.Event) -> None:
    """What is imported and trained by then stays for good, and full collections need not walk it during turns."""
    gc.freeze()
    while not warm.is_set():
        await asyncio.sleep(0.5)
    gc.collect()
    gc.freeze()
