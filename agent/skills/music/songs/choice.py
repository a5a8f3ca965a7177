"""Choosing from the list, and the rules that a model's choice must pass too."""

import random
from dataclasses import dataclass
from typing import Any

from ....phrase import Phrase
from ....text.folding import title_key
from .book import Song, artist_key, find, song_key, songs
from .vocabulary import GENRES, MOODS, TAGS
from .wish import Wish

REMEMBERED = 10
LONGEST_NAME = 200
ARTIST_GAP = 5  # Songs before an artist may come again unasked.

_OFFER = Phrase(
    "{artist}の「{song}」はいかがですか。", "How about “{song}” by {artist}?", "听听{artist}的《{song}》怎么样？"
)
_REASON = Phrase("{mood}一曲です（{genre}）。", "It is a song {mood} ({genre}).", "这是一首{mood}的歌（{genre}）。")
_NO_MATCH = Phrase(
    "「{wanted}」に合う曲は、手元のリストにありません。代わりに、",
    "My list has no match for “{wanted}”, so here is something else.",
    "我的歌单里没有符合“{wanted}”的歌，换一首别的。",
)
_USED_UP = Phrase(
    "リストの中で「{wanted}」に合う曲は、最近すでに紹介しました。代わりに、",
    "I have recently given you all that my list has for “{wanted}”, so here is something else.",
    "歌单里符合“{wanted}”的歌最近都推荐过了，换一首别的。",
)


@dataclass(frozen=True)
class Pick:
    artist: str
    song: str
    description: str
    """In Japanese."""
    translation: dict[str, str]
    matched: bool = True
    """False when it stands in for something that could not be had."""


def is_allowed(artist: str, song: str, wish: Wish, recent: list[dict[str, Any]], asked_for: str = "") -> bool:
    """Not one of the last ten songs, nor by a recent artist unless the user asked for that artist.

    `asked_for` is a model's claim of how the user wrote the name. It counts only if the user did write it.
    """
    if not all(name.strip() and len(name) <= LONGEST_NAME for name in (artist, song)):
        return False
    if song_key(artist, song) in {song_key(track["artist"], track["song"]) for track in recent}:
        return False
    key = artist_key(artist)
    if key in map(artist_key, wish.avoid):
        return False
    if wish.artists:
        named = key in map(artist_key, wish.artists)
    else:
        claimed = asked_for if wish.unknown and title_key(asked_for) in title_key(wish.unknown) else ""
        named = any(
            len(name) > 1 and name in title_key(wish.request) for name in (title_key(artist), title_key(claimed))
        )
    return named or key not in {artist_key(track["artist"]) for track in recent[-ARTIST_GAP:]}


def pick_from_list(wish: Wish, recent: list[dict[str, Any]], seed: str) -> Pick:
    """The song that meets most of the wish. The same seed gives the same song, so a replay is faithful."""
    wanted = [song for song in songs() if not {song.artist, song.title, *song.tags} & set(wish.avoid)]
    free = [song for song in wanted if is_allowed(song.artist, song.title, wish, recent)]
    free = free or [song for song in songs() if is_allowed(song.artist, song.title, Wish(), recent)]
    random.Random(f"{seed}:{len(recent)}").shuffle(free)
    heard = {artist_key(track["artist"]) for track in recent}
    best = max(free, key=lambda song: (*_fit(song, wish), artist_key(song.artist) not in heard, "ja" in song.tags))

    mood = next(tag for tag in (*wish.tags, *best.tags) if tag in MOODS and tag in best.tags)
    genre = next(tag for tag in (*wish.tags, *best.tags) if tag in GENRES and tag in best.tags)
    text = _OFFER.format(artist=best.artist, song=best.title)
    text += _REASON.format(mood=MOODS[mood].label, genre=GENRES[genre].label)
    matched = _meets(best, wish) and not wish.unknown
    if wish.unknown:
        text = _NO_MATCH.format(wanted=wish.unknown) + text
    elif not matched:
        excuse = _USED_UP if any(_meets(song, wish) for song in wanted) else _NO_MATCH
        text = excuse.format(wanted=_in_words(wish)) + text
    return Pick(best.artist, best.title, text.ja, {"en": text.en, "zh": text.zh}, matched)


def remember(pick: Pick, wish: Wish, recent: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The new `recommended_tracks`."""
    if not pick.matched:  # Said once; "another one" need not apologise again.
        song = find(pick.artist, pick.song)
        wish = Wish(request=wish.request, tags=[t for t in wish.tags if song and t in song.tags], avoid=wish.avoid)
    track = {"artist": pick.artist, "song": pick.song, "wish": wish.model_dump(exclude_defaults=True)}
    return [*recent, track][-REMEMBERED:]


def spellings(pick: Pick) -> dict[str, list[str]]:
    """Other names under which a store may list the song, as arguments for the search tool."""
    song = find(pick.artist, pick.song)
    artists = next((s.artists for s in songs() if title_key(s.artist) == artist_key(pick.artist)), ())
    return {"artist_aliases": list(artists), "song_aliases": list(song.titles if song else ())}


def _fit(song: Song, wish: Wish) -> tuple[bool, bool, int, int]:
    moods = sum(tag in song.tags for tag in wish.tags if tag in MOODS)
    kinds = sum(tag in song.tags for tag in wish.tags if tag not in MOODS)
    return song.title == wish.title, song.artist in wish.artists, kinds, moods


def _meets(song: Song, wish: Wish) -> bool:
    """The title, or else the artist, every genre and language, and one of the moods."""
    if wish.title:
        return song.title == wish.title
    moods = {tag for tag in wish.tags if tag in MOODS}
    by_artist = not wish.artists or song.artist in wish.artists
    return by_artist and set(wish.tags) - moods <= set(song.tags) and (not moods or bool(moods & set(song.tags)))


def _in_words(wish: Wish) -> Phrase:
    parts = [*map(Phrase.same, [wish.title] if wish.title else wish.artists), *(TAGS[tag].label for tag in wish.tags)]
    return Phrase("・".join(p.ja for p in parts), ", ".join(p.en for p in parts), "、".join(p.zh for p in parts))
