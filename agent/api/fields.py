"""Finds the fields that a route does not read. One that was meant to name the user is refused."""

import json
import re
from collections.abc import Collection, Container, Iterator
from typing import Any, get_args
from urllib.parse import parse_qsl

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from pydantic import BaseModel

from ..errors import BadInput
from ..settings import LOCAL_USER
from ..text.folding import fold, letters
from .errors import DOCS

_MOST, _LONGEST = 1000, 200
_USER = "userid"
_PERSON = re.compile(
    r"(?:x|as|for|end|target|current)?(?:u|user|usr|account|owner|member|student|login)s?(?:u{0,2}ids?|name|key)?"
    r"|(?:user)?e?mail"
)
_in_query: dict[str, set[str]] = {}  # by route


async def ignored_in(request: Request) -> list[str]:
    route, query = request.scope["route"], request.query_params
    if len(set(query.getlist("user_id"))) > 1:
        raise BadInput("The query has user_id more than once, with different values. Give one.")
    if route.unique_id not in _in_query:
        parameters = get_flat_params(route.dependant)
        _in_query[route.unique_id] = {each.alias for each in parameters if not _elsewhere(each.field_info)}
    ignored = unknown_in(query.keys(), _in_query[route.unique_id])
    if "requestBody" in (route.openapi_extra or ()):  # an import reads its own
        return ignored
    fields = await _fields(request) if await request.body() else {}
    named = fields.get("user_id")
    if route.body_field:
        unread = list(_unread(fields, _model_in(route.body_field.field_info.annotation)))
    elif named is None or named == query.get("user_id"):
        unread = [(name, fields.get(name)) for name in unknown_in(fields, {"user_id"})]
    else:
        raise BadInput(
            f"The body of a {request.method} is not read, so its user_id would not count. "
            "Put it in the query, as ?user_id=…"
        )
    if named is None and "user_id" not in query:
        _refuse_a_user_in([*((name, None) for name in ignored), *unread], request.method == "DELETE")
    return ignored + [name for name, _ in unread]


def unknown_in(given: Collection[str], known: Container[str], within: str = "", strict: bool = True) -> list[str]:
    """Without `strict`, a name that looks like `user_id` is only one more of them."""
    if len(given) > _MOST:
        raise BadInput(f"The request has over {_MOST:,} fields. See {DOCS} for those that this route takes.")
    unknown = [name if len(name) <= _LONGEST else "…" for name in given if name not in known]
    if strict and (misspelt := next(filter(_means_the_user, unknown), None)):
        raise _not_read(within + misspelt)
    return [within + name for name in unknown]


def _refuse_a_user_in(unread: list[tuple[str, Any]], deleting: bool) -> None:
    """At any depth. Other requests may have a field such as OpenAI's `user`, but a deletion cannot be taken back."""
    waiting = [(path, path, value) for path, value in unread]
    seen = {""}
    while waiting:
        path, name, value = waiting.pop()
        if name not in seen:
            seen.add(name)
            # A query nests as `config.user_id` or `config[user_id]`.
            for part in re.split(r"[.\[]", name):
                if _means_the_user(part) or (deleting and _PERSON.fullmatch(letters(fold(part)))):
                    raise _not_read(path)
        if isinstance(value, list):
            waiting += [(path, "", each) for each in value if isinstance(each, dict | list)]
        elif isinstance(value, dict):
            for key, each in value.items():
                waiting.append((f"{path}.{key}"[-_LONGEST:], key[-_LONGEST:], each))


def _not_read(name: str) -> BadInput:
    return BadInput(
        f"`{name}` is not read, and without user_id a request is for the user `{LOCAL_USER}`. "
        "Write it as `user_id`, in the query or at the top level of the body."
    )


def _elsewhere(parameter: Any) -> bool:
    """The fields of a model that stands for the query have no place of their own."""
    return hasattr(parameter, "in_") and not isinstance(parameter, Query)


async def _fields(request: Request) -> dict[str, Any]:
    try:
        body = await request.json()
    except json.JSONDecodeError:  # as curl's -d sends it
        return dict(parse_qsl((await request.body())[: _MOST * 10].decode(errors="replace")))
    except (ValueError, RecursionError):
        return {}
    return body if isinstance(body, dict) else {}


def _unread(given: Any, model: type[BaseModel] | None, within: str = "") -> Iterator[tuple[str, Any]]:
    """Each with its value. What a known field holds freely, such as a state or a tool's arguments, is data."""
    if model and isinstance(given, dict):
        fields = model.model_fields
        values = [value for name, value in given.items() if name not in fields]
        yield from zip(unknown_in(given, fields, within), values, strict=True)
        for name in given.keys() & fields.keys():
            yield from _unread(given[name], _model_in(fields[name].annotation), f"{within}{name}.")


def _model_in(annotation: Any) -> type[BaseModel] | None:
    kinds = (annotation, *get_args(annotation))
    return next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), None)


def _means_the_user(name: str) -> bool:
    """In any case and width, with any punctuation, and with one slip of the hand. `user_ip` is another word."""
    word = letters(fold(name))
    if len(word) != len(_USER):
        short, long = sorted((word, _USER), key=len)
        return len(long) == len(short) + 1 and any(long[:at] + long[at + 1 :] == short for at in range(len(long)))
    wrong = sum(ours != theirs for ours, theirs in zip(_USER, word, strict=True))
    return (wrong <= 1 and word.endswith("d")) or (wrong == 2 and sorted(word) == sorted(_USER))
