"""Any decoded value as a tree that folds. A large one is cut, and says so."""

import json
from typing import Any

from agent.foreign.checkpoint import mapping
from agent.foreign.conversation import as_text
from agent.foreign.decode import Instance, is_opaque
from agent.foreign.state import DELTA

from ..inspector.figures import size
from ..widgets import safe
from ..widgets.session import tr

_ITEMS, _NODES, _CHARACTERS = 100, 6000, 6000


def cut(text: str, most: int = _CHARACTERS) -> str:
    left = len(text) - most
    if left <= 0:
        return text
    return text[:most] + tr(f" …（あと {left:,} 文字）", f" … ({left:,} more characters)", f" …（还有 {left:,} 字）")


def delta_note() -> str:
    return tr(
        "デルタチャネル：値はアプリの reducer が作るので、基点とその後の書き込みを表示します。",
        "A delta channel: only the app's reducer knows its value, so this is its base and the writes since.",
        "增量通道：其值由应用的 reducer 计算，这里显示基础值及其后的写入。",
    )


def tree(value: Any) -> str:
    """HTML."""
    rows = _rows(value, 0, _NODES) if _folds(value) else _leaf(value)
    return f'<div class="mg-values">{rows}</div>'


def _folds(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(value) and not is_opaque(value)


def _rows(value: Any, depth: int, room: int) -> str:
    """`room` is how many rows this may take, shared out among its items."""
    items = list(value.items() if isinstance(value, dict) else enumerate(value))
    most = max(min(room, _ITEMS if depth else _NODES), 4)
    left = len(items) - most
    if left > 0:
        items = items[: most // 4] + items[left + most // 4 :]
    share = room // max(sum(_folds(item) for _, item in items), 1)
    rows = [_row(key, item, depth, share) for key, item in items]
    if left > 0:
        gap = tr(f"… あと {left:,}", f"… {left:,} more", f"… 还有 {left:,}")
        rows.insert(most // 4, f"<div>{safe.text(gap, 'mg-muted')}</div>")
    return "".join(rows)


def _row(key: object, value: Any, depth: int, room: int) -> str:
    name = safe.text(cut(str(key), 200), "key")
    if not _folds(value):
        return f"<div>{name}{_leaf(value)}</div>"
    if room < 2:
        return f"<div>{name}{safe.text(cut(as_text(value), 300))}</div>"
    note = ""
    if delta := mapping(mapping(value).get(DELTA)):
        kind, value, note = "delta", delta, f"<div>{safe.text(delta_note(), 'mg-muted')}</div>"
    else:
        kind = value.name if isinstance(value, Instance) else f"[{len(value):,}]" if isinstance(value, list) else ""
    summary = (
        f"<summary>{name}{safe.text(kind, 'kind') if kind else ''}{safe.text(_glimpse(value), 'glimpse')}</summary>"
    )
    opened = " open" * (depth == 0 and len(value) <= 12)
    return f"<details{opened}>{summary}{note}{_rows(value, depth + 1, room - 1)}</details>"


def _glimpse(value: Any) -> str:
    items = list(value.values() if isinstance(value, dict) else value)[:8]
    return " ".join(
        ", ".join(as_text(item)[:120] for item in items if not isinstance(item, dict | list | None)).split()
    )


def _leaf(value: Any) -> str:
    if is_opaque(value):
        facts = [size(item) if key == "bytes" and type(item) is int else as_text(item) for key, item in value.items()]
        return safe.chip(f"{tr('読めません', 'opaque', '无法读取')}: {cut(' · '.join(facts), 200)}", "warn")
    if isinstance(value, str) and value:
        return safe.text(cut(value), "string")
    return safe.text(json.dumps(value), "literal")
