"""Local Whisper: fetched and converted on first use, then run in a child process for each recording."""

import json
import os
import shutil
import subprocess
import threading
from importlib.util import find_spec
from pathlib import Path

from .. import children
from ..errors import NO_VC_RUNTIME, BadInput, ConfigError, ModelError, TooLarge, lacks_vc_runtime
from ..phrase import Phrase
from ..settings import Settings
from ..translations import translated
from .downloads import Cancelled, Download
from .runtime import script

MAX_SECONDS = 300
_SECONDS_TO_CHECK = 120
FILES = ("config.json", "generation_config.json", "preprocessor_config.json", "tokenizer.json", "model.safetensors")
REVISIONS = {
    "tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "medium": "main",
    "large-v3-turbo": "main",
}

SILENCE = Phrase(
    "録音に音が入っていません。マイクの設定を確認して、もう一度録音してください。",
    "The recording is silent. Check that the right microphone is on, and record again.",
    "录音中没有声音。请检查麦克风设置后重新录音。",
)
NOISE = Phrase(
    "雑音だけで、言葉が聞き取れませんでした。静かな場所で、マイクの近くで話してください。",
    "There is noise in the recording but no speech. Try a quieter place, closer to the microphone.",
    "录音中只有噪音，没有听到说话声。请在安静的地方靠近麦克风再试一次。",
)
BROKEN = Phrase(
    "録音のファイルが壊れていて、読めません。もう一度録音してください。",
    "The recording is damaged or is not audio. Record it again.",
    "录音文件已损坏或不是音频。请重新录音。",
)
TOO_LONG = Phrase(
    "録音が5分を超えています。短く分けて録音してください。",
    "The recording is over five minutes long. Record it in shorter parts.",
    "录音超过了五分钟。请分成几段录制。",
)
FAILED = Phrase(
    "Whisper が動きませんでした（{cause}）。もう一度試してください。続く場合は {folder} を削除すると、入れ直します。",
    "Whisper failed ({cause}). Try again; if it keeps failing, delete {folder} and it will be fetched afresh.",
    "Whisper 运行失败（{cause}）。请重试；如果仍然失败，删除 {folder} 后会重新下载。",
)
TOO_SLOW = Phrase(
    "録音の確認に時間がかかりすぎました。もう一度試すか、録音し直してください。",
    "Checking the recording took too long. Try again, or record it anew.",
    "检查录音用时过长。请重试，或重新录音。",
)
NOT_INSTALLED = Phrase(
    "このコンピューターでは音声入力を使えません。Intel Mac と macOS 13 には必要なライブラリがありません。"
    "文字で入力するか、OS の音声入力を使ってください。読み上げは使えます。",
    "Voice input is not installed on this computer: its libraries are not made for Intel Macs or macOS 13. "
    "Type, or use the system's own dictation. Reading aloud works.",
    "这台电脑未安装语音输入：所需的库不支持 Intel Mac 和 macOS 13。请打字，或使用系统自带的听写。朗读功能仍可使用。",
)
# Freed buffers go straight back to the system, which takes a fifth off the peak.
_FRUGAL = {"MALLOC_MMAP_THRESHOLD_": "131072", "MKL_DISABLE_FAST_MM": "1"}
_PROBLEMS = {"silence": SILENCE, "noise": NOISE, "broken": BROKEN}


def can_listen() -> bool:
    """Every recording is decoded and checked with these, also one that a provider transcribes."""
    return all(find_spec(name) for name in ("faster_whisper", "av", "onnxruntime"))


class Whisper:
    def __init__(self, settings: Settings) -> None:
        self._cache = settings.cache
        self._choice = settings.text("MADOGUCHI_WHISPER", "small")
        self._children: set[subprocess.Popen[bytes]] = set()
        self._one_at_a_time = threading.Lock()
        self._checking = threading.Lock()

    @property
    def folder(self) -> Path:
        if self._choice in REVISIONS:
            return self._cache / "models" / f"whisper-{self._choice}"
        own = Path(self._choice).expanduser()
        if not (own / "model.bin").is_file():
            raise ConfigError(
                f"MADOGUCHI_WHISPER is {self._choice!r}. Set it to one of {', '.join(REVISIONS)}, "
                "or to a folder that holds a faster-whisper model."
            )
        return own

    @property
    def installed(self) -> bool:
        return (self.folder / "model.bin").is_file()

    def install(self, job: Download) -> None:
        folder = self.folder
        try:
            with job.lock(folder):
                if self.installed:
                    return
                source = folder.with_name(f"{folder.name}.source")
                job.fetch(f"openai/whisper-{self._choice}", FILES, source, REVISIONS[self._choice])
                draft = folder.with_name(f"{folder.name}.draft")
                shutil.rmtree(draft, ignore_errors=True)
                self._run("convert_whisper", [str(source), str(draft)], b"", job)
                shutil.rmtree(folder, ignore_errors=True)
                draft.replace(folder)
                shutil.rmtree(source, ignore_errors=True)
        except OSError as error:
            raise ModelError(FAILED.format(cause=translated(error.strerror or ""), folder=folder)) from error

    def check(self, recording: bytes, job: Download) -> str:
        """Raise unless the recording holds speech; return its file extension. Needs no model."""
        try:
            with self._checking:
                return self._listen(recording, [], job, _SECONDS_TO_CHECK)["extension"]
        except subprocess.TimeoutExpired:
            raise ModelError(TOO_SLOW) from None

    def transcribe(self, recording: bytes, language: str, job: Download) -> tuple[str, str]:
        """The text and its language. An empty `language` chooses among Japanese, Chinese and English."""
        with self._one_at_a_time:
            heard = self._listen(recording, [str(self.folder), language], job)
        return heard["text"], heard["language"]

    def close(self) -> None:
        for child in list(self._children):
            child.kill()

    def _listen(
        self, recording: bytes, arguments: list[str], job: Download, timeout: float | None = None
    ) -> dict[str, str]:
        output = self._run("transcribe", [str(MAX_SECONDS), *arguments], recording, job, timeout)
        heard: dict[str, str] = json.loads(output.splitlines()[-1])
        if problem := heard.get("problem"):
            raise TooLarge(TOO_LONG) if problem == "too_long" else BadInput(_PROBLEMS[problem])
        return heard

    def _run(self, name: str, arguments: list[str], stdin: bytes, job: Download, timeout: float | None = None) -> bytes:
        if job.cancelled:
            raise Cancelled
        pipe, finished = subprocess.PIPE, threading.Event()
        environment = {**_FRUGAL, **os.environ, "HF_HUB_OFFLINE": "1"}
        with children.child(
            [*script(name), *arguments], stdin=pipe, stdout=pipe, stderr=pipe, env=environment
        ) as child:
            self._children.add(child)
            watcher = threading.Thread(target=_kill_when_cancelled, args=(child, job, finished), daemon=True)
            watcher.start()
            try:
                output, errors = child.communicate(stdin, timeout)
            finally:
                finished.set()
                self._children.discard(child)
        if job.cancelled:
            raise Cancelled
        if child.returncode:
            cause = (errors.decode(errors="replace").strip().splitlines() or [f"exit status {child.returncode}"])[-1]
            if lacks_vc_runtime(cause):
                raise ConfigError(NO_VC_RUNTIME)
            raise ModelError(FAILED.format(cause=cause[:200], folder=f"{self.folder}*"))
        return output


def _kill_when_cancelled(child: subprocess.Popen[bytes], job: Download, finished: threading.Event) -> None:
    while not finished.wait(0.2):
        if job.cancelled:
            child.kill()
