"""The Import tab of the Applications page: the student's own spreadsheet, through a preview."""

import base64
import uuid
from collections import Counter
from dataclasses import dataclass, field

import streamlit as st

from agent.phrase import Phrase
from agent.skills.applications import wording
from agent.skills.applications.tools import APPLICATION_PREVIEW, Preview, Previewed, Skipped

from ..widgets import application, safe
from ..widgets.deadline import today
from ..widgets.session import t, tr
from . import changes

DONE = "applications_imported"
_OPEN = "applications_preview"
_MAX_MB = 5
_PAGE = 40
_STATES = {
    "added": Phrase("新規", "New", "新增"),
    "updated": Phrase("変更あり", "Changed", "有变更"),
    "same": Phrase("登録済み", "Already here", "已存在"),
}
_UNCLEAR = Phrase("読めない欄あり", "Not all understood", "有未识别内容")
_DOUBTS = {
    "stage": Phrase(
        "{column}「{value}」は段階として読めないので、メモに残します。",
        "{column}: “{value}” is not clear as a stage, and goes into the notes.",
        "{column}“{value}”无法识别为阶段，将保留在备注中。",
    ),
    "date": Phrase(
        "{column}「{value}」は日付を決められないので、メモに残します。2027-03-04 の形なら読めます。",
        "{column}: “{value}” is not one certain day, and goes into the notes. Write it like 2027-03-04.",
        "{column}“{value}”无法确定是哪一天，将保留在备注中。请写成 2027-03-04 的形式。",
    ),
    "past": Phrase(
        "{column}「{value}」は過ぎているので、メモに残します。",
        "{column}: “{value}” has passed, and goes into the notes.",
        "{column}“{value}”已经过去，将保留在备注中。",
    ),
}
_BACKWARDS = Phrase(
    "ボードのほうが先に進んでいます。", "The board is further on than the file.", "看板上的进度比文件更新。"
)
_SKIPPED = {
    "no_name": Phrase(
        "{line}行目は企業名がないので取り込みません：{value}",
        "Line {line} has no company, and is left out: {value}",
        "第{line}行没有公司名，不会导入：{value}",
    ),
    "password": Phrase(
        "「{value}」の列は取り込みません。メモはモデルに送られることがあるためです。",
        "The column “{value}” is left out, as notes can be sent to a model.",
        "“{value}”一列不会导入，因为备注可能会发送给模型。",
    ),
    "sheet": Phrase(
        "シート「{value}」には企業名の列がないので取り込みません。",
        "The sheet “{value}” has no column of companies, and is left out.",
        "工作表“{value}”没有公司名一列，不会导入。",
    ),
    "formulas": Phrase(
        "シート「{value}」の計算結果がない数式は、空欄として読みます。表計算ソフトで開いて、保存し直してください。",
        "In the sheet “{value}”, formulas with no saved result are read as blank. "
        "Open the file in a spreadsheet program and save it again.",
        "工作表“{value}”中没有计算结果的公式按空白读取。请用表格软件打开后重新保存。",
    ),
    "wide": Phrase(
        "シート「{value}」の200列より右にある値は取り込みません。",
        "In the sheet “{value}”, the values beyond column 200 are left out.",
        "工作表“{value}”第200列之后的值不会导入。",
    ),
    "refused": Phrase(
        "{line}行目は取り込めません。{cause}{value}",
        "Line {line} is left out. {cause} {value}",
        "第{line}行无法导入。{cause}{value}",
    ),
}


@dataclass
class _Open:
    """A preview that the user is ticking."""

    preview: Preview
    shown: int = _PAGE
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


def render() -> None:
    if opened := st.session_state.get(_OPEN):
        _preview(opened)
        return
    about = tr(
        "CSVかxlsxの表です。見出しは自分の言葉のままで大丈夫です（企業名、選考状況、締切など）。ほかの列はメモに残ります。保存する前に確認できます。",
        "A CSV or xlsx table under your own headings, such as Company, Status and Deadline. Other columns go into the "
        "notes. You see everything before it is saved.",
        "CSV或xlsx表格，表头用你自己的写法即可（公司、进度、截止日期等）。其他列会保留在备注中。保存前可以预览。",
    )
    safe.caption(about)
    upload = st.file_uploader(
        tr("表のファイル", "Spreadsheet", "表格文件"), max_upload_size=_MAX_MB, label_visibility="collapsed"
    )
    if upload:
        with safe.errors_shown():
            data = base64.b64encode(upload.getvalue()).decode()
            st.session_state[_OPEN] = _Open(
                application.call(APPLICATION_PREVIEW, file_base64=data, language=changes.titles())
            )
            st.rerun()


def _preview(opened: _Open) -> None:
    rows = opened.preview.rows
    counts = Counter(_STATES[row.effect.outcome] for row in rows) + Counter(_UNCLEAR for row in rows if row.doubts)
    st.html(
        " ".join(
            safe.chip(f"{t(state)} {count}", "warn" if state == _UNCLEAR else "") for state, count in counts.items()
        )
    )
    if opened.preview.skipped:
        safe.alert("\n".join(map(_skipped, opened.preview.skipped)), "warn")
    taken = []
    for at, row in enumerate(rows):
        suggested = row.effect.outcome != "same" and not row.backwards
        if _row(row, f"{opened.id}-{at}", suggested) if at < opened.shown else suggested:
            taken.append(row)
    if len(rows) > opened.shown and st.button(tr("もっと見る", "Show more", "显示更多"), type="tertiary"):
        opened.shown += _PAGE
        st.rerun()
    with st.container(horizontal=True):
        count = len(taken)
        save = st.button(
            tr(f"{count}件を取り込む", f"Import {count}", f"导入{count}项"), type="primary", disabled=not taken
        )
        st.button(tr("やめる", "Cancel", "取消"), on_click=st.session_state.pop, args=(_OPEN, None))
    if save:
        with safe.errors_shown():
            said = Phrase(f"{count}件を取り込みました。", f"Imported {count}.", f"已导入{count}项。")
            changes.save([edit for row in taken for edit in row.edits], said)
            del st.session_state[_OPEN]
            st.session_state[DONE] = True
            st.rerun()


def _skipped(skipped: Skipped) -> str:
    cause = wording.refusal(skipped.message, skipped.refusal)
    return t(_SKIPPED[skipped.reason].format(line=skipped.line, value=skipped.value, cause=cause))


def _row(row: Previewed, key: str, suggested: bool) -> bool:
    effect = row.effect
    said = [wording.effect(effect, today())] * (effect.outcome == "updated") + [_BACKWARDS] * row.backwards
    said += [_DOUBTS[doubt.kind].format(column=doubt.column, value=doubt.value) for doubt in row.doubts]
    chips = safe.chip(t(_STATES[effect.outcome])) + (safe.chip(t(_UNCLEAR), "warn") if row.doubts else "")
    remarks = safe.text("\n".join(map(t, said)), "mg-muted") if said else ""
    with st.container(horizontal=True, vertical_alignment="center", key=f"application-import-{key}"):
        label = tr(f"{row.line}行目を取り込む", f"Import line {row.line}", f"导入第{row.line}行")
        same = effect.outcome == "same"
        take = st.checkbox(label, suggested, key=f"take-{key}", label_visibility="collapsed", disabled=same)
        st.html(f'<div class="mg-app-row">{application.line(effect.application, today(), chips)}{remarks}</div>')
    return take
