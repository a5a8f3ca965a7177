"""The chat model that runs on this computer: found or downloaded, loaded, checked, and restarted if it dies."""

import logging
import threading
from dataclasses import replace
from pathlib import Path

import httpx
import psutil

from ..errors import MadoguchiError, ModelError
from ..phrase import Phrase
from ..settings import Settings
from .downloads import Cancelled, Download, DownloadError
from .endpoint import Endpoint
from .gguf_source import DEFAULT_GGUF as DEFAULT_GGUF
from .gguf_source import Source
from .probe import follows_schema
from .runtime import NOT_LOADED, Runtime
from .status import ModelStatus, State

log = logging.getLogger(__name__)

CONTEXT_TOKENS = 8192
RESTARTS = 2

NO_GGUF = Phrase(
    "{name} に該当する GGUF ファイルがありません。名前が GGUF で終わるリポジトリを探してください。",
    "{name} holds no such GGUF file. Look for a repository whose name ends in GGUF.",
    "{name} 中没有相应的 GGUF 文件。请找名称以 GGUF 结尾的仓库。",
)
MESSAGES: dict[State, Phrase] = {
    "ready": Phrase(
        "{name} がこのコンピューターで動いています。", "{name} runs on this computer.", "{name} 正在本机运行。"
    ),
    "loading": Phrase("{name} を読み込んでいます。", "Loading {name}.", "正在加载 {name}。"),
    "downloading": Phrase(
        "{name} をダウンロードしています（{percent}%）。",
        "Downloading {name} ({percent}%).",
        "正在下载 {name}（{percent}%）。",
    ),
    "paused": Phrase(
        "{name} はまだダウンロードされていません。設定からダウンロードできます。",
        "{name} has not been downloaded. You can download it in Settings.",
        "{name} 尚未下载。可以在设置中下载。",
    ),
}


class EmbeddedModel:
    """One attempt at serving one model. To try again, make another."""

    def __init__(self, settings: Settings, source: Source, context_tokens: int | None) -> None:
        self.source = source
        self.context_tokens = context_tokens
        self.endpoint: Endpoint | None = None
        self.state: State = "paused"
        self._folder = settings.cache / "models" / source.repo.replace("/", "--") / source.revision
        self._download = Download(settings)
        self._runtime: Runtime | None = None
        self._problem: Phrase | None = None
        self._guard = threading.Lock()

    def start(self, download: bool) -> None:
        path = self._on_disk()
        if path or download:
            self.state = "loading" if path else "downloading"
            threading.Thread(target=self._serve, args=(path,), name="embedded-model", daemon=True).start()

    def close(self) -> None:
        with self._guard:
            self._download.cancel()
            self.state, self.endpoint = "paused", None
        if self._runtime:
            self._runtime.close()

    def status(self) -> ModelStatus:
        state, progress = self.state, self._download.progress
        if state == "failed" and self._problem:
            return ModelStatus(state, self.source.name, self._problem, embedded=True)
        message = MESSAGES[state].format(name=self.source.name, percent=int(progress.fraction * 100))
        return ModelStatus(state, self.source.name, message, True, progress if state == "downloading" else None)

    def _on_disk(self) -> Path | None:
        if self.source.path:
            return self.source.path
        files = self.source.pick([file.relative_to(self._folder).as_posix() for file in self._folder.rglob("*.gguf")])
        return self._folder / files[0] if files and all((self._folder / name).is_file() for name in files) else None

    def _fetch(self) -> Path:
        source = self.source
        files = source.pick([] if source.file else self._download.list_files(source.repo, source.revision))
        if not files:
            raise DownloadError(NO_GGUF.format(name=source.repo))
        return self._download.fetch(source.repo, files, self._folder, source.revision) / files[0]

    def _serve(self, path: Path | None) -> None:
        try:
            path = path or self._fetch()
            for _ in range(RESTARTS + 1):
                problem = self._run(path)
        except Cancelled:
            return
        except MadoguchiError as error:
            problem = error.phrase
        except Exception as error:
            problem = NOT_LOADED.format(name=self.source.name, cause=error)
        with self._guard:
            if not self._download.cancelled:
                log.warning("Working without a chat model: %s", problem.en)
                self._problem = problem
                self.state, self.endpoint = "failed", None

    def _run(self, path: Path) -> Phrase:
        """Serve until the runtime ends, and say why it did."""
        context = self.context_tokens or CONTEXT_TOKENS
        runtime = Runtime(
            path,
            psutil.cpu_count(logical=False) or 2,
            n_ctx=context,
            cache_ram_mib=512,
            enable_reasoning=0,
            default_template_kwargs={"enable_thinking": "false"},
        )
        with self._guard:
            if self._download.cancelled:
                raise Cancelled
            self._runtime, self.state, self.endpoint = runtime, "loading", None
        try:
            runtime.start()
            endpoint = Endpoint(
                self.source.name,
                f"{runtime.address}/v1",
                runtime.key,
                _granted_context(runtime, context),
                embedded=True,
                input_price=0.0,
                output_price=0.0,
            )
            endpoint = replace(endpoint, json_schema=follows_schema(endpoint, timeout=180))
        except ModelError:
            runtime.close()
            raise
        with self._guard:
            if not self._download.cancelled:
                self.endpoint, self.state = endpoint, "ready"
        runtime.wait()
        return runtime.failure()


def _granted_context(runtime: Runtime, asked: int) -> int:
    """llama.cpp gives no more than the model was trained for."""
    try:
        headers = {"Authorization": f"Bearer {runtime.key}"}
        properties = httpx.get(f"{runtime.address}/props", headers=headers, trust_env=False).json()
        return min(asked, int(properties["default_generation_settings"]["n_ctx"]))
    except (httpx.HTTPError, ValueError, KeyError):
        return asked
