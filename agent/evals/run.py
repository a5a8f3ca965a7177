"""Plays conversations and judges each turn."""

import hashlib
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from threading import Event
from typing import Literal
from zoneinfo import ZoneInfo

from ..assistant import Assistant
from ..errors import BadInput, ToolError
from ..files import NO_WORDS, Upload
from .checks import check_reply, check_writes, faults
from .format import Conversation, Step
from .matching import brief, mentions
from .rows import check_rows, rows_in_place
from .scenery import add_earlier, give
from .stage import Played, during, play
from .take import Take


@dataclass(frozen=True)
class Result:
    conversation: str
    turn: int
    result: Literal["pass", "fail", "skip"]
    """`skip`: it needs a model, there is none, and it wrote nothing wrong."""
    failures: list[str] = field(default_factory=list)
    wrong_write: bool = False
    played: Played | None = None


def run(assistant: Assistant, conversations: Sequence[Conversation], jobs: int = 1) -> Generator[Result, None, None]:
    """In the order given. Every setup comes first, so that a bad one costs no model call."""
    for conversation in conversations:
        set_up(assistant, conversation)
    given_up, pool = Event(), ThreadPoolExecutor(jobs, "madoguchi-eval")

    def played(conversation: Conversation) -> list[Result]:
        with rows_in_place(assistant, _user(conversation), conversation):
            return list(converse(assistant, conversation, given_up))

    try:
        for results in pool.map(played, conversations):
            yield from results
    finally:
        given_up.set()
        pool.shutdown(wait=False, cancel_futures=True)  # closing the Assistant stops the turns under way


def set_up(assistant: Assistant, conversation: Conversation) -> None:
    user = _user(conversation)
    assistant.save_preferences(user, **conversation.preferences)
    now = _seconds(assistant, user, conversation.now)
    if conversation.rows:
        check_rows(assistant, user, conversation)
    if conversation.earlier:
        add_earlier(assistant, user, f"{user}-main", conversation, now)
    with during(Take(conversation.name, 0, now)):
        for number, call in enumerate(conversation.setup, 1):
            [(tool, arguments)] = call.items()
            try:
                assistant.call_tool(user, tool, **arguments)
            except ToolError as error:
                raise BadInput(f"conversation {conversation.name}, key setup, call {number}: {error}") from None


def converse(assistant: Assistant, conversation: Conversation, given_up: Event) -> Iterator[Result]:
    user, has_model = _user(conversation), assistant.models.current() is not None
    now = _seconds(assistant, user, conversation.now)
    earlier: list[Played] = []
    choices: dict[str, list[str]] = {}
    for number, step in enumerate(conversation.turns, 1):
        if given_up.is_set():
            return
        if (conversation.model_only or step.model_only) and not has_model:
            yield Result(conversation.name, number, "skip")
            continue
        # A second a turn, so that what is said later is also newer.
        now = _seconds(assistant, user, step.now) if step.now else now + 1
        lenient = not has_model and (step.needs_model or conversation.needs_model)
        offered = choices.get(step.thread, [])
        if not (text := step.say or (_pressed(step, offered) if step.press else NO_WORDS)):
            failures = [] if lenient else [f"there is no choice {brief(step.press)} among {brief(offered)}"]
            yield Result(conversation.name, number, "skip" if lenient else "fail", failures)
            continue
        file = Upload(step.file.name, step.file.text.encode()) if step.file else None
        staged = partial(give, assistant.engine.services, step.given) if step.given else None
        take = Take(conversation.name, number, now)
        played = play(assistant, take, user, f"{user}-{step.thread}", text, file, staged)
        expected = step.expected(has_model)
        wrong, missing = check_writes(expected, played.writes, conversation.ignore)
        failures = [*faults(played), *wrong]
        if played.status == "done" and not lenient:
            failures += [*missing, *check_reply(expected, played, earlier)]
        earlier.append(played)
        choices[step.thread] = played.data.get("choices", [])
        result: Literal["pass", "fail", "skip"] = "fail" if failures else "skip" if lenient else "pass"
        yield Result(conversation.name, number, result, failures, bool(wrong), played)


def _pressed(step: Step, choices: Sequence[str]) -> str | None:
    if isinstance(step.press, int):
        return choices[step.press - 1] if step.press <= len(choices) else None
    return next((choice for choice in choices if mentions(choice, str(step.press))), None)


def _user(conversation: Conversation) -> str:
    """The same in every run, and a valid id whatever the file is called."""
    return hashlib.sha256(conversation.name.encode(errors="replace")).hexdigest()[:16]


def _seconds(assistant: Assistant, user: str, moment: datetime) -> float:
    zone = ZoneInfo(assistant.preferences(user).timezone or assistant.settings.timezone.key)
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()
