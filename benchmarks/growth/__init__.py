"""Looks for input whose cost grows faster than its length."""
