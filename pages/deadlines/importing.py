"""The Import tab of the Deadlines page: a file, a pasted table or a feed, each through a preview."""

import base64
import uuid
from collections import Counter
from collections.abc import Callable

import streamlit as st

from agent.phrase import Phrase
from agent.skills.deadlines import wording
from agent.skills.deadlines.tools import (
    IMPORT_DEADLINES,
    PREVIEW_CALENDAR_FEED,
    PREVIEW_DEADLINE_IMPORT,
    Preview,
    Previewed,
)
from agent.tools.contract import Tool

from ..widgets import deadline, safe
from ..widgets.session import t, tr
from . import feeds

_MAX_MB = 5
_PAGE = 30
_PREVIEW = Phrase("内容を確認", "Preview", "预览")
_STATES = {
    "new": Phrase("新規", "New", "新增"),
    "changed": Phrase("変更あり", "Changed", "有变更"),
    "same": Phrase("登録済み", "Already here", "已存在"),
    "done": Phrase("完了のまま", "Stays done", "保持完成"),
    "removed": Phrase("前に除外", "Left out before", "之前已排除"),
}
_MOVED = Phrase(
    "{when}の締め切りがこの日に変わった（外すと別に追加）",
    "This is the one that was due {when}, moved. Untick to add it as another.",
    "这是原定于{when}的那一项改期了（取消勾选则另外添加）",
)
_ONCE = Phrase(
    "この日のみ（繰り返しは取り込めません）", "This date only: its repeats cannot be kept", "仅此日期（无法保留重复）"
)
_KINDS = {
    "event": Phrase("授業・予定", "Class or event", "课程或活动"),
    "opening": Phrase("受付開始など", "Not a due date", "非截止日期"),
    "cancelled": Phrase("中止", "Cancelled", "已取消"),
    "done": Phrase("完了", "Done", "已完成"),
}
_SKIPPED = {
    "no_date": Phrase("「{title}」：締め切りがありません。", "“{title}” has no due date.", "“{title}”没有截止日期。"),
    "bad_date": Phrase(
        "「{title}」：日付かタイムゾーンを読めません。{value}",
        "“{title}”: its date or time zone cannot be read. {value}",
        "“{title}”：无法读取日期或时区。{value}",
    ),
    "bad_repeat": Phrase(
        "「{title}」：繰り返しの設定を読めません。チャットか「追加」で登録してください。",
        "“{title}”: its repeat rule cannot be read. Add it in the chat or with Add.",
        "“{title}”：无法读取重复规则。请在聊天中或用“添加”登记。",
    ),
    "unclear_date": Phrase(
        "「{title}」：{value} の日付を決められません。2027-03-04 の形で書いてください。",
        "“{title}”: {value} could mean more than one date. Write it like 2027-03-04.",
        "“{title}”：无法确定 {value} 是哪一天。请写成 2027-03-04 的形式。",
    ),
    "no_title": Phrase("名前のない項目があります。", "An item has no title.", "有一项没有名称。"),
    "too_many": Phrase(
        "多すぎるため、日付の遠い{value}件を省きました。",
        "Too many items: the {value} furthest from today are left out.",
        "条目过多，已省略日期最远的{value}项。",
    ),
}


class _Open(Preview):
    """A preview that the user is ticking."""

    address: str
    id: str
    shown: int = _PAGE


def render(imported: Callable[[Phrase, str | None, bool], None]) -> None:
    """`imported` is told what happened, the change that undoes it, and whether it failed."""
    if pending := st.session_state.get("deadline_import"):
        _preview(pending, imported)
        return
    file, table, feed = st.columns(3, border=True)
    with file:
        st.subheader(tr("カレンダーのファイル", "Calendar file", "日历文件"), anchor=False)
        st.caption(
            tr(
                "Moodle、Canvasなどから書き出した.icsファイル。",
                "An .ics file from Moodle, Canvas or any calendar.",
                "从Moodle、Canvas等导出的.ics文件。",
            )
        )
        upload = st.file_uploader(".ics", max_upload_size=_MAX_MB, label_visibility="collapsed")
        if upload:
            _read(PREVIEW_DEADLINE_IMPORT, file_base64=base64.b64encode(upload.getvalue()).decode())
    with table, st.form("deadline-table", border=False):
        label = tr("manabaの表", "manaba table", "manaba表格")
        st.subheader(label, anchor=False)
        st.caption(
            tr(
                "「未提出課題」の表をコピーして貼り付けます。",
                "Copy the 未提出課題 table and paste it here.",
                "复制“未提出課題”表格并粘贴到这里。",
            )
        )
        text = st.text_area(label, label_visibility="collapsed", height=100)
        if st.form_submit_button(t(_PREVIEW), key="deadline-table-preview"):
            _read(PREVIEW_DEADLINE_IMPORT, text=text[: _MAX_MB * 10**6 + 1])  # enough of a longer one to be refused
    with feed, st.form("deadline-feed", border=False):
        label = tr("フィードのアドレス", "Feed address", "订阅地址")
        st.subheader(label, anchor=False)
        st.caption(
            tr(
                "カレンダーの書き出しURL。アプリを開くと更新します。アドレスは二度と表示しません。",
                "Your calendar's export URL. It is refreshed when you open the app, and never shown again.",
                "日历的导出网址。打开应用时会刷新，地址不会再次显示。",
            )
        )
        address = st.text_input(
            label, type="password", autocomplete="off", placeholder="https://…", label_visibility="collapsed"
        )
        if st.form_submit_button(t(_PREVIEW), key="deadline-feed-preview"):
            _read(PREVIEW_CALENDAR_FEED, address=address)
    with safe.errors_shown():
        feeds.render(imported)


def _read(tool: Tool[Preview], **arguments: str) -> None:
    with safe.errors_shown():
        with st.spinner(tr("読み込んでいます…", "Reading…", "正在读取…")):
            preview = deadline.call(tool, **arguments)
        st.session_state["deadline_import"] = _Open(
            **dict(preview), address=arguments.get("address", ""), id=uuid.uuid4().hex
        )
        st.rerun()


def _chips(entry: Previewed) -> str:
    kind = safe.chip(t(_KINDS[entry.kind])) if entry.kind in _KINDS else ""
    past = safe.chip(tr("過去", "Past", "已过去")) if entry.past else ""
    once = safe.chip(t(_ONCE), "warn") if entry.repeat_dropped else ""
    state = entry.state
    standing = safe.chip(t(_STATES[state]), "accent" if state == "new" else "warn" if state == "changed" else "")
    return kind + past + once + standing


def _tick_deadlines(pending: _Open) -> None:
    for entry in pending.entries:
        entry.take |= entry.kind == "deadline"
    pending.id = uuid.uuid4().hex  # new boxes, or they would keep their ticks


def _preview(pending: _Open, imported: Callable[[Phrase, str | None, bool], None]) -> None:
    entries, day = pending.entries, deadline.today()
    count = len(entries)
    if entries:
        st.caption(
            tr(
                f"{count}件見つかりました。チェックしたものを取り込みます。まだ何も保存していません。",
                f"Found {count}. The ticked ones will be imported; nothing is saved yet.",
                f"找到{count}项。将导入已勾选的条目，目前尚未保存。",
            )
        )
    else:
        safe.alert(tr("取り込める予定はありません。", "It holds nothing to import.", "没有可导入的条目。"), "warn")
    if any(not entry.take and entry.kind == "deadline" for entry in entries):
        label = tr("過去の締め切りなども選ぶ", "Tick every deadline, past ones too", "勾选所有截止事项（含已过去的）")
        st.button(label, type="tertiary", icon=":material/done_all:", on_click=_tick_deadlines, args=(pending,))
    for index, entry in enumerate(entries[: pending.shown]):
        with st.container(horizontal=True, vertical_alignment="center", key=f"deadline-row-import-{index}"):
            label = tr(f"{index + 1}件目を取り込む", f"Import item {index + 1}", f"导入第{index + 1}项")
            entry.take = st.checkbox(label, entry.take, key=f"{pending.id}-{index}", label_visibility="collapsed")
            line = st.container(gap="xsmall")
            heading = line.empty()
            if entry.earlier_due:
                label = t(_MOVED.format(when=wording.when(entry.earlier_due)))
                entry.moves = line.checkbox(label, entry.moves, key=f"{pending.id}-{index}-moves")
                entry.state = "changed" if entry.moves else "new"
            heading.html(deadline.line(entry, day, _chips(entry)))
    if count > pending.shown and st.button(
        tr("もっと見る", "Show more", "显示更多"), type="tertiary", key="import-more"
    ):
        pending.shown += _PAGE
        st.rerun()
    if pending.skipped:
        reasons = (t(_SKIPPED[each.reason].format(**dict(each))).strip() for each in pending.skipped)
        safe.alert("\n".join([tr("取り込めないもの：", "Not imported:", "无法导入："), *reasons]), "warn")
    taken = sum(entry.take for entry in entries)
    with st.container(horizontal=True):
        label = tr(f"{taken}件を取り込む", f"Import {taken}", f"导入{taken}项")
        confirmed = st.button(label, type="primary", disabled=not taken and not pending.address, key="import-confirm")
        if st.button(tr("キャンセル", "Cancel", "取消"), key="import-cancel"):
            del st.session_state["deadline_import"]
            st.rerun()
    if confirmed:
        with safe.errors_shown():
            change = deadline.noted(deadline.call(IMPORT_DEADLINES, entries=entries, follow_feed=pending.address))
            del st.session_state["deadline_import"]
            outcomes = Counter(effect.outcome for effect in change.effects)
            said = Phrase(
                "{new}件追加、{changed}件更新しました。",
                "Imported: {new} added, {changed} updated.",
                "已新增{new}项，更新{changed}项。",
            )
            imported(
                said.format(new=outcomes["added"], changed=outcomes.total() - outcomes["added"]),
                change.id if outcomes else None,
                False,
            )
            st.rerun()
