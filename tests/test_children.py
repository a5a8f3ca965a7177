"""Children end with the process that started them."""

import signal
import subprocess
import sys
import threading

import psutil
import pytest

from agent import children
from agent.settings import ROOT
from tests.support.app import eventually

# It starts a child of its own, ignores SIGTERM and then holds the GIL for good.
STUBBORN = """
import re, signal, subprocess
signal.signal(signal.SIGTERM, signal.SIG_IGN)
print(subprocess.Popen(["sleep", "600"]).pid, flush=True)
re.match("(a+)+$", "a" * 99 + "!")
"""
PARENT = f"""
import sys
from agent import children
with children.child([sys.executable, "-c", {STUBBORN!r}], grace=0.1) as process:
    process.wait()
"""


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_spinning_child_and_its_own_end_with_a_killed_parent(how):
    with subprocess.Popen([sys.executable, "-c", PARENT], cwd=ROOT, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        eventually(lambda: len(psutil.Process(parent.pid).children()) == 2)
        family = psutil.Process(parent.pid).children(recursive=True)
        parent.send_signal(how)
    assert len(family) == 3
    eventually(lambda: all(map(ended, family)))


def test_a_child_outlives_the_thread_that_started_it_but_not_its_block():
    before, started = psutil.Process().children(), []
    child = children.child([sys.executable, "-c", STUBBORN], stdout=subprocess.PIPE)
    thread = threading.Thread(target=lambda: started.append(child.__enter__()))
    thread.start()
    thread.join()
    grandchild = psutil.Process(int(started[0].stdout.readline()))
    assert started[0].poll() is None
    child.__exit__(None, None, None)
    eventually(lambda: ended(grandchild))
    assert set(psutil.Process().children()) <= set(before)


def test_run_gives_the_output_and_ends_a_child_that_is_late():
    done = children.run(["sh", "-c", "cat; echo oh >&2; exit 3"], input="はい", encoding="utf-8")
    assert (done.stdout, done.stderr, done.returncode) == ("はい", "oh\n", 3)
    with pytest.raises(subprocess.TimeoutExpired):
        children.run(["sh", "-c", "sleep 600 & wait"], timeout=0.05)
