"""Steps, statuses and times as the page names them."""

from collections import Counter
from datetime import datetime
from typing import Literal

from agent.foreign.masking import masked_text
from agent.foreign.tree import Step

from ..widgets.session import tr

Tone = Literal["", "accent", "good", "warn", "bad"]


def status(name: str) -> tuple[str, Tone]:
    known: dict[str, tuple[str, Tone]] = {
        "done": (tr("完了", "done", "完成"), "good"),
        "failed": (tr("失敗", "failed", "失败"), "bad"),
        "retried": (tr("失敗後に再実行", "failed, then ran again", "失败后重新运行"), "warn"),
        "waiting": (tr("回答待ち", "waiting for an answer", "等待回答"), "warn"),
        "answered": (tr("回答済み", "interrupt answered", "中断已回答"), "good"),
        "unanswered": (tr("未回答のまま", "interrupt left unanswered", "中断未回答"), ""),
        "next": (tr("次に実行", "next", "下一步"), "accent"),
    }
    return known.get(name, (tr("記録なし", "no writes stored", "没有记录"), ""))


def node(name: str) -> str:
    return masked_text(name) or tr("名前のないタスク", "unnamed task", "未命名任务")


def label(step: Step) -> str:
    """What made the checkpoint."""
    if step.ran:
        return ", ".join(node(name) + f" ×{count}" * (count > 1) for name, count in Counter(step.ran).items())
    return {
        "input": tr("入力", "input", "输入"),
        "update": "update_state",
        "fork": tr("分岐", "fork", "分叉"),
    }.get(step.source, tr("チェックポイント", "checkpoint", "检查点"))


def moment(when: datetime | None, pattern: str = "%Y-%m-%d %H:%M:%S") -> str:
    """In this machine's zone, which is the reader's."""
    try:
        return when.astimezone().strftime(pattern) if when else ""
    except (OverflowError, OSError, ValueError):
        return ""
