"""`madoguchi turns`."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Any

from ..settings import LOCAL_USER
from ..storage.thread_ids import name_of, untagged

if TYPE_CHECKING:
    from ..inspection.finding import FoundTurns, TurnFilter

_HEADINGS = ("WHEN", "THREAD", "TURN", "STATUS", "INTENT", "DECIDED BY", "MS", "TOKENS", "THUMB", "MESSAGE")
_SHOWN = 40  # characters of a message


def register(commands: Any) -> None:
    parser = commands.add_parser("turns", help="list turns across threads, newest first, with totals")
    add_filter(parser)
    parser.add_argument("--limit", type=int, default=50)
    parser.add_argument("--offset", type=int, default=0)
    parser.add_argument("--json", action="store_true", help="print {turns, totals}")
    parser.add_argument("--user-id", default=LOCAL_USER)
    parser.set_defaults(run=_list)


def add_filter(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("filters").add_argument
    add("--status", help="done, failed, stopped, waiting, running or interrupted")
    add("--intent")
    add("--decided-by", help="classifier, context, model, user or lesson")
    add("--model")
    add("--min-ms", help="it took at least this long")
    add("--max-ms")
    add("--since", metavar="DAY", help="such as 2026-04-01")
    add("--until", metavar="DAY")
    add("-q", "--q", "--text", metavar="WORDS", help="each stands in the message or its reply")
    add("--thumb", help="up, down or none")
    add("--retried", action="store_const", const=True, help="it has an earlier attempt")
    add("--thread-id")


def filter_of(arguments: argparse.Namespace) -> "TurnFilter":
    from ..inspection.finding import TurnFilter

    return TurnFilter.of(**{name: getattr(arguments, name) for name in TurnFilter.model_fields})


def _list(arguments: argparse.Namespace) -> None:
    from ..inspection.finding import Finder
    from ..services import Services
    from ..settings import Settings

    wanted, user_id = filter_of(arguments), arguments.user_id
    services = Services.open(Settings.load())  # starts no model and no tool server
    try:
        found = Finder(services).find(user_id, wanted, arguments.limit, arguments.offset)
        zone = services.threads.preferences(user_id).zone(services.settings.timezone)
    finally:
        services.db.dispose()
    print(json_for(user_id, asdict(found)) if arguments.json else "\n".join(_lines(found, zone)))


def json_for(user_id: str, report: object) -> str:
    return untagged(user_id, json.dumps(report, ensure_ascii=False))


def _lines(found: "FoundTurns", zone: tzinfo) -> Iterator[str]:
    rows = [
        (
            f"{datetime.fromtimestamp(turn.ran_at, zone):%Y-%m-%d %H:%M}",
            name_of(turn.thread_id),
            str(turn.turn),
            turn.status + (" (retried)" if turn.retries else ""),
            turn.intent or "-",
            turn.decided_by or "-",
            f"{turn.ms:.0f}",
            str(turn.input_tokens + turn.output_tokens),
            turn.thumb or "-",
            turn.message[:_SHOWN],
        )
        for turn in found.turns
    ]
    table = [_HEADINGS, *rows] if rows else []
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        line = "  ".join(map(str.ljust, row, widths))
        yield "".join(
            letter if letter.isprintable() else " " for letter in line
        ).rstrip()  # no text drives the terminal
    totals = found.totals
    cost = "unknown" if totals.cost is None else f"${totals.cost:.4f}"
    yield (
        f"Turns: {totals.turns:,} ({len(rows):,} shown). Tokens: {totals.input_tokens:,} in, "
        f"{totals.output_tokens:,} out. Cost: {cost}. Time: {totals.ms / 1000:,.1f} s."
    )
