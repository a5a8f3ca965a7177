"""Replay the turn dry, and save it as a test."""

from functools import partial

import streamlit as st

from agent.evals.saving import Case, as_yaml, read_expected
from agent.inspection.report import TurnReport
from agent.storage.threads import Thread

from ..widgets import safe
from ..widgets.once import last_act
from ..widgets.session import assistant, t, tr, user_id
from . import replayed


def render(thread: Thread, turn: TurnReport) -> None:
    assistant().wake()
    with st.container(border=True, key="dry-replay"), safe.errors_shown():
        _dry(thread, turn["turn"])
    with st.container(border=True, key="save-as-test"), safe.errors_shown():
        _as_test(thread, turn)


def _dry(thread: Thread, number: int) -> None:
    st.markdown(f"**{tr('ドライ再生', 'Dry replay', '空跑重放')}**")
    st.caption(
        tr(
            "当時の時刻・記憶・ツールの結果を使い、今のコードでもう一度実行します。何も保存しません。",
            "Runs the turn on today's code, with its recorded clock, memory and tool results. Nothing is stored.",
            "使用当时的时间、记忆和工具结果，以现在的代码重新运行。不会保存任何内容。",
        )
    )
    last = last_act()
    with st.form("replay-one", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        model = replayed.other_model("replay-one")
        pressed = st.form_submit_button(tr("再生", "Replay", "重放"), icon=":material/play_arrow:", type="primary")
    if pressed:
        assistant().rate_limit.spend(user_id())
        act = partial(assistant().replays.one, thread, number, model=model)
        with st.spinner(tr("再生しています", "Replaying", "正在重放")):
            result = last.once(("dry", thread.id, number, model), act)
        st.html(f"<p>{replayed.chips(result)}</p>{replayed.details(result)}")


def _as_test(thread: Thread, turn: TurnReport) -> None:
    key = f"test-{thread.id}-{turn['turn']}"
    if not st.toggle(f"**{tr('テストとして保存', 'Save as a test', '保存为测试')}**", key=key):
        return
    titles = {skill.intent: f"{skill.intent} · {t(skill.title)}" for skill in assistant().skills}
    intent = st.selectbox(
        tr(
            "間違っていた場合、正しい意図",
            "If it was wrong, the intent that it should have had",
            "如果有误，本应的意图",
        ),
        titles,
        None,
        titles.__getitem__,
        placeholder=tr("このままで正しい", "It was right", "本来就是对的"),
        key=f"{key}-intent",
    )
    case = Case(assistant(), thread, turn["turn"], intent)
    label = tr("期待する結果（YAML）", "Expectations (YAML)", "期望（YAML）")
    # A download would take the file as it was before the last keystrokes.
    with st.form(f"{key}-form", border=False):
        edited = st.text_area(label, as_yaml(case.expected), height=200, key=f"{key}-{intent}")
        made = st.form_submit_button(tr("ファイルを作る", "Make the file", "生成文件"))
    if made:
        text = case.text(read_expected(edited))
        name, label = f"{case.name}.yaml", tr("ダウンロード", "Download", "下载")
        st.download_button(
            label, text, name, "application/yaml", on_click="ignore", icon=":material/download:", type="primary"
        )
        safe.caption(f"madoguchi eval {name}")
        with st.container(height=320, border=False):
            st.html(safe.code(text))
