import contextlib
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.errors import ConfigError
from agent.settings import ROOT, Settings
from agent.tools.catalog import Catalog
from agent.tools.config import parse, read_config, read_servers
from agent.tools.names import prefix, qualified

ENV = {"TOKEN": "s3cret-value", "NOTES": "/srv/notes", "EMPTY": "", "HOST": "tools.school.test"}
URL = "https://school.test/mcp"
RUN = {"command": "run"}
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def read(document):
    return read_servers(document, ENV, Path("/project/.vscode"), "test")


def one(entry, **document):
    config = read({"mcpServers": {"s": entry}, **document})
    assert config.problems == {}
    return config.servers["s"]


@pytest.mark.parametrize(
    "document",
    [
        {"mcpServers": {"s": RUN}, "theme": "dark"},
        {"servers": {"s": RUN}, "inputs": []},
        {"mcp": {"servers": {"s": RUN}, "inputs": []}},
        {"mcp.servers": {"s": RUN}},
        {"context_servers": {"s": {"source": "custom", "command": {"path": "run", "args": []}}}},
        {"mcp": {"s": {"type": "local", "command": ["run"]}}},
        {"projects": {"/a": {"mcpServers": {"s": RUN}}, "/b": {}}, "mcpServers": {}},
        {"customizations": {"vscode": {"mcp": {"servers": {"s": RUN}}}}},
        {"mcpServers": [{"name": "s", "transport": {"type": "stdio", **RUN}}]},
        {"s": RUN},
    ],
)
def test_servers_are_found_where_each_client_keeps_them(document):
    config = read(document)
    assert ({name: s.command for name, s in config.servers.items()}, config.problems) == ({"s": "run"}, {})


@pytest.mark.parametrize(
    ("entry", "transport"),
    [
        *(({"type": t, "url": URL}, "http") for t in ("streamableHttp", "streamable_http", "HTTP", "remote")),
        ({"transportType": "sse", "url": URL}, "sse"),
        ({"httpUrl": "https://school.test/sse"}, "http"),
        ({"serverUrl": "https://school.test/sse/?x=1"}, "sse"),
        ({"url": "https://school.test/classes"}, "http"),
        ({"command": "bridge", "args": ["https://school.test/sse"], "url": None}, "stdio"),
    ],
)
def test_transports(entry, transport):
    assert one(entry).transport == transport


@pytest.mark.parametrize("off", [{"disabled": True}, {"enabled": False}, {"disabled": "true"}, {"isActive": False}])
def test_disabled(off):
    assert not one(RUN | off).enabled and one(RUN | {"disabled": "false", "disabledTools": ["x"]}).enabled


@pytest.mark.parametrize(
    ("written", "value", "unresolved"),
    [
        *((w, "s3cret-value", ()) for w in ("${TOKEN}", "${env:TOKEN}", "{env:TOKEN}", "$TOKEN", "%TOKEN%")),
        ("${input:token}", "s3cret-value", ()),
        ("${input:region}", "kansai", ()),
        ("${NONE:-a:b}/${EMPTY:-c}/${NOTES:-d}", "a:b/c//srv/notes", ()),
        ("${workspaceFolder}${/}x", "/project/x", ()),
        ("pa$word%20%AB%", "pa$word%20%AB%", ()),
        ("${env:NONE}", "${env:NONE}", ("NONE",)),
        ("$NONE", "$NONE", ("NONE",)),
        ("${input:api-key}", "${input:api-key}", ("input:api-key",)),
        (8080, "8080", ()),
        (True, "true", ()),
    ],
)
def test_variables(written, value, unresolved):
    server = one(RUN | {"env": {"V": written}}, inputs=[{"id": "region", "default": "kansai"}, {"id": "api-key"}])
    assert (server.env["V"], server.unresolved) == (value, unresolved)


def test_a_command_line_is_split_and_a_path_is_not():
    assert one({"command": 'npx -y pkg "My Notes"'}).args == ("-y", "pkg", "My Notes")
    assert one({"command": r"C:\Program Files\nodejs\node.exe"}).args == ()
    assert one({"command": "/My Apps/run", "args": []}).command == "/My Apps/run"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("run", "must be an object"),
        ({}, '"command" or a "url"'),
        ({"type": "stdio", "url": URL}, 'needs a "command"'),
        ({"type": "sse"}, 'needs a "url"'),
        ({"type": "websocket", "url": "ws://x"}, "'websocket' is not supported"),
        ({"url": "school.test/mcp"}, "http://"),
        ({"url": "http://school.test:port"}, "http://"),
        (RUN | {"args": "-y pkg"}, "must be a list"),
        (RUN | {"env": ["A=1"]}, '"env" must be an object'),
        ({"url": URL, "headers": {"X-Key": "a\r\nb"}}, "line break"),
    ],
)
def test_a_bad_entry_is_named_and_the_rest_load(entry, cause):
    config = read({"mcpServers": {"bad": entry, "good": RUN}})
    assert list(config.servers) == ["good"] and cause in config.problems["bad"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932"])
def test_encodings_comments_and_trailing_commas(tmp_path, encoding):
    text = '// 設定\r\n{"servers": {/* a */ "メモ": {"url": "https://school.test//mcp",},},}'
    (path := tmp_path / "mcp.json").write_bytes(text.encode(encoding))
    assert read_config(path, {}).servers["メモ"].url == "https://school.test//mcp"


def test_toml_and_env_files(tmp_path):
    (tmp_path / ".env").write_text("A=1\nB=2")
    (path := tmp_path / "config.toml").write_text(
        f'[mcp_servers.a]\nurl = "{URL}"\nbearer_token_env_var = "TOKEN"\n'
        '[mcp_servers.b]\ncommand = "run"\nenvFile = ".env"\nenv = { B = "3" }'
    )
    a, b = read_config(path, ENV).servers.values()
    assert (a.headers, b.env) == ({"Authorization": "Bearer s3cret-value"}, {"A": "1", "B": "3"})


def test_empty_and_broken_files():
    assert parse("", "f") == parse("// nothing yet\n", "f") == {}
    assert parse(r'{"a": "C:\Users\new", "b": "C:\\ok"}', "f") == {"a": r"C:\Users\new", "b": r"C:\ok"}
    assert parse('```json\n{"a": {}}\n```', "f") == parse('"a": {},', "f") == {"a": {}}
    with pytest.raises(ConfigError, match="f has a syntax error at line 2") as error:
        parse('{"a": 1,\n "key": hunter2}', "f")
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    "entry",
    [
        RUN | {"env": {"ANY": "hunter2"}},
        RUN | {"args": ["--api-key", "hunter2"]},
        RUN | {"args": ["--token=hunter2"]},
        RUN | {"args": ["-e", "GITHUB_PAT=hunter2"]},
        RUN | {"args": ["--header", "X-Team: hunter2"]},
        RUN | {"args": ["Authorization:Bearer hunter2"]},
        RUN | {"args": ["--config", '{"apiKey":"hunter2"}']},
        RUN | {"args": ["-c", "serve --password hunter2"]},
        RUN | {"args": ["postgresql://me:hunter2@db/school"]},
        RUN | {"args": ["ghp_hunter2hunter2"]},
        RUN | {"args": ["${TOKEN}", "${NONE_KEY:-hunter2}"]},
        {"url": "https://school.test/mcp?apiKey=hunter2&x=1"},
        {"url": "https://me:hunter2@school.test/mcp"},
        {"url": "https://school.test/s/hunter2AbCdEf0123456789xyz/mcp"},
        {"url": "https://school.test/${TOKEN}/mcp", "headers": {"X-Team": "hunter2"}},
    ],
)
def test_secrets_are_masked(entry):
    server = one(entry)
    assert not re.search("hunter2|s3cret", json.dumps(server.describe()) + repr(server))


def test_what_is_not_secret_stays_readable():
    args = ["-y", "@modelcontextprotocol/server-filesystem@2026.8.31", "${NOTES}", "postgresql://school@db/x"]
    server = one(RUN | {"args": args, "env": {"MODE": "production", "ROOT": "/home/me/documents"}})
    assert server.describe()["args"] == [*args[:2], "/srv/notes", args[3]] and server.secrets() == []
    assert one({"url": "https://${HOST}/mcp?v=2"}).describe()["url"] == "https://tools.school.test/mcp?v=2"


def test_where_the_config_is_looked_for(tmp_path):
    catalog = Catalog(Settings({"MADOGUCHI_HOME": str(tmp_path)}))
    assert catalog.path == ROOT / "mcp_config.json"
    (tmp_path / "mcp_config.json").write_text(json.dumps({"mcpServers": {"s": RUN, "madoguchi": RUN}}))
    servers = catalog.load().servers
    assert list(servers) == ["madoguchi", "s"] and servers["madoguchi"].args[-1] == "mcp_server"
    missing = Catalog(Settings({"MADOGUCHI_HOME": str(tmp_path), "MADOGUCHI_MCP_CONFIG": "none.json"})).load()
    assert list(missing.servers) == ["madoguchi"] and "none.json" in missing.unreadable[0]


KEYS = "command args env url httpUrl type transport headers cwd disabled auth path tools mcp servers projects inputs"
WORDS = st.sampled_from(["", " ", "sse", "stdio", URL, "http://[", "${A}", "~", "a 'b", '"" x', "\0", "{file:\0}"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=8,
)


@seeded
@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=5))
def test_any_entry_is_loaded_or_named(entry):
    config = read({"mcpServers": {"any": entry, "good": RUN}})
    assert {*config.servers, *config.problems} == {"any", "good"}
    json.dumps([server.describe() for server in config.servers.values()])
    with contextlib.suppress(ConfigError):
        read(entry)


NAMES = st.text(min_size=1, max_size=80) | st.text("a_-. ", min_size=1, max_size=4)


@seeded
@given(st.sets(st.tuples(NAMES, NAMES), min_size=2, max_size=8))
def test_tool_names_are_valid_and_never_shared(pairs):
    names = {qualified(server, tool): server for server, tool in pairs}
    assert len(names) == len(pairs)
    for name, server in names.items():
        assert re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", name)
        assert {other for other, _ in pairs if name.startswith(prefix(other))} == {server}


def test_plain_names_stay_as_they_are():
    assert qualified("brave-search", "web_search") == "brave-search__web_search"
