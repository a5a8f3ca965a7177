"""Which keys take the bytes."""

import streamlit as st

from agent.foreign import Source
from agent.foreign.report import WEIGHED, Report, read_weights

from ..inspector.figures import size, tiles
from ..widgets import safe
from ..widgets.session import tr

_KEYS = 50


def render(source: Source, thread: str, report: Report) -> None:
    weights = source.read(lambda tables: read_weights(tables, thread))
    total, count = weights.stored + weights.written, weights.checkpoints
    here, written = tr("このチェックポイント", "This checkpoint", "此检查点"), tr("書き込み", "Writes", "写入")
    stored = tr(f"{count} チェックポイント", f"The thread's {count} checkpoints", f"{count} 个检查点")
    if count == WEIGHED:
        stored = tr(f"最新 {count} チェックポイント", f"The newest {count} checkpoints", f"最新 {count} 个检查点")
    st.html(
        tiles({here: size(report.size), stored: size(weights.stored.total()), written: size(weights.written.total())})
    )
    keys = sorted({*total, *report.sizes}, key=lambda key: (-total[key], key))[:_KEYS]
    rows = (
        [
            safe.text(key) if key else safe.text(tr("LangGraph 内部", "LangGraph's own", "LangGraph 内部"), "mg-muted"),
            *map(_bytes, (report.sizes.get(key), weights.stored[key], weights.written[key])),
            _share(total[key] / (total.total() or 1)),
        ]
        for key in keys
    )
    st.html(safe.table([tr("キー", "Key", "键"), here, stored, written, tr("割合", "Share", "占比")], rows))


def _bytes(count: int | None) -> str:
    return f"{count} B" if count and count < 1000 else size(count or None)


def _share(part: float) -> str:
    return f'<div class="mg-share"><span><i style="width:{part:.1%}"></i></span>{part:.0%}</div>'
