"""A server that is a program of ours to start: its process, and the messages on its standard streams.

The SDK's own transport hides the process, so that it can be neither tied to the app nor killed. It also keeps a line
of any length, and copies all of it at each read.
"""

import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import Any, TextIO

import anyio
import psutil
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.client.stdio import get_default_environment
from mcp.os.posix.utilities import terminate_posix_process_tree
from mcp.os.win32.utilities import create_windows_process, get_windows_executable_command
from mcp.shared.message import SessionMessage

from .. import children
from .oversized import Lines, most_bytes
from .server_config import ServerConfig
from .stderr import Stderr
from .stuck import ThreadTimes

Streams = tuple[MemoryObjectReceiveStream[SessionMessage | Exception], MemoryObjectSendStream[SessionMessage]]
_TO_END = 2.0  # seconds after its input is closed, and again after SIGTERM
_ENDED = (anyio.ClosedResourceError, anyio.BrokenResourceError, anyio.EndOfStream, OSError)


class Program:
    def __init__(self, config: ServerConfig, inherited: Mapping[str, str], stderr: Stderr) -> None:
        self._config, self._stderr = config, stderr
        self._env = {**get_default_environment(), **inherited, **config.env}
        self._tie = ExitStack()
        self._process: Any = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Streams]:
        with self._stderr.pipe() as errlog:
            self._process = process = await self._start(errlog)
        self._tie.enter_context(children.tied(process.pid))
        heard, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, to_say = anyio.create_memory_object_stream[SessionMessage]()
        with heard, incoming, outgoing, to_say:
            async with anyio.create_task_group() as tasks:
                async with process:
                    tasks.start_soon(self._read, heard)
                    tasks.start_soon(self._write, to_say)
                    try:
                        yield incoming, outgoing
                        await self._ask_to_end()
                    finally:
                        self.kill()
                tasks.cancel_scope.cancel()

    def kill(self) -> None:
        """With whatever it has started."""
        self._tie.close()
        if sys.platform == "win32":  # in case it could not be given a job
            with suppress(OSError):
                self._process.kill()

    def thread_times(self) -> ThreadTimes:
        """Processor seconds, also in its children, since the server itself may be a child of `npx` or `uvx`."""
        times: dict[tuple[int, int], float] = {}
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            for each in (process, *process.children(recursive=True)):
                try:
                    times |= {(each.pid, one.id): one.user_time + one.system_time for one in each.threads()}
                except psutil.AccessDenied:  # macOS shows threads only to root
                    times[each.pid, 0] = sum(each.cpu_times()[:2])
        return times

    async def _start(self, errlog: TextIO) -> Any:
        command, args, cwd = self._config.command, list(self._config.args), self._config.cwd or None
        if sys.platform == "win32":
            return await create_windows_process(get_windows_executable_command(command), args, self._env, errlog, cwd)
        return await anyio.open_process([command, *args], env=self._env, stderr=errlog, cwd=cwd, start_new_session=True)

    async def _ask_to_end(self) -> None:
        with anyio.move_on_after(_TO_END):
            with suppress(*_ENDED):
                await self._process.stdin.aclose()
            await self._process.wait()
            return
        if sys.platform != "win32":
            await terminate_posix_process_tree(self._process, _TO_END)

    async def _read(self, heard: MemoryObjectSendStream[SessionMessage | Exception]) -> None:
        lines = Lines(most_bytes(self._config.own))
        with heard, suppress(*_ENDED):
            async for chunk in self._process.stdout:
                for message in lines.feed(chunk):
                    await heard.send(SessionMessage(message))
                await anyio.lowlevel.checkpoint()

    async def _write(self, to_say: MemoryObjectReceiveStream[SessionMessage]) -> None:
        with to_say, suppress(*_ENDED):
            async for each in to_say:
                text = each.message.model_dump_json(by_alias=True, exclude_none=True)
                await self._process.stdin.send(f"{text}\n".encode(errors="replace"))
