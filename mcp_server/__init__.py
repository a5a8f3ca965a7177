"""Madoguchi's tools, served over MCP."""
