"""How a source's site and reliability look, in the chat and on the Knowledge page. Each function gives HTML."""

from urllib.parse import urlsplit

from . import safe
from .session import tr


def site(url: str | None) -> str:
    return safe.text((urlsplit(url).hostname or "").removeprefix("www."), "mg-muted") if url else ""


def reliability(score: float | None) -> str:
    if score is None:
        return ""
    label = tr("信頼度", "Reliability", "可信度")
    return safe.chip(f"{label} {score:.2f}", "good" if score >= 0.7 else "warn" if score >= 0.4 else "bad")


def heading(title: str, url: str | None) -> str:
    return f'<div class="mg-source-title">{safe.link(url, title) if url else safe.text(title)}</div>'


def fold(label: str, content: str) -> str:
    return f'<details class="mg-fold"><summary>{safe.text(label)}</summary>{content}</details>'
