"""Imports and downloads outlast a tool call, so each runs in a thread and is asked for its progress."""

import logging
import sqlite3
import threading
import uuid
from collections.abc import Callable

import sqlalchemy as sa
from fastmcp.exceptions import ToolError
from pydantic import PrivateAttr

from agent.skills.companies import tools
from agent.skills.companies.tools import Step

from ..refusal import Refusal
from .files import BadFile
from .importer import Report

logger = logging.getLogger(__name__)
KEPT = 200
MAX_RUNNING = 3


class Cancelled(Exception):
    pass


class ServiceError(Exception):
    """A service gave no usable answer. The message says why and what to do."""


class Job(tools.Job):
    _user: str = PrivateAttr("")
    _stop: threading.Event = PrivateAttr(default_factory=threading.Event)
    _ended: threading.Event = PrivateAttr(default_factory=threading.Event)

    def advance(self, step: Step, fraction: float) -> None:
        self.pause(0)
        self.step, self.fraction = step, round(fraction, 3)

    def reading(self, fraction: float) -> None:
        self.advance("reading" if fraction < 1 else "saving", fraction)

    def pause(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise Cancelled

    def cancel(self) -> None:
        self._stop.set()

    def wait(self, seconds: float) -> "Job":
        self._ended.wait(seconds)
        return self.model_copy()


_jobs: dict[str, Job] = {}
_lock = threading.Lock()


def start(user: str, kind: str, title: str, work: Callable[[Job], Report]) -> Job:
    with _lock:
        running = [job for job in _jobs.values() if job.status == "running"]
        same = next((job for job in running if job.kind == kind != "import"), None)
        if same and (same._user, same.title) == (user, title):
            return same
        if same:
            raise Refusal(
                "already_running",
                "A download from this source is already running. Its figures will be there for everyone.",
            )
        if sum(job._user == user for job in running) >= MAX_RUNNING:
            raise Refusal("too_many_jobs", f"{MAX_RUNNING} of your imports are still running. Wait for one to end.")
        job = Job(id=uuid.uuid4().hex, kind=kind, title=title)
        job._user = user
        for old in [id for id, old in _jobs.items() if old.status != "running"][:-KEPT]:
            del _jobs[old]
        _jobs[job.id] = job
    threading.Thread(target=_run, args=(job, work), name=f"companies-{kind}", daemon=True).start()
    return job


def _run(job: Job, work: Callable[[Job], Report]) -> None:
    try:
        job.report = work(job)
        job.fraction, job.status = 1, "done"
    except Cancelled:
        job.status = "cancelled"
    except (BadFile, ServiceError, ToolError) as error:
        job.error, job.status = str(error), "failed"
    except (sa.exc.OperationalError, sqlite3.Error, OSError):
        job.error = "The figures could not be saved: the disk may be full, or the database busy or away. Try again."
        job.status = "failed"
    except Exception as error:
        logger.exception("A company %s job failed", job.kind)
        job.error, job.status = f"It stopped on an unexpected {type(error).__name__}; the log has more.", "failed"
    finally:
        job._ended.set()


def of(user: str) -> list[Job]:
    with _lock:
        return [job for job in _jobs.values() if job._user == user]


def discard(job: Job) -> None:
    with _lock:
        _jobs.pop(job.id, None)


def get(user: str, id: str) -> Job:
    if job := next((job for job in of(user) if job.id == id), None):
        return job
    raise Refusal(
        "no_such_job", "There is no such import or download; the tool server may have restarted. Start it again."
    )
