"""Conversations with expectations, run against a model or none: `madoguchi eval`."""
