"""Every message of the thread, marked with what became of it in one model call."""

from collections import Counter
from itertools import groupby

import streamlit as st

from agent.inspection.marks import Fate
from agent.inspection.report import TurnReport
from agent.phrase import Phrase
from agent.storage.record_types import ModelCall
from agent.storage.threads import Thread

from ..widgets import safe
from ..widgets.session import assistant, t, tr

_TURNS_A_PAGE = 20
_CELLS = 120  # up to here each message has its own cell in the map; beyond, runs of one mark share one
_PREVIEW = 160
MARKS = {
    "sent": Phrase("送信", "sent", "已发送"),
    "pinned": Phrase("固定", "pinned", "已置顶"),
    "recalled": Phrase("想起", "recalled", "已回忆"),
    "summarised": Phrase("要約", "summarised", "已摘要"),
    "dropped": Phrase("除外", "dropped", "未发送"),
}
_REASONS = {
    "request": Phrase("いま答えるメッセージ", "The message being answered", "正在回答的消息"),
    "window": Phrase("ウィンドウ内なので、そのまま送信", "In the window, so sent word for word", "在窗口内，原样发送"),
    "pinned": Phrase(
        "固定されているので、システムメッセージに引用",
        "Pinned, so quoted in the system message",
        "已置顶，引用于系统消息",
    ),
    "pinned_in_window": Phrase(
        "固定済みで、まだウィンドウ内", "Pinned, and still in the window", "已置顶，且仍在窗口内"
    ),
    "recalled": Phrase(
        "ウィンドウの外だが、検索で関連が見つかった",
        "Outside the window, but memory search found it relevant",
        "在窗口之外，但记忆检索认为相关",
    ),
    "summary": Phrase(
        "ウィンドウを出て、要約が代わりに送られた",
        "Left the window; the summary stands for it",
        "已移出窗口，由摘要代替",
    ),
    "being_summarised": Phrase("要約に加えるために送信", "Sent to be folded into the summary", "为并入摘要而发送"),
    "not_being_summarised": Phrase("今回の要約の対象外", "Not among the turns being summarised", "不在本次摘要范围内"),
    "forgotten": Phrase(
        "忘れた、または変更された事実を含むおそれがあるので、送信しない",
        "Withheld: it may give away a fact that was forgotten or changed",
        "可能含有已忘记或已更改的事实，因此未发送",
    ),
    "partly_forgotten": Phrase(
        "忘れた、または変更された事実の部分を除いて送信",
        "Sent without the words of a fact that was forgotten or changed",
        "已去掉涉及已忘记或已更改事实的部分后发送",
    ),
    "edited": Phrase("状態の編集どおりに送信", "Sent as an edit of the state rewrote it", "按状态编辑后的内容发送"),
    "added": Phrase("状態の編集で追加され、送信", "Added by an edit of the state, and sent", "由状态编辑添加并发送"),
    "removed": Phrase("状態の編集で削除", "Removed by an edit of the state", "已在编辑状态时移除"),
    "in_part": Phrase(
        "一部だけ送信（短縮または伏せ字）", "Sent in part: shortened or masked", "仅发送一部分（已缩短或遮盖）"
    ),
    "unanswered": Phrase(
        "返事がなく、ウィンドウにも要約にもない",
        "It got no reply, and is in neither the window nor the summary",
        "未得到回复，窗口和摘要中都没有",
    ),
    "not_extracted": Phrase(
        "ウィンドウを出た。要約は抜粋だけで、これは引用されていない",
        "Left the window; the summary stands for it, but is extracts that do not quote it",
        "已移出窗口；摘要只是摘录，未引用这一条",
    ),
    "summary_in_part": Phrase(
        "ウィンドウを出た。要約は一部だけ送られた",
        "Left the window; the summary stands for it, but was sent only in part",
        "已移出窗口；摘要只发送了一部分",
    ),
    "no_summary": Phrase(
        "ウィンドウを出て、要約も空", "Left the window, and the summary is empty", "已移出窗口，且摘要为空"
    ),
    "budget": Phrase("トークンの予算に入らなかった", "No room in the token budget", "超出 token 预算"),
    "caller_window": Phrase(
        "この呼び出しは直近{limit}件だけを読む",
        "This caller reads only the last {limit} messages",
        "该调用只读取最近 {limit} 条",
    ),
    "outside_window": Phrase(
        "ウィンドウにない（返事がなかったか、状態の編集で消えた）",
        "Not in the window: it got no reply, or an edit of the state removed it",
        "不在窗口内：未得到回复，或在编辑状态时被移除",
    ),
}


def overview(thread: Thread, turn: TurnReport, call: ModelCall) -> None:
    """The whole thread as one strip, oldest on the left."""
    outline = assistant().inspection.outline(thread, turn, call)
    runs = (
        [[each] for each in outline]
        if len(outline) <= _CELLS
        else [list(g) for _, g in groupby(outline, lambda m: m[1])]
    )
    cells = "".join(
        f'<i class="{run[0][1]}" style="flex-grow:{len(run)}" title="{tr("ターン", "turn", "轮")} '
        f'{run[0][0]}{f"–{run[-1][0]}" if run[-1][0] != run[0][0] else ""}: {t(MARKS[run[0][1]])}"></i>'
        for run in runs
    )
    counts = Counter(mark for _, mark in outline)
    legend = "".join(f'<span class="{mark}">{t(name)} <b>{counts[mark]}</b></span>' for mark, name in MARKS.items())
    recalled = sum(mark == "recalled" for mark, _ in call["marks"].values())
    if elsewhere := recalled - counts["recalled"]:
        others = tr("ほかの会話から想起", "recalled from other threads", "从其他会话回忆")
        legend += f'<span class="recalled">{others} <b>{elsewhere}</b></span>'
    title = tr(
        "この会話の全メッセージ（左が古い）",
        "Every message of the thread, oldest first",
        "本会话的全部消息（从旧到新）",
    )
    st.html(f'<div class="mg-meter"><h4>{title}</h4><div class="mg-strip mg-map">{cells}</div><p>{legend}</p></div>')


def _preview(fate: Fate) -> str:
    text = fate.message.content if fate.sent_as is None else fate.sent_as
    return safe.text(" ".join(text.split())[:_PREVIEW])


def listing(thread: Thread, turn: TurnReport, call: ModelCall, key: str) -> None:
    """Newest first. Pinned and recalled messages always show on the first page, however old."""
    pages = -(-turn["turn"] // _TURNS_A_PAGE)
    body = st.container()
    page = st.pagination(pages, key=f"fates-{key}") if pages > 1 else 1
    last = turn["turn"] - (page - 1) * _TURNS_A_PAGE
    first = max(1, last - _TURNS_A_PAGE + 1)
    inspection = assistant().inspection
    fates = inspection.fates(thread, turn, call, first, last)
    if page == 1 and first > 1:
        kept = ("pinned", "recalled")
        older = sorted({n for n, mark in inspection.outline(thread, turn, call) if n < first and mark in kept})
        fates = [f for n in older for f in inspection.fates(thread, turn, call, n, n) if f.mark in kept] + fates
    groups = []
    for (mark, reason), group in groupby(reversed(fates), lambda fate: (fate.mark, fate.reason)):
        why = t(_REASONS[reason].format(limit=call["window_limit"])) if reason in _REASONS else reason
        rows = "".join(
            f'<li class="{fate.message.role}"><b>{fate.message.turn}</b>{_preview(fate)}</li>' for fate in group
        )
        head = f"{safe.chip(t(MARKS[mark]))} {safe.text(why, 'mg-muted')}"
        groups.append(f'<section class="{mark}"><div>{head}</div><ol>{rows}</ol></section>')
    body.html(f'<div class="mg-fates">{"".join(groups)}</div>')
