"""An import or download of company figures: its progress while it runs, and its report afterwards."""

import streamlit as st

from agent.phrase import Phrase
from agent.skills.companies import tools

from . import safe
from .session import assistant, t, told, tr, user_id

_STEPS = {
    "downloading": Phrase("ダウンロード中", "Downloading", "正在下载"),
    "listing": Phrase("報告書を探しています", "Looking for reports", "正在查找报告"),
    "reading": Phrase("読み込み中", "Reading", "正在读取"),
    "saving": Phrase("保存中", "Saving", "正在保存"),
}


def show(job: tools.Job, key: str) -> None:
    if job.status == "running":
        _follow(job.id, key)
    elif job.status == "failed":
        safe.alert(f"{job.title}: {told(job.error or '')}")
    elif job.status == "cancelled":
        safe.alert(f"{job.title}: {tr('中止しました。', 'Cancelled.', '已取消。')}", "warn")
    elif job.report:
        _report(job.title, job.report)


@st.fragment(run_every=0.7)
def _follow(id: str, key: str) -> None:
    """Drawn only while the job runs, so an idle page does not poll."""
    with safe.errors_shown():
        job = assistant().call_tool(user_id(), tools.COMPANY_JOB, id=id)
        if job.status != "running":
            st.rerun()
        safe.caption(job.title)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(float(job.fraction), f"{t(_STEPS[job.step])} {job.fraction:.0%}")
            if st.button(tr("中止", "Cancel", "取消"), key=f"cancel-{key}-{id}"):
                assistant().call_tool(user_id(), tools.CANCEL_COMPANY_JOB, id=id)
                st.rerun()


def _report(title: str, report: tools.Report) -> None:
    skipped = sum(entry.rows for entry in report.skipped)
    line = Phrase(
        "{title}：{taken:,}行を取り込み、{skipped:,}行を飛ばしました。",
        "{title}: {taken:,} rows taken, {skipped:,} skipped.",
        "{title}：导入 {taken:,} 行，跳过 {skipped:,} 行。",
    ).format(title=title, taken=report.taken, skipped=skipped)
    if report.taken and not report.changed:
        line += Phrase("前回から変更はありません。", "Nothing changed.", "没有任何变化。")
    safe.alert(line, "good")
    rows = [(told(entry.explanation), entry.rows, entry.examples) for entry in report.skipped]
    if report.withheld:
        why = tr("不自然な値・読めない値（その値だけ除外）", "values withheld from rows taken", "被隐去的异常数值")
        rows.append((why, report.withheld, report.withheld_examples))
    if rows:
        headers = [tr("理由", "Reason", "原因"), tr("件数", "Count", "数量"), tr("例", "Examples", "示例")]
        cells = (
            [safe.text(why), f"{count:,}", safe.text("\n".join(map(told, seen)), "mg-muted")]
            for why, count, seen in rows
        )
        st.html(safe.table(headers, cells))
    for note in report.notes:
        safe.caption(told(note))


def download_button(key: str) -> None:
    label = tr("厚生労働省のデータをダウンロード", "Download the ministry's data", "下载厚生劳动省的数据")
    if st.button(label, key=f"download-{key}", icon=":material/download:", type="primary"):
        assistant().call_tool(user_id(), tools.DOWNLOAD_COMPANY_DATA, source="positivedb")
        st.rerun()
