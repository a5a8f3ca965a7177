"""Settings: each user's own preferences and, for admins, the chat model."""

from collections.abc import Mapping
from functools import cache
from zoneinfo import available_timezones

import streamlit as st

from agent.errors import MadoguchiError
from agent.models.speech_whisper import NOT_INSTALLED, can_listen
from agent.phrase import Phrase

from ..widgets import model_notice, safe
from ..widgets.page import Page
from ..widgets.session import assistant, is_admin, language, preferences, save_preferences, t, tr
from . import data, models, plugins, reminders

TITLE = Phrase("設定", "Settings", "设置")


def render() -> None:
    with st.container(key="settings"):
        st.title(t(TITLE), anchor=False)
        if problem := st.session_state.pop("_preference_problem", None):
            safe.alert(problem)
        plugins.render_problems()
        shared, own = st.columns(2, gap="medium")
        with shared, st.container(border=True, key="settings-model"):
            st.subheader(tr("チャットモデル", "Chat model", "聊天模型"), anchor=False)
            if is_admin():
                models.render()
            else:
                _model_in_use()
        with own:
            for section in (_language_and_place, reminders.render, _japanese, _voice):
                with st.container(border=True):
                    section()
            safe.caption(tr("変更はすぐに保存されます。", "These are saved as you change them.", "更改会立即保存。"))
            with st.container(border=True, key="settings-data"):
                data.render()


def _model_in_use() -> None:
    endpoint = assistant().models.current()
    st.html(safe.chip(endpoint.name, "good") if endpoint else safe.chip(tr("なし", "None", "无")))
    safe.caption(tr("モデルは管理者が設定します。", "An administrator chooses the model.", "模型由管理员设置。"))
    model_notice.render()


def _language_and_place() -> None:
    st.subheader(tr("言語と地域", "Language and place", "语言和地区"), anchor=False)
    automatic = tr("自動", "Automatic", "自动")
    _choice(
        "interface",
        tr("画面の言語", "Interface language", "界面语言"),
        {"auto": automatic, "en": "English", "ja": "日本語", "zh": "中文"},
        tr("自動はブラウザーの言語に合わせます。", "Automatic follows your browser.", "自动：跟随浏览器的语言。"),
    )
    _choice(
        "translation",
        tr("翻訳の言語", "Translation language", "翻译语言"),
        {"auto": automatic, "en": "English", "zh": "中文"},
        tr(
            "自動は入力した言語に合わせます。",
            "Automatic follows the language you write in.",
            "自动：跟随你输入的语言。",
        ),
    )
    _switch("show_translations", tr("翻訳を表示する", "Show translations", "显示翻译"))
    default = f"{tr('既定', 'Default', '默认')} ({assistant().settings.timezone.key})"
    st.selectbox(
        tr("タイムゾーン", "Time zone", "时区"),
        list(dict.fromkeys(["", preferences().timezone, *_zones()])),
        format_func=lambda zone: zone or default,
        help=tr(
            "「明日」や締切の時刻はこの時間で考えます。",
            "“Tomorrow” and the times of deadlines are read in this zone.",
            "“明天”和截止时间都按此时区计算。",
        ),
        key=_bound("timezone"),
        on_change=_save,
        args=("timezone",),
    )


def _japanese() -> None:
    st.subheader(tr("日本語", "Japanese", "日语"), anchor=False)
    _choice(
        "level",
        tr("日本語のレベル", "Japanese level", "日语水平"),
        {level: level for level in ("N5", "N4", "N3", "N2", "N1")},
        tr("JLPT のレベルです。N5 が一番やさしいです。", "JLPT levels: N5 is the easiest.", "JLPT 等级，N5 最简单。"),
    )
    _choice(
        "politeness",
        tr("練習する話し方", "Register to practise", "练习的语体"),
        {
            "casual": tr("カジュアル", "Casual", "随意"),
            "polite": tr("丁寧", "Polite", "礼貌"),
            "business": tr("ビジネス", "Business", "商务"),
        },
        tr("添削はこの話し方に合わせます。", "Corrections aim at this way of speaking.", "纠错会以这种语体为准。"),
    )
    _choice(
        "furigana",
        tr("ふりがな", "Furigana", "注音假名"),
        {
            "off": tr("なし", "Off", "关闭"),
            "above_level": tr("難しい言葉だけ", "Above my level", "仅超出水平的词"),
            "all": tr("すべて", "All", "全部"),
        },
        tr("漢字の上に読み方を表示します。", "Readings shown above kanji.", "在汉字上方显示读音。"),
    )


def _voice() -> None:
    st.subheader(tr("音声", "Voice", "语音"), anchor=False)
    _switch("autoplay", tr("返事をすぐに読み上げる", "Read replies aloud at once", "自动朗读回复"))
    _switch("slow_speech", tr("ゆっくり読む", "Speak slowly", "慢速朗读"))
    if not can_listen():
        safe.alert(NOT_INSTALLED, "warn")


def _choice(name: str, label: str, options: Mapping[str, str], explanation: str) -> None:
    st.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        required=True,
        help=explanation,
        key=_bound(name),
        on_change=_save,
        args=(name,),
    )


def _switch(name: str, label: str) -> None:
    st.toggle(label, key=_bound(name), on_change=_save, args=(name,))


def _bound(name: str) -> str:
    """The widget's key, holding the stored value: another tab may have changed it."""
    st.session_state[_key(name)] = getattr(preferences(), name)
    return _key(name)


def _key(name: str) -> str:
    """A select box keeps showing its old label until its key changes."""
    return f"preference-{name}" + f"-{language()}" * (name == "timezone")


def _save(name: str) -> None:
    try:
        save_preferences(**{name: st.session_state[_key(name)]})
    except MadoguchiError as error:
        st.session_state["_preference_problem"] = error.phrase


@cache
def _zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


PAGE = Page(title=TITLE, icon=":material/settings:", path="settings", order=8, render=render)
