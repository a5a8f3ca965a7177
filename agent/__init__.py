"""The engine behind the pages, REST and the command line."""

import sys

from .moved import OldPaths

sys.meta_path.insert(0, OldPaths())
