"""Tavily and Wikipedia, the only two services that research calls. Any other address is only ever handed to Tavily."""

import asyncio
import html
import re
import ssl
import time
from functools import cache
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import httpx

from agent.capped import paced
from agent.skills.research.tools import Page
from agent.text.characters import without_controls

from .. import bodies
from ..config import setting
from . import text

TIMEOUT_SECONDS = 8.0
"""For one rung of the ladder: all three must fit in the 30 seconds that a tool call may take."""
_MAX_PAGE, _MAX_SNIPPET, _MAX_LINE = 300_000, 10_000, 4000
_MAX_REPLY = 5_000_000
_MOST_RESULTS = 50
_WIKIPEDIA_HOST = re.compile(r"([a-z-]{2,12})\.(?:m\.)?wikipedia\.org")
_resting: dict[str, float] = {}
"""When each service that said "too many requests" may be asked again."""
_ABOUT = "self-hosted chat assistant for international students in Japan"


class Unavailable(Exception):
    """A service gave no usable answer. The message says why and holds no secret."""


class Tavily:
    def __init__(self, key: str = "") -> None:
        self.name = "tavily" if key else "tavily-keyless"
        self._key = key

    async def search(self, query: str, limit: int, language: str, time_range: str | None) -> list[Page]:
        body = {"query": query, "max_results": limit, "search_depth": "basic", "topic": "general"}
        reply = await self._post("search", body | ({"time_range": time_range} if time_range else {}))
        return await asyncio.to_thread(_pages, reply.get("results"), "content", _MAX_SNIPPET)

    async def extract(self, urls: list[str]) -> list[Page]:
        reply = await self._post("extract", {"urls": urls, "extract_depth": "basic", "format": "text", "timeout": 6})
        return await asyncio.to_thread(_pages, reply.get("results"), "raw_content", _MAX_PAGE)

    async def _post(self, endpoint: str, body: dict[str, Any]) -> dict[str, Any]:
        if not (self._key.isascii() and self._key.isprintable()):
            raise Unavailable("TAVILY_API_KEY holds characters that no key has")
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {"X-Tavily-Access-Mode": "keyless"}
        base = setting("MADOGUCHI_TAVILY_URL", "https://api.tavily.com").rstrip("/")
        return await _request(f"{self.name} {base}", "POST", f"{base}/{endpoint}", headers=headers, json=body)


class Wikipedia:
    name = "wikipedia"

    async def search(self, query: str, limit: int, language: str, time_range: str | None) -> list[Page]:
        # Wikipedia wants every word to occur, which a whole question seldom allows.
        words = text.keywords(query)[:8]
        for attempt in dict.fromkeys([query[:300], " ".join(words), " OR ".join(words)]):
            reply = await self._query(language, list="search", srsearch=attempt, srlimit=limit)
            if hits := [hit for hit in _objects(reply.get("search")) if _string(hit, "title")]:
                return [
                    Page(
                        url=f"https://{language}.wikipedia.org/wiki/{quote(_string(hit, 'title').replace(' ', '_'))}",
                        title=_string(hit, "title"),
                        content=text.plain(html.unescape(re.sub("<[^<>]*>", "", _string(hit, "snippet")))),
                        published=_date(hit, "timestamp"),
                    )
                    for hit in hits
                ]
        return []

    async def extract(self, urls: list[str]) -> list[Page]:
        """One request an article: the API gives one whole text at a time."""
        articles = [(url, *article) for url in urls if (article := _article(url))]
        outcomes = await asyncio.gather(*(self._read(*article) for article in articles), return_exceptions=True)
        pages = [outcome for outcome in outcomes if isinstance(outcome, Page)]
        failure = next((outcome for outcome in outcomes if isinstance(outcome, BaseException)), None)
        if failure and not pages:
            raise failure
        return pages

    async def _read(self, url: str, language: str, title: str) -> Page | None:
        pages = (await self._query(language, prop="extracts", explaintext=1, redirects=1, titles=title)).get("pages")
        for page in _objects(list(pages.values()) if isinstance(pages, dict) else pages):
            content = await asyncio.to_thread(text.plain, _string(page, "extract", _MAX_PAGE))
            return Page(url=url, title=_string(page, "title"), content=content)
        return None

    async def _query(self, language: str, **parameters: str | int) -> dict[str, Any]:
        base = setting("MADOGUCHI_WIKIPEDIA_URL", "https://{language}.wikipedia.org").rstrip("/")
        contact = quote(setting("MADOGUCHI_CONTACT", "no contact set"), safe=" @:/;+")
        reply = await _request(
            f"{self.name} {base}",
            "GET",
            f"{base.replace('{language}', language)}/w/api.php",
            headers={"User-Agent": f"Madoguchi/0.1 ({_ABOUT}; {contact}) httpx/{httpx.__version__}"},
            params={"action": "query", "format": "json", **parameters},
        )
        return reply["query"] if isinstance(reply.get("query"), dict) else {}


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def _request(service: str, method: str, url: str, **options: Any) -> dict[str, Any]:
    if (wait := _resting.get(service, 0) - time.monotonic()) > 0:
        raise Unavailable(f"its rate limit was reached; try again in {wait:.0f} seconds")
    try:
        verify, hooks = await asyncio.to_thread(_tls), bodies.async_hooks(_MAX_REPLY)
        async with httpx.AsyncClient(verify=verify, timeout=None, event_hooks=hooks) as client:
            response = await client.request(method, url, **options)
    except bodies.Oversized:
        raise Unavailable("its answer was over 5 MB") from None
    except (httpx.HTTPError, httpx.InvalidURL) as failure:
        raise Unavailable(f"it could not be reached ({type(failure).__name__})") from None
    try:
        reply = response.json()
    except (ValueError, RecursionError):
        reply = None
    # Wikipedia, and perhaps keyless Tavily, report errors in a body with status 200.
    error = reply.get("error") if isinstance(reply, dict) else None
    pause = error.get("retry_after_seconds") if isinstance(error, dict) else None
    if response.status_code == 429 or pause:
        stated = str(pause or response.headers.get("Retry-After"))
        seconds = min(float(stated), 3600) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", stated) else 60
        _resting[service] = time.monotonic() + seconds
        raise Unavailable(f"its rate limit was reached; try again in {seconds:.0f} seconds")
    if response.status_code == 401 and "Authorization" in options["headers"]:
        raise Unavailable("it refused the key; check TAVILY_API_KEY")
    if not response.is_success:
        raise Unavailable(f"it answered with HTTP {response.status_code}")
    if error:
        code = _string(error, "code")[:60] if isinstance(error, dict) else ""
        raise Unavailable(f"it answered with an error ({code or 'no code'})")
    if not isinstance(reply, dict):
        raise Unavailable("its answer was not the JSON expected")
    return reply


def _article(url: str) -> tuple[str, str] | None:
    """The language and title in a Wikipedia address."""
    parts = urlsplit(url)
    host = _WIKIPEDIA_HOST.fullmatch(parts.hostname or "")
    path = re.fullmatch(r"/(?:wiki|zh(?:-\w+)?)/(.+)", parts.path)
    return (host[1], unquote(path[1]).replace("_", " ")) if host and path else None


def _pages(results: object, field: str, most: int) -> list[Page]:
    return [
        Page(
            url=url,
            title=text.clip(" ".join(_string(item, "title").split()), 300),
            content=text.plain(_string(item, field, most)),
            published=_date(item, "published_date"),
        )
        for item in paced(_objects(results))
        if text.is_web_address(url := _string(item, "url").replace(" ", "%20"))
    ]


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value[:_MOST_RESULTS] if isinstance(item, dict)] if isinstance(value, list) else []


def _string(item: dict[str, Any], name: str, most: int = _MAX_LINE) -> str:
    value = item.get(name)
    return without_controls(value[:most]) if isinstance(value, str) else ""


def _date(item: dict[str, Any], name: str) -> str:
    day = re.match(r"\d{4}-\d\d-\d\d", _string(item, name))
    return day[0] if day else ""
