"""The user's corrections and saved words, and their export for Anki."""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from agent.errors import BadInput
from agent.japanese.glosses import mended_meaning
from agent.phrase import Phrase
from agent.storage.notebook import MAX_MEANING, MAX_WORD, Note

from .widgets import correction, safe
from .widgets.page import STUDY, Page
from .widgets.session import assistant, t, tr, user_id

TITLE = Phrase("ノート", "Notebook", "笔记本")
KINDS = {
    "all": Phrase("すべて", "All", "全部"),
    "correction": Phrase("添削", "Corrections", "纠错"),
    "word": Phrase("単語", "Words", "单词"),
}
PAGE_SIZE = 30
INTRO = Phrase(
    "会話で直された文と、保存した単語がここに集まります。",
    "Sentences corrected in your conversations, and the words you save, gather here.",
    "对话中被纠正的句子和你保存的单词都会汇集在这里。",
)
EMPTY = Phrase(
    "まだ何もありません。チャットで日本語を書くか、返事の中の単語をタップして保存してください。",
    "Nothing here yet. Write some Japanese in the chat, or tap a word in a reply and save it.",
    "还没有内容。请在聊天中写日语，或点按回复中的单词来保存。",
)
ANKI = Phrase(
    "Ankiの「ファイル → 読み込む」で開きます。もう一度読み込んでも重複しません。",
    "In Anki, choose File → Import. Importing again updates your cards and adds no duplicates.",
    "在 Anki 中选择“文件 → 导入”。再次导入只会更新卡片，不会重复。",
)

DOUBTFUL = Phrase(
    "{count}語の意味は古い単語リストのもので、辞書と違います。別の単語の意味かもしれません。書き出す前に、下で確認してください。",
    "Words to check below before you export: {count}. "
    "Their meanings come from an older word list, differ from the dictionary, and may be another word's.",
    "有{count}个单词的释义来自旧词表，与词典不符，可能是别的词的意思。导出前请在下方确认。",
)
EDIT = Phrase("編集", "Edit", "编辑")
SENTENCES = (
    Phrase("あなたの文", "You wrote", "你写的"),
    Phrase("直した文", "Corrected", "修改后"),
    Phrase("理由", "Why", "理由"),
)
WORD = (Phrase("単語", "Word", "单词"), Phrase("読み", "Reading", "读音"), Phrase("意味", "Meaning", "释义"))


def render() -> None:
    notebook, user = assistant().notebook, user_id()
    everything = notebook.notes(user)
    with st.container(key="notebook"):
        st.title(t(TITLE), anchor=False)
        st.caption(t(INTRO))
        with st.container(horizontal=True):
            if st.button(tr("単語を追加", "Add a word", "添加单词"), icon=":material/add:"):
                st.dialog(tr("単語を追加", "Add a word", "添加单词"))(_add)()
            st.download_button(
                tr("Anki用に書き出す", "Export for Anki", "导出到 Anki"),
                partial(notebook.export, user),
                "madoguchi-notebook.txt",
                "text/plain",
                icon=":material/download:",
                help=t(ANKI),
                disabled=not everything,
                on_click="ignore",
            )
        # Always there, so that a message coming or going does not move, and so reset, the search box below.
        with st.container():
            _last_change()
            if doubtful := sum(bool(_dictionary_meaning(note)) for note in everything):
                safe.alert(DOUBTFUL.format(count=doubtful), "warn")
        if everything:
            _browse(everything)
        else:
            safe.alert(EMPTY, "accent")


def _browse(everything: list[Note]) -> None:
    counts = {kind: sum(kind in ("all", note.kind) for note in everything) for kind in KINDS}
    search = tr("検索", "Search", "搜索")
    with st.container(horizontal=True, vertical_alignment="center"):
        query = st.text_input(
            search, placeholder=search, icon=":material/search:", label_visibility="collapsed", key="notebook-query"
        )
        labels = {kind: t(title) for kind, title in KINDS.items()}
        kind = st.segmented_control(
            tr("種類", "Kind", "类型"),
            list(KINDS),
            default="all",
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            key="notebook-kind",
        )
    found = assistant().notebook.notes(user_id(), query=query) if query else everything
    found = [note for note in found if kind in (None, "all", note.kind)]
    found.sort(key=lambda note: not _dictionary_meaning(note))
    total = tr(
        "添削 {correction}・単語 {word}", "Corrections: {correction} · Words: {word}", "纠错 {correction} · 单词 {word}"
    )
    st.caption(
        total.format(**counts) if found else tr("見つかりませんでした。", "No note matches.", "没有匹配的笔记。")
    )
    shown = st.session_state.get("_notes_shown", PAGE_SIZE)
    for note in found[:shown]:
        _note(note)
    if len(found) > shown and st.button(tr("もっと見る", "Show more", "显示更多")):
        st.session_state["_notes_shown"] = shown + PAGE_SIZE
        st.rerun()


def _dictionary_meaning(note: Note) -> str:
    return mended_meaning(note.front, note.back, note.detail) if note.kind == "word" else ""


def _note(note: Note) -> None:
    with st.container(key=f"note-{note.id}", horizontal=True, vertical_alignment="center"):
        if note.kind == "correction":
            st.html(correction.pair(note.front, note.back, note.detail, t(SENTENCES[1])))
        else:
            word = f'<b class="mg-text" lang="ja">{escape(note.front)}</b>'
            st.html(f'<div class="mg-entry">{word}{safe.text(note.back, "mg-muted")}{safe.text(note.detail)}</div>')
        with st.container(horizontal=True, width="content"):
            if st.button(t(EDIT), f"edit-{note.id}", icon=":material/edit:", type="tertiary"):
                st.dialog(t(EDIT))(_edit)(note)
            label, delete = tr("削除", "Delete", "删除"), partial(_delete, note)
            st.button(label, f"delete-{note.id}", icon=":material/delete:", type="tertiary", on_click=delete)
    if meaning := _dictionary_meaning(note):
        with st.container(horizontal=True, vertical_alignment="center"):
            safe.alert(f"JMdict: {meaning}", "warn")
            label = tr("この意味にする", "Use this meaning", "改用此释义")
            st.button(label, f"mend-{note.id}", on_click=_mend, args=(note, meaning))


def _delete(note: Note) -> None:
    assistant().notebook.delete(user_id(), note.id)
    undo = partial(assistant().notebook.restore, user_id(), note)
    st.session_state["_note_change"] = tr("削除しました：", "Deleted: ", "已删除：") + note.front[:60], "accent", undo


def _mend(note: Note, meaning: str) -> None:
    _attempt(partial(_rewrite, note, note.front, note.back, meaning))


def _rewrite(note: Note, front: str, back: str, detail: str) -> None:
    assistant().notebook.edit(user_id(), note, front, back, detail)
    _updated(note, front)


def _updated(old: Note, front: str) -> None:
    undo = partial(assistant().notebook.edit, user_id(), old, old.front, old.back, old.detail)
    st.session_state["_note_change"] = tr("更新しました：", "Updated: ", "已更新：") + front[:60], "good", undo


def _attempt(change: Callable[[], None]) -> None:
    """Another tab may have changed the note since this one was drawn."""
    try:
        change()
    except BadInput as error:
        st.session_state["_note_change"] = t(error.phrase), "warn", None


def _last_change() -> None:
    if change := st.session_state.pop("_note_change", None):
        message, tone, undo = change
        with st.container(horizontal=True, vertical_alignment="center"):
            safe.alert(message, tone)
            if undo:
                st.button(tr("元に戻す", "Undo", "撤销"), icon=":material/undo:", on_click=_attempt, args=(undo,))


def _add() -> None:
    with st.form("add-word", border=False, enter_to_submit=False):
        word = st.text_input(t(WORD[0]), max_chars=MAX_WORD, placeholder="面接")
        reading = st.text_input(t(WORD[1]), max_chars=MAX_WORD, placeholder="めんせつ")
        meaning = st.text_input(t(WORD[2]), max_chars=MAX_MEANING)
        _on_save(partial(_save_word, word, reading, meaning))


def _save_word(word: str, reading: str, meaning: str) -> None:
    old = assistant().notebook.word(user_id(), word)
    assistant().notebook.save_word(user_id(), word, reading, meaning)
    if old:
        _updated(old, word)
    else:
        st.session_state["_note_change"] = tr("保存しました：", "Saved: ", "已保存：") + word, "good", None


def _edit(note: Note) -> None:
    labels = WORD if note.kind == "word" else SENTENCES
    with st.form(f"edit-note-{note.id}", border=False, enter_to_submit=False):
        front, back = st.text_input(t(labels[0]), note.front), st.text_input(t(labels[1]), note.back)
        _on_save(partial(_rewrite, note, front, back, st.text_area(t(labels[2]), note.detail)))


def _on_save(change: Callable[[], None]) -> None:
    """A refusal leaves the dialog open, with what was typed."""
    if st.form_submit_button(tr("保存", "Save", "保存"), type="primary"):
        try:
            change()
        except BadInput as error:
            safe.alert(error.phrase)
        else:
            st.rerun()


PAGE = Page(TITLE, ":material/book_2:", "notebook", 5, render, group=STUDY)
