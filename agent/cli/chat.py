"""`madoguchi ask` and `madoguchi chat`."""

import argparse
import json
import re
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import BadInput, MadoguchiError
from ..phrase import detect_language
from ..reading.language import reader_of
from ..settings import LOCAL_USER
from ..storage.thread_ids import name_of
from .streams import as_written

if TYPE_CHECKING:
    from ..assistant import Assistant
    from ..files import Upload
    from ..runtime.live import Live, Outcome

_SUMMARY_SECONDS = 30  # how long `ask` stays, after its reply, for a summary that is due
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a reply must not drive the terminal


def register(commands: Any) -> None:
    ask = commands.add_parser("ask", help="send one message and print the reply")
    ask.add_argument("text")
    ask.add_argument("--json", action="store_true", help="print {type, data, session_id}")
    ask.add_argument("--file", help="send a PDF, docx, text or .eml file with it; the text may then be empty")
    ask.set_defaults(run=_ask)
    chat = commands.add_parser(
        "chat", help="hold a conversation; /file PATH sends a file, /retry tries again, /exit ends it"
    )
    chat.set_defaults(run=_chat)
    for parser in (ask, chat):
        parser.add_argument("--thread-id", help="go on with this thread, or start it")
        parser.add_argument("--user-id", default=LOCAL_USER)


@contextmanager
def _opened(download: bool) -> Iterator["Assistant"]:
    from ..assistant import Assistant

    assistant = Assistant().start(download=download)
    try:
        assistant.models.wait()
        if not assistant.models.current():
            print(f"No chat model. {assistant.models.status().message.en}", file=sys.stderr)
        yield assistant
    finally:
        assistant.close()


def _ask(arguments: argparse.Namespace) -> int:
    from ..runtime.validation import check_message

    file = _upload(arguments.file) if arguments.file else None
    if not file:
        check_message(arguments.text)
    with _opened(download=False) as assistant:
        live = assistant.send(arguments.user_id, arguments.text, arguments.thread_id, file=file)
        outcome = live.outcome.result() if arguments.json else _follow(assistant, live, arguments.text)
        print(f"Thread: {name_of(outcome.thread_id)}", file=sys.stderr)
        if outcome.error:
            raise outcome.error
        if arguments.json:
            answer = {"type": outcome.intent, "data": outcome.data, "session_id": name_of(outcome.thread_id)}
            print(json.dumps(answer, ensure_ascii=False), flush=True)
        live.settled.wait(_SUMMARY_SECONDS)
    return 0


def _chat(arguments: argparse.Namespace) -> int:
    user_id, thread_id = arguments.user_id, arguments.thread_id or uuid.uuid4().hex
    with _opened(download=sys.stdin.isatty()) as assistant:
        print(f"Thread: {thread_id}. Type /exit to leave.", file=sys.stderr)
        while (text := _read("> ")) not in (None, "/exit", "/quit"):
            if not text:
                continue
            try:
                if text == "/retry":
                    live = assistant.retry(assistant.thread(user_id, thread_id))
                    thread_id = live.thread_id  # a branch, if there was a reply already
                elif text.startswith("/file "):
                    live = assistant.send(user_id, "", thread_id, file=_upload(text[6:].strip(" '\"")))
                else:
                    live = assistant.send(user_id, text, thread_id)
                if error := _follow(assistant, live, text).error:
                    print(f"{error} (/retry)", file=sys.stderr)
            except MadoguchiError as error:
                print(error, file=sys.stderr)
    return 0


def _upload(path: str) -> "Upload":
    from ..files import MAX_BYTES, Upload

    try:
        with Path(path).expanduser().open("rb") as file:
            return Upload(path, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise BadInput(f"{path} cannot be opened: {error.strerror}. Check the path.") from None


def _read(prompt: str) -> str | None:
    try:
        return (input(prompt) if sys.stdin.isatty() else as_written(input())).strip()
    except EOFError:
        return None


def _show(text: str, end: str = "\n") -> None:
    print(_CONTROL.sub("", text), end=end, flush=True)


def _follow(assistant: "Assistant", live: "Live", asked: str) -> "Outcome":
    """Prints the reply as it arrives, and asks about any tool call that needs approval."""

    try:
        for kind, event in live.events():
            if kind == "token":
                _show(event["text"], end="")
            elif kind == "reset":
                _show(f" [withdrawn]\n{event['text']}", end="")
            elif kind == "progress":
                print(_CONTROL.sub("", f"… {event['text']['en']}"), file=sys.stderr)
    except KeyboardInterrupt:
        assistant.stop(assistant.thread(live.user_id, live.thread_id))
    outcome = live.outcome.result()
    data = outcome.data
    text = data["text"] if data else live.text
    if live.text and not text.startswith(live.text):  # a check had it written again
        _show("\n")
    if text:
        _show(text.removeprefix(live.text))
    language = assistant.preferences(live.user_id).translate_to(reader_of(data, detect_language(asked)))
    translations = {} if data.get("language") else data.get("translation", {})
    lines = [translations.get(language) or next(iter(translations.values()), None)]
    lines += assistant.in_words(outcome.intent, data).splitlines()
    for line in (*lines, (data.get("notice") or {}).get(language)):
        if line:
            _show(f"  {line}")
    if outcome.status != "waiting":
        return outcome
    _show(json.dumps(data["approval"]["arguments"], ensure_ascii=False, indent=2))
    answer = _read("Run it? [y/N] ")
    if answer is None:
        return outcome
    thread = assistant.thread(live.user_id, live.thread_id)
    return _follow(
        assistant, assistant.answer(thread, "approve" if answer.lower() in ("y", "yes") else "reject"), asked
    )
