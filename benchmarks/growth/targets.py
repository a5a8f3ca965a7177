"""Each parser of what users and services bring, called in this process so that its cost can be measured."""

import datetime as dt
import json
import tempfile
import tomllib
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from agent.errors import MadoguchiError
from agent.evals import format as eval_format
from agent.files import formats
from agent.graph import initial_state
from agent.inspection.transfer import contents, reading
from agent.runtime.validation import check_typed_json, edited_state
from agent.tools import config
from mcp_server.applications import importing as applications
from mcp_server.companies import importer, limits, workbook
from mcp_server.deadlines import entries
from mcp_server.deadlines import importing as deadlines
from mcp_server.deadlines import reading as calendars
from mcp_server.deadlines.store import Owner
from mcp_server.refusal import Refusal
from mcp_server.research import text as pages

from . import containers

REFUSALS = (MadoguchiError, Refusal, entries.Unreadable, limits.BadFile)
ZONE, NOW = ZoneInfo("Asia/Tokyo"), dt.datetime(2027, 1, 1, 9)
SAMPLES: dict[str, str] = tomllib.loads(Path(__file__).with_name("samples.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Target:
    sample: str
    usual: int
    """Characters of a large ordinary file."""
    read: Callable[[Any], object]
    file: Callable[[str], Any] = str.encode


def _owner() -> Owner:
    return Owner(uuid.uuid4().hex, ZONE, NOW)


def _calendar(data: bytes) -> object:
    return calendars.read(data, ZONE, NOW)


def _import_twice(data: bytes) -> None:
    """What the tool server does itself, with the worker's entries."""
    owner = _owner()
    for _ in range(2):
        deadlines.carry_out(owner, deadlines.preview(owner, data).entries)


def _on_disk(read: Callable[[Path], object], data: bytes) -> object:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "file")).write_bytes(data)
        return read(path)


def companies(data: bytes) -> Any:
    return _on_disk(lambda path: importer.import_file(_owner().user_id, path, "file", NOW.replace(tzinfo=ZONE)), data)


def _workbook(data: bytes) -> object:
    return _on_disk(lambda path: workbook.write_out(path, path.parent, limits.MAX_WORKBOOK), data)


def _threads(data: bytes) -> None:
    for found in contents.handed_over(data, 64 * 10**6).conversations:
        if found.refusal:
            raise found.refusal
        reading.read(found.document, [])


def _config(source: str, text: str) -> object:
    return config.read_servers(config.parse(text, source), {"HOME": "/home/mei", "KEY": "k"}, Path(), source)


def _state(text: str) -> object:
    check_typed_json(text)
    try:
        edits = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return edited_state(initial_state([]), edits, [], 1) if isinstance(edits, dict) else None


def _page(text: str) -> str:
    return pages.passage(pages.plain(text), "奨学金の募集 apply", 500)


_chat_file = partial(formats.parse, "file")
_CELL = '<sheetData><row><c t="s"><v>0</v></c><c s="0"><v>1</v></c></row></sheetData>'
TARGETS = {
    "calendar": Target(SAMPLES["calendar"], 4000, _calendar),
    "calendar, stored": Target(SAMPLES["calendar"], 2000, _import_twice),
    "manaba": Target(SAMPLES["manaba"], 3000, _calendar),
    "manaba, a cell a line": Target(SAMPLES["manaba_by_lines"], 3000, _calendar),
    "manaba, stored": Target(SAMPLES["manaba"], 3000, _import_twice),
    "companies": Target(SAMPLES["companies"], 1500, companies),
    "applications": Target(SAMPLES["applications"], 2000, lambda data: applications.preview(_owner(), data)),
    "xlsx sheet": Target(SAMPLES["sheet"], 20_000, _workbook, lambda text: containers.xlsx(text, "<si><t>a</t></si>")),
    "xlsx strings": Target(SAMPLES["strings"], 20_000, _workbook, partial(containers.xlsx, _CELL)),
    "xlsx styles": Target(SAMPLES["styles"], 10_000, _workbook, partial(containers.xlsx, _CELL, "<si><t>a</t></si>")),
    "ChatGPT and Claude": Target(SAMPLES["chatgpt"], 20_000, _threads),
    "other apps": Target(SAMPLES["other_apps"], 20_000, _threads),
    "mail": Target(SAMPLES["mail"], 20_000, _chat_file),
    "html": Target(SAMPLES["html"], 20_000, _chat_file),
    "text": Target(SAMPLES["text"], 20_000, _chat_file),
    "docx": Target(SAMPLES["docx"], 30_000, _chat_file, containers.docx),
    "pdf": Target(SAMPLES["pdf"], 10_000, _chat_file, containers.pdf),
    "web page": Target(SAMPLES["page"], 20_000, _page, str),
    "config, JSON": Target(SAMPLES["json"], 5000, partial(_config, "mcp.json"), str),
    # Ten times this is still read in this process. A longer one goes to the worker, with the same parser.
    "config, JSON5": Target(SAMPLES["json5"], 350, partial(_config, "mcp.json"), str),
    "config, TOML": Target(SAMPLES["toml"], 350, partial(_config, "mcp.toml"), str),
    "eval": Target(SAMPLES["yaml"], 3000, partial(eval_format.parse, source="eval.yaml"), str),
    "state": Target(SAMPLES["state"], 20_000, _state, str),
}
