"""Madoguchi's tools, served over MCP."""

import sys
from pathlib import Path

# The `agent` that the server shares is the one beside it, whatever the working folder holds.
sys.path.insert(0, str(Path(__file__).parent.parent))
try:
    import agent.moved  # noqa: F401
finally:
    del sys.path[0]
