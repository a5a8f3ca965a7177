"""The MCP servers with their health and tools, and beside them a form that runs one tool."""

import hashlib
from collections.abc import Coroutine
from typing import Any

import streamlit as st

from agent.phrase import Phrase
from agent.tools import ToolInfo, ToolResult

from ..widgets import safe
from ..widgets.page import DEVELOPER, Page
from ..widgets.session import assistant, is_admin, preferences, save_preferences, t, told, tr, user_id
from . import server_form, tool_form

TITLE = Phrase("ツール", "Tools", "工具")
LONGEST_RESULT = 50_000
_STATUS: dict[str, tuple[Phrase, Any]] = {
    "ready": (Phrase("接続中", "Connected", "已连接"), "good"),
    "starting": (Phrase("起動中…", "Starting…", "启动中…"), "accent"),
    "failed": (Phrase("エラー", "Failed", "出错"), "bad"),
    "disabled": (Phrase("無効", "Disabled", "已停用"), ""),
}


def render() -> None:
    toolbox = assistant().toolbox
    health, tools = toolbox.health(), toolbox.tools()
    st.title(t(TITLE), anchor=False)
    safe.caption(
        tr(
            "アシスタントが使えるMCPサーバーです。ほかのサーバーのツールは、許可しない限り実行前に確認します。",
            "The MCP servers that the assistant can use. Another server's tool asks first, unless you allow it.",
            "助手可以使用的 MCP 服务器。除非你已允许，其他服务器的工具在运行前都会先询问。",
        )
    )
    servers, runner = st.columns(2, gap="large")
    with servers:
        st.subheader(tr("サーバー", "Servers", "服务器"), anchor=False)
        with st.container():
            for problem in toolbox.listing.unreadable if is_admin() else ():
                safe.alert(told(problem))
            for name, state in health.items():
                _server(name, state, [tool for tool in tools if tool.server == name])
        _administration()
    with runner:
        st.subheader(tr("ツールを試す", "Try a tool", "试用工具"), anchor=False)
        with st.container(border=True, key="mcp-runner"):
            _runner(tools)
    _follow(health)


@st.fragment(run_every=1.5)
def _follow(shown: dict[str, Any]) -> None:
    if assistant().toolbox.health() != shown:
        st.rerun()


def _server(name: str, state: dict[str, Any], tools: list[ToolInfo]) -> None:
    toolbox, key = assistant().toolbox, _key(name)
    config, added = toolbox.listing.servers.get(name), name in toolbox.listing.added
    label, tone = _STATUS[state["status"]]
    chips = [safe.chip(t(label), tone), safe.chip(state["transport"]) if state["transport"] else ""]
    if config and config.own:
        chips.append(safe.chip(tr("内蔵", "built in", "内置")))
    with st.container(border=True, key=f"mcp-server-{key}"):
        st.html(f'<div class="mg-server">{safe.text(name, "mg-server-name")}{"".join(chips)}</div>')
        if config and is_admin() and (config.url or not config.own):
            st.html(safe.text(config.address(), "mg-address"))
        if state["status"] == "failed":
            safe.alert(told(state["error"]))
        for fault in toolbox.faults(name)[:10]:
            safe.alert(fault, "warn")
        if tools:
            count = tr(f"ツール {len(tools)} 件", f"Tools ({len(tools)})", f"{len(tools)} 个工具")
            st.html(f'<details class="mg-fold"><summary>{count}</summary>{"".join(map(_listed, tools))}</details>')
        if not is_admin():
            return
        with safe.errors_shown(), st.container(horizontal=True):
            if config and config.enabled and _button(tr("再接続", "Reconnect", "重新连接"), "refresh", key):
                _change(toolbox.reconnect(name))
            if (
                config
                and config.enabled
                and not config.own
                and _button(tr("無効にする", "Disable", "停用"), "pause", key)
            ):
                _change(toolbox.set_enabled(name, False))
            if config and not config.enabled and _button(tr("有効にする", "Enable", "启用"), "play_arrow", key):
                _change(toolbox.set_enabled(name, True))
            if added:
                with st.popover(tr("削除", "Remove", "移除"), icon=":material/delete:", type="tertiary"):
                    if st.button(
                        tr("設定ごと削除する", "Remove it and its settings", "连同设置一起移除"), key=f"rm-{key}"
                    ):
                        _change(toolbox.remove(name))


def _listed(tool: ToolInfo) -> str:
    return (
        f'<details class="mg-tool"><summary>{safe.text(tool.tool, "mg-tool-name")}{_chips(tool)}</summary>'
        f"{safe.text(tool.description, 'mg-muted')}{safe.code(safe.pretty(tool.schema))}</details>"
    )


def _chips(tool: ToolInfo) -> str:
    chips = [safe.chip(tr("読み取り専用", "read-only", "只读"))] if tool.read_only else []
    if not tool.own and (tool.always_allow or tool.name in preferences().allowed_tools):
        chips.append(safe.chip(tr("許可済み", "allowed", "已允许"), "accent"))
    return " ".join(chips)


def _administration() -> None:
    if not is_admin():
        safe.caption(
            tr(
                "サーバーを変更できるのは管理者だけです。",
                "Only an admin can change servers.",
                "只有管理员可以更改服务器。",
            )
        )
        return
    toolbox = assistant().toolbox
    with st.expander(tr("サーバーを追加", "Add a server", "添加服务器"), icon=":material/add:"):
        server_form.render()
    st.html(safe.text(toolbox.catalog.path, "mg-address"))
    if _button(tr("設定ファイルを読み直す", "Read the config file again", "重新读取配置文件"), "sync", "file"):
        _change(toolbox.reload())


def _runner(tools: list[ToolInfo]) -> None:
    by_name = {tool.name: tool for tool in tools}
    name = st.selectbox(
        tr("ツール", "Tool", "工具"),
        list(by_name),
        index=None,
        placeholder=tr("ツールを選ぶ", "Choose a tool", "选择工具"),
        label_visibility="collapsed",
        key="mcp-tool",
    )
    if not (tool := by_name.get(name or "")):
        return
    st.html(f"<div>{safe.text(tool.description)} {_chips(tool)}</div>")
    if not tool.own:
        _permission(tool)
    if not tool.own and not is_admin():
        safe.caption(
            tr(
                "ほかのサーバーのツールをここから実行できるのは管理者だけです。",
                "Only an admin can run another server's tool from here.",
                "只有管理员可以在这里运行其他服务器的工具。",
            )
        )
        return
    with st.form(f"run-{tool.name}", border=False):
        fields = tool_form.fields_of(tool.schema)
        entered = [(field, tool_form.draw(field, _key(tool.name, field.name))) for field in fields]
        submitted = st.form_submit_button(tr("実行", "Run", "运行"), type="primary", icon=":material/play_arrow:")
    if submitted:
        st.session_state.pop("mcp-result", None)
        with safe.errors_shown(), st.spinner(tr("実行中…", "Running…", "运行中…")):
            st.session_state["mcp-result"] = _run(tool, tool_form.arguments_from(entered))
    if (result := st.session_state.get("mcp-result")) and (result.server, result.tool) == (tool.server, tool.tool):
        _result(result)


def _permission(tool: ToolInfo) -> None:
    key = f"allow-{tool.name}"

    def save() -> None:
        # Read anew: an approval in the chat may have added to the list since this page was drawn.
        others = [name for name in assistant().preferences(user_id()).allowed_tools if name != tool.name]
        save_preferences(allowed_tools=[*others, tool.name] if st.session_state[key] else others)

    st.session_state[key] = tool.always_allow or tool.name in preferences().allowed_tools
    st.toggle(
        tr("チャットで確認なしに実行する", "Run in my chats without asking", "在我的对话中无需询问即可运行"),
        key=key,
        on_change=save,
        disabled=tool.always_allow,
        help=tr("設定ファイルで許可されています。", "The config file allows it.", "已在配置文件中允许。")
        if tool.always_allow
        else None,
    )


def _run(tool: ToolInfo, arguments: dict[str, Any]) -> ToolResult:
    opened = assistant()
    timezone = preferences().timezone or opened.settings.timezone.key
    return opened.run(opened.toolbox.call(tool.name, arguments, user_id=user_id(), timezone=timezone))


def _result(result: ToolResult) -> None:
    redact = assistant().redact
    if not result.ok:
        safe.alert(told(redact(result.text)[:LONGEST_RESULT]))
        return
    structured = isinstance(result.data, dict | list) and result.data != {"content": result.text}
    text = safe.pretty(redact(result.data)) if structured else redact(result.text)
    done = safe.chip(tr("完了", "Done", "完成"), "good")
    st.html(f'<div class="mg-result">{done}{safe.code(text[:LONGEST_RESULT])}</div>')
    if len(text) > LONGEST_RESULT:
        st.download_button(
            tr("全文をダウンロード", "Download all of it", "下载全文"), text, "result.txt", on_click="ignore"
        )


def _button(label: str, icon: str, key: str) -> bool:
    return st.button(label, icon=f":material/{icon}:", type="tertiary", key=f"{icon}-{key}")


def _change(change: Coroutine[Any, Any, None]) -> None:
    assistant().run(change)
    st.rerun()


def _key(*names: str) -> str:
    """A widget's key becomes a CSS class, and these names are anyone's."""
    return hashlib.sha256(repr(names).encode()).hexdigest()[:12]


PAGE = Page(title=TITLE, icon=":material/handyman:", path="tools", order=7, render=render, group=DEVELOPER)
