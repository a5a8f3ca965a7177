import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from agent.models.downloads import Cancelled, Download, DownloadError, Progress
from tests.support.app import eventually

CONTENT = random.Random(0).randbytes(400_000)


@pytest.fixture
def folder(tmp_path, hub):
    hub.files["a/b/model.bin"] = CONTENT
    return tmp_path / "model"


def fetch(job, folder, name="model.bin"):
    return (job.fetch("a/b", [name], folder) / name).read_bytes()


def cancel_half_way(job, hub, folder):
    hub.hold = threading.Event()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(fetch, job, folder)
        eventually(lambda: job.progress.fraction == 0.5)
        job.cancel()
        hub.hold.set()
        with pytest.raises(Cancelled):
            running.result()


def test_several_files_share_one_progress_and_are_fetched_once(settings_with, hub, folder):
    hub.files["a/b/sub/config.json"] = b"{}"
    job = Download(settings_with(HF_TOKEN="hf_token"))
    job.fetch("a/b", ["sub/config.json", "model.bin"], folder)
    assert job.progress == Progress(400_002, 400_002)
    assert hub.requests[0][2]["Authorization"] == "Bearer hf_token"
    hub.requests.clear()
    assert fetch(Download(settings_with()), folder) == CONTENT
    assert hub.requests == []


@pytest.mark.parametrize("ranges", [True, False])
def test_a_cancelled_download_resumes(settings_with, hub, folder, ranges):
    cancel_half_way(Download(settings_with()), hub, folder)
    assert not (folder / "model.bin").exists()
    hub.ranges = ranges
    assert fetch(Download(settings_with()), folder) == CONTENT
    assert int(hub.downloads[-1][6:-1]) >= 200_000


def test_a_file_that_changed_meanwhile_starts_again(settings_with, hub, folder):
    cancel_half_way(Download(settings_with()), hub, folder)
    hub.files["a/b/model.bin"] = CONTENT[::-1]
    assert fetch(Download(settings_with()), folder) == CONTENT[::-1]
    assert list(folder.glob("*.part")) == []


def test_a_connection_that_keeps_dropping_is_followed(settings_with, hub, folder):
    hub.drops = 5
    assert fetch(Download(settings_with()), folder) == CONTENT
    assert hub.downloads[:3] == [None, "bytes=200000-", "bytes=300000-"]


def test_two_at_once_download_once(settings_with, hub, folder):
    hub.hold = threading.Event()
    jobs = [Download(settings_with()), Download(settings_with())]
    with ThreadPoolExecutor() as pool:
        running = [pool.submit(fetch, job, folder) for job in jobs]
        eventually(lambda: all(job.progress.fraction > 0.4 for job in jobs))
        hub.hold.set()
        assert [each.result() for each in running] == [CONTENT, CONTENT]
    assert hub.downloads == [None]


def test_a_damaged_file_is_not_kept(settings_with, hub, folder):
    hub.corrupt = True
    with pytest.raises(DownloadError, match="damaged"):
        fetch(Download(settings_with()), folder)
    hub.corrupt = False
    assert fetch(Download(settings_with()), folder) == CONTENT


@pytest.mark.parametrize(("status", "words"), [(403, "HF_TOKEN"), (404, "Check the name"), (503, "HTTP 503")])
def test_a_refusal_names_its_cause(settings_with, hub, folder, status, words):
    hub.status = status
    with pytest.raises(DownloadError, match=words):
        fetch(Download(settings_with()), folder)


def test_no_room_is_said_before_downloading(settings_with, hub, folder, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(DownloadError, match="no room"):
        fetch(Download(settings_with()), folder)
    assert hub.downloads == []


def test_offline_and_names_outside_the_folder_make_no_request(settings_with, hub, folder):
    with pytest.raises(DownloadError, match="HF_HUB_OFFLINE"):
        fetch(Download(settings_with(HF_HUB_OFFLINE="1")), folder)
    with pytest.raises(DownloadError):
        fetch(Download(settings_with()), folder, "../outside.bin")
    assert hub.requests == []
