"""Fork, edit the state and go on, or run the turn again as another intent."""

import json
from typing import Any

import streamlit as st

from agent.errors import BadInput
from agent.inspection.report import TurnReport
from agent.runtime.validation import check_typed_json
from agent.storage.threads import Thread

from ..widgets import safe, session, turns
from ..widgets.once import last_act
from ..widgets.session import assistant, t, tr


def render(thread: Thread, turn: TurnReport) -> None:
    number, key = turn["turn"], f"{thread.id}-{turn['turn']}"
    st.caption(
        tr(
            "どれも新しい分岐を作ります。元の会話はそのまま残り、締切やノートが二重になることはありません。",
            "Each of these starts a new branch. The original stays whole, and no deadline or note is added twice.",
            "以下操作都会创建新分支。原会话保持完整，截止日期和笔记不会重复添加。",
        )
    )
    travel, once = assistant().travel, last_act().once
    left, right = st.columns([2, 3])
    with left.container(border=True):
        st.markdown(f"**{tr('このターンの後から続ける', 'Go on from after this turn', '从该轮之后继续')}**")
        if st.button(tr("ここで分岐", "Fork here", "在此分支"), icon=":material/call_split:", key=f"fork-{key}"):
            session.open_thread(once(("fork", key), lambda: travel.fork(thread, number)).id)
    with left.container(border=True):
        titles = {skill.intent: f"{skill.intent} · {t(skill.title)}" for skill in assistant().skills}
        label = tr("別の意図でやり直す", "Run again as another intent", "以其他意图重新运行")
        usual = next((at for at, skill in enumerate(assistant().skills) if skill.fallback), 0)
        intent = st.selectbox(f"**{label}**", titles, usual, format_func=titles.__getitem__, key=f"intent-{key}")
        if wrote := [write for write in travel.standing_writes(thread, number) if write.intent != intent]:
            offer = tr(
                "返事の下で、最初の実行の書き込みを元に戻せます：",
                "Under the new reply you can undo what this run wrote: ",
                "可在新回复下撤销本次运行写入的内容：",
            )
            safe.caption(offer + ", ".join(t(write.what) for write in wrote))
        if st.button(tr("やり直す", "Run again", "重新运行"), icon=":material/replay:", key=f"run-{key}"):
            turns.start(lambda: once(("run", key, intent), lambda: travel.replay(thread, number, intent=intent)))
    if turn["status"] != "done":
        return
    with right.form(f"edit-state-{key}"), st.container(key="state-editor"):
        label = tr("状態を編集して続ける", "Edit the state and go on", "编辑状态并继续")
        text = st.text_area(f"**{label}**", safe.pretty(turn["state"]), height=380)
        if st.form_submit_button(tr("この状態で分岐", "Fork with this state", "以此状态分支"), type="primary"):
            with safe.errors_shown():
                edits = _edits(text)
                session.open_thread(once(("edit", key, text), lambda: travel.fork(thread, number, edits)).id)


def _edits(text: str) -> dict[str, Any]:
    check_typed_json(text)
    try:
        edits = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(tr("JSONとして読めません：", "That is not JSON: ", "不是有效的 JSON：") + str(error)) from None
    if not isinstance(edits, dict):
        raise BadInput(tr("状態はJSONのオブジェクトです。", "The state is a JSON object.", "状态必须是 JSON 对象。"))
    return edits
