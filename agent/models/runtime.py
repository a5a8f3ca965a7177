"""llama.cpp: behind an OpenAI endpoint on loopback, or answering over its standard streams.

It runs as a child process because native code cannot be caught: a processor without AVX2, a damaged file or too
little memory would otherwise end the app.
"""

import json
import os
import queue
import re
import secrets
import signal
import subprocess
import sys
import threading
from collections import deque
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from .. import children
from ..errors import NO_VC_RUNTIME, ModelError, lacks_vc_runtime
from ..phrase import Phrase

SCRIPTS = Path(__file__).parent / "scripts"
ILLEGAL_INSTRUCTION = {-signal.SIGILL, 0xC000001D}  # POSIX, Windows
KILLED = -9
ANSWERS_WITHIN = 30  # seconds

NO_AVX2 = Phrase(
    "この CPU には内蔵モデルに必要な命令（AVX2）がありません。設定で外部のプロバイダーを選んでください。",
    "This processor lacks AVX2, which embedded models need. Choose a provider in Settings instead.",
    "此处理器不支持内置模型所需的 AVX2。请在设置中改用外部服务商。",
)
NO_LIBGOMP = Phrase(
    "内蔵モデルには libgomp が必要です。インストール（例：apt install libgomp1）して再起動してください。",
    "Embedded models need libgomp. Install it (apt install libgomp1 on Debian and Ubuntu) and restart.",
    "内置模型需要 libgomp。请安装（Debian、Ubuntu：apt install libgomp1）后重启。",
)
NO_MEMORY = Phrase(
    "{name} がシステムに停止されました。メモリ不足かもしれません。小さいモデルか外部のプロバイダーを選んでください。",
    "The system stopped {name}, most likely for lack of memory. Choose a smaller model or a provider in Settings.",
    "系统终止了 {name}，很可能是内存不足。请在设置中选择更小的模型或外部服务商。",
)
NOT_LOADED = Phrase(
    "{name} を実行できません（{cause}）。完全な GGUF ファイルか確認するか、別のモデルを選んでください。",
    "{name} cannot be run ({cause}). Check that it is a whole GGUF file, or choose another model.",
    "无法运行 {name}（{cause}）。请确认它是完整的 GGUF 文件，或选择其他模型。",
)


def script(name: str) -> list[str]:
    """The command that runs one of `scripts/`. -P keeps that folder off the import path."""
    return [sys.executable, "-P", str(SCRIPTS / f"{name}.py")]


class Runtime:
    """One model file, served once. `start` blocks until it answers; `close` may be called from any thread."""

    def __init__(self, path: Path, threads: int, program: str = "serve", **parameters: Any) -> None:
        self.key = secrets.token_urlsafe(24)
        self.address = ""
        self._path, self._program = path, program
        self._request = {"path": str(path), "key": self.key, "threads": threads, "parameters": parameters}
        self._output: deque[str] = deque(maxlen=40)
        self._process: subprocess.Popen[str] | None = None
        self._running = ExitStack()
        self._closed = False
        self._guard, self._asking = threading.Lock(), threading.Lock()
        self._answers: queue.SimpleQueue[str | None] = queue.SimpleQueue()

    def start(self) -> None:
        with self._guard:
            if self._closed:
                raise ModelError(self.failure())
            child = children.child(
                script(self._program),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                # Threads that spin while they wait starve the app on a small machine.
                env={"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_NUM_THREADS": "1", **os.environ},
            )
            self._process = process = self._running.enter_context(child)
            assert process.stdin and process.stdout
            with suppress(OSError):  # it has died already, and its output says why
                print(json.dumps(self._request), file=process.stdin, flush=True)
        for line in process.stdout:
            if line.startswith("listening "):
                self.address = line.split()[1]
                threading.Thread(target=self._drain, name="llama-output", daemon=True).start()
                return
            self._output.append(line)
        self._drain()
        raise ModelError(self.failure())

    def ask(self, text: str) -> str | None:
        """For a program that answers lines. None if it has ended. One that hangs is ended."""
        assert self._process and self._process.stdin
        answer = None
        with self._asking, suppress(OSError, ValueError, queue.Empty):  # ValueError: its input is closed
            try:
                print(json.dumps(text), file=self._process.stdin, flush=True)
                answer = self._answers.get(timeout=ANSWERS_WITHIN)
            finally:
                if answer is None:  # also at Ctrl-C: the next text would get this one's answer
                    self.close()
        return answer

    def wait(self) -> None:
        """Block until the process has ended, however that came about."""
        if self._process:
            self._process.wait()

    def close(self) -> None:
        with self._guard:
            self._closed = True
        if self._process:
            self._process.kill()
            self._process.wait()

    def failure(self) -> Phrase:
        code = self._process.returncode if self._process else None
        if code in ILLEGAL_INSTRUCTION:
            return NO_AVX2
        if any("libgomp" in line for line in list(self._output)):
            return NO_LIBGOMP
        if any(map(lacks_vc_runtime, list(self._output))):
            return NO_VC_RUNTIME
        if code == KILLED:
            return NO_MEMORY.format(name=self._path.name)
        lines = [re.sub(r"\x1b\[[0-9;]*m|^[\d.]+ [A-Z] ", "", line).strip() for line in list(self._output)]
        cause = next((line for line in lines if "error" in line.lower()), f"exit status {code}")
        return NOT_LOADED.format(name=self._path.name, cause=cause[:200])

    def _drain(self) -> None:
        """A full pipe would stall the server."""
        assert self._process and self._process.stdout
        with self._running:
            for line in self._process.stdout:
                if line.startswith("answer "):
                    self._answers.put(line.removeprefix("answer "))
                elif line.strip():
                    self._output.append(line)
            self._process.wait()
        self._answers.put(None)
