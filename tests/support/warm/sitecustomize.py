"""Python runs this at its start. `python -m` one of our programs then stands in for a fork that nursery.py makes."""

import os
import sys

PROGRAMS = ("streamlit", "mcp_server", "agent", "agent.evals.checkup_worker", "tests.support.doomed")


def stand_in(address, module, arguments):
    """Hands over the streams, passes signals on, and ends as the fork does. Returns if the nursery is not ready."""
    import json
    import signal
    import socket

    line = socket.socket(socket.AF_UNIX)
    if line.connect_ex(address):
        return
    path = sys.path if sys.flags.safe_path else [os.getcwd(), *sys.path]  # noqa: PTH109 pathlib is slow to import
    socket.send_fds(line, [b"\n"], [0, 1, 2])
    order = {"argv": [module, *arguments], "path": path, "cwd": os.getcwd(), "env": dict(os.environ)}  # noqa: PTH109
    order["python"] = {name: getattr(sys, name) for name in ("executable", "prefix", "exec_prefix")}
    line.sendall(json.dumps(order).encode() + b"\n")
    answers = line.makefile()
    fork = int(answers.readline())
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda number, _: os.kill(fork, number))
    os._exit(int(answers.readline() or 1))


match [word for word in sys.orig_argv[1:] if word != "-P"]:
    # A test's own environment may borrow the nursery's libraries.
    case ["-m", module, *arguments] if module in PROGRAMS and os.getenv("PYTHON_NURSERY_SITE") in sys.path:
        stand_in(os.environ["PYTHON_NURSERY"], module, arguments)
