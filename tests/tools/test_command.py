import json
import sys

from fastmcp import Client
from fastmcp.client.transports import StdioTransport

from agent.cli import main
from agent.settings import ROOT


def test_list_starts_nothing_masks_secrets_and_names_bad_entries(tmp_path, capsys):
    started = tmp_path / "started"
    servers = {
        "メモ": {"command": sys.executable, "args": ["-c", f"open({str(started)!r}, 'w')"], "env": {"K": "hunter2"}},
        "remote": {"url": "https://school.test/sse?token=hunter2", "disabled": True},
        "unset": {"command": "run", "args": ["${NOT_SET_ANYWHERE}"]},
        "bad": {"type": "pigeon"},
    }
    (path := tmp_path / "mcp.json").write_text(json.dumps({"servers": servers}))
    assert main(["mcp", "list", "--config", str(path), "--json"]) == 0
    out, err = capsys.readouterr()
    listed = {name: (server["transport"], server["enabled"]) for name, server in json.loads(out).items()}
    assert listed == {"メモ": ("stdio", True), "remote": ("sse", False), "unset": ("stdio", True)}
    assert "'bad'" in err and "NOT_SET_ANYWHERE" in err

    assert main(["mcp", "list", "--config", str(path)]) == 0
    table = capsys.readouterr().out
    assert "sse?token=***" in table and "hunter2" not in table + out + err and not started.exists()

    assert main(["mcp", "list", "--config", str(tmp_path / "none.json")]) == 1
    assert "none.json" in capsys.readouterr().err


async def test_serve_gives_another_client_typed_tools_with_hints(tmp_path):
    env = {"MADOGUCHI_HOME": str(tmp_path), "MADOGUCHI_WEB": "off", "PYTHONPATH": str(ROOT)}
    command = StdioTransport(sys.executable, ["-m", "agent", "mcp", "serve"], env, str(tmp_path), keep_alive=False)
    async with Client(command) as client:
        tools = await client.list_tools()
    assert "search_spotify_track" in [tool.name for tool in tools]
    for tool in tools:
        assert tool.description and tool.outputSchema and tool.annotations, tool.name
