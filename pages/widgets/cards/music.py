"""Each recommended track: artwork and preview when the store has them, and always a link."""

import re
from html import escape
from typing import Any

import streamlit as st

from agent.phrase import Phrase

from .. import safe
from ..session import t, told, tr
from . import Card

_STORES = {"spotify": "Spotify", "itunes": "iTunes"}
_STORE_MEDIA = re.compile(r"https://(?:[a-z0-9-]+\.)+(?:mzstatic\.com|apple\.com|scdn\.co|spotifycdn\.com)/")
_UNCONFIRMED = {
    "web_off": Phrase(
        "ウェブ接続がオフのため、ストアで確認していません。",
        "The web is switched off, so no store was asked.",
        "联网已关闭，因此没有向商店核实。",
    ),
    "not_found": Phrase(
        "ストアでは、このアーティストのこの曲が見つかりませんでした。",
        "No store listed this title by this artist.",
        "商店里没有找到这位歌手的这首歌。",
    ),
    "unavailable": Phrase(
        "ストアから応答がなく、確認できませんでした。", "No store answered just now.", "商店暂时没有响应，无法核实。"
    ),
}


def render(data: dict[str, Any], _key: str) -> None:
    songs = data.get("songs") or [data]
    for number, song in enumerate(songs, 1):
        _song(song, f"{number}. " if len(songs) > 1 else "")


def _song(data: dict[str, Any], number: str) -> None:
    track = data.get("track") or {}
    notes = [told(note) for note in track.get("notes", [])]
    store = _STORES.get(track.get("source", "")) if track.get("confirmed") else None
    if store:
        status = safe.chip(tr(f"{store}で確認済み", f"Confirmed on {store}", f"已在 {store} 核实"), "good")
        action = tr(f"{store}で聴く", f"Listen on {store}", f"在 {store} 收听")
        small = [*notes, track.get("credit")]
    else:
        status = safe.chip(tr("未確認", "Unconfirmed", "未核实"), "warn")
        action = tr("Spotifyで検索", "Search Spotify", "在 Spotify 搜索")
        reason = _UNCONFIRMED.get(track.get("reason", ""))
        small = [reason and t(reason), *(notes if track.get("reason") == "unavailable" else [])]

    url = _https(track.get("url"))
    artwork, preview = (_from_store(track.get(name)) for name in ("artwork_url", "preview_url"))
    cover = f'<img src="{escape(artwork)}" alt="" loading="lazy" referrerpolicy="no-referrer">' if artwork else ""
    by = " · ".join(filter(None, [data["artist"], track.get("album")]))
    st.html(
        f'<div class="mg-track"><div class="mg-track-cover" aria-hidden="true">{cover}</div><div class="mg-track-body">'
        f"<div>{safe.text(number + data['song'], 'mg-track-title')}</div><div>{safe.text(by, 'mg-muted')}</div>"
        f'<div class="mg-track-links">{safe.link(url, action) if url else ""}{status}</div></div>'
        + (f'<audio controls preload="none" src="{escape(preview)}"></audio>' if preview else "")
        + f'<div class="mg-track-small">{safe.text(" ".join(filter(None, small)))}</div></div>'
    )


def _https(url: object) -> str | None:
    return url if isinstance(url, str) and url.startswith("https://") else None


def _from_store(url: object) -> str | None:
    """The browser fetches these unasked, and an imported thread could name any host."""
    address = _https(url)
    return address if address and _STORE_MEDIA.match(address) else None


CARD = Card(["music.recommend"], render)
