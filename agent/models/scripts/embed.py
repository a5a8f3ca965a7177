"""Embeds texts with a multilingual MiniLM file until standard input closes. `minilm/` has the parts."""

import importlib
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parent))
    try:
        importlib.import_module("minilm.serving").main()
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    os._exit(1)
