"""Fetches a calendar feed. The address is a secret, so no error and no log line made here contains it."""

import asyncio
import socket
import urllib.request
from collections.abc import Callable

import httpx

from agent.text.hosts import is_public

from .. import bodies, config
from .entries import MAX_BYTES
from .ics import is_calendar
from .refusals import Refusal

TIME_LIMIT = 20.0
_REDIRECTS = 5
_HEADERS = {"User-Agent": "Madoguchi calendar import", "Accept": "text/calendar, */*", **bodies.ACCEPT}


def parse_address(address: str) -> httpx.URL:
    scheme, _, rest = address.strip().partition("://")
    scheme = {"webcal": "https", "webcals": "https"}.get(scheme.lower(), scheme.lower())
    try:
        url = httpx.URL(f"{scheme}://{rest}")
        usable = scheme in {"http", "https"} and url.host and not url.userinfo and (url.port or 0) < 65536
    except (httpx.InvalidURL, ValueError):
        usable = False
    if not usable or len(rest) > 2000 or len(rest.split()) != 1:
        raise Refusal("bad_address")
    return url


async def _resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(each[4][0]) for each in found))


async def _get(url: httpx.URL, allowed: Callable[[str], bool] | None) -> bytes | httpx.URL:
    """The body, or where the server redirects to.

    With a guard, the name is resolved once and the connection goes to the very address that was checked, so a
    second answer from DNS cannot send it elsewhere. A proxy would resolve the name again, so it is not used then.
    """
    name, proxy = url.raw_host.decode(), None
    targets = [url]
    if allowed:
        addresses = await _resolve(name)
        if not all(map(allowed, addresses)):
            raise Refusal("private")
        targets = [url.copy_with(host=address) for address in addresses[:4]]
    elif not urllib.request.proxy_bypass(name):
        proxy = urllib.request.getproxies().get(url.scheme)
    extensions = {"sni_hostname": name, "timeout": {"connect": TIME_LIMIT / 4}}
    # The transport is used without a client, because the client logs every address.
    async with await asyncio.to_thread(httpx.AsyncHTTPTransport, proxy=proxy) as transport:
        for target in targets:
            request = httpx.Request(
                "GET", target, headers={**_HEADERS, "Host": url.netloc.decode()}, extensions=extensions
            )
            try:
                response = await transport.handle_async_request(request)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
            try:
                if response.has_redirect_location:
                    return parse_address(str(url.join(response.headers["Location"])))
                if not response.is_success:
                    raise Refusal("denied" if response.status_code in {400, 401, 403, 404, 410} else "server_error")
                bodies.limit(response, MAX_BYTES)
                return await response.aread()
            finally:
                await response.aclose()
    raise Refusal("unreachable")


async def fetch(address: str) -> bytes:
    url = parse_address(address)
    if not config.web_allowed():
        raise Refusal("web_off")
    try:
        async with asyncio.timeout(TIME_LIMIT):
            for _ in range(_REDIRECTS + 1):
                answer = await _get(url, is_public if config.serves_several_users() else None)
                if isinstance(answer, httpx.URL):
                    url = answer
                elif is_calendar(answer):
                    return answer
                else:
                    # Moodle refuses with a plain body and no error status.
                    raise Refusal(
                        "denied" if answer.strip() in {b"Invalid authentication", b"no export"} else "not_calendar"
                    )
    except TimeoutError:
        raise Refusal("slow") from None
    except bodies.Oversized:
        raise Refusal("too_large") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError):
        raise Refusal("unreachable") from None
    raise Refusal("not_calendar")
