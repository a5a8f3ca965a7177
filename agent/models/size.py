"""Whether a model is too small to be trusted with a message. docs/quality.md has what such a model did."""

import asyncio
import re
from contextlib import suppress

import httpx

from ..errors import ModelError
from ..settings import Settings
from .endpoint import Endpoint
from .network import is_loopback, request

SMALL = 1e9
"""Parameters."""
_IN_NAME = re.compile(r"(?<![a-z\d.])(?:(\d{1,4}(?:\.\d{1,2})?)b|([1-9]\d{1,3})m)(?![a-z])")


class Sizes:
    def __init__(self, settings: Settings) -> None:
        self._limits = settings.flag("MADOGUCHI_LIMIT_SMALL_MODELS", True)
        self._reported: dict[Endpoint, float | None] = {}

    async def learn(self, endpoint: Endpoint | None) -> None:
        """Asks a server on this computer, once, unless the model's name tells."""
        if self._limits and endpoint and endpoint not in self._reported:
            asks = is_loopback(endpoint.base_url) and not in_name(endpoint.name)
            self._reported[endpoint] = await asyncio.to_thread(_reported, endpoint) if asks else None

    def is_small(self, endpoint: Endpoint | None) -> bool:
        """False for a model of unknown size."""
        size = endpoint and (in_name(endpoint.name) or self._reported.get(endpoint))
        return bool(self._limits and size and size < SMALL)


def in_name(name: str) -> float | None:
    """Open models are named for their size, as in 350m or 0.6B. A mixture's name has the whole beside a part."""
    sizes = [
        float(billions) * 1e9 if billions else float(millions) * 1e6
        for billions, millions in _IN_NAME.findall(name.lower())
    ]
    return max(sizes, default=None)


def _reported(endpoint: Endpoint) -> float | None:
    """llama.cpp lists its one model with the count."""
    with suppress(httpx.HTTPError, ModelError, ValueError, LookupError, TypeError):
        headers = {"Authorization": f"Bearer {endpoint.api_key}"}
        (model,) = request("GET", f"{endpoint.base_url.rstrip('/')}/models", headers=headers, timeout=2).json()["data"]
        return float(model["meta"]["n_params"])
    return None
