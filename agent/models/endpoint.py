"""Where a chat model answers."""

from dataclasses import dataclass, field

NO_KEY = "no-key"
"""Sent to a server that wants no key. Given an empty one, the OpenAI client would send OPENAI_API_KEY instead."""


@dataclass(frozen=True)
class Endpoint:
    name: str
    base_url: str
    api_key: str = field(default=NO_KEY, repr=False)
    context_tokens: int = 8192
    """Prompt and reply together."""
    embedded: bool = False
    json_schema: bool = True
    """False: the server cannot follow a schema, so ask for JSON mode and validate."""
    input_price: float | None = None
    """US dollars a million tokens, or None when nobody has said."""
    output_price: float | None = None
