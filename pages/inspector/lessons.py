"""“This should have been…”, and what the user has taught so far."""

import streamlit as st

from agent.inspection.report import TurnReport
from agent.storage.threads import Thread

from ..widgets import safe
from ..widgets.session import assistant, t, tr


def render(thread: Thread, turn: TurnReport) -> None:
    titles = {skill.intent: f"{skill.intent} · {t(skill.title)}" for skill in assistant().skills}
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            intent = st.selectbox(
                f"**{tr('本当の意図は…', 'This should have been…', '本应是…')}**",
                titles,
                None,
                titles.__getitem__,
                placeholder=tr("意図を選ぶ", "Choose an intent", "选择意图"),
                key=f"teach-{thread.id}-{turn['turn']}",
            )
            pressed = st.button(tr("教える", "Teach", "教给路由器"), icon=":material/school:", disabled=not intent)
        if pressed and intent:
            with safe.errors_shown():
                assistant().lessons.teach(thread, turn["turn"], intent)
                done = tr(
                    "次のメッセージから使われます。",
                    "Taught. It holds from your next message on.",
                    "已记住，从下一条消息起生效。",
                )
                safe.alert(done, "good")
        st.caption(
            tr(
                "このメッセージとよく似たメッセージが、そのスキルに届くようになります。あなただけに適用され、つらい気持ちへの対応が常に優先されます。",
                "This message and close paraphrases then go to that skill, for you alone. "
                "Signs of distress still come first.",
                "此后这条消息及相近的说法会交给该技能，只对你生效。情绪危机的识别始终优先。",
            )
        )
        _taught(thread.user_id)


def _taught(user_id: str) -> None:
    if not (lessons := assistant().lessons.of(user_id)):
        return
    st.markdown(f"**{tr('教えたこと', 'Your lessons', '已教的内容')}** ({len(lessons)})")
    with st.container(height=320 if len(lessons) > 6 else "content", border=False, gap="xsmall"):
        for lesson in lessons:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(f"<div>{safe.text(lesson.text[:200])} → {safe.chip(lesson.intent, 'accent')}</div>")
                if st.button(tr("取り消す", "Take back", "撤回"), icon=":material/undo:", key=f"lesson-{lesson.id}"):
                    assistant().lessons.take_back(user_id, lesson.id)
                    st.rerun()
