"""What every checkpoint back end offers."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import wraps
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from ..faults import explain


def strict_serializer() -> JsonPlusSerializer:
    """Reading a checkpoint never imports a class that the checkpoint names."""
    return JsonPlusSerializer(allowed_msgpack_modules=None)


class Checkpoints(ABC):
    """The saver's own calls, like these, raise StorageError when the storage fails."""

    def __init__(self, saver: BaseCheckpointSaver[str], place: str) -> None:
        self.saver = saver
        self.place = place
        for name in ("aget_tuple", "aput", "aput_writes"):
            setattr(saver, name, self._guard(getattr(saver, name)))

    @abstractmethod
    async def prune(self, thread_id: str, keep: int) -> None:
        """Keep the thread's newest `keep` checkpoints, with their pending writes and their subgraphs' checkpoints."""

    @abstractmethod
    async def size(self, thread_id: str) -> int | None:
        """The bytes that the thread's checkpoints take."""

    async def delete(self, thread_id: str) -> None:
        await self.prune(thread_id, 0)

    async def reclaim(self) -> None:  # noqa: B027 (a server does this by itself)
        """Give freed space back to the file system."""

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

    def _guard(self, call: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
        @wraps(call)  # LangGraph reads the signature
        async def guarded(*args: Any, **kwargs: Any) -> Any:
            async with self.explained():
                return await call(*args, **kwargs)

        return guarded
