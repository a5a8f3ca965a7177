"""A thumb up or down on a reply. Pressing it again takes it back."""

import streamlit as st

from agent.phrase import Phrase
from agent.storage.threads import Thread
from agent.storage.turns import Thumb

from .. import safe
from ..session import assistant, t

_LABELS: dict[Thumb, tuple[Phrase, Phrase]] = {
    "up": (
        Phrase("良い返事", "Good reply", "回答得好"),
        Phrase("「良い返事」を取り消す", "Take back “Good reply”", "取消“回答得好”"),
    ),
    "down": (
        Phrase("良くない返事", "Bad reply", "回答得不好"),
        Phrase("「良くない返事」を取り消す", "Take back “Bad reply”", "取消“回答得不好”"),
    ),
}


def render(thread: Thread, turn: int, given: Thumb | None, key: str) -> None:
    pair = st.container(horizontal=True, gap=None, width="content")  # so that they wrap together
    for thumb, (give, take_back) in _LABELS.items():
        label, name = (take_back, f"given-{thumb}") if thumb == given else (give, thumb)
        if pair.button(t(label), icon=f":material/thumb_{thumb}:", type="tertiary", key=f"thumb-{name}-{key}"):
            with safe.errors_shown():
                assistant().turns.rate(thread, turn, None if thumb == given else thumb)
                st.rerun()
