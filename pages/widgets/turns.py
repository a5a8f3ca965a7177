"""One turn in the chat: the user's message, then the reply or what stands in its place."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from agent.files import NO_WORDS, Attachment
from agent.phrase import Language, Phrase, detect_language
from agent.reading.parts import parts_of
from agent.runtime.live import Live
from agent.storage.record_types import Approval
from agent.storage.threads import Message, Thread
from agent.storage.turns import TurnRow

from . import attachment, cards, reading, remembered, safe, session
from .options import Option, pick
from .session import assistant, preferences, t, tr, user_id

POLL_SECONDS = 0.15
RETRY = Phrase("もう一度", "Retry", "重试")


def render(thread: Thread, row: TurnRow, messages: Sequence[Message]) -> None:
    last = row.number == thread.turn_count
    for index, message in enumerate(messages):
        key = f"{thread.id[:32]}-{row.number}-{index}"
        if message.role == "user":
            with st.container(key=f"asked-{key}", gap=None):
                _asked(thread, message, key)
        else:
            with st.container(key=f"reply-{key}", gap="xsmall"):
                _reply(thread, message, messages[0], key, last)
    if row.status != "done":
        with st.container(key=f"reply-{thread.id[:32]}-{row.number}-open", gap="xsmall"):
            _unanswered(thread, row, last)


def start(begin: Callable[[], Live]) -> None:
    """Starts a turn and shows its thread."""
    with safe.errors_shown():
        assistant().rate_limit.spend(user_id())
        live = st.session_state["_watched"] = begin()
        session.open_thread(live.thread_id)


def intent_title(intent: str | None) -> str:
    return next((t(skill.title) for skill in assistant().skills if skill.intent == intent), intent or "")


def _asked(thread: Thread, message: Message, key: str) -> None:
    speaker = f"<div>{safe.text(message.name, 'mg-muted')}</div>" if message.name else ""
    file = Attachment.of(message.data)
    words = "" if file and message.content == NO_WORDS else safe.text(message.content)
    st.html(f'<div class="mg-asked">{speaker}{attachment.chip(file) if file else ""}{words}</div>')
    with st.container(horizontal=True, horizontal_alignment="right", gap="small", key=f"actions-{key}"):
        _pin(thread, message, key)
        if _action(tr("編集", "Edit", "编辑"), "edit", key):
            st.dialog(tr("メッセージを編集", "Edit message", "编辑消息"))(_edit)(thread, message)


def _edit(thread: Thread, message: Message) -> None:
    with st.form("edit", border=False):
        text = st.text_area(tr("メッセージ", "Message", "消息"), message.content, height=140)
        st.caption(
            tr(
                "新しい分岐で続けます。元の会話はそのまま残ります。",
                "This goes on in a new branch. The original thread stays as it is.",
                "将在新分支中继续，原会话保持不变。",
            )
        )
        if st.form_submit_button(tr("送信", "Send", "发送"), type="primary"):
            start(lambda: assistant().travel.replay(thread, message.turn, text=text))


def _reply(thread: Thread, message: Message, asked: Message, key: str, last: bool) -> None:
    data = message.data or {}
    session.drawing_last_reply(last)
    for index, (intent, part) in enumerate(parts_of(message.intent, data)):
        text = part["text"] if part.get("text") != data.get("text") else message.content
        title = message.name or intent_title(intent) or "Madoguchi"
        st.html(f'<div class="mg-kind{" mg-next-part" if index else ""}">{safe.text(title)}</div>')
        _answer(thread, intent, text, part, asked, f"{key}-{index}" if index else key)
    if last and data.get("retry") and st.button(t(RETRY), icon=":material/refresh:", key="retry"):
        start(lambda: assistant().retry(thread))
    remembered.render(thread, message.turn, key)
    offered = [Option(choice, choice) for choice in data.get("choices") or ()]
    if last and offered and (picked := pick(offered, f"choices-{key}")):
        session.send_to_chat(picked[0])
    with st.container(horizontal=True, gap="small", vertical_alignment="center", key=f"actions-{key}"):
        watched: Live | None = st.session_state.get("_watched")
        fresh = watched is not None and (watched.thread_id, watched.turn) == (thread.id, message.turn)
        reading.listen(message.content, key, fresh)
        _inspect(thread, message.turn)
        _pin(thread, message, key)
        again = asked.role == "user" and _action(tr("作り直す", "Regenerate", "重新生成"), "refresh", key)
    if again:
        start(lambda: assistant().travel.replay(thread, message.turn))


def _answer(thread: Thread, intent: str | None, text: str, data: dict[str, Any], asked: Message, key: str) -> None:
    text = cards.beside(intent, text, data)
    if data.get("language") in ("en", "zh"):
        st.html(safe.markdown(text, "mg-reply", data["language"]))
    else:
        reading.japanese(text, key)
        _translation(
            data.get("translation") or {},
            preferences().language if asked.content == NO_WORDS else detect_language(asked.content),
        )
    if data:
        cards.render(intent, data, key)
    if data.get("notice"):
        st.html(f'<div class="mg-notice">{safe.text(t(data["notice"]))}</div>')
    if isinstance(undo := data.get("undo"), dict):
        _undo(thread, str(undo.get("id")), key)


def _undo(thread: Thread, write_id: str, key: str) -> None:
    if not (write := assistant().write(user_id(), write_id)):
        return
    if write.undone_by:
        st.html(safe.chip(tr("元に戻しました", "Undone", "已撤销")))
    elif st.button(tr("元に戻す", "Undo", "撤销"), icon=":material/undo:", key=f"undo-{key}"):
        start(lambda: assistant().undo(thread, write.id, session.language()))


def _translation(translations: dict[str, str], written_in: Language) -> None:
    wanted = preferences().translate_to(written_in)
    language = wanted if translations.get(wanted) else next((code for code in translations if translations[code]), None)
    if language is None:
        return
    shown = safe.markdown(translations[language], "mg-translation", language)
    if not preferences().show_translations:
        shown = f'<details class="mg-fold"><summary>{tr("翻訳", "Translation", "翻译")}</summary>{shown}</details>'
    st.html(shown)


def _action(label: str, icon: str, key: str) -> bool:
    return st.button(label, icon=f":material/{icon}:", type="tertiary", key=f"{icon}-{key}")


def _pin(thread: Thread, message: Message, key: str) -> None:
    if message.pinned:
        clicked = _action(tr("固定を外す", "Unpin", "取消置顶"), "keep_off", key)
    else:
        clicked = _action(tr("固定", "Pin", "置顶"), "keep", key)
    if clicked:
        assistant().pin(thread, message.id, not message.pinned)
        st.rerun()


def _inspect(thread: Thread, turn: int) -> None:
    place = {"thread": thread.id, "turn": str(turn)}
    label = tr("中を見る", "Inspect", "查看过程")
    st.page_link(session.page("inspector"), label=label, icon=":material/frame_inspect:", query_params=place)


def _unanswered(thread: Thread, row: TurnRow, last: bool) -> None:
    if row.status == "running":
        live = assistant().live(thread)
        st.fragment(_running, run_every=POLL_SECONDS if live else 1)(thread, row.number, live)
        if live and st.button(tr("停止", "Stop", "停止"), icon=":material/stop_circle:", key="stop"):
            assistant().stop(thread)
            st.rerun()
        return
    turn = assistant().inspection.turn(thread, row.number)
    if turn["recorded"] and isinstance(output := turn["state"].get("output"), dict):
        _written(thread, output, f"{thread.id[:32]}-{row.number}")
    if row.status == "waiting":
        if turn["approval"]:  # unless another tab has just decided
            _approval(thread, turn["approval"])
        return
    label = t(RETRY)
    watched: Live | None = st.session_state.get("_watched")
    ended = watched.outcome.result() if watched and watched.outcome.done() else None
    if row.status == "failed":
        safe.alert(t(turn["error"]["message"]) if turn["error"] else tr("失敗しました。", "It failed.", "失败了。"))
    elif row.status == "stopped":
        safe.alert(tr("返事の前に停止しました。", "Stopped before it replied.", "已在回复前停止。"), "warn")
    elif ended and ended.error and (ended.thread_id, ended.turn) == (thread.id, row.number):
        safe.alert(ended.error.phrase)  # the failure itself could not be stored
    else:
        label = tr("再開", "Resume", "继续")
        cause = tr(
            "返事の途中でアプリが止まりました。メッセージは残っています。",
            "The app was interrupted before it replied. Your message is kept.",
            "应用在回复前中断了。你的消息已保留。",
        )
        safe.alert(cause, "warn")
    with st.container(horizontal=True, vertical_alignment="center"):
        again = last and st.button(label, icon=":material/refresh:", type="primary", key="retry")
        _inspect(thread, row.number)
    if again:
        start(lambda: assistant().retry(thread))


def _written(thread: Thread, output: dict[str, Any], key: str) -> None:
    """What an earlier request of the same message has saved already."""
    for index, (_, part) in enumerate(parts_of(None, output)):
        if isinstance(undo := part.get("undo"), dict) and (write := assistant().write(user_id(), str(undo.get("id")))):
            safe.alert(write.what, "accent")
            _undo(thread, write.id, f"{key}-open-{index}")


def _running(thread: Thread, number: int, live: Live | None) -> None:
    """With no Live, another process is answering."""
    if live.outcome.done() if live else assistant().inspection.row(thread, number).status != "running":
        st.rerun()
    title = intent_title(((live.state or {}).get("route") or {}).get("intent")) if live else ""
    steps = "".join(f"<li>{safe.text(t(step['text']))}</li>" for step in live.progress) if live else ""
    text = safe.markdown(live.text, "mg-reply") if live and live.text else ""
    st.html(
        f'<div class="mg-live" aria-busy="true"><div class="mg-kind">{safe.text(title or "Madoguchi")}</div>'
        f'<ol class="mg-steps">{steps}</ol>{text}<span class="mg-dots"><i></i><i></i><i></i></span></div>'
    )


def _approval(thread: Thread, request: Approval) -> None:
    key = request["id"]
    question = tr("このツールを実行してもいいですか？", "May this tool run?", "可以运行这个工具吗？")
    st.html(f'<div class="mg-alert warn">{question} {safe.chip(request["server"])} {safe.chip(request["tool"])}</div>')
    shown = safe.pretty(request["arguments"])
    edited = st.text_area(tr("引数", "Arguments", "参数"), shown, height="content", key=f"arguments-{key}")
    known = (
        tool for tool in assistant().toolbox.tools() if (tool.server, tool.tool) == (request["server"], request["tool"])
    )
    name = next((tool.name for tool in known), None)
    always = name and st.checkbox(
        tr("今後は確認しない", "Always allow this tool", "始终允许此工具"), key=f"always-{key}"
    )
    row = st.container(horizontal=True)
    if row.button(tr("許可", "Approve", "批准"), type="primary", icon=":material/check:", key=f"approve-{key}"):
        try:
            arguments = json.loads(edited)
        except ValueError as error:
            safe.alert(tr("引数がJSONではありません：", "The arguments are not JSON: ", "参数不是 JSON：") + str(error))
            return
        if always:
            session.save_preferences(allowed_tools=sorted({*preferences().allowed_tools, str(name)}))
        start(
            lambda: assistant().answer(
                thread, "approve" if arguments == request["arguments"] else "edit", arguments, key
            )
        )
    if row.button(tr("拒否", "Reject", "拒绝"), icon=":material/close:", key=f"reject-{key}"):
        start(lambda: assistant().answer(thread, "reject", None, key))
