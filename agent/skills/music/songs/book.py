"""The songs of songs.txt, and when two spellings name the same artist or song."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from ....text.folding import normal_width, title_key

_VERSION = re.compile(r"(?<!\s)(?:\s*+[(\[【][^()\[\]]{0,200}[)\]】]|\s++(?:-|(?:feat|ft)\.?)\s.*)", re.I)


@dataclass(frozen=True)
class Song:
    artists: tuple[str, ...]
    """The artist's name, then its other spellings. Likewise `titles`."""
    titles: tuple[str, ...]
    tags: tuple[str, ...]
    """Genres, moods and the language."""

    @property
    def artist(self) -> str:
        return self.artists[0]

    @property
    def title(self) -> str:
        return self.titles[0]


@cache
def songs() -> tuple[Song, ...]:
    book = []
    for line in Path(__file__).with_name("songs.txt").read_text("utf-8").splitlines():
        fields = [field.strip() for field in line.removeprefix("@").split("|")]
        if line.startswith("@"):
            language, *artists = fields
        elif line and not line.startswith("#"):
            titles, genres, moods = fields
            book.append(Song(tuple(artists), tuple(titles.split(" / ")), (*genres.split(), *moods.split(), language)))
    return tuple(book)


@lru_cache(1024)
def artist_key(name: str) -> str:
    """The same for 周杰伦, Jay Chou and "周杰倫 (Jay Chou)"."""
    return _artists().get(title_key(name)) or _artists().get(_plain(name)) or _plain(name)


@lru_cache(1024)
def song_key(artist: str, title: str) -> tuple[str, str]:
    song = find(artist, title)
    return artist_key(artist), _plain(song.title if song else title)


def find(artist: str, title: str) -> Song | None:
    return _titles().get((artist_key(artist), _plain(title)))


def _plain(text: str) -> str:
    return title_key(_VERSION.sub("", normal_width(text)) or text)


@cache
def _artists() -> dict[str, str]:
    return {
        title_key(form): title_key(song.artist)
        for song in songs()
        for name in song.artists
        for form in (name, " ".join(reversed(name.split())))
    }


@cache
def _titles() -> dict[tuple[str, str], Song]:
    return {(title_key(song.artist), _plain(title)): song for song in songs() for title in song.titles}
