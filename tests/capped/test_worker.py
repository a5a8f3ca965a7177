"""The capped worker, with functions of the standard library as its work."""

import io
import os
import re
import threading
import time
import zipfile

import psutil
import pytest

from agent import capped
from agent.capped import calling, zips
from benchmarks.growth.containers import zipped


def call(function, *arguments, user="mei", seconds=60, **limits):
    return capped.call(function, *arguments, user=user, seconds=seconds, **limits)


def test_a_worker_gives_results_and_errors_and_serves_again():
    worker = call(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        call(int, "x")
    assert call(os.getpid) == worker != os.getpid()


@pytest.mark.parametrize(
    ("work", "limits"),
    [
        ((re.match, "(a+)+$", "a" * 99 + "!"), {"seconds": 0.2}),
        ((time.sleep, 600), {"seconds": 0.1}),
        ((os.urandom, 2**31 - 1), {"memory": 300 * 2**20}),
        ((os._exit, 1), {}),
    ],
    ids=["time in C", "waiting", "memory", "a crash"],
)
def test_one_that_goes_over_is_ended_and_replaced(work, limits):
    worker = psutil.Process(call(os.getpid))
    with pytest.raises(capped.TooCostly):
        call(*work, **limits)
    assert not worker.is_running()
    assert call(abs, -1) == 1


def test_one_users_slow_file_holds_up_only_their_own_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(calling, "_PATIENCE", 0.05)
    begun, cancelled = threading.Event(), threading.Event()

    def check():
        begun.set()
        if cancelled.is_set():
            raise InterruptedError

    def slow():
        with pytest.raises(InterruptedError):
            call(time.sleep, 600, check=check)

    (reading := threading.Thread(target=slow)).start()
    try:
        assert begun.wait(60)
        assert call(abs, -1, user="ann") == 1
        with pytest.raises(capped.Busy, match="Try again"):
            call(abs, -1)
    finally:
        cancelled.set()
        reading.join()
    assert call(abs, -1) == 1


def test_a_zip_is_refused_for_its_list_or_its_method_before_anything_is_unpacked():
    crowded = zipped({f"{number:060000}": "" for number in range(90)})
    with pytest.raises(zips.TooManyMembers):
        zips.opened(io.BytesIO(crowded))
    with pytest.raises(zips.BROKEN):
        zips.opened(io.BytesIO(zipped({"a.csv": "a"}, zipfile.ZIP_BZIP2)))
