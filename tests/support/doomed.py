"""The real app, which kills itself at a chosen moment: `python -m tests.support.doomed`.

Each moment that it passes is added to the file `moments` in its folder. The file `fuse` holds the kind of moment, which
one of that kind, and the seconds to wait from there.
"""

import json
import os
import runpy
import signal
import sys
import threading
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from agent.runtime.live import Live
from agent.tools.toolbox import Toolbox

MOMENTS, FUSE = Path("moments"), Path("fuse")
_counting = threading.Lock()


def passing(moment):
    with _counting:
        with MOMENTS.open("a") as file:
            print(moment, file=file)
        kind, count, delay = json.loads(FUSE.read_text()) if FUSE.exists() else (None, 0, 0)
        if kind == moment and MOMENTS.read_text().split().count(moment) == count:
            FUSE.unlink()
            kill = partial(os.kill, os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            threading.Timer(delay, kill).start() if delay else kill()


def main():
    call, end = Toolbox.call, Live.end

    async def watched(self, name, arguments, **more):
        if writes := "edits" in arguments or "undo" in name:
            passing("writing")
        result = await call(self, name, arguments, **more)
        if writes:
            passing("written")
        return result

    def ending(self, outcome):
        passing("answered")
        end(self, outcome)

    Toolbox.call, Live.end = watched, ending
    sa.event.listen(sa.Engine, "commit", lambda _: passing("commit"))
    sys.argv = ["streamlit", "run", str(Path(__file__).parents[2] / "app.py")]
    runpy.run_module("streamlit", run_name="__main__")


if __name__ == "__main__":
    main()
