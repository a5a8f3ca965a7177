"""`pytest --warm-starts`: the processes that tests start skip importing the large libraries."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import contextmanager
from pathlib import Path

_HERE = Path(__file__).parent
COLD = {"PYTHON_NURSERY_SITE": "none"}
"""In the environment of a test that looks at the process itself: its id, its limits, its start or its end."""


@contextmanager
def warm_starts():
    with tempfile.TemporaryDirectory() as folder:
        address = f"{folder}/nursery"
        # Pipes, because a fork's streams are pipes too, and Python has noted by then whether they can seek.
        nursery = subprocess.Popen(
            [sys.executable, "-P", _HERE / "nursery.py", address],
            env=os.environ | {"FASTMCP_CHECK_FOR_UPDATES": "off"},
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )
        os.environ.update(PYTHON_NURSERY=address, PYTHON_NURSERY_SITE=sysconfig.get_path("purelib"))
        os.environ["PYTHONPATH"] = python_path(os.environ.get("PYTHONPATH"))
        try:
            yield
        finally:
            nursery.kill()
            nursery.wait()


def python_path(wanted):
    """A test's own PYTHONPATH, with what a warm start needs."""
    ours = _HERE if "PYTHON_NURSERY" in os.environ else None
    return os.pathsep.join(str(each) for each in (wanted, ours) if each)
