"""`madoguchi backup FILE` and `madoguchi restore FILE`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..settings import Settings

if TYPE_CHECKING:
    from ..storage.backup import Report


def register(commands: Any) -> None:
    backup = commands.add_parser("backup", help="write everyone's data to one file, also while the app runs")
    backup.add_argument("file", metavar="FILE", type=_path)
    backup.set_defaults(run=_back_up)

    restore = commands.add_parser("restore", help="load a backup into the configured database, SQLite or Postgres")
    restore.add_argument("file", metavar="FILE", type=_path)
    restore.add_argument(
        "--replace", action="store_true", help="replace the data that is there, after saving it in the data folder"
    )
    restore.set_defaults(run=_restore)


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _back_up(arguments: argparse.Namespace) -> None:
    from ..storage.backup import back_up

    settings = Settings.load()
    _tell(f"Backed up to {arguments.file}", back_up(settings, arguments.file), settings)


def _restore(arguments: argparse.Namespace) -> None:
    from ..storage.backup import restore

    settings = Settings.load()
    _tell(f"Restored {arguments.file}", restore(settings, arguments.file, arguments.replace), settings)


def _tell(done: str, report: "Report", settings: Settings) -> None:
    rows = report.rows
    print(f"{done} (threads: {rows['threads']:,}, messages: {rows['messages']:,}, rows in all: {rows.total():,}).")
    if report.replaced:
        print(f"What was there before is saved in {report.replaced}.")
    if report.parked:
        print(f"Kept until the plug-in is installed and working: the data of {', '.join(report.parked)}.")
    if report.lost_approvals:
        print(
            f"Tool approvals that will be asked again, their checkpoints being out of reach: {report.lost_approvals}."
        )
    if settings.text("MADOGUCHI_MCP_URL") and not settings.database_url.startswith("postgres"):
        print("MADOGUCHI_MCP_URL is set: if that server has its own data folder, run this command there too.")
