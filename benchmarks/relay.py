"""A loopback chat endpoint that holds each request until it is answered from a shell.

`serve DIR` runs it, and writes the app's settings for it to DIR/env.
`next DIR --as NAME` takes answers on stdin, then waits for more requests and prints them. An answer is

    @@ 12
    {"reply": "one JSON value, on any number of lines"}

With a schema, give that object. A field left out is null, [], "" or false, where the schema allows.
With tools or no schema, give {"content": "text"} or {"tool_calls": [{"name": "…", "arguments": {…}}]}.
An answer that does not fit is handed back. Answer each request from its own prompt alone.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import jsonschema

from tests.support.endpoint import Answer, Endpoint, schema_of

POLL = 0.1
ABANDONED_AFTER = 900  # seconds until a request that was taken and not answered is offered to others
SHORTEST_REFERENCE = 200
EMPTY = {"null": None, "array": [], "string": "", "boolean": False}
TOOL_CALL = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name", "arguments"]}
FREE_REPLY = {
    "type": "object",
    "properties": {"content": {"type": "string"}, "tool_calls": {"type": "array", "items": TOOL_CALL}},
    "additionalProperties": False,
}


def serve(folder: Path) -> None:
    """A request is a file that moves from waiting/ to taken/NAME/, and is kept in done/ with its answer."""
    # Numbers go on from an earlier run, so that a late answer cannot meet another request.
    last = max((int(path.stem) for path in folder.glob("**/[0-9]*.json") if path.parent.name != "seen"), default=0)
    numbers = itertools.count(last + 1)
    for name in ("waiting", "taken"):
        shutil.rmtree(folder / name, ignore_errors=True)
    for name in ("waiting", "taken", "done", "seen"):
        (folder / name).mkdir(parents=True, exist_ok=True)

    def hold(request: dict[str, Any]) -> Answer:
        name = f"{next(numbers)}.json"
        put(folder / "waiting" / name, request)
        while not (folder / "done" / name).exists():
            time.sleep(POLL)
        answer = get(folder / "done" / name)["answer"]
        if schema_of(request):
            return Answer(json.dumps(answer, ensure_ascii=False))
        return Answer(answer["content"], [(call["name"], call["arguments"]) for call in answer["tool_calls"]])

    endpoint = Endpoint()
    endpoint.script = hold
    patient = {"MADOGUCHI_MODEL": "relay", "MADOGUCHI_MODEL_TIMEOUT": 7200, "MADOGUCHI_CONTEXT_TOKENS": 128_000}
    settings = "".join(f"export {name}={value}\n" for name, value in (endpoint.env | patient).items())
    (folder / "env").write_text(settings)
    print(f"{settings}# A model chosen in Settings comes before these: use an empty MADOGUCHI_HOME.", flush=True)
    signal.sigwait({signal.SIGINT, signal.SIGTERM})


def hand_in(folder: Path, mine: Path, text: str) -> Iterator[str]:
    """Says what was wrong with each answer that is not passed on."""
    before, *pieces = re.split(r"^@@ *(\d+) *$", text, flags=re.MULTILINE)
    if before.strip():
        yield "Text before the first `@@ NUMBER` line was ignored."
    for number, body in zip(pieces[::2], pieces[1::2], strict=True):
        path = mine / f"{number}.json"
        try:
            request = get(path)
            schema = schema_of(request) or FREE_REPLY
            answer = completed(json.loads(body, strict=False), schema)
            jsonschema.validate(answer, schema)
        except FileNotFoundError:
            yield f"@@ {number} is not yours to answer: it is done, or went to someone else."
        except ValueError as error:
            yield f"@@ {number} HANDED BACK, not valid JSON: {error}"
        except jsonschema.ValidationError as error:
            yield f"@@ {number} HANDED BACK, at {error.json_path}: {error.message[:300]}"
        else:
            put(folder / "done" / path.name, {"request": request, "answer": answer, "by": mine.name})
            path.unlink(missing_ok=True)


def completed(value: Any, schema: dict[str, Any]) -> Any:
    """With the empty fields that the answerer did not type."""
    for option in schema.get("anyOf", ()):
        if jsonschema.Draft202012Validator(option).is_valid(whole := completed(value, option)):
            return whole
    if isinstance(value, list) and "items" in schema:
        return [completed(item, schema["items"]) for item in value]
    if isinstance(value, dict):
        value = dict(value)
        for name, field in schema.get("properties", {}).items():
            types = [option.get("type") for option in field.get("anyOf", [field])]
            if name in value:
                value[name] = completed(value[name], field)
            elif empty := [EMPTY[kind] for kind in EMPTY if kind in types and "enum" not in field]:
                value[name] = empty[0]
    return value


def take(folder: Path, mine: Path, seen: list[str], most: int, characters: int) -> Iterator[str]:
    """Waiting requests, oldest first, each claimed by a rename that only one answerer can win."""
    for path in (folder / "taken").glob("*/*.json"):
        with suppress(FileNotFoundError):
            if path.parent != mine and time.time() - path.stat().st_mtime > ABANDONED_AFTER:
                path.rename(folder / "waiting" / path.name)
    taken = 0
    for path in numbered(folder / "waiting"):
        with suppress(FileNotFoundError):
            known = list(seen)
            text = shown(path, known)
            if taken and (taken >= most or len(text) > characters):
                return
            os.utime(path)
            path.rename(mine / path.name)
            seen[:], characters, taken = known, characters - len(text), taken + 1
            yield text


def shown(path: Path, seen: list[str]) -> str:
    request = get(path)
    lines = [f"@@ {path.stem}"]
    for message in request["messages"]:
        content = message.get("content") or ""
        lines += [f"[{message['role']}]", once(content, seen) if message["role"] == "system" else content]
        lines += [f"(calls {compact(call['function'])})" for call in message.get("tool_calls") or ()]
    if tools := request.get("tools"):
        lines += ["[tools]", once("\n".join(compact(tool["function"]) for tool in tools), seen)]
    schema = schema_of(request)
    lines += ["[schema]", once(compact(schema), seen)] if schema else ['[answer with "content" or "tool_calls"]']
    return "\n".join(lines) + "\n"


def once(text: str, seen: list[str]) -> str:
    """A text in full the first time, with a label. Later, the label stands for it or for the lines that it shares."""
    if text in seen:
        return f"(same as T{seen.index(text) + 1})"
    shared = [os.path.commonprefix([text, old]).rpartition("\n")[0] for old in seen]  # noqa: RUF071
    best = max(shared, key=len, default="")
    seen.append(text)
    if len(best) < SHORTEST_REFERENCE:
        return f"(T{len(seen)}:)\n{text}"
    return f"(T{len(seen)}: as T{shared.index(best) + 1} up to {best.rstrip()[-40:]!r}, then:){text[len(best) :]}"


def exchange(arguments: argparse.Namespace) -> None:
    folder, mine = arguments.folder, arguments.folder / "taken" / arguments.name
    if not (folder / "env").exists():
        sys.exit(f"Nothing is served in {folder}. Start `python -m benchmarks.relay serve {folder}`.")
    mine.mkdir(exist_ok=True)
    memory = folder / "seen" / f"{arguments.name}.json"
    seen: list[str] = get(memory) if memory.exists() and not arguments.afresh else []
    for problem in hand_in(folder, mine, "" if sys.stdin.isatty() else sys.stdin.read()):
        print(problem)
    owed = numbered(mine)
    if arguments.afresh:
        for path in owed:
            path.rename(folder / "waiting" / path.name)
    elif owed:
        print(f"Still yours to answer: {', '.join(path.stem for path in owed)}. --afresh shows them again.\n")
    deadline = time.monotonic() + (0 if owed else arguments.wait)
    while not numbered(folder / "waiting") and time.monotonic() < deadline:
        time.sleep(POLL)
    time.sleep(arguments.gather)
    batch = list(take(folder, mine, seen, arguments.most, arguments.characters))
    put(memory, seen)
    print(*batch, f"-- {len(batch)} shown, {len(numbered(folder / 'waiting'))} more waiting", sep="\n")


def numbered(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.json"), key=lambda path: int(path.stem))


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def get(path: Path) -> Any:
    return json.loads(path.read_text("utf-8"))


def put(path: Path, value: Any) -> None:
    draft = path.with_suffix(".new")
    draft.write_text(compact(value), "utf-8", "replace")
    draft.replace(path)


def main() -> None:
    plain = {"description": __doc__, "formatter_class": argparse.RawDescriptionHelpFormatter}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.relay", **plain)
    parser.add_argument("command", choices=["serve", "next"])
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--as", dest="name", default="one", help="who answers; each name gets its own requests")
    parser.add_argument("--most", type=int, default=12, help="requests in a batch (12)")
    parser.add_argument("--characters", type=int, default=26_000, help="characters in a batch (26,000)")
    parser.add_argument("--wait", type=float, default=60, help="seconds to wait for a request (60)")
    parser.add_argument("--gather", type=float, default=2, help="seconds to wait for others to join it (2)")
    parser.add_argument("--afresh", action="store_true", help="show unanswered requests again, and every text in full")
    arguments = parser.parse_args()
    if not re.fullmatch(r"[\w-]+", arguments.name):
        parser.error("--as takes letters, digits and hyphens")
    if arguments.command == "next":
        return exchange(arguments)
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    return serve(arguments.folder)


if __name__ == "__main__":
    main()
