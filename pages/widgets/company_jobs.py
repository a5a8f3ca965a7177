"""An import or download of company figures: its progress while it runs, and its report afterwards."""

import streamlit as st

from agent.phrase import Phrase
from agent.skills.companies import tools

from . import safe
from .session import assistant, t, tr, user_id

_STEPS = {
    "downloading": Phrase("ダウンロード中", "Downloading", "正在下载"),
    "listing": Phrase("報告書を探しています", "Looking for reports", "正在查找报告"),
    "reading": Phrase("読み込み中", "Reading", "正在读取"),
    "saving": Phrase("保存中", "Saving", "正在保存"),
}
# The server explains each reason in English.
_REASONS = {
    "no_id": ("法人番号もEDINETコードもない", "没有法人编号或 EDINET 代码"),
    "bad_id": ("法人番号かEDINETコードが読めない", "无法识别法人编号或 EDINET 代码"),
    "no_name": ("会社名がない", "没有公司名"),
    "ambiguous": ("当てはまる会社が複数ある", "名称对应多家公司"),
    "no_figures": ("数字がない", "没有数字"),
    "bad_values": ("使える数字がない", "没有可用的数字"),
    "bad_date": ("日付が読めない", "无法识别日期"),
    "unchecked": ("従業員数が空欄（未検証の行）", "员工人数为空（未核对的行）"),
    "duplicate": ("同じ会社の新しい行がある", "同一公司有更新的行"),
    "too_wide": ("見出しより列が多い", "列数多于表头"),
    "garbled": ("文字コードが混ざっている", "字符编码混杂"),
    "not_an_employer": ("会社の行ではない", "不是公司的行"),
}


def show(job: tools.Job, key: str) -> None:
    if job.status == "running":
        _follow(job.id, key)
    elif job.status == "failed":
        safe.alert(f"{job.title}: {job.error}")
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
    rows = []
    for entry in report.skipped:
        japanese, chinese = _REASONS.get(entry.reason, (entry.explanation,) * 2)
        rows.append((tr(japanese, entry.explanation, chinese), entry.rows, entry.examples))
    if report.withheld:
        why = tr("不自然な値・読めない値（その値だけ除外）", "values withheld from rows taken", "被隐去的异常数值")
        rows.append((why, report.withheld, report.withheld_examples))
    if rows:
        headers = [tr("理由", "Reason", "原因"), tr("件数", "Count", "数量"), tr("例", "Examples", "示例")]
        cells = ([safe.text(why), f"{count:,}", safe.text("\n".join(seen), "mg-muted")] for why, count, seen in rows)
        st.html(safe.table(headers, cells))
    for note in report.notes:
        safe.caption(note)


def download_button(key: str) -> None:
    label = tr("厚生労働省のデータをダウンロード", "Download the ministry's data", "下载厚生劳动省的数据")
    if st.button(label, key=f"download-{key}", icon=":material/download:", type="primary"):
        assistant().call_tool(user_id(), tools.DOWNLOAD_COMPANY_DATA, source="positivedb")
        st.rerun()
