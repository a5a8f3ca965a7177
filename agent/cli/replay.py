"""`madoguchi replay` and `madoguchi save-test`."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import BadInput
from ..settings import LOCAL_USER
from ..storage.thread_ids import name_of
from .turns import add_filter, filter_of, json_for

if TYPE_CHECKING:
    from ..assistant import Assistant
    from ..inspection.replay.report import Pair, Replayed, ReplayTotals, Skipped


def register(commands: Any) -> None:
    replay = commands.add_parser("replay", help="run turns again, store nothing, and show what changed")
    replay.add_argument("thread", nargs="?", help="a thread's id; with none, the newest turns of all threads")
    replay.add_argument("turn", nargs="?", type=int, help="one of its turns")
    add_filter(replay)
    replay.add_argument("--limit", type=int, default=20, help="at most 200")
    other = replay.add_argument_group("another model").add_argument
    other("--on", metavar="MODEL", help="its name at your provider, or `none`")
    other("--base-url", default="", help="another provider; it gets only a key that was set for this address")
    other("--input-price", type=float, help="US dollars a million tokens")
    other("--output-price", type=float)
    replay.add_argument("--check", action="store_true", help="exit 1 if anything changed or the model failed")
    replay.add_argument("--json", action="store_true", help="print the turn, or {turns, skipped, totals}")
    replay.set_defaults(run=_replay)
    save = commands.add_parser("save-test", help="print a turn as a case for `madoguchi eval`")
    save.add_argument("thread")
    save.add_argument("turn", type=int)
    save.add_argument("--intent", help="for a wrong turn: the intent that it should have had")
    save.add_argument("-o", "--output", type=Path, metavar="FILE", help="write it to this new file")
    save.set_defaults(run=_save)
    for parser in (replay, save):
        parser.add_argument("--user-id", default=LOCAL_USER)


@contextmanager
def _opened(*, answers: bool) -> Iterator["Assistant"]:
    """With no housekeeping and no indexing, which would write."""
    from ..assistant import Assistant

    assistant = Assistant()
    try:
        assistant.engine.start()
        assistant.run(assistant.toolbox.start())
        if answers:
            assistant.models.start(download=False)
            assistant.embedder.start(download=False)
            assistant.engine.router.warm()
            assistant.models.wait()
        yield assistant
    finally:
        assistant.close()


def _replay(arguments: argparse.Namespace) -> int:
    from ..inspection.replay import OtherModel
    from ..inspection.replay.changes import passed

    priced = arguments.input_price is not None or arguments.output_price is not None
    if arguments.on is None and (arguments.base_url or priced):
        raise BadInput("--base-url and the prices belong to another model. Name it with --on.")
    if arguments.turn is not None and filter_of(arguments).model_dump(exclude_defaults=True):
        raise BadInput("Filters choose a set, and you named one turn. To replay on another model, use --on.")
    arguments.thread_id = arguments.thread or arguments.thread_id
    wanted, user_id = filter_of(arguments), arguments.user_id
    about = (arguments.on, arguments.base_url, arguments.input_price, arguments.output_price)
    model = None if arguments.on is None else OtherModel(*about)
    with _opened(answers=True) as assistant:
        thread = assistant.thread(user_id, wanted.thread_id) if wanted.thread_id else None
        if thread and arguments.turn is not None:
            turn = assistant.replays.one(thread, arguments.turn, model=model)
            _print(json_for(user_id, turn) if arguments.json else "\n".join(_lines(turn)))
            return int(arguments.check and not passed(turn))
        batch = assistant.replays.many(user_id, wanted, arguments.limit, model)
        for each in batch:
            print(f"[{batch.done}/{len(batch.found)}]", file=sys.stderr, flush=True)
            if not arguments.json:
                _print("\n".join(_lines(each)) if each else _why_skipped(batch.skipped[-1]))
    totals = (report := batch.report())["totals"]
    _print(json_for(user_id, report) if arguments.json else _summary(totals))
    return int(arguments.check and totals["same"] < totals["replayed"])


def _save(arguments: argparse.Namespace) -> None:
    from ..evals.saving import Case

    with _opened(answers=False) as assistant:
        thread = assistant.thread(arguments.user_id, arguments.thread)
        text = Case(assistant, thread, arguments.turn, arguments.intent).text()
    if not arguments.output:
        print(text, end="")
        return
    try:
        with arguments.output.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise BadInput(f"{arguments.output} cannot be written: {error.strerror}. Name a new file.") from None


def _why_skipped(turn: "Skipped") -> str:
    return f"{name_of(turn['session_id'])} #{turn['turn']}: {turn['cause']}"


def _lines(turn: "Replayed") -> Iterator[str]:
    from ..inspection.replay.changes import title_of

    changes, changed = turn["changes"], turn["changed"]
    found = ["the model failed"] * bool(turn["model_errors"]) + [f"{', '.join(changed)} changed"] * bool(changed)
    yield f"{name_of(turn['session_id'])} #{turn['turn']}: {'; '.join(found) or 'the same'}"
    yield f"  > {' '.join(turn['user_input'].split())[:100]}"
    for aspect in changed:
        if aspect != "prompt":
            yield f"  {aspect}:"
            for sign, value in (("-", changes[aspect]["old"]), ("+", changes[aspect]["new"])):
                yield f"    {sign} {json.dumps(value, ensure_ascii=False)}"
    for prompt in changes["prompts"]:
        if prompt["diff"]:
            yield f"  prompt ({title_of(prompt)}):"
            yield from (f"    {line}" for line in prompt["diff"].split("\n"))
    for call in turn["not_run"]:
        yield f"  not run: {call['tool']} {json.dumps(call['arguments'], ensure_ascii=False)}"
    yield from (f"  note: {note}" for note in turn["notes"])
    if changes["prompts"]:
        yield f"  model {_both(changes['model'])}. {_spent(changes)}"


def _summary(totals: "ReplayTotals") -> str:
    changed = ", ".join(f"{aspect} {count}" for aspect, count in totals["changed"].items())
    return (
        f"Replayed {totals['replayed']} of {totals['matching']} matching turns. The same: {totals['same']}. "
        f"Changed: {changed}. The model failed in: {totals['model_failed']}. "
        f"Tool calls not run: {totals['not_run']}.\n{_spent(totals)}"
    )


def _spent(of: Any) -> str:
    cost: Any = {when: None if value is None else f"${value:.4f}" for when, value in of["cost"].items()}
    return f"Tokens in {_both(of['input_tokens'])}, out {_both(of['output_tokens'])}. Cost {_both(cost)}."


def _both(pair: "Pair[Any]") -> str:
    return " -> ".join("-" if value is None else str(value) for value in (pair["old"], pair["new"]))


def _print(text: str) -> None:
    """No text may drive the terminal. An escape is also the same character to a reader of JSON."""
    print(
        "".join(f"\\u{ord(c):04x}" if c != "\n" and (c < " " or "\x7f" <= c <= "\x9f") else c for c in text), flush=True
    )
