"""Plays one user's messages against the configured model, and writes what happened for a grader.

    python -m benchmarks.week ROWS.jsonl OUT [--wave 6 --break-before 2,24]

A row is {n, thread, say, expected}. OUT/results.jsonl gets each row with the reply, the writes and the calls.
OUT/after-N/ keeps the data after each wave, and the same command goes on from the last of them.
"""

import argparse
import json
import shutil
import sqlite3
import sys
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from agent.assistant import Assistant
from agent.errors import MadoguchiError
from agent.evals.stage import during, open_stage, play
from agent.evals.take import Take
from agent.evals.writes import BOOKKEEPING, databases
from agent.phrase import detect_language
from agent.settings import LOCAL_USER, Settings
from agent.skills.companies.inbox import handed_in

Row = dict[str, Any]


def waves(rows: list[Row], most: int, breaks: Collection[int]) -> Iterator[list[Row]]:
    """Neighbouring rows of different threads. Only `breaks` can tell that a row needs another thread's."""
    wave: list[Row] = []
    for row in rows:
        if wave and (len(wave) >= most or row["n"] in breaks or row["thread"] in {each["thread"] for each in wave}):
            yield wave
            wave = []
        wave.append(row)
    if wave:
        yield wave


def set_up(assistant: Assistant, arguments: argparse.Namespace) -> None:
    assistant.save_preferences(LOCAL_USER, level=arguments.level, translation=arguments.translation)
    data = arguments.rows.absolute().parent.parent / "data"
    files = arguments.companies or sorted([*data.glob("edinet/*"), *data.glob("mhlw/*")])
    if not files:
        print(f"There are no company files in {data}, so none is imported.", file=sys.stderr)
    for path in files:
        with during(Take("week", 0, arguments.now)), handed_in(assistant.settings.home, path.name, path) as ticket:
            job = assistant.call_tool(LOCAL_USER, "import_company_file", ticket=ticket, shared=True)
            while job["status"] == "running":
                job = assistant.call_tool(LOCAL_USER, "company_job", id=job["id"], wait_seconds=5)
        print(f"{path.name}: {job['error'] or str(job['report']['taken']) + ' rows'}", file=sys.stderr)


def play_row(assistant: Assistant, row: Row, wave: list[Row], now: float) -> Row:
    played = play(assistant, Take("week", row["n"], now + row["n"]), LOCAL_USER, row["thread"], row["say"])
    data = dict(played.data)
    language = assistant.preferences(LOCAL_USER).translate_to(detect_language(row["say"]))
    reply = {
        "text": data.pop("text", None),
        "translation": (data.pop("translation", None) or {}).get(language),
        "notice": (data.pop("notice", None) or {}).get(language),
        "buttons": data.pop("choices", None),
        "card": {key: value for key, value in data.items() if value not in (None, "", [], {})},
    }
    return {
        **{key: row[key] for key in ("n", "thread", "say", "expected")},
        "intent": played.intent,
        "error": played.error,
        "reply": {key: value for key, value in reply.items() if value},
        "writes": [asdict(write) for write in played.writes if not write.covered_by(BOOKKEEPING)],
        # Their writes may be listed here too: `tool_calls` tells whose they are.
        "ran_beside": [each["n"] for each in wave if each is not row],
        "tool_calls": played.tool_calls,
        "model_calls": [asdict(call) for call in played.calls],
        "calls_before_reply": played.calls_before_reply,
    }


def save_position(home: Path, target: Path) -> None:
    draft = target.with_name("saving")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    for path in databases(home):
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(draft / path.name)) as copy:
            source.backup(copy)
    draft.rename(target)


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def run(arguments: argparse.Namespace) -> None:
    out, rows = arguments.out, read_rows(arguments.rows)
    out.mkdir(parents=True, exist_ok=True)
    saved = sorted(int(path.name.removeprefix("after-")) for path in out.glob("after-*"))
    position = max((n for n in saved if arguments.back_to is None or n <= arguments.back_to), default=None)
    for n in saved:
        if position is None or n > position:
            shutil.rmtree(out / f"after-{n}")
    done, file = position or 0, out / "results.jsonl"
    results = [result for result in read_rows(file) if result["n"] <= done] if file.exists() else []
    left = [row for row in rows if done < row["n"] <= arguments.until]
    seed = None if position is None else out / f"after-{position}"
    # The stage closes first, which stops the turns that the pool would wait for.
    with (
        ThreadPoolExecutor(arguments.wave) as pool,
        open_stage(Settings.load(), no_model=arguments.no_model, seed=seed) as assistant,
    ):
        print(assistant.models.status().message.en, file=sys.stderr)
        if not seed:
            set_up(assistant, arguments)
            save_position(assistant.settings.home, out / "after-0")
        for wave in waves(left, arguments.wave, arguments.break_before):
            started = [pool.submit(play_row, assistant, row, wave, arguments.now) for row in wave]
            results += [each.result() for each in started]
            file.write_text("".join(f"{json.dumps(each, ensure_ascii=False)}\n" for each in results), "utf-8")
            save_position(assistant.settings.home, out / f"after-{wave[-1]['n']}")
            print(f"{len(results)} of {len(rows)} rows", flush=True)
    calls = sum(result["calls_before_reply"] for result in results) / max(len(results), 1)
    print(f"Mean calls before the reply: {calls:.2f}. Results: {file}")


def main() -> None:
    def numbers(text: str) -> set[int]:
        return set(map(int, text.split(",")))

    def moment(text: str) -> float:
        return datetime.fromisoformat(text).timestamp()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--wave", type=int, default=1, help="rows of different threads to run side by side (1)")
    parser.add_argument("--break-before", type=numbers, default=(), help="rows that must wait for all before them")
    parser.add_argument("--until", type=int, default=sys.maxsize, help="stop after this row")
    parser.add_argument("--back-to", type=int, help="drop what was played after this row, and go on from there")
    parser.add_argument("--now", type=moment, default="2026-12-25T10:00+09:00", help="(%(default)s)")
    parser.add_argument("--level", default="N2")
    parser.add_argument("--translation", default="zh")
    parser.add_argument("--companies", nargs="+", type=Path, help="files to import (../data/edinet and ../data/mhlw)")
    parser.add_argument("--no-model", action="store_true")
    try:
        run(parser.parse_args())
    except (MadoguchiError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
