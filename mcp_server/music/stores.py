"""Spotify and iTunes, each as a search that gives tracks or raises StoreError."""

import time
from collections.abc import Callable
from typing import Any

import httpx

from agent.skills.music.tools import Track

from ..config import setting

LIMIT = 10  # Spotify refuses more.
DEFAULT_PAUSE = 60


class StoreError(Exception):
    """The store gave no usable answer. That is not the same as "no such song"."""


class Store:
    name: str

    def __init__(self) -> None:
        self._paused_until = 0.0

    async def search(self, client: httpx.AsyncClient, artist: str, song: str) -> list[Track]:
        if time.monotonic() < self._paused_until:
            raise StoreError("is limiting requests; try again later")
        try:
            return await self._search(client, artist, song)
        except httpx.TimeoutException:
            raise StoreError("did not answer in time") from None
        except (httpx.DecodingError, ValueError, KeyError, TypeError, RecursionError):
            raise StoreError("sent a reply that could not be read") from None
        except (httpx.HTTPError, httpx.InvalidURL):
            raise StoreError("could not be reached") from None

    async def _search(self, client: httpx.AsyncClient, artist: str, song: str) -> list[Track]:
        raise NotImplementedError

    def _body(self, response: httpx.Response, limited: tuple[int, ...] = (429,)) -> Any:
        if response.status_code in limited:
            wait = response.headers.get("Retry-After", "")
            self._paused_until = time.monotonic() + (int(wait) if wait.isdecimal() else DEFAULT_PAUSE)
            raise StoreError("is limiting requests; try again later")
        if response.status_code != 200:
            raise StoreError(f"answered HTTP {response.status_code}")
        return response.json()


class Spotify(Store):
    name = "Spotify"

    def __init__(self) -> None:
        super().__init__()
        self._token, self._expires = "", 0.0

    @staticmethod
    def keys() -> tuple[str, str]:
        return setting("SPOTIFY_CLIENT_ID"), setting("SPOTIFY_CLIENT_SECRET")

    async def _search(self, client: httpx.AsyncClient, artist: str, song: str) -> list[Track]:
        url = setting("MADOGUCHI_SPOTIFY_URL", "https://api.spotify.com").rstrip("/") + "/v1/search"
        query = f"track:{_words(song)} artist:{_words(artist)}"
        params = {"q": query, "type": "track", "market": "JP", "limit": str(LIMIT)}
        response = await client.get(url, params=params, headers=await self._authorization(client))
        if response.status_code == 401:  # The token ended early.
            self._expires = 0
            response = await client.get(url, params=params, headers=await self._authorization(client))
        if response.status_code == 403:
            raise StoreError("refused the search (HTTP 403); the owner of the keys needs Spotify Premium")
        return _each(self._body(response)["tracks"]["items"], self._track)

    async def _authorization(self, client: httpx.AsyncClient) -> dict[str, str]:
        if time.monotonic() >= self._expires:
            url = setting("MADOGUCHI_SPOTIFY_ACCOUNTS_URL", "https://accounts.spotify.com").rstrip("/") + "/api/token"
            response = await client.post(url, data={"grant_type": "client_credentials"}, auth=self.keys())
            if response.status_code in {400, 401}:
                raise StoreError("refused the keys; check SPOTIFY_CLIENT_ID and SPOTIFY_CLIENT_SECRET")
            body = self._body(response)
            self._token, self._expires = body["access_token"], time.monotonic() + float(body["expires_in"]) - 60
        return {"Authorization": f"Bearer {self._token}"}

    @staticmethod
    def _track(item: Any) -> Track:
        album = item.get("album") or {}
        return Track(
            artist=", ".join(artist["name"] for artist in item["artists"]),
            song=item["name"],
            confirmed=True,
            source="spotify",
            url=(item.get("external_urls") or {}).get("spotify"),
            album=album.get("name"),
            artwork_url=(album.get("images") or [{}])[0].get("url"),
            preview_url=item.get("preview_url"),
            credit="Content from Spotify",
        )


class ITunes(Store):
    name = "iTunes"

    async def _search(self, client: httpx.AsyncClient, artist: str, song: str) -> list[Track]:
        url = setting("MADOGUCHI_ITUNES_URL", "https://itunes.apple.com").rstrip("/") + "/search"
        params = {"term": f"{artist} {song}", "country": "JP", "media": "music", "entity": "song", "lang": "ja_jp"}
        response = await client.get(url, params={**params, "limit": str(LIMIT)})
        # iTunes says "too many" with 403, sometimes with a body that looks like "no match".
        return _each(self._body(response, limited=(403, 429))["results"], self._track)

    @staticmethod
    def _track(item: Any) -> Track:
        return Track(
            artist=item["artistName"],
            song=item["trackName"],
            confirmed=True,
            source="itunes",
            url=item.get("trackViewUrl"),
            album=item.get("collectionName"),
            artwork_url=item.get("artworkUrl100"),
            preview_url=item.get("previewUrl"),
            credit="Provided courtesy of iTunes",
        )


def _words(text: str) -> str:
    """A colon or a quote in a title would start another filter."""
    return text.replace(":", " ").replace('"', " ")


def _each(items: Any, read: Callable[[Any], Track]) -> list[Track]:
    """One odd item does not cost the others."""
    tracks = []
    for item in items[: 5 * LIMIT]:
        try:
            tracks.append(read(item))
        except (KeyError, TypeError, AttributeError, ValueError):
            continue
    return tracks
