"""What every checkpoint back end offers."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import wraps
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, Checkpoint, CheckpointTuple
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from ...errors import StorageError
from ..faults import explain
from .ownership import MARK, ForeignThread, is_ours


def strict_serializer() -> JsonPlusSerializer:
    """Reading a checkpoint never imports a class that the checkpoint names."""
    return JsonPlusSerializer(allowed_msgpack_modules=None)


class Checkpoints(ABC):
    """The saver's own calls, like these, raise StorageError when the storage fails.

    Another app's thread is never changed. Every run begins by reading its thread, which raises ForeignThread.
    """

    def __init__(self, saver: BaseCheckpointSaver[str], place: str) -> None:
        self.saver = saver
        self.place = place
        self._get, self._put = self._guard(saver.aget_tuple), self._guard(saver.aput)
        calls = {"aget_tuple": self._get_ours, "aput": self._put_marked, "aput_writes": self._guard(saver.aput_writes)}
        for name, call in calls.items():
            setattr(saver, name, call)

    async def is_foreign(self, thread_id: str) -> bool:
        """Whether another app began the thread, or wrote to it last."""
        for namespace, checkpoint_id in await self._unmarked_ends(thread_id):
            where = {"thread_id": thread_id, "checkpoint_ns": namespace, "checkpoint_id": checkpoint_id}
            try:
                saved = await self._get({"configurable": where})
                if saved and not is_ours(saved):
                    return True
            except StorageError:
                raise
            except Exception:  # pickled, encrypted or of another shape, as none of ours is
                return True
        return False

    async def check_ours(self, thread_id: str) -> None:
        if await self.is_foreign(thread_id):
            raise ForeignThread(thread_id, self.place)

    async def prune(self, thread_id: str, keep: int) -> None:
        """Keep the thread's newest `keep` checkpoints, with their pending writes and their subgraphs' checkpoints."""
        if not await self.is_foreign(thread_id):
            await self._prune(thread_id, keep)

    async def heads(self, thread_id: str) -> list[CheckpointTuple]:
        """What a paused thread goes on from: its newest checkpoint, then that of each subgraph which has run since."""
        if await self.is_foreign(thread_id):
            return []
        places = [{"thread_id": thread_id, "checkpoint_ns": each} for each in ("", *await self._namespaces(thread_id))]
        top, *inner = [await self._get({"configurable": place}) for place in places]
        return [top, *(each for each in inner if each and each.checkpoint["id"] > top.checkpoint["id"])] if top else []

    @abstractmethod
    async def _namespaces(self, thread_id: str) -> list[str]:
        """Those of the thread's subgraphs."""

    @abstractmethod
    async def _prune(self, thread_id: str, keep: int) -> None: ...

    @abstractmethod
    async def _unmarked_ends(self, thread_id: str) -> list[tuple[str, str]]:
        """Namespace and id of the thread's oldest and newest checkpoint, less those known to bear our mark."""

    @abstractmethod
    async def size(self, thread_id: str) -> int | None:
        """The bytes that the thread's checkpoints take."""

    async def delete(self, thread_id: str) -> None:
        await self.prune(thread_id, 0)

    async def reclaim(self) -> None:  # noqa: B027 (a server does this by itself)
        """Give freed space back to the file system."""

    async def rewrite(self) -> None:  # noqa: B027
        """Leave nothing of deleted checkpoints in a file of ours."""

    async def _recover(self) -> None:  # noqa: B027
        """Leave the connection usable after a failed call."""

    @asynccontextmanager
    async def explained(self) -> AsyncIterator[None]:
        try:
            yield
        except Exception as error:
            await self._recover()
            if fault := explain(error, self.place):
                raise fault from error
            raise

    async def _get_ours(self, config: RunnableConfig) -> Any:
        if not config["configurable"].get("checkpoint_ns"):
            await self.check_ours(str(config["configurable"]["thread_id"]))
        return await self._get(config)

    async def _put_marked(self, config: RunnableConfig, checkpoint: Checkpoint, metadata: Any, versions: Any) -> Any:
        return await self._put(config, checkpoint, {**metadata, MARK: True}, versions)

    def _guard(self, call: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
        @wraps(call)  # LangGraph reads the signature
        async def guarded(*args: Any, **kwargs: Any) -> Any:
            async with self.explained():
                return await call(*args, **kwargs)

        return guarded
