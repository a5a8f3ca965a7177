"""Check this model: a few turns of the shipped evaluation, and how each went."""

import threading
from dataclasses import dataclass, field
from functools import cache

import streamlit as st

from agent.evals.checkup import USUAL_CALLS, Checked, Checkup, conversations
from agent.models.endpoint import Endpoint
from agent.phrase import Phrase

from ..widgets import safe
from ..widgets.session import assistant, t, told, tr

_PLAN = Phrase(
    "{name} に例文を{turns}件送り、返事を確かめます。モデルの呼び出しは約{calls}回です。あなたのデータは使いません。",
    "Sends {name} {turns} sample messages and checks its replies. That takes about {calls} model calls, "
    "and none of your data.",
    "向 {name} 发送 {turns} 条示例消息并检查回复。大约调用模型 {calls} 次，不会使用你的数据。",
)
_BILLED = Phrase("料金がかかることがあります。", "A provider may bill them.", "服务商可能会收费。")
_SHARED = Phrase("その間、チャットの返事は遅くなります。", "Chats are slower meanwhile.", "检查期间聊天会变慢。")
_SCORE = Phrase(
    "{name}：{done}件中{passed}件が合格（呼び出し{calls}回）。",
    "{name} passed {passed} of {done} turns, in {calls} calls.",
    "{name}：{done} 轮中通过 {passed} 轮（调用 {calls} 次）。",
)
_SCALE = Phrase(
    "性能の高いモデルならすべて合格します。モデルなしのルールだけで合格するものもあります。",
    "A capable model passes all of them. Rules alone pass some.",
    "能力强的模型可以全部通过。有几轮只靠规则也能通过。",
)
_STOPPED = Phrase("途中で停止しました。", "Stopped before the end.", "已中途停止。")
_VERDICTS = {
    "pass": Phrase("合格", "Passed", "通过"),
    "no_answer": Phrase("モデルのエラー", "Model error", "模型出错"),
    "wrong_write": Phrase("誤った保存", "Saved something wrong", "保存了错误内容"),
    "missed": Phrase("期待と違う", "Not as expected", "与预期不符"),
}


@dataclass
class _Latest:
    """One check at a time for all admins. It outlives a reload."""

    checkup: Checkup | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


_latest = _Latest()


def render(endpoint: Endpoint | None) -> None:
    checkup = _latest.checkup
    if endpoint or checkup:
        st.divider()
    running = bool(checkup and checkup.running)
    if endpoint and not running:
        plan = _PLAN.format(name=endpoint.name, turns=_turns(), calls=USUAL_CALLS)
        safe.caption(t(plan + (_SHARED if endpoint.embedded else _BILLED)))
        if st.button(tr("このモデルをチェック", "Check this model", "检查此模型"), icon=":material/fact_check:"):
            with safe.errors_shown():
                _begin(endpoint)
    if checkup:
        st.fragment(_results, run_every=1 if running else None)(checkup, running)


@cache
def _turns() -> int:
    return sum(len(each.turns) for each in conversations())


def _begin(endpoint: Endpoint) -> None:
    with _latest.lock:
        if not (_latest.checkup and _latest.checkup.running):
            _latest.checkup = Checkup(assistant().settings, endpoint)
    st.rerun()


def _results(checkup: Checkup, was_running: bool) -> None:
    if checkup.running != was_running:
        st.rerun()
    turns, name = checkup.turns, checkup.endpoint.name
    if was_running:
        safe.caption(tr(f"{name} をチェックしています…", f"Checking {name}…", f"正在检查 {name}…"))
        st.progress(len(turns) / _turns(), f"{len(turns)} / {_turns()}")
        st.button(tr("停止", "Stop", "停止"), icon=":material/stop_circle:", key="check-stop", on_click=checkup.stop)
    else:
        passed, calls = sum(turn.verdict == "pass" for turn in turns), sum(turn.calls for turn in turns)
        score = _SCORE.format(name=name, passed=passed, done=len(turns), calls=calls)
        said = [score if turns else None, _STOPPED if checkup.stopped else checkup.problem]
        safe.alert(" ".join(t(each) for each in said if each), "good" if passed == _turns() else "warn")
    if turns:
        st.html(f'<div class="mg-checked">{"".join(map(_turn, turns))}</div>')
        safe.caption(t(_SCALE))


def _turn(turn: Checked) -> str:
    verdict = safe.chip(t(_VERDICTS[turn.verdict]), "good" if turn.verdict == "pass" else "bad")
    cost = tr("呼び出し{}回・{:.1f}秒", "Calls: {}. {:.1f} s", "调用 {} 次，{:.1f} 秒").format(turn.calls, turn.seconds)
    reply = f"<p>{safe.text(turn.reply)}</p>" if turn.reply else ""
    notes = "".join(f"<div>{safe.text(note, 'mg-muted')}</div>" for note in (*map(told, turn.reasons), cost))
    return f"<details><summary>{verdict} {safe.text(turn.said)}</summary>{reply}{notes}</details>"
