"""Asking a model for JSON of a given shape, and reading what comes back."""

import json
import re
from functools import cache
from typing import Any, TypeVar

from langchain_core.utils.json import parse_partial_json
from pydantic import BaseModel, ValidationError

from ..errors import ModelError
from ..phrase import Phrase

Output = TypeVar("Output", bound=BaseModel)

_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_MALFORMED = Phrase(
    "モデルの返事を読み取れませんでした（形式が違います）。もう一度試すか、設定で別のモデルを選んでください。",
    "The model's reply was malformed and could not be read. Retry, or choose another model in Settings.",
    "模型的回复格式有误，无法读取。请重试，或在设置中选择其他模型。",
)


class MalformedReply(ModelError):
    code = "malformed_reply"

    def __init__(self) -> None:
        super().__init__(_MALFORMED)


@cache
def strict_schema(output: type[BaseModel]) -> dict[str, Any]:
    """The schema as OpenAI's strict mode wants it: inlined, closed, every field required."""
    schema = output.model_json_schema()

    def tighten(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            node = {**schema["$defs"][node["$ref"].rsplit("/", 1)[1]], **node}
        node = {key: value for key, value in node.items() if key not in ("$ref", "$defs", "title", "default")}
        if "const" in node:
            node["enum"] = [node.pop("const")]
        if "properties" in node:
            fields = {name: tighten(value) for name, value in node["properties"].items()}
            node.update(properties=fields, required=list(fields), additionalProperties=False)
        if "items" in node:
            node["items"] = tighten(node["items"])
        if "anyOf" in node:
            node["anyOf"] = [tighten(option) for option in node["anyOf"]]
        return node

    return tighten(schema)


@cache
def describe(output: type[BaseModel]) -> str:
    """The shape in words. Local runtimes enforce a schema without showing it, and some providers ignore it."""

    def sketch(node: dict[str, Any]) -> Any:
        if "properties" in node:
            return {name: sketch(value) for name, value in node["properties"].items()}
        if options := [option for option in node.get("anyOf", ()) if option.get("type") != "null"]:
            return sketch({**options[0], "description": f"{node.get('description') or ''} or null".strip()})
        if "items" in node:
            return [sketch({**node["items"], "description": node.get("description")})]
        parts = [" | ".join(map(str, node.get("enum", ()))), node.get("description")]
        kind = node.get("type", "value")
        parts.insert(0, kind if kind in ("integer", "number", "boolean") else "")
        return f"<{': '.join(filter(None, parts)) or kind}>"

    return "Answer with one JSON object only:\n" + json.dumps(sketch(strict_schema(output)), ensure_ascii=False)


def _from_first_brace(text: str) -> str:
    text = _THINKING.sub("", text)
    return text[text.find("{") :] if "{" in text else ""


def parse(output: type[Output], text: str) -> Output:
    """Allows a code fence or thinking around the object, as providers without schema support write it."""
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(_from_first_brace(text))
        return output.model_validate_json(json.dumps(value).replace("\\u0000", ""))
    except (ValueError, ValidationError):
        raise MalformedReply from None


class FieldStream:
    """Follows one string field of a JSON object that is still arriving."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.value = ""
        self.so_far: dict[str, Any] = {}
        self._raw = ""
        self._complete = False

    def feed(self, piece: str) -> str:
        """What the field has gained."""
        self._raw += piece
        if self._complete:
            return ""
        try:
            partial = parse_partial_json(_from_first_brace(self._raw))
        except ValueError:
            return ""
        value = partial.get(self.name) if isinstance(partial, dict) else None
        if not isinstance(value, str):
            return ""
        self.so_far, self._complete = partial, list(partial)[-1] != self.name
        value = value.encode("utf-8", "ignore").decode().strip()  # half of an escaped emoji waits for the other
        if not value.startswith(self.value):
            return ""
        gained, self.value = value[len(self.value) :], value
        return gained
