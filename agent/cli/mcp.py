"""`madoguchi mcp list` and `madoguchi mcp serve`."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from ..errors import ConfigError
from ..settings import Settings


def register(commands: Any) -> None:
    mcp = commands.add_parser("mcp", help="list MCP servers, or serve our tools to another client")
    actions = mcp.add_subparsers(required=True, metavar="ACTION")

    listing = actions.add_parser("list", help="show the configured servers; starts nothing and masks secrets")
    listing.add_argument("--config", type=Path, metavar="FILE", help="this file alone, instead of what the app uses")
    listing.add_argument("--json", action="store_true")
    listing.set_defaults(run=_list)

    serve = actions.add_parser("serve", help="serve Madoguchi's tools over stdio or HTTP")
    serve.add_argument("--http", action="store_true", help="streamable HTTP; clients send MADOGUCHI_MCP_TOKEN")
    serve.add_argument("--host", default="127.0.0.1")
    serve.add_argument("--port", type=int, default=8765)
    serve.set_defaults(run=_serve)


def _list(arguments: argparse.Namespace) -> int:
    from ..tools.catalog import Catalog
    from ..tools.config import Config, read_config
    from ..tools.variables import how_to_set

    settings, config = Settings.load(), Config()
    if arguments.config:
        config = read_config(arguments.config.expanduser(), settings.env)
    else:
        config = listing = Catalog(settings).load()
        if listing.unreadable:
            raise ConfigError(" ".join(listing.unreadable))
    for name, cause in config.problems.items():
        print(f"madoguchi: left out {name!r}. {cause}", file=sys.stderr)
    for name, server in config.servers.items():
        if server.unresolved and server.enabled:
            print(f"madoguchi: {name!r} will not start. {how_to_set(server.unresolved)}", file=sys.stderr)

    if arguments.json:
        described = {name: server.describe() for name, server in config.servers.items()}
        print(json.dumps(described, ensure_ascii="utf" not in sys.stdout.encoding.lower(), indent=2))
    elif not config.servers:
        print("No servers.")
    else:
        width = max(map(len, config.servers))
        for name, server in config.servers.items():
            row = f"{name:{width}}  {server.transport:5}  {'on ' if server.enabled else 'off'}  {server.address()}"
            print(row.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
    return 0


def _serve(arguments: argparse.Namespace) -> int:
    from ..tools.own import COMMAND, server_variables

    settings = Settings.load()
    command = list(COMMAND)
    if arguments.http:
        command += ["--http", "--host", arguments.host, "--port", str(arguments.port)]
    env = {**settings.env, **server_variables(settings)}
    if os.name == "posix":
        os.execve(command[0], command, env)
    return subprocess.call(command, env=env)
