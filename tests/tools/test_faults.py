"""Other people's servers: faulty lists, results in two forms, their settings, and permissions for their tools."""

import json
import random
import string
import sys
from pathlib import Path

import pytest
from mcp import types

from agent.tools.config import read_servers
from agent.tools.credentials import looks_generated
from agent.tools.results import read_result


def tool(name, **fields):
    return {"name": name, "inputSchema": {"type": "object"}, **fields}


def serving(pages, *more, **entry):
    script = str(Path(__file__).with_name("faulty_server.py"))
    return {"command": sys.executable, "args": [script, json.dumps(pages), *more], **entry}


async def test_a_faulty_entry_or_cursor_costs_no_other_tool(toolbox_with):
    faulty = [None, {"name": 3}, tool("a", inputSchema=None), tool("b", inputSchema={"properties": ["x"]})]
    mended = [tool("bus", annotations="x", description=4), tool("rooms", inputSchema={"properties": None})]
    first = {"tools": [tool("menu")], "nextCursor": "2"}
    lists = {
        "entries": {"": {"tools": [*faulty, tool("menu"), *mended, tool("menu")]}},
        "circle": {"": first, "2": {"tools": [tool("bus")], "nextCursor": "2"}},
        "refused": {"": first},
        "number": {"": first | {"nextCursor": 2}},
        "sound": {"": first, "2": {"tools": [tool("bus")], "nextCursor": ""}},
    }
    toolbox = await toolbox_with({name: serving(pages) for name, pages in lists.items()})
    assert {name: [each.tool for each in toolbox.tools() if each.server == name] for name in lists} == {
        "entries": ["menu", "bus", "rooms"],
        "circle": ["menu", "bus"],
        "refused": ["menu"],
        "number": ["menu"],
        "sound": ["menu", "bus"],
    }
    assert [len(toolbox.faults(name)) for name in lists] == [3, 1, 1, 1, 0]
    assert (await toolbox.call("entries__bus", {}, user_id="mei", timezone="")).text == "bus"


@pytest.mark.parametrize(
    ("text", "structured", "read"),
    [
        ("1 room is free", {"rooms": ["図書館"]}, '1 room is free\n{"rooms": ["図書館"]}'),
        ("", {"result": [1]}, "[1]"),
        ('{ "n": 1 }', {"n": 1}, '{ "n": 1 }'),
        ("a\nb", {"result": ["a", "b"]}, "a\nb"),
        ("the file", {"content": "the file"}, "the file"),
    ],
)
@pytest.mark.parametrize("failed", [False, True])
def test_the_model_reads_text_and_structured_content_once_each(text, structured, read, failed):
    content = [types.TextContent(type="text", text=text)] if text else []
    result = types.CallToolResult(content=content, structuredContent=structured, isError=failed)
    assert read_result("s", "t", result).text == read


def secrets(entry):
    return read_servers({"mcpServers": {"s": entry}}, {}, Path(), "the test").servers["s"].secrets()


def test_only_credentials_are_masked_in_what_a_user_says():
    ordinary = {
        "DEFAULT_CAMPUS": "Hitotsubashi University",
        "AUTHOR": "Natsume Soseki",
        "KEYWORDS": "machine learning",
        "AUTH_MODE": "password",
        "SORT_KEY": "deadline",
        "TZ": "America/New_York",
        "MODEL": "gpt-4o-mini-2024-07-18",
        "TERM": "Economics2027SpringSemester",
        "CONTACT": "mei.chen@school.test",
        "FACULTY": "政治経済学部国際政治経済学科",
    }
    assert secrets({"command": "x", "args": ["--author", "Higuchi Ichiyo"], "env": ordinary}) == []
    assert secrets({"url": "https://a.test/?campus=Keio%20University", "headers": {"X-Site": "Mita Campus 2"}}) == []
    secret = {
        "DB_PASSWORD": "correct horse",
        "githubToken": "abcdefgh",
        "APIKEY": "letmein1",
        "CRM": "x7Kq92LmZp0Rt5",
    }
    assert set(secrets({"command": "x", "env": secret})) == set(secret.values())
    assert "plain-words" in secrets({"command": "x", "env": {"HEADERS": '{"Authorization": "Bearer plain-words"}'}})


@pytest.mark.parametrize("alphabet", [string.ascii_letters + string.digits, "0123456789abcdef"])
def test_a_random_key_is_recognised_under_any_name(alphabet):
    chance = random.Random(1)
    assert [key for _ in range(2000) if not looks_generated(key := "".join(chance.choices(alphabet, k=32)))] == []


def test_always_allow_ends_with_its_server(open_assistant, tmp_path):
    pages, config = {"": {"tools": [tool("menu")]}}, tmp_path / "servers.json"
    names = ("same", "rekeyed", "changed", "gone")

    def write(**servers):
        config.write_text(json.dumps({"mcpServers": servers}))

    def allowed():
        return [name.removesuffix("__menu") for name in assistant.preferences("mei").allowed_tools]

    write(**dict.fromkeys(names, serving(pages, "--token", "first-token")))
    env = {"MADOGUCHI_MCP_CONFIG": config, "MADOGUCHI_MCP_URL": "http://127.0.0.1/mcp"}  # ours stays down: no token
    assistant = open_assistant(**env)
    assistant.run(assistant.toolbox.add({"added": serving(pages)}))
    assistant.save_preferences("mei", allowed_tools=[f"{name}__menu" for name in (*names, "added")])

    config.write_text("{ slip")
    assistant.run(assistant.toolbox.reload())
    assistant.run(assistant.toolbox.remove("added"))
    assistant.run(assistant.toolbox.add({"added": serving(pages)}))
    assert allowed() == list(names)

    assistant.close()
    write(
        same=serving(pages, "--token", "first-token"),
        rekeyed=serving(pages, "--token", "second-token"),
        changed=serving(pages, "--token", "first-token", "--all"),
    )
    assistant = open_assistant(**env)
    assert allowed() == ["same", "rekeyed"]
