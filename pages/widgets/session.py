"""This browser session: its user, its language and its open thread."""

import time
from collections.abc import Mapping
from typing import Any, NoReturn

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from agent.assistant import Assistant
from agent.errors import BadInput, Forbidden, NotFound
from agent.phrase import Language, Phrase
from agent.preferences import Preferences
from agent.storage.threads import Thread
from agent.translations import translated

from . import access

_URL_LAG_SECONDS = 2  # a message sent right after a switch still comes with the URL of the thread before


def begin(opened: Assistant) -> None:
    """Called at the top of each run."""
    st.session_state["_assistant"] = opened
    if by_history():
        st.session_state["_thread"] = st.query_params.get("thread")
        st.session_state["_url_lags_until"] = 0
        st.query_params.from_dict(st.query_params.to_dict())  # a late message of the run before may have changed it
    user = access.current_user()
    st.session_state["_preferences"] = opened.preferences(user) if user else Preferences()
    if user and not st.session_state.get("_browser_noted"):
        st.session_state["_browser_noted"] = True
        if preferences().browser != _browser_language():
            save_preferences(browser=_browser_language())


def by_history() -> bool:
    """Whether Back or Forward began this run."""
    run = get_script_run_ctx()
    return bool(run and run.is_history_navigation)


def assistant() -> Assistant:
    opened: Assistant = st.session_state["_assistant"]
    return opened


def user_id() -> str:
    if user := access.current_user():
        return user
    raise Forbidden(Phrase("サインインしてください。", "Sign in first.", "请先登录。"))


def is_admin() -> bool:
    return access.is_admin(assistant().settings)


def preferences() -> Preferences:
    chosen: Preferences = st.session_state.get("_preferences") or Preferences()
    return chosen


def save_preferences(**changes: Any) -> None:
    st.session_state["_preferences"] = assistant().save_preferences(user_id(), **changes)


def language() -> Language:
    """The interface's language: the choice in Settings, else the browser's."""
    chosen = preferences().interface
    return _browser_language() if chosen == "auto" else chosen


def _browser_language() -> Language:
    browser = (st.context.locale or "en")[:2].lower()
    return "ja" if browser == "ja" else "zh" if browser == "zh" else "en"


def t(phrase: Phrase | Mapping[str, str]) -> str:
    """A Phrase, or its JSON, in the interface's language."""
    return phrase[language()]


def tr(ja: str, en: str, zh: str) -> str:
    return t(Phrase(ja, en, zh))


def told(english: str) -> str:
    """A reason or a cause that was stored or sent as English, in the interface's language."""
    return t(translated(english))


def thread_id() -> str | None:
    """The open thread. The URL says which; the session carries it across pages that have none in theirs."""
    in_url = st.query_params.get("thread")
    if in_url and time.monotonic() >= st.session_state.get("_url_lags_until", 0):
        st.session_state["_thread"] = in_url
    current: str | None = st.session_state.get("_thread")
    if current and not in_url:
        st.query_params["thread"] = current
    elif current != in_url:
        st.query_params.from_dict({"thread": current} if current else {})
    return current


def thread() -> tuple[Thread | None, Phrase | None]:
    """The open thread, or why the one that the URL names cannot be opened."""
    try:
        return (assistant().thread(user_id(), named) if (named := thread_id()) else None), None
    except (NotFound, BadInput) as error:
        set_thread(None)
        return None, error.phrase


def set_thread(thread: str | None) -> None:
    st.session_state["_thread"] = thread
    st.session_state["_url_lags_until"] = time.monotonic() + _URL_LAG_SECONDS
    st.query_params.from_dict({"thread": thread} if thread else {})


def arrive(path: str) -> None:
    """Notes the page being drawn. A link to another page means the thread that it names, however soon it comes."""
    if st.session_state.get("_path") != path:
        st.session_state["_url_lags_until"] = 0
    st.session_state["_path"] = path


def page(path: str) -> st.Page:
    """For `st.page_link` and `st.switch_page`."""
    found: st.Page = st.session_state["_pages"][path]
    return found


def open_thread(thread: str | None, path: str = "chat") -> NoReturn:
    set_thread(thread)
    if st.session_state.get("_path") == path:
        st.rerun()
    st.switch_page(page(path), query_params={"thread": thread} if thread else None)


def drawing_last_reply(last: bool | None = None) -> bool:
    """Whether the card being drawn may still be answered. The transcript sets it before each reply."""
    if last is not None:
        st.session_state["_last_reply"] = last
    return bool(st.session_state.get("_last_reply"))


def send_to_chat(text: str) -> NoReturn:
    """Sends a message in the open thread, as if the user had typed it, and shows the chat. Not for callbacks."""
    st.session_state["_outbox"] = text
    open_thread(st.session_state.get("_thread"))
