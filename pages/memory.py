"""What Madoguchi remembers about you: search it, correct it, make it forget."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

import streamlit as st

from agent.context.memory import LONGEST_FACT, Fact, Hit, matches
from agent.phrase import Phrase

from .widgets import safe, session
from .widgets.page import Page
from .widgets.session import assistant, t, tr, user_id

_TITLE = Phrase("記憶", "Memory", "记忆")
_FORGET = Phrase("忘れる", "Forget", "忘记")
_CANCEL = Phrase("キャンセル", "Cancel", "取消")
_PAGE = 10
_SHOWN_CHARACTERS = 400
_TOPICS = {
    "name": Phrase("名前", "Name", "名字"),
    "age": Phrase("年齢", "Age", "年龄"),
    "birthday": Phrase("誕生日", "Birthday", "生日"),
    "origin": Phrase("出身", "From", "家乡"),
    "home": Phrase("住まい", "Home", "住处"),
    "school": Phrase("学校", "School", "学校"),
    "study": Phrase("専攻", "Studies", "专业"),
    "year": Phrase("学年", "Year", "年级"),
    "graduation": Phrase("卒業", "Graduation", "毕业"),
    "wish": Phrase("答え方の希望", "Standing wish", "回答偏好"),
    "work": Phrase("仕事", "Work", "工作"),
    "goal": Phrase("目標", "Goal", "目标"),
    "jlpt": Phrase.same("JLPT"),
    "language": Phrase("母語", "Language", "母语"),
    "diet": Phrase("食事", "Diet", "饮食"),
    "avoids": Phrase("食事", "Diet", "饮食"),
    "allergy": Phrase("アレルギー", "Allergy", "过敏"),
    "hobby": Phrase("趣味", "Hobby", "爱好"),
    "favourite": Phrase("お気に入り", "Favourite", "最爱"),
    "likes": Phrase("好み", "Taste", "喜好"),
    "pet": Phrase("ペット", "Pet", "宠物"),
}
_NOTE = Phrase("メモ", "Note", "备忘")


def render() -> None:
    with st.container(key="memory"):
        st.title(t(_TITLE), anchor=False)
        st.caption(
            tr(
                "どの会話でも、あなたについての事実と、話題に関係する過去のメッセージを思い出します。",
                "In every thread, Madoguchi draws on these facts and on past messages that bear on what you ask.",
                "在每个会话中，Madoguchi 都会参考这些事实，以及与话题相关的过往消息。",
            )
        )
        label = tr("記憶を検索", "Search memory", "搜索记忆")
        query = st.text_input(label, placeholder=label, icon=":material/search:", label_visibility="collapsed").strip()
        _coverage()
        if query:
            _found(query)
        else:
            _facts()


def _coverage() -> None:
    totals, status = assistant().memory.totals(user_id()), assistant().embedder.status
    count, forgotten, left = f"{totals.messages:,}", f"{totals.forgotten:,}", f"{totals.unembedded:,}"
    parts = [tr(f"メッセージ {count} 件", f"Messages: {count}", f"消息 {count} 条")]
    if totals.forgotten:
        parts.append(tr(f"忘れたもの {forgotten} 件", f"forgotten: {forgotten}", f"已忘记 {forgotten} 条"))
    if status == "ready":
        parts.append(tr("言葉と意味で検索", "searched by words and meaning", "按词语和语义搜索"))
        if totals.unembedded:
            parts.append(tr(f"{left} 件は準備中", f"still being read: {left}", f"{left} 条仍在处理"))
    elif status == "loading":
        parts.append(
            tr("モデルの準備中は言葉だけで検索", "words only while the model loads", "模型加载期间仅按词语搜索")
        )
    else:
        parts.append(
            tr("言葉だけで検索（埋め込みなし）", "searched by words only (no embeddings)", "仅按词语搜索（无嵌入）")
        )
    safe.caption(" · ".join(parts))


def _facts() -> None:
    st.subheader(tr("あなたについて", "About you", "关于你"), anchor=False)
    facts = assistant().memory.facts(user_id())
    if not facts:
        hint = tr(
            "まだ何もありません。チャットで「経済学を専攻しています」や「覚えておいて、ゴミの日は火曜日」と言ってみてください。",
            "Nothing yet. In the chat, say “I study economics” or “Remember that the bins go out on Tuesday”.",
            "还没有内容。试着在聊天中说“我的专业是经济学”或“请记住：周二扔垃圾”。",
        )
        safe.alert(hint, "accent")
    shown = _shown("facts", 3 * _PAGE)
    for fact in facts[:shown]:
        _fact(fact)
    _more("facts", len(facts) > shown)


def _found(query: str) -> None:
    shown = _shown(f"found {query}", _PAGE)
    hits = assistant().memory.search(user_id(), query, shown + 1, relevant_only=True)
    told_in = {(hit.thread_id, hit.id) for hit in hits}
    facts = [
        fact
        for fact in assistant().memory.facts(user_id())
        if matches(query, f"{fact.text} {_topic(fact)}") or (fact.thread_id, fact.message_id) in told_in
    ]
    if facts:
        st.subheader(tr("あなたについて", "About you", "关于你"), anchor=False)
    for fact in facts[:shown]:
        _fact(fact)
    st.subheader(tr("メッセージ", "Messages", "消息"), anchor=False)
    if not hits:
        safe.caption(
            tr(
                "見つかりません。別の言葉で試してください。",
                "No message matches. Try other words.",
                "没有匹配的消息，请换个词试试。",
            )
        )
    for hit in hits[:shown]:
        _message(hit)
    _more(f"found {query}", max(len(hits), len(facts)) > shown)


def _fact(fact: Fact) -> None:
    notes = [_day(fact.stated_at)]
    if fact.edited:
        notes.append(tr("編集済み", "edited", "已编辑"))
    if fact.replaces:
        notes.append(tr("以前：", "before: ", "此前：") + fact.replaces)
    with _row(f"fact-{fact.id}", safe.chip(_topic(fact), "accent"), fact.text, notes):
        _source(fact.thread_id, fact.turn)
        if st.button(tr("編集", "Edit", "编辑"), f"edit-{fact.id}", icon=":material/edit:", type="tertiary"):
            st.dialog(tr("事実を編集", "Edit this fact", "编辑这条事实"))(_edit)(fact)
        consequence = tr(
            "以前の内容も忘れます。これに触れたメッセージや返事は、今後モデルに送りません。",
            "Its earlier versions are forgotten too. Messages and replies that may give it away are no longer sent to "
            "the model.",
            "它的旧版本也会一并忘记。可能透露它的消息和回复，今后不再发送给模型。",
        )
        _forget(fact.id, fact.text, consequence, partial(assistant().memory.forget_fact, user_id(), fact.id))


def _message(hit: Hit) -> None:
    speaker = hit.name or (tr("あなた", "You", "你") if hit.role == "user" else "Madoguchi")
    text = hit.text if len(hit.text) <= _SHOWN_CHARACTERS else hit.text[:_SHOWN_CHARACTERS] + "…"
    with _row(f"hit-{hit.seq}", safe.chip(speaker), text, [_day(hit.created_at)]):
        _source(hit.thread_id, hit.turn)
        consequence = tr(
            "検索にも出なくなり、ここから覚えた事実も消えます。",
            "It will no longer be found or recalled, and facts taken from it go.",
            "它将不再被搜索或回想，从中得到的事实也会删除。",
        )
        _forget(str(hit.seq), text, consequence, partial(assistant().memory.forget_message, user_id(), hit.seq))


def _row(key: str, chip: str, text: str, notes: list[str]) -> st.delta_generator.DeltaGenerator:
    """Draws the text, and gives the place for its buttons."""
    row = st.container(key=f"memory-{key}", horizontal=True, vertical_alignment="center")
    row.html(
        f'<div class="mg-memory">{safe.text(text)}<div>{chip} {safe.text(" · ".join(notes), "mg-muted")}</div></div>'
    )
    return row.container(horizontal=True, vertical_alignment="center", width="content")


def _source(thread_id: str, turn: int) -> None:
    place = {"thread": thread_id, "turn": str(turn)}
    st.page_link(
        session.page("inspector"), label=tr("出どころ", "Source", "来源"), icon=":material/forum:", query_params=place
    )


def _edit(fact: Fact) -> None:
    with st.form("fact", border=False):
        text = st.text_input(tr("事実", "Fact", "事实"), fact.text, max_chars=LONGEST_FACT)
        if st.form_submit_button(tr("保存", "Save", "保存"), type="primary"):
            with safe.errors_shown():
                assistant().memory.edit_fact(user_id(), fact.id, assistant().redact(text))
                st.rerun()


def _forget(key: str, text: str, consequence: str, forget: Callable[[], None]) -> None:
    @st.dialog(tr("これを忘れますか？", "Forget this?", "要忘记这条吗？"))
    def confirm() -> None:
        st.html(f'<div class="mg-card">{safe.text(text)}</div>')
        stays = tr(
            "元に戻せません。会話そのものは、削除するまで残ります。",
            "There is no undo. The thread itself stays as it is until you delete it.",
            "此操作无法撤销。会话本身会保留，直到你删除它。",
        )
        st.write(f"{consequence} {stays}")
        row = st.container(horizontal=True)
        if row.button(t(_FORGET), type="primary", icon=":material/delete:"):
            with safe.errors_shown():
                forget()
                st.rerun()
        if row.button(t(_CANCEL)):
            st.rerun()

    if st.button(t(_FORGET), f"forget-{key}", icon=":material/delete:", type="tertiary"):
        confirm()


def _shown(listing: str, step: int) -> int:
    longer, clicks = st.session_state.get("memory_more", ("", 0))
    return step * (1 + (int(clicks) if longer == listing else 0))


def _more(listing: str, there_is_more: bool) -> None:
    if there_is_more and st.button(tr("もっと見る", "Show more", "显示更多"), "memory-more"):
        st.session_state["memory_more"] = (listing, _shown(listing, 1))
        st.rerun()


def _topic(fact: Fact) -> str:
    return t(_TOPICS.get(fact.kind, _NOTE))


def _day(time: float) -> str:
    zone = session.preferences().timezone
    return f"{datetime.fromtimestamp(time, ZoneInfo(zone) if zone else assistant().settings.timezone):%Y-%m-%d}"


PAGE = Page(_TITLE, ":material/neurology:", "memory", 6, render)
