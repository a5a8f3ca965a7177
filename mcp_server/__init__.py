"""Madoguchi's tools, served over MCP."""

import agent.moved  # noqa: F401
