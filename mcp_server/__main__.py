"""`python -m mcp_server` serves the tools over stdio, or with `--http` over streamable HTTP."""

import argparse
import logging
import os
import sys
import threading
import time

from agent.plugins.problems import cause_of

MIN_TOKEN_LENGTH = 8


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m mcp_server", description="Madoguchi's tools, for any MCP client.")
    parser.add_argument("--http", action="store_true", help="serve at /mcp; clients send MADOGUCHI_MCP_TOKEN")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8765)
    options = parser.parse_args()
    # httpx logs every address, which can hold a key. FastMCP's warnings quote arguments, so they are off too.
    for name in ("httpx", "httpcore"):
        logging.getLogger(name).setLevel(logging.WARNING)
    try:
        _serve(options, parser)
    except Exception as error:  # the app shows our last line as the cause
        sys.exit(f"Error: the tool server cannot start. {cause_of(error)}")


def _serve(options: argparse.Namespace, parser: argparse.ArgumentParser) -> None:
    from .config import setting
    from .server import BearerToken, build_server

    if not options.http:
        # With PYTHONUNBUFFERED, a signal in the middle of a long answer would lose the rest of it.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False)
        threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
        build_server().run(show_banner=False, log_level="ERROR")
        return
    token = setting("MADOGUCHI_MCP_TOKEN") or setting("MADOGUCHI_API_TOKEN")
    if len(token) < MIN_TOKEN_LENGTH or not token.isascii():
        parser.error(
            f"--http needs a Bearer token of at least {MIN_TOKEN_LENGTH} ASCII characters in MADOGUCHI_MCP_TOKEN. "
            'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'
        )
    if not 0 < options.port < 65536:
        parser.error("--port must be between 1 and 65535.")
    print(f"Serving MCP at http://{options.host}:{options.port}/mcp", flush=True)
    server = build_server(BearerToken(token))
    server.run("http", show_banner=False, host=options.host, port=options.port, log_level="ERROR")


def _end_with_parent(parent: int) -> None:
    """For a client other than the app. A closed stdin ends the server too, but only once its tools have returned."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(0)


if __name__ == "__main__":
    main()
