"""A model call's name: what it was for."""

from agent.inspection.labels import label_of
from agent.storage.record_types import ModelCall

from ..widgets.session import t, tr


def label(call: ModelCall) -> str:
    return t(label_of(call))


def detail(call: ModelCall) -> str:
    """Who asked, and for which tools or which shape of answer. An imported record may hold anything in these."""
    asked = call.get("requested_tools")
    tools = [str(each.get("name")) for each in asked if isinstance(each, dict)] if isinstance(asked, list) else []
    named = call["parameters"].get("response_format") if call["job"] == "asking" else None
    schema = named.get("json_schema") if isinstance(named, dict) else None
    shape = str(schema.get("name", "")) if isinstance(schema, dict) else ""
    failed = tr("失敗", "failed", "失败") if call["error"] else ""
    asker = "" if call["job"] in ("routing", "summary", "memory") else call["purpose"]
    return " · ".join(filter(None, [asker, ", ".join(dict.fromkeys(tools)), shape, failed]))
