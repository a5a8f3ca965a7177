"""MCP configuration and held sessions."""
