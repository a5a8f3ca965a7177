"""What is loaded, and adding or removing it."""

import streamlit as st

from agent.phrase import Phrase
from agent.skills.companies import tools
from agent.skills.companies.inbox import handed_in
from agent.skills.companies.wording import SOURCES

from ..widgets import company_jobs, safe
from ..widgets.session import assistant, t, tr, user_id

_LOADS = {
    "chat": Phrase("チャットで伝えた数字", "Figures you gave in chat", "聊天中提供的数字"),
    "sheet": Phrase("自分の表", "Your own sheets", "你自己的表格"),
    "edinet_filing": SOURCES["edinet"],
    "edinet_prime": Phrase("EDINET 抜粋（プライム）", "EDINET extract (Prime)", "EDINET 摘录（Prime）"),
    "edinet_employees": Phrase("EDINET 抜粋（従業員）", "EDINET extract (employees)", "EDINET 摘录（员工）"),
    "edinet_history": Phrase("EDINET 抜粋（年収の推移）", "EDINET extract (pay history)", "EDINET 摘录（历年年薪）"),
    "edinet_list": Phrase("EDINET コードリスト（追加分）", "EDINET code list (imported)", "EDINET 代码表（导入）"),
    "jfinance": SOURCES["jfinance"],
    "positivedb": SOURCES["positivedb"],
    "positivedb_extract": SOURCES["positivedb"] + Phrase("（抜粋）", "(extract)", "（摘录）"),
    "shokuba": SOURCES["shokuba"],
}
_TEMPLATE = "会社名,業種,平均年収(万円),初任給(円),残業(時間/月),有給取得率(%),年間休日,平均勤続年数\r\n"


def loaded(status: tools.Status) -> None:
    def tile(title: str, count: int, note: str) -> str:
        number = f"<b>{count:,}</b> {tr('社', 'company' if count == 1 else 'companies', '家')}"
        return f'<div class="mg-card">{number}<br>{safe.text(title)}{safe.text(note, "mg-co-small")}</div>'

    built_in = tr("上場企業（EDINET コードリスト）", "Listed (EDINET code list)", "上市公司（EDINET 代码表）")
    tiles = [tile(built_in, status.listed_companies, f"{status.list_date} · {tr('内蔵', 'built in', '内置')}")]
    for load in status.loads:
        whose = tr("全員で共有", "shared", "所有人共享") if load.shared else tr("自分だけ", "only you", "仅自己")
        tiles.append(tile(t(_LOADS[load.source]), load.employers, " · ".join(filter(None, [load.newest, whose]))))
    st.html(f'<div class="mg-co-sources">{"".join(tiles)}</div>')
    if not status.loads:
        message = Phrase(
            "年収や残業の数字はまだありません。「データを追加・削除」からダウンロードか取り込みができます。",
            "No figures on pay or overtime are loaded yet. Download or import them under “Add or remove data”.",
            "还没有年薪和加班的数字。请在“添加或删除数据”中下载或导入。",
        )
        safe.alert(message, "accent")


def downloads(status: tools.Status) -> None:
    st.subheader(tr("ダウンロード", "Download", "下载"), anchor=False)
    if not status.web:
        safe.caption(
            tr(
                "MADOGUCHI_WEB が off のため、ダウンロードはできません。",
                "MADOGUCHI_WEB is off, so nothing is downloaded.",
                "MADOGUCHI_WEB 已关闭，无法下载。",
            )
        )
        return
    safe.caption(
        tr(
            "残業、有給、女性管理職、男女の賃金差。非上場の会社も含みます。約11 MB、キー不要。",
            "Overtime, paid leave, women managers and pay ratio, unlisted employers included. About 11 MB, no key.",
            "加班、带薪假、女性管理者、男女薪酬比，包含未上市公司。约 11 MB，无需密钥。",
        )
    )
    company_jobs.download_button("page")
    safe.caption(
        tr(
            "平均年収・年齢・勤続年数は EDINET から。"
            "無料のキー（EDINET_API_KEY）が必要で、全上場企業には1時間以上かかります。",
            "Pay, age and tenure come from EDINET. It needs a free key (EDINET_API_KEY), and over an hour for all.",
            "年薪、年龄和工龄来自 EDINET。需要免费密钥（EDINET_API_KEY），全部上市公司需一小时以上。",
        )
    )
    selected = list(st.session_state.get("_companies_selected", {}))[:50]
    label = (
        tr(
            f"選んだ{len(selected)}社を EDINET から取得",
            f"Fetch the {len(selected)} ticked from EDINET",
            f"从 EDINET 获取所选 {len(selected)} 家",
        )
        if selected
        else tr("全上場企業を EDINET から取得", "Fetch all listed companies from EDINET", "从 EDINET 获取全部上市公司")
    )
    if st.button(label, icon=":material/download:", disabled=not status.edinet_key):
        assistant().call_tool(user_id(), tools.DOWNLOAD_COMPANY_DATA, source="edinet", companies=selected)
        st.rerun()
    label = tr(
        "キーなしで jfinance から年収を取得する", "Get pay from jfinance, with no key", "无需密钥，从 jfinance 获取年薪"
    )
    if (on := st.toggle(label, status.jfinance)) != status.jfinance:
        assistant().call_tool(user_id(), tools.SET_JFINANCE, on=on)
        st.rerun()
    safe.caption(
        tr(
            "jfinance は個人運営のサーバーです。質問した会社の証券コードがそこへ送られます。",
            "jfinance is one person's server. It is sent the ticker of each company you ask about.",
            "jfinance 是个人运营的服务器，你询问的公司的股票代码会发送给它。",
        )
    )


def upload(_status: tools.Status) -> None:
    st.subheader(tr("ファイルを取り込む", "Import a file", "导入文件"), anchor=False)
    safe.caption(
        tr(
            "厚生労働省や EDINET の ZIP・CSV、または自分の表（CSV・xlsx）。取り込んだ数字は自分にだけ表示されます。",
            "A ZIP or CSV from the ministry or EDINET, or your own sheet (CSV or xlsx). Only you see what you import.",
            "厚生劳动省或 EDINET 的 ZIP、CSV，或你自己的表格（CSV、xlsx）。导入的数字仅你可见。",
        )
    )
    uploads = st.session_state.get("_companies_uploads", 0)
    file = st.file_uploader(
        tr("ファイル", "File", "文件"), key=f"companies-file-{uploads}", label_visibility="collapsed"
    )
    st.download_button(
        tr("表のひな形", "Blank sheet", "空白表格"),
        _TEMPLATE.encode("utf-8-sig"),
        "companies.csv",
        "text/csv",
        icon=":material/table:",
        type="tertiary",
        on_click="ignore",
    )
    if file is not None:
        st.session_state["_companies_uploads"] = uploads + 1
        with handed_in(assistant().settings.home, file.name, file) as ticket:
            assistant().call_tool(user_id(), tools.IMPORT_COMPANY_FILE, ticket=ticket)
        st.rerun()


def remove(status: tools.Status) -> None:
    if not (own := {load.source: load for load in status.loads if not load.shared}):
        return
    st.subheader(tr("自分のデータ", "Your data", "你的数据"), anchor=False)
    for source, load in own.items():
        with st.container(horizontal=True, vertical_alignment="center", key=f"load-{source}"):
            st.html(
                safe.text(t(_LOADS[source])) + safe.text(f"{load.origin} · {load.loaded_at:%Y-%m-%d}", "mg-co-small")
            )
            with st.popover(tr("削除", "Remove", "删除"), icon=":material/delete:"):
                if st.button(tr("この数字を削除する", "Remove these figures", "删除这些数字"), key=f"remove-{source}"):
                    assistant().call_tool(user_id(), tools.FORGET_COMPANY_FIGURES, source=source)
                    st.rerun()
