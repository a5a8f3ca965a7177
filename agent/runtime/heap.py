"""Keeps glibc's allocator from holding memory that the app has freed. Other systems' allocators need no such help."""

import asyncio
import ctypes
import platform
import sys

_ARENA_MAX, _ARENAS = -8, 2  # the option's number in malloc.h, and its value
_TRIM_EVERY = 30  # seconds


def _glibc() -> ctypes.CDLL | None:
    # Elsewhere `libc_ver` searches Python's executable, which the Microsoft Store's does not allow.
    return ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None


def share_arenas() -> None:
    """Or each of many threads keeps the most that it ever used. They take turns at the GIL anyway."""
    if libc := _glibc():
        libc.mallopt(_ARENA_MAX, _ARENAS)


async def keep_trimming() -> None:
    """Runs until cancelled. By itself, glibc gives back only what is free at the very end of a heap."""
    libc = _glibc()
    while libc:
        await asyncio.sleep(_TRIM_EVERY)
        await asyncio.to_thread(libc.malloc_trim, 0)
