"""Asking a model for JSON of a given shape, and reading what comes back."""

import json
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ..errors import ModelError
from ..phrase import Phrase
from .field_stream import FieldStream as FieldStream
from .wire.reasoning import split

Output = TypeVar("Output", bound=BaseModel)

BLANK = "It was empty."
_MALFORMED = Phrase(
    "モデルの返事を読み取れませんでした（形式が違います）。もう一度試すか、設定で別のモデルを選んでください。",
    "The model's reply was malformed and could not be read. Retry, or choose another model in Settings.",
    "模型的回复格式有误，无法读取。请重试，或在设置中选择其他模型。",
)


class MalformedReply(ModelError):
    code = "malformed_reply"

    def __init__(self, reason: str = BLANK) -> None:
        super().__init__(_MALFORMED)
        self.reason = reason
        """For the model, when it is asked again."""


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


def parse(output: type[Output], text: str) -> Output:
    """Allows a code fence or thinking around the object, as providers without schema support write it."""
    _, text = split(text)
    if "{" not in text:
        raise MalformedReply("It held no JSON object." if text else BLANK)
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
        return output.model_validate_json(json.dumps(value).replace("\\u0000", ""))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, each['loc'])) or 'object'}: {each['msg']}" for each in error.errors()[:5]]
        raise MalformedReply(f"It did not have the shape asked for. {'; '.join(faults)[:500]}.") from None
    except (ValueError, RecursionError) as error:
        raise MalformedReply(f"It was not valid JSON: {error}.") from None
