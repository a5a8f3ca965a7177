"""Optional Langfuse tracing, switched on by its usual keys."""

import logging

from langchain_core.runnables import RunnableConfig

from ..services import Services

logger = logging.getLogger("madoguchi")


class Tracing:
    def __init__(self, services: Services) -> None:
        self._client = None
        settings = services.settings
        self._key, secret = settings.text("LANGFUSE_PUBLIC_KEY"), settings.text("LANGFUSE_SECRET_KEY")
        if not (self._key and secret):
            return
        try:
            from langfuse import Langfuse
            from langfuse.langchain import CallbackHandler
        except ImportError:
            logger.warning(
                "The Langfuse keys are set, but its packages are missing. "
                'In a checkout of Madoguchi, run: pip install ".[langfuse]"'
            )
            return
        address = settings.text("LANGFUSE_BASE_URL") or settings.text("LANGFUSE_HOST") or None
        self._client = Langfuse(public_key=self._key, secret_key=secret, base_url=address)
        self._handler = CallbackHandler

    def config(self, user_id: str, thread_id: str) -> RunnableConfig:
        if not self._client:
            return {}
        return {
            "callbacks": [self._handler(public_key=self._key)],
            "metadata": {"langfuse_session_id": thread_id, "langfuse_user_id": user_id},
        }

    def close(self) -> None:
        if self._client:
            self._client.shutdown()
