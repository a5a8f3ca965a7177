"""What every page has around it: styles, sign-in, navigation and the sidebar."""

from functools import cache
from pathlib import Path

import streamlit as st

from agent.assistant import Assistant
from agent.errors import MadoguchiError, explain
from agent.plugins.discovery import discover

from . import access, composer, dialog, safe, session, sidebar
from .page import GROUPS, Page
from .session import t, tr

_HERE = Path(__file__).parent


@cache
def _pages() -> list[Page]:
    return sorted(discover("pages", "PAGE"), key=lambda page: (page.path != "chat", page.order))


@cache
def _styles() -> str:
    files = sorted((_HERE / "styles").glob("*.css"), key=lambda file: (file.stem != "base", file.stem))
    return "<style>" + "\n".join(file.read_text("utf-8") for file in files) + "</style>"


@cache
def _script() -> str:
    names = ("document", "navigation", "drafts", "follow")
    return "".join((_HERE / "scripts" / f"{name}.js").read_text("utf-8") for name in names)


def render(assistant: Assistant) -> None:
    try:
        _render(assistant)
    except MadoguchiError as error:  # such as a database that is down: no fault of the code, and no traceback to log
        show_error(error)


def _render(assistant: Assistant) -> None:
    st.set_page_config(page_title="Madoguchi", page_icon=_HERE / "logo.svg", layout="wide")
    st.html(_styles())
    session.begin(assistant)
    with st.container(key="mg-hidden"):
        script = f"document.documentElement.lang = '{session.language()}';\n{_script()}"
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    if not access.current_user():
        # Under every path, or a link to a page would be met with "Page not found".
        doors = [st.Page(_sign_in, title="Madoguchi", url_path=page.path) for page in _pages()]
        st.navigation(doors, position="hidden").run()
        return
    pages = {
        page.path: st.Page(page.render, title=t(page.title), icon=page.icon, url_path=page.path, default=index == 0)
        for index, page in enumerate(_pages())
    }
    menus = {
        t(group) if group else "": [pages[page.path] for page in _pages() if page.group == group]
        for group in (None, *GROUPS)
    }
    current = st.navigation(menus, position="top")
    st.session_state["_pages"] = pages
    session.arrive(current.url_path or "chat")
    dialog.render()
    if st.session_state["_path"] != "chat" or st.session_state.get("_drawn"):
        assistant.wake()
    st.session_state["_drawn"] = True
    for page in _pages():
        if page.everywhere:
            page.everywhere()
    with st.sidebar:
        sidebar.render()
    if message := st.session_state.pop("_toast", None):  # left by the run before a switch of page
        st.toast(message)
    current.run()
    st.session_state.pop("_pressed", None)  # see turns.start


def show_error(error: Exception) -> bool:
    safe.alert(explain(error).phrase)
    if unsent := composer.rescue():
        safe.caption(tr("まだ送られていないメッセージ：", "Your message, not sent yet:", "尚未发送的消息："))
        st.html(safe.code(unsent))
    st.button(tr("もう一度", "Try again", "重试"), key="after-error")
    return True


def _sign_in() -> None:
    st.title("Madoguchi 窓口")
    st.write(tr("サインインして続けてください。", "Sign in to go on.", "请登录后继续。"))
    for provider in access.providers():
        label = tr("サインイン", "Sign in", "登录") + (f" ({provider})" if provider else "")
        if st.button(label, type="primary", icon=":material/login:"):
            st.login(provider)
