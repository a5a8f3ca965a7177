"""Our server's answer arrives whole, whatever interrupts its writing."""

import json
import subprocess
import sys

import psutil

from tests.support.app import ROOT, environment, eventually

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


def test_a_pause_in_the_middle_of_a_long_answer_loses_nothing(tmp_path):
    command, env = [sys.executable, "-m", "mcp_server"], environment(tmp_path, PYTHONUNBUFFERED=1)
    with subprocess.Popen(command, cwd=ROOT, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method, **rest):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", "method": method, **rest}).encode() + b"\n")
            server.stdin.flush()

        send("initialize", id=1, params=HELLO)
        server.stdout.readline()
        send("notifications/initialized")
        send("tools/call", id=2, params={"name": "find_dates", "arguments": {"text": "1月10日に提出。" * 1000}})
        server.stdout.peek(1)  # it has begun, and the rest does not fit the pipe
        process = psutil.Process(server.pid)
        process.suspend()
        eventually(lambda: process.status() == psutil.STATUS_STOPPED)
        process.resume()
        send("ping", id=3)
        assert len(json.loads(server.stdout.readline())["result"]["structuredContent"]["mentions"]) == 1000
