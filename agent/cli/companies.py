"""`madoguchi companies`: import, download, list and remove figures on employers."""

import argparse
import asyncio
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from ..errors import BadInput
from ..settings import LOCAL_USER, Settings
from ..skills.companies import tools
from ..skills.companies.inbox import handed_in
from ..tools.contract import Result, Tool


class Call(Protocol):
    async def __call__(self, tool: Tool[Result], /, **values: Any) -> Result: ...


Command = Callable[[Call, Settings, argparse.Namespace], Awaitable[None]]


def register(commands: Any) -> None:
    parser = commands.add_parser("companies", help="import or download figures on employers")
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def add(name: str, command: Command, help: str) -> argparse.ArgumentParser:
        action: argparse.ArgumentParser = actions.add_parser(name, help=help)
        action.add_argument("--user-id", default=LOCAL_USER, help="whose figures (default: local)")
        action.set_defaults(run=partial(_run, command))
        return action

    importing = add("import", _import, "import official ZIPs and CSVs, or your own CSV or xlsx")
    importing.add_argument("files", metavar="FILE", nargs="+", type=lambda text: Path(text).expanduser())
    importing.add_argument("--shared", action="store_true", help="show an official file's figures to every user")
    downloading = add("download", _download, "download official figures for every user")
    downloading.add_argument("source", nargs="?", choices=["positivedb", "edinet"], default="positivedb")
    downloading.add_argument("companies", metavar="COMPANY", nargs="*", help="for edinet (default: all listed)")
    add("status", _status, "list what is loaded")
    removing = add("remove", _remove, "remove what you loaded from one source")
    removing.add_argument("source", help="as `status` names it, or `own` for your remarks and sheets")
    removing.add_argument("company", nargs="?", help="only this employer's")


def _run(command: Command, arguments: argparse.Namespace) -> None:
    # Our tool server alone, without graph or models: a large import has to fit in little memory.
    from ..tools import Toolbox
    from ..tools.catalog import Catalog, Listing
    from ..tools.own import OWN

    class OwnServerOnly(Catalog):
        def load(self) -> Listing:
            return Listing(servers={OWN: super().load().servers[OWN]})

    settings = Settings.load()
    toolbox = Toolbox(settings)
    toolbox.catalog = OwnServerOnly(settings)

    async def call(tool: Tool[Result], /, **values: Any) -> Result:
        result = await toolbox.call(
            tool.name, values, user_id=arguments.user_id, timezone=settings.timezone, timeout=300
        )
        return tool.result.model_validate(result.checked())

    async def session() -> None:
        await toolbox.start()
        try:
            await command(call, settings, arguments)
        finally:
            await toolbox.close()

    asyncio.run(session())


async def _import(call: Call, settings: Settings, arguments: argparse.Namespace) -> None:
    failures = []
    for path in arguments.files:
        try:
            with handed_in(settings.home, path.name, path) as ticket:
                await _follow(call, await call(tools.IMPORT_COMPANY_FILE, ticket=ticket, shared=arguments.shared))
        except BadInput as error:
            failures.append(str(error))
    if failures:
        raise BadInput("\n".join(failures))


async def _download(call: Call, _settings: Settings, arguments: argparse.Namespace) -> None:
    await _follow(call, await call(tools.DOWNLOAD_COMPANY_DATA, source=arguments.source, companies=arguments.companies))


async def _follow(call: Call, job: tools.Job) -> None:
    terminal = sys.stderr.isatty()
    while job.status == "running":
        if terminal:
            print(f"\r\033[K{job.title}: {job.step} {job.fraction:.0%}", end="", file=sys.stderr, flush=True)
        job = await call(tools.COMPANY_JOB, id=job.id, wait_seconds=0.5)
    if terminal:
        print("\r\033[K", end="", file=sys.stderr, flush=True)
    if job.status != "done" or not job.report:
        raise BadInput(f"{job.title}: {job.error or 'cancelled'}")
    report = job.report
    skipped = sum(entry.rows for entry in report.skipped)
    changed = f"{report.changed:,} records added or updated" if report.changed else "Nothing changed"
    title = f"{job.title} ({', '.join(report.sources)})"
    lines = [f"{title}: {report.taken:,} rows taken, {skipped:,} skipped. {changed}."]
    for entry in report.skipped:
        lines += [f"  {entry.rows:,} skipped: {entry.explanation}", *(f"    {e}" for e in entry.examples)]
    if report.withheld:
        lines += [f"  {report.withheld:,} values withheld", *(f"    {e}" for e in report.withheld_examples)]
    for line in [*lines, *(f"  {note}" for note in report.notes)]:
        print("".join(filter(str.isprintable, line)))  # A file's cells must not steer the terminal.


async def _status(call: Call, _settings: Settings, _arguments: argparse.Namespace) -> None:
    status = await call(tools.COMPANY_DATA_STATUS)
    print(f"{'EDINET code list':20}{status.listed_companies:>8,} companies  {status.list_date:10}  built in")
    for load in status.loads:
        whose = "shared" if load.shared else "yours"
        print(f"{load.source:20}{load.employers:>8,} companies  {load.newest:10}  {whose}: {load.origin}")


async def _remove(call: Call, _settings: Settings, arguments: argparse.Namespace) -> None:
    removed = await call(tools.FORGET_COMPANY_FIGURES, source=arguments.source, name=arguments.company)
    print(f"{removed.records:,} records removed.")
