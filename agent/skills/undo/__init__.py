"""Undo, for the writes of every skill."""
