"""Hands one message to Apprise, as a program of its own: JSON in, and a word for the outcome out.

Apprise logs addresses, can hang, and connects wherever an address or a redirect says. In this process its log goes
nowhere, it can be killed, and every connection can be checked at the moment it is made.
"""

import json
import logging
import re
import sys
from typing import Any

from ..text.hosts import is_public


class _Log(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(record.getMessage())


def deliver(address: str, title: str, body: str, public_only: bool) -> str:
    """With no `body`, it only checks the address."""
    log, stopped = _Log(), []
    logging.getLogger().addHandler(log)

    def guard(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.connect" and not _is_public(arguments[1]):
            stopped.append(True)
            raise PermissionError("not a public address")

    if public_only:
        sys.addaudithook(guard)
    import apprise

    asset = apprise.AppriseAsset(
        app_id="Madoguchi", app_desc="Madoguchi", image_url_mask="", image_url_logo="", http_redirects=False
    )
    if (service := apprise.Apprise.instantiate(address, asset=asset)) is None:
        return "invalid"
    if not body or apprise.Apprise(service, asset=asset).notify(body, title, body_format=apprise.NotifyFormat.TEXT):
        return "ok"
    if stopped:
        return "private"
    return "unreachable" if re.search("(?i)connection", " ".join(log.lines)) else "refused"


def _is_public(target: Any) -> bool:
    try:
        return isinstance(target, tuple) and is_public(target[0])
    except ValueError:  # a name, which the system would resolve after this check
        return False


if __name__ == "__main__":
    print(deliver(**json.load(sys.stdin)))
