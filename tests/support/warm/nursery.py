"""Imports the large libraries once, and forks each app, command and tool server that the tests start.

Those imports are most of a start. Our own modules are not among them, so each fork loads them in its own environment.
"""

import gc
import importlib
import json
import os
import runpy
import signal
import socket
import sys
import threading
from contextlib import suppress

# None of these may keep, at import, a setting that a test changes. huggingface_hub does.
LIBRARIES = (
    "alembic.command fastapi fastapi.openapi.utils fastmcp.server.server icalendar langchain_mcp_adapters.client "
    "langchain_openai langgraph.graph markdown_it numpy openai.resources.chat openpyxl pandas "
    "sqlalchemy.dialects.postgresql sqlalchemy.dialects.sqlite streamlit.web.cli uvicorn"
)


def next_caller(address):
    """Returns only in a child, with that child's connection."""
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(address)
    listener.listen(16)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        line, _ = listener.accept()
        if not os.fork():
            listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return line
        line.close()


def watch(line, fork):
    """Tells the stand-in how the fork ended, and kills the fork if the stand-in is killed."""

    def follow():
        with suppress(OSError):
            line.recv(1)
        os.kill(fork, signal.SIGKILL)

    threading.Thread(target=follow, daemon=True).start()
    with suppress(OSError):
        line.sendall(b"%d\n" % fork)
        line.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]))
    os._exit(0)


def become(order, streams):
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(order["cwd"])
    os.environ.clear()
    os.environ.update(order["env"])
    sys.argv, sys.path[:] = order["argv"], order["path"]
    vars(sys).update(order["python"])
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


def main(address):
    gc.set_threshold(50_000)
    for name in LIBRARIES.split():
        importlib.import_module(name)
    gc.freeze()
    line = next_caller(address)
    _, streams, _, _ = socket.recv_fds(line, 1, 3)
    with line.makefile() as lines:
        order = json.loads(lines.readline())
    if fork := os.fork():
        watch(line, fork)
    line.close()
    become(order, streams)


if __name__ == "__main__":
    main(sys.argv[1])
