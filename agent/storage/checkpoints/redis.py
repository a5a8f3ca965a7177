"""Checkpoints in Redis or Valkey, where they expire."""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple
from langgraph_checkpoint_aws.checkpoint.valkey.async_saver import AsyncValkeySaver
from valkey.asyncio import Valkey
from valkey.asyncio.retry import Retry
from valkey.backoff import NoBackoff
from valkey.exceptions import ConnectionError as ConnectionLost

from ...errors import ConfigError
from .base import Checkpoints, strict_serializer


class _Saver(AsyncValkeySaver):
    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        """The stock saver answers None when the server is down, which would pass for an expired checkpoint."""
        found = await super().aget_tuple(config)
        if found is None:
            await self.client.ping()
        return found

    async def aput(self, config: RunnableConfig, *rest: Any, **named: Any) -> RunnableConfig:
        """Notes a subgraph's namespace, which only a scan of all keys could find otherwise."""
        if namespace := config["configurable"].get("checkpoint_ns"):
            key = _namespaces_key(config["configurable"]["thread_id"])
            pipeline = self.client.pipeline().sadd(key, namespace)
            await (pipeline.expire(key, int(self.ttl)) if self.ttl else pipeline).execute()
        return await super().aput(config, *rest, **named)


def _namespaces_key(thread_id: str) -> str:
    return f"subgraphs:{{{thread_id}}}"


class RedisCheckpoints(Checkpoints):
    """Deleting goes by exact keys: the stock saver reads a thread id as a pattern, so `*` would match all."""

    saver: _Saver

    async def _prune(self, thread_id: str, keep: int) -> None:
        listing = self.saver._make_thread_key(thread_id, "")
        async with self.explained():
            if old := await self.saver.client.lrange(listing, keep, -1):
                # Counted from the old end, because a running turn may be adding at the other.
                pipeline = self.saver.client.pipeline().ltrim(listing, 0, -len(old) - 1)
                await pipeline.delete(*self._keys(thread_id, "", old)).execute()
            oldest = await self.saver.client.lindex(listing, -1)
            for namespace, ids in (await self._subgraphs(thread_id)).items():
                if not oldest or (ids and ids[0] < oldest):
                    keys = [self.saver._make_thread_key(thread_id, namespace), *self._keys(thread_id, namespace, ids)]
                    await (
                        self.saver.client.pipeline().delete(*keys).srem(_namespaces_key(thread_id), namespace).execute()
                    )

    async def _unmarked_ends(self, thread_id: str) -> list[tuple[str, str]]:
        listing = self.saver._make_thread_key(thread_id, "")
        async with self.explained():
            ends = await self.saver.client.pipeline().lindex(listing, 0).lindex(listing, -1).execute()
        return [("", end.decode()) for end in set(ends) if end]

    async def _namespaces(self, thread_id: str) -> list[str]:
        async with self.explained():
            return [name.decode() for name in await self.saver.client.smembers(_namespaces_key(thread_id))]

    async def size(self, thread_id: str) -> int | None:
        async with self.explained():
            ids = await self.saver.client.lrange(self.saver._make_thread_key(thread_id, ""), 0, -1)
            pipeline = self.saver.client.pipeline()
            for namespace, each in ({"": ids} | await self._subgraphs(thread_id)).items():
                for key in self._keys(thread_id, namespace, each):
                    pipeline.strlen(key)
            return int(sum(await pipeline.execute()))

    async def _subgraphs(self, thread_id: str) -> dict[str, list[bytes]]:
        """Namespace → its checkpoints' ids, newest first."""
        client, names = self.saver.client, await self._namespaces(thread_id)
        return {name: await client.lrange(self.saver._make_thread_key(thread_id, name), 0, -1) for name in names}

    def _keys(self, thread_id: str, namespace: str, ids: list[bytes]) -> list[str]:
        makers = (self.saver._make_checkpoint_key, self.saver._make_writes_key)
        return [make(thread_id, namespace, checkpoint.decode()) for checkpoint in ids for make in makers]


@asynccontextmanager
async def open_redis(url: str, ttl: float) -> AsyncIterator[Checkpoints]:
    try:
        client: Any = Valkey.from_url(
            url,
            socket_timeout=10,
            socket_connect_timeout=5,
            retry=Retry(NoBackoff(), 1),
            retry_on_error=[ConnectionLost],
        )
    except ValueError:
        raise ConfigError(
            "MADOGUCHI_CHECKPOINT_URL cannot be read. Write it as redis://:password@host:6379/0, "
            "with any special character of the password percent-encoded."
        ) from None
    server = client.connection_pool.connection_kwargs
    place = f"Redis at {server.get('host', 'localhost')}:{server.get('port', 6379)}"
    try:
        checkpoints = RedisCheckpoints(_Saver(client, ttl=math.ceil(ttl) or None, serde=strict_serializer()), place)
        async with checkpoints.explained():
            await client.ping()
        yield checkpoints
    finally:
        await client.aclose()
