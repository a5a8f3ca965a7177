"""Measurements. Each figure in docs/ names the one that gives it."""
