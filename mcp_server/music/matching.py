"""Whether a store's result is the song that was asked for. Stores match text loosely and rank covers highly."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from agent.skills.music.tools import Track
from agent.text.folding import normal_width, title_key

_EXTRA = re.compile(
    r"(?<!\s)(?:\s*+[(\[【〈<][^()\[\]]{0,200}[)\]】〉>]|\s++(?:[-–~〜]\s*\S|(?:feat|ft)\.?\s).*)", re.I
)
_IMITATION = re.compile(
    r"karaoke|instrumental|off vocal|\bcover\b|tribute|music box|originally performed"
    r"|カラオケ|オルゴール|カバー|伴奏|翻唱",
    re.I,
)
_JOINERS = re.compile(r"(?:[,&×、/()]|\s(?:feat\.?|ft\.?|featuring|with|x|and)\s)\s*", re.I)


def best_match(found: Iterable[Track], artists: Sequence[str], songs: Sequence[str]) -> Track | None:
    """Both artist and title must agree. The plain recording comes before a live one or a remaster."""
    wanted_artists = {key for artist in artists for key in _artist_keys(artist)}
    exact, plain = {_key(song) for song in songs}, {_plain(song) for song in songs}
    matches = [
        track
        for track in found
        if _artist_keys(track.artist) & wanted_artists
        and (_key(track.song) in exact or (_plain(track.song) in plain and not _is_imitation(track.song)))
    ]
    return min(matches, key=lambda track: _key(track.song) not in exact, default=None)


def _is_imitation(title: str) -> bool:
    return any(_IMITATION.search(extra) for extra in _EXTRA.findall(normal_width(title)))


def _key(text: str) -> str:
    """Without case, width, accents, spaces or punctuation, and with katakana as hiragana."""
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).replace("&", "and")
    return title_key(text)


def _plain(title: str) -> str:
    return _key(_EXTRA.sub("", normal_width(title)) or title)


def _artist_keys(credit: str) -> set[str]:
    """The whole credit and each artist in it, with family and given name in either order."""
    credit = normal_width(credit)
    names = [re.sub(r"^the\s+", "", name.strip(), flags=re.I) for name in (credit, *_JOINERS.split(credit))]
    return {_key(form) for name in names for form in (name, " ".join(reversed(name.split())))} - {""}
