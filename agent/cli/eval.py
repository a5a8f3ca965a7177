"""`madoguchi eval`: runs conversations with expectations, and exits 1 if a turn fails."""

import argparse
import json
import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import BadInput, ConfigError
from ..settings import Settings

if TYPE_CHECKING:
    from ..assistant import Assistant
    from ..evals.recording import Recording


def register(commands: Any) -> None:
    parser = commands.add_parser("eval", help="run conversations with expectations, in a scratch data folder")
    parser.add_argument("files", metavar="FILE", nargs="*", type=Path, help="YAML (default: the shipped set)")
    parser.add_argument("-k", metavar="TEXT", action="append", help="only conversations with this in their file/name")
    parser.add_argument("--jobs", metavar="N", type=int, default=1, help="conversations to run side by side")
    parser.add_argument("--json", action="store_true", help="print the results with replies, writes and calls")
    parser.add_argument("--web", action="store_true", help="let tools use the web")
    model = parser.add_mutually_exclusive_group()
    model.add_argument("--no-model", action="store_true", help="run with no chat model")
    model.add_argument("--record", metavar="FILE", type=Path, help="keep the model's replies in this file")
    model.add_argument("--replay", metavar="FILE", type=Path, help="use recorded replies, and call no model")
    parser.set_defaults(run=_evaluate)


def _evaluate(arguments: argparse.Namespace) -> int:
    from ..evals import report
    from ..evals.format import check_intents, load
    from ..evals.recording import Recording
    from ..evals.run import Result, run
    from ..evals.stage import open_stage
    from ..loader import load as load_skills

    if arguments.jobs < 1:
        raise BadInput("--jobs is 1 or more.")
    wanted = [text.casefold() for text in arguments.k or [""]]
    conversations = [each for each in load(arguments.files) if any(text in each.name.casefold() for text in wanted)]
    if not conversations:
        raise BadInput(f"No conversation has {' or '.join(wanted)} in its file/name.")
    check_intents(conversations, [skill.intent for skill in load_skills()])
    record = Recording(arguments.record, must_exist=False) if arguments.record else None
    replay = Recording(arguments.replay, must_exist=True) if arguments.replay else None
    width = max(len("conversation"), *(len(each.name) for each in conversations))
    results: list[Result] = []
    with ExitStack() as stack:
        options = {"no_model": arguments.no_model, "web": arguments.web, "record": record, "replay": replay}
        assistant = stack.enter_context(open_stage(Settings.load(), **options))
        conditions = _conditions(assistant, replay)
        if record:
            _begin_recording(assistant, record)
            stack.callback(record.save)  # replies that were paid for outlast a Ctrl-C
            record.drop({each.name for each in conversations})
        for result in stack.enter_context(closing(run(assistant, conversations, arguments.jobs))):
            if not arguments.json:
                _print([*([] if results else [report.heading(width)]), *report.lines(result, width)])
            results.append(result)
    totals = report.totals(results)
    if arguments.json:
        document = conditions | {"totals": totals, "turns": [report.as_json(result) for result in results]}
        print(json.dumps(document, ensure_ascii=False, indent=1))
    else:
        _print(["", *report.summary(totals)])
    return 1 if totals["failed"] else 0


def _conditions(assistant: "Assistant", replay: "Recording | None") -> dict[str, Any]:
    """What the results depend on. It is also said on stderr."""
    endpoint, embeddings = assistant.models.current(), assistant.engine.router.uses_embeddings
    model = f"Model: {endpoint.name}." if endpoint else f"No chat model. {assistant.models.status().message.en}"
    notes = [model, "Its replies are replayed." if replay else "", f"Embeddings are {'on' if embeddings else 'off'}."]
    if replay and replay.header and replay.header.embeddings and not embeddings:
        notes.append("The recording was made with them, so some turns may take another route.")
    print(*filter(None, notes), file=sys.stderr)
    return {"model": endpoint.name if endpoint else None, "replayed": bool(replay), "embeddings": embeddings}


def _begin_recording(assistant: "Assistant", record: "Recording") -> None:
    from ..evals.recording import Header

    if not (endpoint := assistant.models.current()):
        raise ConfigError("--record needs a chat model. Choose one in Settings, or set MADOGUCHI_MODEL.")
    embeddings = assistant.engine.router.uses_embeddings
    header = Header(recording=1, model=endpoint.name, context_tokens=endpoint.context_tokens, embeddings=embeddings)
    if record.header not in (None, header):
        raise BadInput(f"{record.path} was recorded under other conditions ({record.header}). Name a new file.")
    record.header = header
    record.save()  # a file that cannot be written is found before the first call


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print("".join(c if c.isprintable() else " " for c in line), flush=True)  # a reply must not steer the terminal
