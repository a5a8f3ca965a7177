"""Tells our checkpoints from those of another app that shares the database."""

from langgraph.checkpoint.base import CheckpointTuple

from ...errors import Conflict
from ...phrase import Phrase

MARK = "madoguchi"
"""A key in the metadata of each checkpoint that we write."""
_OUR_CHANNELS = {"user_input", "history_summary", "summary_scope"}
_FOREIGN = Phrase(
    "{place} のスレッド「{thread}」は別のアプリが書いたものなので、続けません。変更はしていません。"
    "中身は `madoguchi inspect DATABASE` で見られます。"
    "会話するには、別のスレッド ID を使うか、MADOGUCHI_CHECKPOINT_URL に専用のデータベースを指定してください。",
    "Another app wrote the thread “{thread}” in {place}, so Madoguchi leaves it as it is. "
    "To read it, run `madoguchi inspect DATABASE`. "
    "To chat, use another thread id, or point MADOGUCHI_CHECKPOINT_URL at a database of Madoguchi's own.",
    "{place} 中的会话“{thread}”由其他应用写入，因此不会继续，也未做改动。"
    "可用 `madoguchi inspect DATABASE` 查看。"
    "如需聊天，请换一个会话 ID，或让 MADOGUCHI_CHECKPOINT_URL 指向专用数据库。",
)


class ForeignThread(Conflict):
    def __init__(self, thread_id: str, place: str) -> None:
        super().__init__(_FOREIGN.format(thread=thread_id, place=place))


def is_ours(saved: CheckpointTuple) -> bool:
    """The first release left no mark. Its checkpoints hold our channels; a thread's first holds them as its input."""
    values = saved.checkpoint["channel_values"]
    given = values.get("__start__")
    return saved.metadata.get(MARK) is True or {*values, *(given if isinstance(given, dict) else ())} >= _OUR_CHANNELS
