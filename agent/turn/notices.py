"""What the graph adds under a skill's reply: what was not read of a file, and how the model failed."""

from typing import Any

from ..files.notes import noted
from ..phrase import Phrase
from . import Run, Turn

_TOO_SMALL = Phrase(
    "選んだモデルは小さすぎる（10億パラメータ未満）ため、ほぼモデルなしで動いています。",
    "The chosen model is too small (under a billion parameters), so it mostly counts as none.",
    "所选模型太小（不足 10 亿参数），因此基本按没有模型处理。",
)


def under_answer(run: Run, turn: Turn, notice: Phrase | None, *, urgent: bool) -> dict[str, Any]:
    """Fields for the reply's data. `notice` is the skill's own. Each thing is said once in a turn."""
    cut, run.file_cut = run.file_cut, False
    notice = noted(notice, None if turn.state["output"] else turn.attachment, cut)
    failed = run.failures.report()
    if failed and not urgent:  # someone in distress is not told of a provider's error
        return {"notice": (failed + notice if notice else failed).to_json(), **_retry(turn)}
    if notice and turn.has_small_model and not urgent:
        notice = _TOO_SMALL + notice
    return {"notice": notice.to_json() if notice else None}


def under_error(run: Run, turn: Turn) -> dict[str, Any]:
    """For a part that failed while others stand. Its text is the cause already."""
    return _retry(turn) if run.failures.report() else {}


def _retry(turn: Turn) -> dict[str, Any]:
    return {} if turn.used_other_server else {"retry": True}
