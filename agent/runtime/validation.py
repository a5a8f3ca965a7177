"""Checks what comes from outside: messages, ids, and state that a developer edited or imported."""

import json
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..context.edits import edits_after
from ..context.window import WINDOW, Said
from ..errors import BadInput
from ..phrase import Phrase
from ..reading.path import MOST_LEGS, Leg
from ..skill import Skill, StateKey
from ..state import State
from ..storage.thread_ids import tag_of

MAX_MESSAGE = 20_000
_MAX_VALUE = 200_000  # characters of JSON in one state key, the window aside
_MESSAGES = ("messages", "edited_messages")
_EMPTY = Phrase(
    "メッセージが空です。何か入力してください。",
    "The message is empty. Type something, then send it.",
    "消息为空。请输入内容后再发送。",
)
_TOO_LONG = Phrase(
    "メッセージが{length}文字あります。上限は{limit}文字です。分けて送ってください。",
    "The message has {length} characters and the limit is {limit}. Send it in parts.",
    "消息有 {length} 个字符，上限为 {limit}。请分开发送。",
)


def check_message(text: str) -> None:
    if len(text) > MAX_MESSAGE:
        raise BadInput(_TOO_LONG.format(length=f"{len(text):,}", limit=f"{MAX_MESSAGE:,}"))
    if not text.strip().strip("\0\u200b\ufeff"):
        raise BadInput(_EMPTY)


def check_typed_json(text: str) -> None:
    """Before it is parsed. A page's text box has no limit of its own."""
    if len(text) > 5_000_000 or text.count(",") > 100_000:
        raise BadInput("The JSON is over 5 million characters or 100,000 values. Shorten it.")


def check_thread_id(thread_id: str, user_id: str = "") -> None:
    thread_id = thread_id.removesuffix(tag_of(user_id))
    if not (0 < len(thread_id) <= 128 and thread_id.isprintable() and thread_id.strip(". ") and "/" not in thread_id):
        raise BadInput("A thread id is 1 to 128 printable characters, with no slash.")


def check_user_id(user_id: str) -> None:
    if not (0 < len(user_id) <= 256 and user_id.isprintable() and user_id.strip()):
        raise BadInput("A user_id is 1 to 256 printable characters.")


def first_problem(error: ValidationError, *within: str | int) -> str:
    problem = error.errors(include_url=False, include_context=False, include_input=False)[0]
    return f"{'.'.join(map(str, (*within, *problem['loc']))) or 'the top level'}: {problem['msg']}"


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Wording(Strict):
    ja: str
    en: str
    zh: str


class Failure(Strict):
    code: str
    status: int
    message: Wording


class _Message(Strict):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex, min_length=1)
    role: Literal["user", "assistant"]
    content: str
    turn: int | None = Field(None, gt=-1000, lt=10**9)


class _Context(Strict):
    last_emotion: str | None = None
    awaiting: str | None = None
    pending: dict[str, Any] = {}


class _Route(Strict, extra="allow"):
    intent: str
    reason: str
    scores: dict[str, float]
    decided_by: str


class _Scope(Strict):
    through_turn: int = Field(gt=-1000, lt=10**9)
    written_by: Literal["model", "extracts", "user"] | None


class _Core(Strict, extra="allow"):
    messages: list[_Message] = Field(max_length=WINDOW)
    user_input: str
    intent: str | None
    route: _Route | None
    path: list[Leg] = Field([], max_length=2 * MOST_LEGS)
    context: _Context
    history_summary: str
    summary_scope: _Scope
    edited_messages: dict[str, str | None] = {}
    output: dict[str, Any] | None
    error: Failure | None


def checked_state(state: Mapping[str, Any], skills: Sequence[Skill], turn: int) -> State:
    """A whole state in its normal form, or BadInput naming the key at fault."""
    try:
        result = _Core.model_validate(state).model_dump()
        sizes = {key: len(json.dumps(value, allow_nan=False, ensure_ascii=False)) for key, value in result.items()}
        json.loads(json.dumps(result), parse_int=_within_64_bits)
    except ValidationError as error:
        raise BadInput(f"The state is not valid at {first_problem(error)}.") from None
    except ValueError:
        raise BadInput("The state holds a number that cannot be stored: NaN, or an integer beyond 64 bits.") from None
    if large := [key for key, size in sizes.items() if size > _MAX_VALUE and key not in _MESSAGES]:
        raise BadInput(f"{large[0]} is over {_MAX_VALUE:,} characters. The state must stay small.")
    messages = result["messages"]
    if len({message["id"] for message in messages}) < len(messages):
        raise BadInput("Two messages have the same id. Leave `id` out of a message that you add.")
    if any(message["turn"] is None for message in messages):
        for message in reversed(messages):
            message["turn"] = turn
            turn -= message["role"] == "user"
    for key in (key for skill in skills for key in skill.state):
        _check_skill_key(key, result[key.name])
    return result


def edited_state(state: State, edits: Mapping[str, Any], skills: Sequence[Skill], turn: int) -> State:
    if unknown := sorted(set(edits) - set(state)):
        raise BadInput(f"The state has no key {unknown[0]!r}. Its keys are: {', '.join(state)}.")
    result = checked_state({**state, **edits}, skills, turn)
    intents = [skill.intent for skill in skills]
    stored = (None, state["intent"], state["context"].get("awaiting"))  # their skill may have been uninstalled
    for name, intent in (("intent", result["intent"]), ("context.awaiting", result["context"]["awaiting"])):
        if intent not in (*intents, *stored):
            raise BadInput(f"{name} is {intent!r}. Use null or one of: {', '.join(intents)}.")
    _keep_ids(state["messages"], result["messages"])
    old, new = ([Said(**said) for said in each["messages"]] for each in (state, result))
    result["edited_messages"] = edits_after(result["edited_messages"], old, new)
    if result["history_summary"] != state["history_summary"]:
        result["summary_scope"]["written_by"] = "user"
    return result


def _keep_ids(old: Sequence[dict[str, Any]], new: Sequence[dict[str, Any]]) -> None:
    """A message that was given again without its id is still that message."""
    kept, known = {said["id"] for said in new}, {said["id"] for said in old}
    lost = [said for said in old if said["id"] not in kept]
    for said in (said for said in new if said["id"] not in known):
        if same := next(
            (was for was in lost if (was["role"], was["content"]) == (said["role"], said["content"])), None
        ):
            said["id"] = same["id"]
            lost.remove(same)


def _check_skill_key(key: StateKey, value: Any) -> None:
    kind = type(key.default())
    if kind is not type(None) and not isinstance(value, kind):
        raise BadInput(f"{key.name} must be a JSON {'object' if kind is dict else kind.__name__}.")
    for name in (key.required or key.show[:1]) if kind is list else ():
        if not all(isinstance(item, dict) and isinstance(item.get(name), str) for item in value):
            raise BadInput(f"Each item of {key.name} must be an object with {name!r} as text.")


def _within_64_bits(digits: str) -> int:
    if not -(2**63) <= int(digits) < 2**63:
        raise ValueError(digits)
    return int(digits)
