import asyncio
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from agent.settings import ROOT, Settings
from agent.tools import Toolbox

PROBE = str(Path(__file__).with_name("probe_server.py"))


@pytest.fixture
def probe():
    return {"command": sys.executable, "args": [PROBE]}


@pytest.fixture
async def toolbox_with(tmp_path):
    """Starts a Toolbox on these servers. Ours stays down, for want of a token, unless `own` is set."""
    made = []

    async def make(servers, *, own=False, wait=True, **env):
        config = tmp_path / "mcp_config.json"
        config.write_text(servers if isinstance(servers, str) else json.dumps({"mcpServers": servers}), "utf-8")
        base = {"MADOGUCHI_HOME": str(tmp_path / "home"), "MADOGUCHI_WEB": "off", "MADOGUCHI_MCP_CONFIG": str(config)}
        toolbox = Toolbox(Settings({**base, **({} if own else {"MADOGUCHI_MCP_URL": "http://127.0.0.1/mcp"}), **env}))
        made.append(toolbox)
        await toolbox.start()
        if wait:
            await toolbox.ready()
        return toolbox

    yield make
    for toolbox in made:
        await toolbox.close()


@pytest.fixture
def listen(tmp_path):
    """Runs `python ARGS PORT` until the test ends, on the same loopback port each time."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    processes = []

    async def start(*args, **env):
        env = {**os.environ, "MADOGUCHI_HOME": str(tmp_path / "home"), "MADOGUCHI_WEB": "off", **env}
        processes.append(process := subprocess.Popen([sys.executable, *args, str(port)], cwd=ROOT, env=env))
        while process.poll() is None:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    return process
            await asyncio.sleep(0.05)
        raise AssertionError("the server ended before it listened")

    start.url = f"http://127.0.0.1:{port}"
    yield start
    for process in processes:
        process.kill()
        process.wait()
