"""Who chose a turn's skill, and why."""

from collections.abc import Mapping
from typing import Any

from agent.phrase import detect_language

from . import safe
from .session import assistant, language, t, told, tr


def decider(decided_by: str) -> str:
    return {
        "classifier": tr("分類器が判断", "decided by the classifier", "由分类器决定"),
        "context": tr("文脈で判断", "decided by context", "由上下文决定"),
        "model": tr("モデルが判断", "decided by the model", "由模型决定"),
        "user": tr("ユーザーが指定", "chosen by the user", "由用户指定"),
        "lesson": tr("ユーザーが教えた", "taught by the user", "由用户教过"),
    }.get(decided_by, decided_by)


def intent_title(intent: str | None) -> str:
    return next((t(skill.title) for skill in assistant().skills if skill.intent == intent), intent or "")


def reason(route: Mapping[str, Any], *, with_original: bool = False) -> str:
    """As HTML. A model's or a plug-in's own English has no translation, so only the inspector quotes it."""
    given = route["reason"]
    if (said := told(given)) != given or language() == "en" or not given or detect_language(given) != "en":
        return safe.text(said)
    chosen = tr("「{}」が選ばれました。", "", "选择了“{}”。").format(intent_title(route["intent"]))
    original = f"{tr('理由の原文：', '', '理由原文：')}{given}"
    return safe.text(chosen) + (f" {safe.text(original, 'mg-muted')}" if with_original else "")
