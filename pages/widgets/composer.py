"""The chat box, and above it each recording until its transcript has been checked and sent."""

from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from agent.errors import MadoguchiError
from agent.files import Upload

from . import reading, safe
from .session import assistant, tr, user_id

if TYPE_CHECKING:
    from agent.models.speech import Dictation

_KEY = "composer"
_LANGUAGES = {"ja": "日本語", "zh": "中文", "en": "English"}
_UPLOAD_MB = 50  # over our own limit, so that the usual refusal is ours, in the user's language


class Entered(NamedTuple):
    text: str
    file: Upload | None = None


def render(conversation_id: str) -> Entered | None:
    """The message to send, if there is one."""
    if "_restored" in st.session_state:
        st.session_state[_KEY] = st.session_state.pop("_restored")
    placeholder = tr(
        "日本語・中文・English でどうぞ", "Write or speak 日本語, 中文 or English", "可以用日本語、中文或 English"
    )
    with st.bottom:
        reading.word_card()
        above = st.container(key="dictations")
        # Placed by us, so that Streamlit does not scroll the page: scripts/follow.js does.
        st.chat_input(
            placeholder, key=_KEY, accept_audio=True, accept_file=True, max_upload_size=_UPLOAD_MB, on_submit=_hold
        )
    entered = st.session_state.pop("_entered", None)
    file = Upload(entered.files[0].name, entered.files[0].getvalue()) if entered and entered.files else None
    with above:
        if entered and entered.audio:
            from agent.models.speech import Beside

            try:
                assistant().speech.dictate(
                    user_id(), entered.audio.getvalue(), "", Beside(entered.text, file=file), conversation_id
                )
            except MadoguchiError as error:
                st.session_state["_refused"] = error.phrase
                restore(entered.text)
                st.rerun()
        every = assistant().speech.dictations(user_id())
        waiting = [each for each in every if each.conversation_id == conversation_id]
        if not waiting and (elsewhere := [each for each in every if each.worth_retrying]):
            _elsewhere(elsewhere, conversation_id)
        spoken = _dictation(waiting[0], len(waiting) - 1) if waiting else None
    if spoken:
        return Entered(spoken, waiting[0].beside.file)
    return Entered(entered.text, file) if entered and not entered.audio and (entered.text or file) else None


def _hold() -> None:
    """The box gives its value to one run, and a click in the sidebar can end that run before the chat is drawn."""
    st.session_state["_entered"] = st.session_state[_KEY]


def restore(text: str) -> None:
    """Puts a message that could not be sent back in the box, on the next run."""
    st.session_state["_restored"] = text


def rescue() -> str:
    """What was sent in a run that failed before the chat could take it. It goes back in the box."""
    text = getattr(st.session_state.pop("_entered", None) or st.session_state.get(_KEY), "text", "")
    text = text or st.session_state.get("_restored", "")
    if text:
        restore(text)
    return str(text)


def _elsewhere(dictations: list["Dictation"], conversation_id: str) -> None:
    """They count against the limit, and their conversation may have been deleted."""
    count = len(dictations)
    with st.container(horizontal=True, vertical_alignment="center"):
        safe.caption(
            tr(
                f"ほかの会話に、送っていない録音が{count}件あります。",
                f"Unsent recordings in other conversations: {count}",
                f"其他对话中有 {count} 段录音未发送。",
            )
        )
        if st.button(tr("ここに移す", "Move here", "移到这里"), type="tertiary", key="dictations-move"):
            for dictation in dictations:
                dictation.conversation_id = conversation_id
            st.rerun()


def _dictation(dictation: "Dictation", more: int) -> str | None:
    with st.container(key="dictation", gap="xsmall"):
        if file := dictation.beside.file:
            st.html(safe.chip(file.name))
        if more:
            safe.caption(
                tr(f"ほかに録音が{more}件あります。", f"Recordings after this one: {more}", f"还有 {more} 段录音。")
            )
        if not dictation.finished.is_set():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.fragment(_progress, run_every=0.5)(dictation)
                _discard_button(dictation, tr("キャンセル", "Cancel", "取消"))
        elif dictation.error:
            safe.alert(dictation.error.phrase)
            with st.container(horizontal=True):
                if dictation.worth_retrying:
                    again = tr("もう一度", "Try again", "重试")
                    st.button(again, type="primary", on_click=assistant().speech.retry, args=(user_id(), dictation))
                _discard_button(dictation, tr("閉じる", "Dismiss", "关闭"))
        else:
            return _transcript(dictation)
    return None


def _progress(dictation: "Dictation") -> None:
    if dictation.finished.is_set():
        st.rerun()
    progress = dictation.download.progress
    if dictation.stage != "installing":
        working = safe.text(tr("文字にしています ", "Transcribing ", "正在转写 "), "mg-muted")
        st.html(f'<div role="status">{working}<span class="mg-dots"><i></i><i></i><i></i></span></div>')
    elif progress.fraction < 1:
        size = f"{progress.done / 1e6:,.0f} / {progress.total / 1e6:,.0f} MB"
        fetching = tr(
            f"初回のみ Whisper をダウンロードします（{size}）。録音は残っています。",
            f"Downloading Whisper, this once ({size}). Your recording is kept.",
            f"首次使用，正在下载 Whisper（{size}）。录音已保留。",
        )
        st.progress(progress.fraction, fetching)
    else:
        st.progress(1.0, tr("Whisper を準備しています。", "Getting Whisper ready.", "正在准备 Whisper。"))


def _transcript(dictation: "Dictation") -> str | None:
    heard = dictation.beside.around(dictation.text)
    label = tr(
        "聞き取った文です。直してから送れます。",
        "This is what was heard. Correct it if need be.",
        "这是识别出的内容，可以修改后再发送。",
    )
    with st.form(f"transcript-{dictation.id}", border=False):
        with st.container(key=f"transcript-{dictation.language}"):
            text = st.text_area(label, heard, height=68 if len(heard) < 120 else 160, key=f"heard-{dictation.id}")
        with st.container(horizontal=True, vertical_alignment="center"):
            send = st.form_submit_button(tr("送信", "Send", "发送"), type="primary", icon=":material/send:")
            st.form_submit_button(tr("削除", "Discard", "删除"), on_click=_discard, args=(dictation,))
            for code, name in _LANGUAGES.items():
                if code != dictation.language:
                    again = tr(f"{name}で聞き直す", f"Hear as {name}", f"按{name}识别")
                    st.form_submit_button(again, type="tertiary", on_click=_hear_as, args=(dictation, code))
    return text if send and text.strip() and assistant().speech.discard(user_id(), dictation) else None


def _hear_as(dictation: "Dictation", language: str) -> None:
    dictation.beside = dictation.beside.as_edited(st.session_state[f"heard-{dictation.id}"], dictation.text)
    assistant().speech.retry(user_id(), dictation, language)


def _discard_button(dictation: "Dictation", label: str) -> None:
    st.button(label, key=f"discard-{dictation.id}", on_click=_discard, args=(dictation,))


def _discard(dictation: "Dictation") -> None:
    assistant().speech.discard(user_id(), dictation)
    if typed := dictation.beside.around(""):
        restore(typed)
