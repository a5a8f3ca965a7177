"""Finds the fields that a route does not read. One that was meant to name the user is refused."""

import json
import unicodedata
from collections.abc import Collection, Container, Iterator
from typing import Any, get_args
from urllib.parse import parse_qsl

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from pydantic import BaseModel

from ..errors import BadInput
from ..settings import LOCAL_USER

_MOST, _LONGEST = 1000, 200
_USER = "userid"
_in_query: dict[str, set[str]] = {}  # by route


async def ignored_in(request: Request) -> list[str]:
    route, query = request.scope["route"], request.query_params
    if len(set(query.getlist("user_id"))) > 1:
        raise BadInput("The query has user_id more than once, with different values. Give one.")
    if route.unique_id not in _in_query:
        parameters = get_flat_params(route.dependant)
        _in_query[route.unique_id] = {each.alias for each in parameters if not _elsewhere(each.field_info)}
    ignored = unknown_in(query.keys(), _in_query[route.unique_id])
    if not await request.body() or "requestBody" in (route.openapi_extra or ()):  # an import reads its own
        return ignored
    fields = await _fields(request)
    if route.body_field:
        return ignored + list(_unread(fields, _model_in(route.body_field.field_info.annotation)))
    if (named := fields.get("user_id")) is not None and named != query.get("user_id"):
        raise BadInput(
            f"The body of a {request.method} is not read, so its user_id would not count. "
            "Put it in the query, as ?user_id=…"
        )
    return ignored + unknown_in(fields, {"user_id"})


def unknown_in(given: Collection[str], known: Container[str], within: str = "", strict: bool = True) -> list[str]:
    """Without `strict`, a name that looks like `user_id` is only one more of them."""
    if len(given) > _MOST:
        raise BadInput(f"The request has over {_MOST:,} fields. See /docs for those that this route takes.")
    unknown = [name if len(name) <= _LONGEST else "…" for name in given if name not in known]
    if strict and (misspelt := next(filter(_means_the_user, unknown), None)):
        raise BadInput(
            f"`{within}{misspelt}` is not read, and without user_id a request is for the user `{LOCAL_USER}`. "
            "Write it as `user_id`, in the query or at the top level of the body."
        )
    return [within + name for name in unknown]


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


def _unread(given: Any, model: type[BaseModel] | None, within: str = "") -> Iterator[str]:
    if model and isinstance(given, dict):
        fields = model.model_fields
        yield from unknown_in(given, fields, within)
        for name in given.keys() & fields.keys():
            yield from _unread(given[name], _model_in(fields[name].annotation), f"{within}{name}.")


def _model_in(annotation: Any) -> type[BaseModel] | None:
    kinds = (annotation, *get_args(annotation))
    return next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), None)


def _means_the_user(name: str) -> bool:
    """In any case and width, with any punctuation, and with one slip of the hand. `user_ip` is another word."""
    word = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
    if len(word) != len(_USER):
        short, long = sorted((word, _USER), key=len)
        return len(long) == len(short) + 1 and any(long[:at] + long[at + 1 :] == short for at in range(len(long)))
    wrong = sum(ours != theirs for ours, theirs in zip(_USER, word, strict=True))
    return (wrong <= 1 and word.endswith("d")) or (wrong == 2 and sorted(word) == sorted(_USER))
