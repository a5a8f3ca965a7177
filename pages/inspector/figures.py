"""Numbers as the inspector writes them."""

from collections.abc import Mapping

from ..widgets import safe


def duration(ms: float) -> str:
    return f"{ms / 1000:.1f} s" if ms >= 1000 else f"{ms:.0f} ms" if ms >= 10 else f"{ms:.1f} ms"


def size(count: int | None) -> str:
    if count is None:
        return "—"
    return f"{count / 1e6:.1f} MB" if count >= 10**6 else f"{count / 1e3:.1f} kB"


def tiles(figures: Mapping[str, object]) -> str:
    cells = (f"<div>{safe.text(label, 'mg-muted')}<b>{safe.text(value)}</b></div>" for label, value in figures.items())
    return f'<div class="mg-tiles">{"".join(cells)}</div>'
