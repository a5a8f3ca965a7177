"""Decides which skill answers a message: locally where it can, with the chat model only when unsure."""

from .decide import Route
from .router import Router

__all__ = ["Route", "Router"]
