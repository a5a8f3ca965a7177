"""The installed `madoguchi` command.

The wheel holds the checkout's top level in one folder. With that folder on the import path, the code runs under
the same names as in a checkout, and is not loaded a second time as `madoguchi.agent`.
"""

import importlib
import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent.parent))
    return int(importlib.import_module("agent.cli").main())
