"""`madoguchi inspect DATABASE`."""

import argparse
import os
import subprocess
import sys
from contextlib import suppress
from typing import Any

from ..errors import ConfigError
from ..settings import ROOT

HANDED_OVER = "_MADOGUCHI_INSPECTED"
"""The variable that takes the database to the page's process, whose command line anyone can list."""


def register(commands: Any) -> None:
    inspect = commands.add_parser("inspect", help="open any LangGraph app's checkpoint database, read-only")
    inspect.add_argument("database", metavar="DATABASE", help="a SqliteSaver file, or a postgresql:// URL")
    inspect.add_argument("--json", action="store_true", help="print every thread and checkpoint, and exit")
    inspect.add_argument("--port", "--server.port", type=int, help="by default the first free one from 8501")
    inspect.add_argument("--server.headless", dest="headless", choices=("true", "false"), help="true opens no browser")
    inspect.add_argument("--server.address", dest="address", default="127.0.0.1", help=argparse.SUPPRESS)
    inspect.set_defaults(run=_inspect)


def _inspect(arguments: argparse.Namespace) -> int:
    from ..foreign import open_source
    from ..foreign.dump import as_json

    source = open_source(arguments.database)
    if not arguments.json:
        return _serve(arguments)
    with suppress(BrokenPipeError):  # reading only the start of a dump is no failure
        sys.stdout.writelines(as_json(source))
    return 0


def _serve(arguments: argparse.Namespace) -> int:
    if arguments.address not in ("127.0.0.1", "localhost"):
        raise ConfigError("inspect has no sign-in, so it listens on 127.0.0.1 alone. From afar, use an SSH tunnel.")
    if not 0 <= (arguments.port or 0) < 2**16:
        raise ConfigError(f"{arguments.port} is no port. Give one from 1 to 65535.")
    chosen = {"STREAMLIT_SERVER_PORT": arguments.port, "STREAMLIT_SERVER_HEADLESS": arguments.headless}
    env = os.environ | {name: str(value) for name, value in chosen.items() if value}
    env[HANDED_OVER] = arguments.database
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), env.get("PYTHONPATH")]))
    # -P: the working folder is often the other app's, with an `agent` of its own.
    command = [sys.executable, "-P", "-m", "pages.database"]
    if os.name == "posix":
        os.execve(sys.executable, command, env)
    return subprocess.call(command, env=env)
