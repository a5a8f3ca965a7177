"""The way to a model's server: straight to this computer, and through the user's proxy to any other."""

import ipaddress
import time
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from ..errors import ModelError
from ..phrase import Phrase

_BAD_PROXY = Phrase(
    "プロキシの設定を使えません。HTTPS_PROXY、ALL_PROXY またはシステムの設定を、"
    "http:// か socks5:// で始まるアドレスにしてください。",
    "The proxy setting cannot be used. Give HTTPS_PROXY, ALL_PROXY or the system an http:// or socks5:// address.",
    "无法使用当前的代理设置。请把 HTTPS_PROXY、ALL_PROXY 或系统代理设为以 http:// 或 socks5:// 开头的地址。",
)
_MOST_BYTES, _BODY_SECONDS = 16_000_000, 120


def is_loopback(url: str) -> bool:
    """Whether the address is this computer's. 0.0.0.0 counts: servers print it, and people paste it."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def proxy_for(url: str) -> str | None:
    """The proxy that the environment or the system names. httpx's own choice would send loopback there too."""
    if is_loopback(url):
        return None
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get("openai") or proxies.get(parts.scheme) or proxies.get("all")  # OPENAI_PROXY is LangChain's
    if not proxy or proxy_bypass(parts.netloc):
        return None
    scheme, _, place = proxy.strip().rpartition("://")
    # GNOME and several proxy apps write socks:// for SOCKS5.
    proxy = f"{'socks5' if scheme.lower() == 'socks' else scheme or 'http'}://{place}"
    try:
        httpx.Proxy(proxy)
    except (ValueError, httpx.InvalidURL):
        raise ModelError(_BAD_PROXY) from None  # the cause would show the proxy's password
    return proxy


class Transport(httpx.BaseTransport):
    """Chooses the way for each request, since a redirect can lead to another host."""

    def __init__(self) -> None:
        self._ways: dict[str | None, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if (proxy := proxy_for(str(request.url))) not in self._ways:
            self._ways[proxy] = httpx.HTTPTransport(proxy=proxy)
        return self._ways[proxy].handle_request(request)

    def close(self) -> None:
        for way in self._ways.values():
            way.close()


def request(method: str, url: str, **options: Any) -> httpx.Response:
    """`httpx.request`, by the right way. Raises ModelError if the proxy setting is unusable."""
    with httpx.Client(transport=Transport()) as client, client.stream(method, url, **options) as response:
        body, deadline = bytearray(), time.monotonic() + _BODY_SECONDS
        for data in response.iter_bytes():
            body += data
            if len(body) > _MOST_BYTES or time.monotonic() > deadline:
                raise httpx.ReadTimeout("The answer does not end.")
    headers = [(name, value) for name, value in response.headers.raw if name.lower() != b"content-encoding"]
    return httpx.Response(response.status_code, headers=headers, content=bytes(body), request=response.request)
