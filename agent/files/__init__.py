"""A file that the user sends in the chat: reading it, and what it looks like. Its text is data, never an order."""

from .attachment import MAX_BYTES, NO_WORDS, Attachment, Upload
from .causes import Unreadable
from .reading import read
from .sorts import Sort, points_at_a_file, sort_of

__all__ = ["MAX_BYTES", "NO_WORDS", "Attachment", "Sort", "Unreadable", "Upload", "points_at_a_file", "read", "sort_of"]
