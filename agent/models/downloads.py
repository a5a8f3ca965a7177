"""Fetches files from the Hugging Face hub with progress, resume and cancel.

`huggingface_hub` can be stopped only by ending the process, and then starts the file again from nothing.
"""

import errno
import hashlib
import re
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import httpx
from filelock import FileLock, Timeout

from ..errors import MadoguchiError
from ..phrase import Phrase
from ..settings import Settings
from ..translations import translated
from .network import Transport

ATTEMPTS = 3
REFUSED = Phrase(
    "{name} をダウンロードできませんでした（HTTP {status}）。"
    "承認が必要なモデルなら HF_TOKEN を、接続が制限されているなら HF_ENDPOINT を設定してください。",
    "The download of {name} was refused (HTTP {status}). "
    "Set HF_TOKEN if the model is gated, or HF_ENDPOINT to a mirror if your network blocks it.",
    "下载 {name} 被拒绝（HTTP {status}）。如果模型需要授权，请设置 HF_TOKEN；如果网络受限，请把 HF_ENDPOINT 设为镜像。",
)
MISSING = Phrase(
    "{name} が見つかりません。名前を確認してください。",
    "{name} is not on the model hub. Check the name.",
    "模型仓库中没有 {name}。请检查名称。",
)
BROKEN_OFF = Phrase(
    "{name} のダウンロードが止まりました（{cause}）。接続を確認してやり直すと、続きから再開します。",
    "The download of {name} stopped ({cause}). Check the connection and try again: it resumes where it stopped.",
    "{name} 的下载中断了（{cause}）。请检查网络后重试，会从中断处继续。",
)
DAMAGED = Phrase(
    "ダウンロードした {name} が壊れていたので削除しました。やり直してください。",
    "{name} arrived damaged and was removed. Try again.",
    "下载的 {name} 已损坏，已删除。请重试。",
)
NO_ROOM = Phrase(
    "{folder} に {name} を保存する空きがありません。空きを作るか、MADOGUCHI_CACHE で場所を変えてください。",
    "There is no room for {name} in {folder}. Free some space, or set MADOGUCHI_CACHE to another folder.",
    "{folder} 中没有足够空间保存 {name}。请清理空间，或用 MADOGUCHI_CACHE 指定其他文件夹。",
)
UNWRITABLE = Phrase(
    "{folder} に書き込めません（{cause}）。MADOGUCHI_CACHE で場所を変えてください。",
    "{folder} cannot be written ({cause}). Set MADOGUCHI_CACHE to another folder.",
    "无法写入 {folder}（{cause}）。请用 MADOGUCHI_CACHE 指定其他文件夹。",
)
OFFLINE = Phrase(
    "HF_HUB_OFFLINE が設定されているため、{name} をダウンロードしません。",
    "{name} is not on this computer, and HF_HUB_OFFLINE forbids downloading it.",
    "本机没有 {name}，而 HF_HUB_OFFLINE 禁止下载。",
)


class DownloadError(MadoguchiError):
    status = 502
    code = "download_error"


class Cancelled(Exception):
    """`Download.cancel` was called. What has arrived is kept."""


@dataclass(frozen=True)
class Progress:
    done: int = 0
    total: int = 0
    """Bytes; 0 while the size is unknown."""

    @property
    def fraction(self) -> float:
        return min(self.done / self.total, 1.0) if self.total else 0.0


@dataclass(frozen=True)
class _Remote:
    name: str
    url: str
    target: Path
    size: int
    etag: str

    @property
    def part(self) -> Path:
        """Named after the content, so that a file which has changed on the hub is never joined to its old half."""
        return self.target.with_name(f"{self.target.name}.{hashlib.sha256(self.etag.encode()).hexdigest()[:12]}.part")


class Download:
    """One job. `fetch` blocks; any thread may read `progress` or call `cancel`, which is final."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._hub = settings.text("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        self._cancelled = threading.Event()
        self.progress = Progress()

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def fetch(self, repo: str, files: Sequence[str], folder: Path, revision: str = "main") -> Path:
        """Put `files` into `folder` and return it. A file that is already there costs no request."""
        wanted = [name for name in files if not (folder / name).is_file()]
        if not wanted:
            return folder
        with self._explained(repo, folder), self._client(repo) as client:
            remotes = [self._look_up(client, repo, revision, name, folder) for name in wanted]
            self.progress = Progress(0, sum(remote.size for remote in remotes))
            before = 0
            for remote in remotes:
                with self.lock(remote.target, watch=remote.part, before=before):
                    if not remote.target.is_file():
                        self._save(client, remote, before)
                before += remote.size
                self.progress = Progress(before, self.progress.total)
        return folder

    def list_files(self, repo: str, revision: str = "main") -> list[str]:
        with self._explained(repo, self._settings.cache), self._client(repo) as client:
            url = f"{self._hub}/api/models/{quote(repo)}/tree/{quote(revision, safe='')}"
            response = client.get(url, params={"recursive": "true"})
            _check(response, repo)
            try:
                return [entry["path"] for entry in response.json() if entry["type"] == "file"]
            except (ValueError, KeyError, TypeError):
                raise DownloadError(BROKEN_OFF.format(name=repo, cause=translated("not a list of files"))) from None

    @contextmanager
    def lock(self, target: Path, watch: Path | None = None, before: int = 0) -> Iterator[None]:
        """Let one process at a time make `target`. The wait can be cancelled, and shows the other's progress."""
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(target.with_name(f"{target.name}.lock"))
        while True:
            self._stop_if_cancelled()
            try:
                lock.acquire(timeout=0.25)
                break
            except Timeout:
                if watch:
                    self.progress = Progress(before + _size(watch), self.progress.total)
        try:
            yield
        finally:
            lock.release()

    def _stop_if_cancelled(self) -> None:
        if self.cancelled:
            raise Cancelled

    def _client(self, repo: str) -> httpx.Client:
        self._stop_if_cancelled()
        if self._settings.flag("HF_HUB_OFFLINE", False):
            raise DownloadError(OFFLINE.format(name=repo))
        headers = {"User-Agent": "madoguchi", "Accept-Encoding": "identity"}
        token = self._settings.text("HF_TOKEN")
        if token and not self._settings.flag("HF_HUB_DISABLE_IMPLICIT_TOKEN", False):
            # httpx drops this header when the hub redirects to another host.
            headers["Authorization"] = f"Bearer {token}"
        timeout = httpx.Timeout(self._settings.number("HF_HUB_DOWNLOAD_TIMEOUT", 30), connect=15)
        return httpx.Client(headers=headers, timeout=timeout, follow_redirects=True, transport=Transport())

    @contextmanager
    def _explained(self, name: str, folder: Path) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            self._stop_if_cancelled()
            raise DownloadError(BROKEN_OFF.format(name=name, cause=type(error).__name__)) from error
        except OSError as error:
            message = NO_ROOM if error.errno == errno.ENOSPC else UNWRITABLE
            raise DownloadError(
                message.format(name=name, folder=folder, cause=translated(error.strerror or ""))
            ) from error

    def _look_up(self, client: httpx.Client, repo: str, revision: str, name: str, folder: Path) -> _Remote:
        self._stop_if_cancelled()
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise DownloadError(MISSING.format(name=f"{repo}/{name}"))
        url = f"{self._hub}/{quote(repo)}/resolve/{quote(revision, safe='')}/{quote(name)}"
        response = client.head(url, timeout=min(self._settings.number("HF_HUB_ETAG_TIMEOUT", 30), 3600))
        _check(response, f"{repo}/{name}")
        # For a large file the hub's redirect carries the SHA-256; the storage behind it has an ETag of its own.
        linked = next((hop.headers["x-linked-etag"] for hop in response.history if "x-linked-etag" in hop.headers), "")
        etag = (linked or response.headers.get("etag", "")).removeprefix("W/").strip('"')
        return _Remote(f"{repo}/{name}", url, folder / name, int(response.headers.get("content-length", 0)), etag)

    def _save(self, client: httpx.Client, remote: _Remote, before: int) -> None:
        for stale in remote.target.parent.glob("*.part"):
            if stale.name.startswith(f"{remote.target.name}.") and stale != remote.part:
                stale.unlink()
        if shutil.disk_usage(remote.target.parent).free < remote.size - _size(remote.part):
            raise OSError(errno.ENOSPC, "no room")
        failures = 0
        while True:
            had = _size(remote.part)
            try:
                if not remote.size or had < remote.size:
                    self._receive(client, remote, had, before)
                break
            except httpx.TransportError:
                # A connection that keeps dropping is worth following for as long as it makes headway.
                failures = 0 if _size(remote.part) > had else failures + 1
                if failures == ATTEMPTS or self._cancelled.wait(0.5 * failures):
                    raise
        if not _intact(remote):
            remote.part.unlink()
            raise DownloadError(DAMAGED.format(name=remote.name))
        remote.part.replace(remote.target)

    def _receive(self, client: httpx.Client, remote: _Remote, had: int, before: int) -> None:
        resume = had and remote.size
        with client.stream("GET", remote.url, headers={"Range": f"bytes={had}-"} if resume else {}) as response:
            _check(response, remote.name)
            with remote.part.open("ab" if response.status_code == 206 else "wb") as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    self.progress = Progress(before + file.tell(), self.progress.total)
                    self._stop_if_cancelled()


def _check(response: httpx.Response, name: str) -> None:
    if response.status_code in (401, 403):
        raise DownloadError(REFUSED.format(name=name, status=response.status_code))
    if response.status_code == 404:
        raise DownloadError(MISSING.format(name=name))
    if not response.is_success:
        raise DownloadError(BROKEN_OFF.format(name=name, cause=f"HTTP {response.status_code}"))


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _intact(remote: _Remote) -> bool:
    if remote.size and _size(remote.part) != remote.size:
        return False
    if not re.fullmatch("[0-9a-f]{64}", remote.etag):
        return True
    with remote.part.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == remote.etag
