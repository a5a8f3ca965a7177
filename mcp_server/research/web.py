"""The ladder: Tavily with a key, Tavily without one, then Wikipedia."""

import asyncio
import re
from collections.abc import Awaitable

from agent.skills.research.tools import Extracted, Found, Page, Read, Unread
from agent.text.characters import without_controls

from ..config import setting, web_allowed
from ..refusal import Refusal
from . import services, text
from .services import Tavily, Unavailable, Wikipedia

_SNIPPET = 500
_EXCERPT = 280


def _ladder() -> list[Tavily | Wikipedia]:
    if not web_allowed():
        raise Refusal("web_off", "The web is switched off (MADOGUCHI_WEB=off). Only saved notes can be searched.")
    key = setting("TAVILY_API_KEY")
    return [*([Tavily(key)] if key else []), Tavily(), Wikipedia()]


async def _attempt(name: str, call: Awaitable[list[Page]], problems: list[str]) -> list[Page] | None:
    try:
        return await asyncio.wait_for(call, services.TIMEOUT_SECONDS)
    except TimeoutError:
        problems.append(f"{name}: it did not answer within {services.TIMEOUT_SECONDS:g} seconds")
    except Unavailable as error:
        problems.append(f"{name}: {error}")
    return None


async def search(query: str, limit: int, language: str | None, time_range: str | None) -> Found:
    if not (query := without_controls(query)):
        raise Refusal("empty_query", "The query is empty. Say what to search for.")
    problems: list[str] = []
    answered: Tavily | Wikipedia | None = None
    for rung in _ladder():
        if type(rung) is type(answered):
            continue  # The same index would be as empty without the key.
        pages = await _attempt(rung.name, rung.search(query, limit, language or _language(query), time_range), problems)
        if pages is not None:
            answered = rung
        if pages:
            distinct = {text.address_key(page.url): page for page in reversed(pages)}
            results = [page for page in pages if distinct[text.address_key(page.url)] is page][:limit]
            for page in results:
                page.content = await asyncio.to_thread(text.passage, page.content, query, _SNIPPET)
            return Found(provider=rung.name, results=results, problems=problems)
    if answered is None:
        raise Refusal("web_unavailable", f"No search service answered. {'. '.join(problems)}.")
    return Found(provider=answered.name, results=[], problems=problems)


async def extract(urls: list[str], query: str, size: int) -> Extracted:
    urls = list(dict.fromkeys(map(without_controls, urls)))
    wanted = {text.address_key(url): url for url in urls if text.is_web_address(url)}
    pages: dict[str, Page] = {}
    problems: list[str] = []
    answered: set[type] = set()
    for rung in _ladder():
        missing = [url for key, url in wanted.items() if key not in pages]
        if not missing or type(rung) in answered:
            continue
        read = await _attempt(rung.name, rung.extract(missing), problems)
        if read is not None:
            answered.add(type(rung))
            pages |= {text.address_key(page.url): page for page in read if page.content}
    if problems and not pages and Tavily not in answered:
        raise Refusal("web_unavailable", f"No service could read the pages. {'. '.join(problems)}.")
    why = f"The page could not be read. {'. '.join(problems)}".strip()
    failed = [Unread(url=url, error="Not an http or https address.") for url in urls if not text.is_web_address(url)]
    failed += [Unread(url=url, error=why) for key, url in wanted.items() if key not in pages]
    results = await asyncio.to_thread(lambda: [_shorten(page, query, size) for page in pages.values()])
    return Extracted(results=results, failed_results=failed)


def _shorten(page: Page, query: str, size: int) -> Read:
    content = text.passage(page.content, query, size) if query else text.clip(page.content, size)
    excerpt = text.passage(page.content, query, _EXCERPT, least=0.3)
    return Read(url=page.url, title=page.title, content=content, excerpt=excerpt)


def _language(query: str) -> str:
    han = re.findall("[㐀-鿿]", query)
    if re.search("[ぁ-ヿ]", query):
        return "ja"
    if not han:
        return "en"
    return "ja" if all(character.encode("shift_jis", "ignore") for character in han) else "zh"
