"""Reading a server's refusal: its cause, and whether and when to ask again."""

import html
import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any

_KINDS = {"rate_limit": 429, "resource_exhausted": 429, "overloaded": 503, "unavailable": 503, "server_error": 500}
_SPENT = re.compile(
    "insufficient[_ ](?:user_)?(?:quota|balance|credit|funds)|credit balance|余额不足|"
    "per[ -]?day|spend(?:ing)?[_ ]limit"
)
_QUOTED_MESSAGE = re.compile(r"""["']message["']: ?(?:"((?:[^"\\]|\\.){1,600})"|'((?:[^'\\]|\\.){1,600})')""")
_PAGE = re.compile(r"<(?:!doctype|html|head|body|h1|title|div|p|\?xml)\b", re.IGNORECASE)
_TITLE = re.compile(r"<(?:title|h1)[^<>]{0,200}>([^<>]{1,200})<", re.IGNORECASE)
_DELAY = re.compile(r'(?:"retrydelay": "|(?:try again|retry) in )(\d{1,9}(?:\.\d{1,9})?)(ms|s)\b')
_MOST = 20_000


class Garbled(Exception):
    """The stream cannot be read."""


class Endless(Exception):
    """The stream has gone on for longer than any reply."""


class Refusal(Exception):
    """An error from the server, under any status: 200 if it came inside a reply and names no other."""

    def __init__(self, status: int, body: Any, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status)
        self._headers = headers or {}
        self._said = (body if isinstance(body, str) else json.dumps(body, ensure_ascii=False))[:_MOST].lower()
        self.cause = " ".join(_cause(body).split())
        self.is_foreign = status == 200 and isinstance(body, str)
        """What answered is no chat server."""
        self.status = status if status != 200 or self.is_foreign else _status_in(self._said)

    @property
    def is_spent(self) -> bool:
        """Waiting will not help: the credit or the day's quota is gone."""
        if self.status == 402 or (self.status in (200, 400, 403, 429) and _SPENT.search(self._said)):
            return True
        # Gemini says the same of a minute's limit, but then names a delay.
        return self.status == 429 and "exceeded your current quota" in self._said and self.retry_after is None

    @property
    def may_pass(self) -> bool:
        passing = self.status in (408, 429) or (self.status >= 500 and self.status not in (501, 505))
        return passing and not self.is_spent and self._headers.get("x-should-retry") != "false"

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks us to wait."""
        for name, unit in (("retry-after-ms", 1000), ("retry-after", 1)):
            if re.fullmatch(r"\d{1,9}(\.\d+)?", value := self._headers.get(name, "").strip()):
                return float(value) / unit
        if (until := _instant(self._headers.get("retry-after", ""))) is not None:
            return max(0, until - (_instant(self._headers.get("date", "")) or time.time()))  # by the server's clock
        if delay := _DELAY.search(self._said):
            return float(delay[1]) / (1000 if delay[2] == "ms" else 1)
        return None


def _instant(text: str) -> float | None:
    try:
        when = parsedate_to_datetime(text)
        return when.replace(tzinfo=when.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def _status_in(said: str) -> int:
    if number := re.search(r'"(?:code|status|status_code)": "?([45]\d\d)\b', said):
        return int(number[1])
    return next((status for kind, status in _KINDS.items() if kind in said), 200)


def _cause(body: Any, depth: int = 0) -> str:
    """The sentence in an error body. Gateways wrap one another's, as JSON or as Python prints it."""
    if depth > 8:
        return ""
    if isinstance(body, list):
        return "; ".join(dict.fromkeys(filter(None, (_cause(each, depth + 1) for each in body[:3]))))
    if isinstance(body, dict):
        raw = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
        places = (raw, *map(body.get, ("message", "error", "errors", "detail", "msg", "title", "code", "type")))
        cause = next(filter(None, (_cause(place, depth + 1) for place in places)), "")
        where = body.get("loc")  # pydantic's errors name the field apart
        return f"{where[-1]}: {cause}" if cause and isinstance(where, list) and where else cause
    if not isinstance(body, str):
        return ""
    text = body[:_MOST].strip()
    if text.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return _cause(json.loads(text), depth + 1)
    if quoted := _QUOTED_MESSAGE.search(text):
        return _cause(re.sub(r"\\(.)", r"\1", (quoted[1] or quoted[2]).replace("\\n", " ")), depth + 1)
    if text.startswith("<") or _PAGE.search(text):
        return html.unescape(title[1]) if (title := _TITLE.search(text)) else ""
    return "" if re.match(r"""[\[{]\s*["'{\[]""", text) or "\ufffd" in text else text
