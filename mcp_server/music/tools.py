"""`search_spotify_track`: Spotify when keys are set, then iTunes, then a search link."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Literal
from urllib.parse import quote

import httpx
from fastmcp import FastMCP
from pydantic import Field, StringConstraints

from agent.skills.music.tools import Track

from .. import bodies
from ..config import web_allowed
from .matching import best_match
from .stores import ITunes, Spotify, Store, StoreError

STORE_TIMEOUT = 6.0
MAX_REPLY = 500_000
REMEMBERED = 500

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Finder:
    def __init__(self) -> None:
        self._spotify, self._itunes = Spotify(), ITunes()
        self._confirmed: dict[tuple[str, ...], Track] = {}

    async def find(self, artist: str, song: str, artists: Sequence[str], songs: Sequence[str]) -> Track:
        if not web_allowed():
            return _unconfirmed(artist, song, "web_off", [])
        # iTunes allows about 20 calls a minute. A miss is not kept: it may have been the limit.
        if known := self._confirmed.get(key := (artist, song, *artists, "", *songs)):
            return known
        stores: list[Store] = [self._spotify, self._itunes] if all(Spotify.keys()) else [self._itunes]
        notes, answered = [], False
        hooks = bodies.async_hooks(MAX_REPLY)
        async with await asyncio.to_thread(httpx.AsyncClient, timeout=STORE_TIMEOUT, event_hooks=hooks) as client:
            for store in stores:
                try:
                    async with asyncio.timeout(STORE_TIMEOUT):
                        found = await store.search(client, artist, song)
                except (StoreError, TimeoutError) as error:
                    notes.append(f"{store.name} {str(error) or 'did not answer in time'}.")
                    continue
                answered = True
                if track := best_match(found, [artist, *artists], [song, *songs]):
                    track.url, track.notes = track.url or _search_link(artist, song), notes
                    self._confirmed = dict([*self._confirmed.items(), (key, track)][-REMEMBERED:])
                    return track
                notes.append(f"{store.name} does not list this title by this artist.")
        return _unconfirmed(artist, song, "not_found" if answered else "unavailable", notes)


def _search_link(artist: str, song: str) -> str:
    return "https://open.spotify.com/search/" + quote(f"{artist} {song}", safe="")


def _unconfirmed(
    artist: str, song: str, reason: Literal["web_off", "not_found", "unavailable"], notes: list[str]
) -> Track:
    url = _search_link(artist, song)
    return Track(artist=artist, song=song, confirmed=False, source="search", url=url, reason=reason, notes=notes)


def register(server: FastMCP) -> None:
    finder = Finder()

    @server.tool(annotations={"readOnlyHint": True, "idempotentHint": True, "openWorldHint": True})
    async def search_spotify_track(
        artist: Annotated[Name, Field(description="The artist, as a store lists them.")],
        song: Annotated[Name, Field(description="The song's title.")],
        artist_aliases: Annotated[list[Name], Field(description="Other spellings of the artist.", max_length=20)] = [],  # noqa: B006
        song_aliases: Annotated[list[Name], Field(description="Other spellings of the title.", max_length=20)] = [],  # noqa: B006
    ) -> Track:
        """Confirm that a song exists and get its link, on Spotify when keys are set, else on iTunes.

        Give the exact artist and title: stores match text, not mood. When no store confirms both,
        the result is a search link with `confirmed` false.
        """
        return await finder.find(artist, song, artist_aliases, song_aliases)
