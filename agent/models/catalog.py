"""What providers have said of their models while this process ran: their lists, and which models they serve."""

import threading
import time
from contextlib import suppress
from datetime import date

from ..errors import ModelError
from .endpoint import Endpoint
from .lifetime import Listing, Notice, notice_for
from .probe import listed_models

FRESH_SECONDS = 600


class Catalog:
    """Safe to use from any thread."""

    def __init__(self) -> None:
        self._listings: dict[str, Listing] = {}
        self._served: dict[tuple[str, str], bool] = {}
        self._asked: dict[tuple[str, str], tuple[float, threading.Thread]] = {}
        self._lock = threading.Lock()

    def listing(self, base_url: str) -> Listing | None:
        return self._listings.get(base_url)

    def fetch(self, endpoint: Endpoint, timeout: float = 10) -> Listing:
        """Blocks, and raises the cause of a failure."""
        self._listings[endpoint.base_url] = listing = listed_models(endpoint, timeout)
        return listing

    def refresh(self, endpoint: Endpoint) -> bool:
        """Asks in the background, unless that was done lately. True while the answer is awaited."""
        key = endpoint.base_url, endpoint.api_key
        with self._lock:
            if key not in self._asked or time.monotonic() - self._asked[key][0] > FRESH_SECONDS:
                asking = threading.Thread(target=self._try_fetch, args=(endpoint, 10), name="model-list", daemon=True)
                self._asked[key] = time.monotonic(), asking
                asking.start()
            return self._asked[key][1].is_alive()

    def answered(self, endpoint: Endpoint) -> None:
        self._served[endpoint.base_url, endpoint.name] = True

    def has_answered(self, endpoint: Endpoint) -> bool:
        return self._served.get((endpoint.base_url, endpoint.name), False)

    def refused(self, endpoint: Endpoint) -> Notice | None:
        """The provider has no such model. Blocks briefly, to learn which it has."""
        self._served[endpoint.base_url, endpoint.name] = False
        self._try_fetch(endpoint, 3)
        return self.notice(endpoint)

    def notice(self, endpoint: Endpoint | None) -> Notice | None:
        if not endpoint or endpoint.embedded:
            return None
        served = self._served.get((endpoint.base_url, endpoint.name))
        return notice_for(endpoint, date.today(), self.listing(endpoint.base_url), served)

    def _try_fetch(self, endpoint: Endpoint, timeout: float) -> None:
        with suppress(ModelError):  # many servers chat and list nothing
            self.fetch(endpoint, timeout)
