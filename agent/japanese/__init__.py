"""Readings, glosses and mistake checks."""
