"""Adds an MCP server, from fields or from the JSON that its README shows."""

import re
from typing import Any

import streamlit as st

from agent.errors import BadInput
from agent.phrase import Phrase
from agent.tools.entries import BadEntry, split_command

from ..widgets import safe
from ..widgets.session import assistant, tr

_EXAMPLE = '{"mcpServers": {"name": {"command": "npx", "args": ["-y", "some-mcp-server"]}}}'
_INCOMPLETE = Phrase(
    "名前と、コマンドまたはURLを入力してください。",
    "Fill in a name, and a command or URL.",
    "请填写名称，以及命令或网址。",
)
_NOT_A_PAIR = Phrase(
    "{line}行目は NAME=value の形で書いてください。",
    "Write line {line} as NAME=value.",
    "请把第 {line} 行写成 NAME=value。",
)


def render() -> None:
    # A new key empties the forms after a success, while a refusal keeps what was typed.
    key = f"mcp-add-{st.session_state.setdefault('mcp-added', 0)}"
    add = tr("追加して接続", "Add and connect", "添加并连接")
    fields, pasted = st.tabs([tr("入力", "Fill in", "填写"), tr("JSONを貼る", "Paste JSON", "粘贴 JSON")])
    with fields, st.form(f"{key}-fields", border=False), safe.errors_shown():
        name = st.text_input(tr("名前", "Name", "名称"), placeholder="files", max_chars=100)
        target = st.text_input(
            tr("コマンドまたはURL", "Command or URL", "命令或网址"),
            placeholder="npx -y @modelcontextprotocol/server-filesystem ~/Notes",
        )
        pairs = st.text_area(
            tr("環境変数（URLならヘッダー）", "Variables, or headers for a URL", "环境变量（网址则为请求头）"),
            placeholder="API_KEY=${MY_KEY}\nAuthorization: Bearer ${MY_TOKEN}",
            height=68,
        )
        if st.form_submit_button(add, type="primary"):
            _add(document_from(name, target, pairs))
    with pasted, st.form(f"{key}-json", border=False), safe.errors_shown():
        text = st.text_area("JSON", placeholder=_EXAMPLE, height=180)
        if st.form_submit_button(add, type="primary"):
            _add(text)
    safe.caption(
        tr(
            "コマンドは、このコンピューター上でアプリと同じ権限で動きます。信頼できるものだけを追加してください。",
            "A command runs on this computer with the app's rights. Add only what you trust.",
            "命令会以本应用的权限在这台电脑上运行，请只添加可信的服务器。",
        )
    )


def document_from(name: str, target: str, pairs: str) -> dict[str, Any]:
    name, target, values = name.strip(), target.strip(), {}
    if not name or not target:
        raise BadInput(_INCOMPLETE)
    for number, line in enumerate(pairs.splitlines(), 1):
        if pair := re.fullmatch(r"([\w.-]+)\s*[=:]\s*+(.*)", line.strip()):
            values[pair[1]] = pair[2]
        elif line.strip():
            raise BadInput(_NOT_A_PAIR.format(line=number))
    if re.match(r"\w+://", target):
        return {"mcpServers": {name: {"url": target, "headers": values}}}
    try:
        command, *args = split_command(target)
    except BadEntry as error:
        raise BadInput(f"{name}: {error}") from None
    return {"mcpServers": {name: {"command": command, "args": args, "env": values}}}


def _add(servers: dict[str, Any] | str) -> None:
    assistant().run(assistant().toolbox.add(servers))
    st.session_state["mcp-added"] += 1
    st.rerun()
