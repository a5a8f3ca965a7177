"""Saves what is changed on the page, and says so with Undo."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from agent.errors import MadoguchiError
from agent.phrase import Phrase
from agent.skills.applications import wording
from agent.skills.applications.replies import GONE, undo_of
from agent.skills.applications.request import INTENT
from agent.skills.applications.tools import APPLICATION_CHANGE, APPLICATION_UNDO, Edit

from ..widgets import application, safe
from ..widgets.session import assistant, language, tr, user_id

_SAID = "application_said"
_NOTHING = Phrase("変更はありません。", "Nothing was changed.", "没有任何更改。")
_UNDONE = Phrase("元に戻しました。", "Undone.", "已撤销。")


def titles() -> str:
    """The language of new deadlines' titles."""
    return "en" if language() == "en" else "ja"


def save(edits: Sequence[Edit], said: Phrase | None = None) -> None:
    """Lets "undo" in the chat reach it too."""
    sent = [edit.model_dump(mode="json", exclude_defaults=True) for edit in edits]
    change = application.call(APPLICATION_CHANGE, edits=sent, language=titles())
    if undo := undo_of(change):
        assistant().note_write(user_id(), INTENT, undo)
    st.session_state[_SAID] = (said or wording.summary(change), change.id, False) if undo else (_NOTHING, None, False)


def _undo(change_id: str) -> None:
    try:
        effects = application.call(APPLICATION_UNDO, change_id=change_id).effects
        st.session_state[_SAID] = _UNDONE if effects else GONE, None, False
    except MadoguchiError as error:
        st.session_state[_SAID] = error.phrase, change_id, True


def show_last() -> None:
    if _SAID not in st.session_state:
        return
    said, change_id, failed = st.session_state[_SAID]
    with st.container(horizontal=True, vertical_alignment="center", key="application-said"):
        safe.alert(said, "bad" if failed else "good")
        if change_id:
            st.button(tr("元に戻す", "Undo", "撤销"), icon=":material/undo:", on_click=_undo, args=(change_id,))
        st.button(tr("閉じる", "Close", "关闭"), type="tertiary", on_click=partial(st.session_state.pop, _SAID, None))
