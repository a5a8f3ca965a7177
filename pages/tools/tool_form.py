"""A form drawn from a tool's JSON schema."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

import streamlit as st

from agent.errors import BadInput
from agent.phrase import Phrase
from agent.text.folding import normal_width

from ..widgets import safe
from ..widgets.session import tr

_LONG_TEXT = re.compile("content|text|body|query|sql|summary|message|code")
_REQUIRED = Phrase("{name} を入力してください。", "Fill in {name}.", "请填写 {name}。")
_EXPECTED = Phrase("{name} には{kind}を入力してください。", "{name} must be {kind}.", "{name} 必须是{kind}。")
_KINDS = {
    "integer": Phrase("整数", "a whole number", "整数"),
    "number": Phrase("数値", "a number", "数字"),
    "array": Phrase('JSONのリスト（例: ["a", "b"]）', 'a JSON list, such as ["a", "b"]', 'JSON 列表，如 ["a", "b"]'),
    "object": Phrase('JSONのオブジェクト（例: {"a": 1}）', 'a JSON object, such as {"a": 1}', 'JSON 对象，如 {"a": 1}'),
}
_TYPES: dict[str, tuple[type, ...]] = {"integer": (int,), "number": (int, float), "array": (list,), "object": (dict,)}


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    """A JSON type; "lines" for a list of strings; "any" when several types are allowed."""
    required: bool
    description: str
    default: Any
    options: list[Any]


def fields_of(schema: dict[str, Any]) -> list[Field]:
    fields = []
    for name, written in (schema.get("properties") or {}).items():
        shape = _resolve(written, schema)
        kind = shape["type"] if isinstance(shape.get("type"), str) else "any"
        if kind == "array" and _resolve(shape.get("items"), schema).get("type") == "string":
            kind = "lines"
        options = [True, False] if kind == "boolean" else [o for o in shape.get("enum") or () if o is not None]
        required = name in (schema.get("required") or ())
        fields.append(Field(name, kind, required, str(shape.get("description", "")), shape.get("default"), options))
    return fields


def draw(field: Field, key: str) -> Any:
    """What was entered, for `arguments_from`. The schema is another program's text, so it is no widget's label."""
    kind = tr("1行に1つ", "one a line", "每行一个") if field.kind == "lines" else field.kind
    required = tr("必須", "required", "必填") if field.required else ""
    about = " · ".join(filter(None, [kind, required, field.description]))
    label = re.sub(r"[\W_]+", " ", field.name).strip() or "value"
    default = "" if field.default in (None, "", []) else _shown(field.default)
    common: dict[str, Any] = {"key": key, "label_visibility": "collapsed", "placeholder": default}
    with st.container(key=f"mcp-field-{key}"):
        st.html(f"<div>{safe.text(field.name, 'mg-tool-name')}{safe.text(about, 'mg-muted')}</div>")
        if field.options:
            chosen = st.selectbox(
                label, range(len(field.options)), None, lambda index: _shown(field.options[index]), **common
            )
            return None if chosen is None else field.options[chosen]
        if field.kind in {"lines", "array", "object"} or (field.kind == "string" and _LONG_TEXT.search(field.name)):
            return st.text_area(label, height=68, **common)
        return st.text_input(label, **common)


def arguments_from(entered: list[tuple[Field, Any]]) -> dict[str, Any]:
    """An empty field is left out, so that the tool's own default applies."""
    arguments = {}
    for field, value in entered:
        if value is not None and (value != "" or field.options):
            arguments[field.name] = value if field.options else _parse(field, value)
        elif field.required:
            raise BadInput(_REQUIRED.format(name=field.name))
    return arguments


def _parse(field: Field, text: str) -> Any:
    if field.kind == "string":
        return text
    try:
        value = json.loads(normal_width(text) if field.kind in {"integer", "number"} else text)
    except (ValueError, RecursionError):
        value = text
    if field.kind == "lines" and not isinstance(value, list):
        return [line.strip() for line in text.splitlines() if line.strip()]
    if isinstance(value, float) and not math.isfinite(value):
        value = text
    if field.kind in _TYPES and type(value) not in _TYPES[field.kind]:
        raise BadInput(_EXPECTED.format(name=field.name, kind=_KINDS[field.kind]))
    return value


def _resolve(shape: Any, root: dict[str, Any], depth: int = 0) -> dict[str, Any]:
    """Follows a `$ref`, and reads "this or null" as "this"."""
    if not isinstance(shape, dict) or depth > 5:
        return {}
    target: Any = None
    if isinstance(shape.get("$ref"), str):
        target = root
        for step in shape["$ref"].split("/")[1:]:
            target = target.get(step) if isinstance(target, dict) else None
    listed = [{"type": kind} for kind in shape["type"]] if isinstance(shape.get("type"), list) else []
    choices = shape.get("anyOf") or shape.get("oneOf") or shape.get("allOf") or listed
    if len(real := [choice for choice in choices if choice != {"type": "null"}]) == 1:
        target = real[0]
    return _resolve(target, root, depth + 1) | {k: v for k, v in shape.items() if not (listed and k == "type")}


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
