"""Keeps what one user's file costs away from everyone else: a worker with limits, a guard for zips, and pacing."""

from .calling import BUSY, Busy, TooCostly, call
from .pacing import paced

__all__ = ["BUSY", "Busy", "TooCostly", "call", "paced"]
