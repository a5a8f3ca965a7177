"""Reads a reply aloud."""

import time
from dataclasses import dataclass

import streamlit as st

from agent.errors import MadoguchiError
from agent.phrase import detect_language

from . import safe
from .session import assistant, preferences, tr

_CREDIT = (
    f"{safe.link('http://www.mmdagent.jp/', 'HTS Voice “Mei”')} © 2009-2013 Nagoya Institute of Technology, "
    f"{safe.link('https://creativecommons.org/licenses/by/3.0/', 'CC BY 3.0')} · Open JTalk"
)


@dataclass(frozen=True)
class _Playing:
    """The one recording that a session holds."""

    key: str
    wav: bytes
    started: float


def listen(text: str, key: str, fresh: bool) -> None:
    """Drawn in the reply's row of actions. `fresh` is true for the reply that this browser tab last asked for."""
    if detect_language(text[:500]) != "ja":
        return
    normal = st.button(tr("聞く", "Listen", "朗读"), icon=":material/volume_up:", type="tertiary", key=f"listen-{key}")
    slow = st.button(
        tr("ゆっくり", "Slowly", "慢速"), icon=":material/slow_motion_video:", type="tertiary", key=f"slow-{key}"
    )
    # Noted even with autoplay off, so that switching it on does not play an old reply.
    at_once = fresh and st.session_state.get("_heard") != key and preferences().autoplay
    if fresh:
        st.session_state["_heard"] = key
    # The request is kept until it is met, because another click can end this run in the middle of the synthesis.
    if normal or slow or at_once:
        st.session_state["_to_play"] = key, slow or (at_once and preferences().slow_speech)
    wanted, slowly = st.session_state.get("_to_play", (None, False))
    playing: _Playing | None = st.session_state.get("_playing")
    if wanted != key and (wanted or not playing or playing.key != key):
        return
    with st.container(key=f"player-{key}", gap="xxsmall"):
        if wanted:
            try:
                wav = assistant().speech.synthesize(text, slow=slowly)
            except MadoguchiError as error:
                del st.session_state["_to_play"]
                safe.alert(error.phrase, "warn")
                return
            st.session_state["_playing"] = _Playing(key, wav, time.monotonic())
            del st.session_state["_to_play"]
            st.rerun()  # An earlier reply's player has been drawn already, and must go.
        if playing:
            _player(playing, text)


def _player(playing: _Playing, text: str) -> None:
    from agent.models.speech_voice import MAX_CHARACTERS, RATE

    # Coming back to the page later must not start it again.
    current = time.monotonic() - playing.started < len(playing.wav) / 2 / RATE + 10
    # An end beyond the end changes nothing but the element's identity, which makes a second click play it again.
    st.audio(playing.wav, autoplay=current, end_time=100_000 + int(playing.started * 10) % 100_000)
    if len(text) > MAX_CHARACTERS:
        count = f"{MAX_CHARACTERS:,}"
        safe.caption(tr(f"最初の{count}字を読みます。", f"The first {count} characters.", f"只朗读前 {count} 字。"))
    st.html(f'<div class="mg-voice-credit" lang="en">{_CREDIT}</div>')
