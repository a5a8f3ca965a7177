"""Child processes that end with this one, even if it is killed while they spin.

On Linux and macOS a child leads a process group, and a waiting `sh` holds a pipe from us. The system closes that pipe
however we end, and the `sh` then ends the group. That needs nothing of the child, and unlike PR_SET_PDEATHSIG it
reaches the child's own children and does not depend on the thread that started it. Windows has job objects for this.
"""

import logging
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

_WARDEN = """
read _
kill -s TERM -- "-$1" || exit
left=$2
while [ "$left" -gt 0 ]; do
    sleep 0.1
    kill -s 0 -- "-$1" || exit
    left=$((left - 1))
done
kill -s KILL -- "-$1"
"""

logger = logging.getLogger(__name__)


@contextmanager
def child(command: Sequence[str], *, grace: float = 1, **options: Any) -> Iterator[subprocess.Popen[Any]]:
    """`Popen`, tied to this process. Leaving the block kills it. Ctrl-C in a terminal does not reach it."""
    process = subprocess.Popen(command, start_new_session=True, **options)
    try:
        with tied(process.pid, grace):
            yield process
    finally:
        process.kill()
        process.wait()
        for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):  # input that it never read
                pipe.close()


def run(
    command: Sequence[str], *, input: str | bytes | None = None, timeout: float | None = None, **options: Any
) -> subprocess.CompletedProcess[Any]:
    """`subprocess.run` with its output captured, tied to this process."""
    pipe = subprocess.PIPE
    with child(command, stdin=pipe, stdout=pipe, stderr=pipe, **options) as process:
        output, errors = process.communicate(input, timeout)
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


@contextmanager
def tied(pid: int, grace: float = 1) -> Iterator[None]:
    """A child that was started in a new session is killed, with what it has started, when the block ends.

    If this process ends first, they get SIGTERM, and `grace` seconds to act on it.
    """
    with ExitStack() as ending:
        try:
            _tie(pid, grace, ending)
        except Exception as error:  # an image with no shell, or a job that forbids another
            logger.warning("Process %d may outlive the app: %s", pid, error)
        yield


if sys.platform == "win32":

    def _tie(pid: int, grace: float, ending: ExitStack) -> None:
        import win32api  # pywin32 comes with the MCP SDK
        import win32con
        import win32job

        job, kind = win32job.CreateJobObject(None, ""), win32job.JobObjectExtendedLimitInformation
        ending.callback(job.Close)
        limits = win32job.QueryInformationJobObject(job, kind)
        limits["BasicLimitInformation"]["LimitFlags"] |= win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        win32job.SetInformationJobObject(job, kind, limits)
        access = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
        win32job.AssignProcessToJobObject(job, win32api.OpenProcess(access, False, pid))

else:

    def _tie(pid: int, grace: float, ending: ExitStack) -> None:
        try:
            warden = subprocess.Popen(
                ["/bin/sh", "-c", _WARDEN, "madoguchi-warden", str(pid), str(round(grace * 10))],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={"PATH": os.pathsep.join([os.defpath, os.environ.get("PATH", "")])},
                start_new_session=True,  # a signal to our own group must leave it to do its work
            )
            ending.enter_context(warden)
            ending.callback(warden.kill)
        finally:
            ending.callback(_kill_group, pid)

    def _kill_group(pid: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS says the latter of a group that has ended
            os.killpg(pid, signal.SIGKILL)
