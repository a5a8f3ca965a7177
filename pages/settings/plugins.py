"""The plug-ins that failed, each with its cause."""

import streamlit as st

from agent.phrase import Phrase
from agent.plugins.installed import plugins

from ..widgets import safe
from ..widgets.session import assistant, t, tr

_FAILED = {
    "skill": Phrase(
        "プラグイン「{name}」のスキルを読み込めませんでした。",
        "The skill of the plug-in “{name}” could not be loaded.",
        "无法加载插件“{name}”的技能。",
    ),
    "tools": Phrase(
        "プラグイン「{name}」のツールを読み込めませんでした。",
        "The tools of the plug-in “{name}” could not be loaded.",
        "无法加载插件“{name}”的工具。",
    ),
    "migrations": Phrase(
        "プラグイン「{name}」のテーブルを準備できませんでした。",
        "The tables of the plug-in “{name}” could not be prepared.",
        "无法准备插件“{name}”的数据表。",
    ),
    "card": Phrase(
        "プラグイン「{name}」のカードを表示できません。",
        "The card of the plug-in “{name}” cannot be shown.",
        "无法显示插件“{name}”的卡片。",
    ),
}


def render_problems() -> None:
    """In a fragment of its own, since the tool server may name more once it has started."""
    starting = assistant().toolbox.health().get("madoguchi", {}).get("status", "starting") == "starting"
    st.fragment(_problems, run_every=2 if starting and plugins() else None)()


def _problems() -> None:
    if not (problems := assistant().plugin_problems()):
        return
    with st.container(border=True, key="settings-plugins"):
        st.subheader(tr("プラグイン", "Plug-ins", "插件"), anchor=False)
        for problem in problems:
            safe.alert(f"{t(_FAILED[problem.part].format(name=problem.plugin))}\n{problem.cause}")
        safe.caption(
            tr(
                "ほかの機能は使えます。プラグインを直すかアンインストールして、再起動してください。データは残ります。",
                "Everything else works. Repair or uninstall the plug-in, then restart. Its data is kept.",
                "其他功能照常可用。请修复或卸载该插件后重启。它的数据会保留。",
            )
        )
