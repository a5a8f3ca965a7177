"""A stored reply, with its translation, cards, choices and buttons."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from agent.files import NO_WORDS
from agent.phrase import Language, detect_language
from agent.reading.language import reader_of
from agent.reading.parts import parts_of
from agent.runtime.live import Live
from agent.storage.threads import Message, Thread
from agent.storage.turns import Thumb

from .. import cards, reading, remembered, safe, session
from ..route import intent_title
from ..session import assistant, preferences, t, tr
from . import choices, thumbs, versions
from .actions import RETRY, action, inspect, pin, start, undo_button


def render(
    thread: Thread, message: Message, asked: Message, key: str, last: bool, replies: Sequence[str], thumb: Thumb | None
) -> None:
    data = message.data or {}
    session.drawing_last_reply(last)
    for index, (intent, part) in enumerate(parts_of(message.intent, data)):
        text = part["text"] if part.get("text") != data.get("text") else message.content
        title = message.name or intent_title(intent) or "Madoguchi"
        st.html(f'<div class="mg-kind{" mg-next-part" if index else ""}">{safe.text(title)}</div>')
        _answer(thread, intent, text, part, asked, f"{key}-{index}" if index else key)
    if last and data.get("retry") and st.button(t(RETRY), icon=":material/refresh:", key="retry"):
        start(lambda: assistant().retry(thread))
    if thread.parent_turn == message.turn - 1:  # the turn ran again here
        _left_behind(thread, message.turn, key)
    remembered.render(thread, message.turn, key)
    if last and data.get("choices"):
        choices.render(data["choices"], message.intent, _written_in(asked, data), key)
    with st.container(horizontal=True, gap="small", vertical_alignment="center", key=f"actions-{key}"):
        versions.pager(thread, message.turn, replies, key)
        watched: Live | None = st.session_state.get("_watched")
        fresh = watched is not None and (watched.thread_id, watched.turn) == (thread.id, message.turn)
        reading.listen(message.content, key, fresh)
        inspect(thread, message.turn)
        pin(thread, message, key)
        again = asked.role == "user" and action(tr("作り直す", "Regenerate", "重新生成"), "refresh", key)
        thumbs.render(thread, message.turn, thumb, key)
    if again:
        start(lambda: assistant().travel.replay(thread, message.turn))


def _answer(thread: Thread, intent: str | None, text: str, data: dict[str, Any], asked: Message, key: str) -> None:
    text = cards.beside(intent, text, data)
    if data.get("language") in ("en", "zh"):
        st.html(safe.markdown(text, "mg-reply", data["language"]))
    else:
        reading.japanese(text, key)
        _translation(data.get("translation") or {}, _written_in(asked, data))
    if data:
        cards.render(intent, data, key)
    if data.get("notice"):
        st.html(f'<div class="mg-notice">{safe.text(t(data["notice"]))}</div>')
    if isinstance(undo := data.get("undo"), dict):
        undo_button(thread, str(undo.get("id")), key)


def _written_in(asked: Message, data: dict[str, Any]) -> Language:
    return reader_of(data, preferences().language if asked.content == NO_WORDS else detect_language(asked.content))


def _left_behind(thread: Thread, turn: int, key: str) -> None:
    stands = tr(
        "最初の実行の内容が残っています：", "What the first run wrote still stands: ", "首次运行写入的内容仍然保留："
    )
    for write in assistant().travel.left_behind(thread, turn):
        st.html(f'<div class="mg-notice">{safe.text(stands + t(write.what))}</div>')
        undo_button(thread, write.id, f"{key}-{write.id}")


def _translation(translations: dict[str, str], written_in: Language) -> None:
    wanted = preferences().translate_to(written_in)
    language = wanted if translations.get(wanted) else next((code for code in translations if translations[code]), None)
    if language is None:
        return
    shown = safe.markdown(translations[language], "mg-translation", language)
    if not preferences().show_translations:
        shown = f'<details class="mg-fold"><summary>{tr("翻訳", "Translation", "翻译")}</summary>{shown}</details>'
    st.html(shown)
