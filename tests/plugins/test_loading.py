"""A plug-in that fails is named with its cause, and the rest run."""

import os
import shutil
import subprocess
import sys

import pytest

import agent.skills
from agent.errors import ToolError
from agent.graph import load_skills
from agent.plugins.problems import problems
from tests.support.app import ROOT, environment, eventually

from .conftest import skill

KEY = "StateKey({!r}, Phrase.same('Key'))"
BROKEN = {
    "import no_such_library": "ModuleNotFoundError: No module named 'no_such_library'",
    "def (": "SyntaxError",
    "raise SystemExit(3)": "SystemExit: 3",
    "x = 1": "bad.skill defines no SKILL",
    "SKILL = 'music'": "not str",
    skill("talk"): "The intent name 'talk' is taken",
    skill("messages"): "The intent name 'messages' is taken",
    skill("a:b"): "`intent` must be a name",
    skill("x", "fallback=True"): "Another skill is the fallback",
    skill("x", f"state=[{KEY.format('kadai_list')}]"): "The state key 'kadai_list' is taken",
    skill("x", f"state=[{KEY.format('context')}]"): "The state key 'context' is taken",
    skill("x", "state=[StateKey('k', Phrase.same('Key'), set)]"): "not JSON serializable",
    skill("x", "state=['k']"): "`state` must be a list of StateKey",
    skill("x", "title='X', examples='one'"): "`title` must be a Phrase; `examples` must be a list",
    skill("x", "run=None"): "`run` must be",
    skill("x", "hide=lambda text: None"): "`hide` must",
    skill("x") + "SKILL = [SKILL, SKILL]": "The intent name 'x' is taken",
}


@pytest.mark.parametrize(("source", "cause"), BROKEN.items(), ids=list(BROKEN.values()))
def test_a_broken_skill_is_named_once_and_displaces_nothing(site, caplog, source, cause):
    ours = load_skills()
    site.add("bad", {"skill.py": source})
    site.add("good", {"skill.py": skill("zz.good")})
    load_skills()
    *kept, added = load_skills()
    assert (kept, added.intent) == (ours, "zz.good")
    (problem,) = problems()
    assert (problem.plugin, problem.part) == ("bad", "skill") and cause in problem.cause
    assert caplog.text.count("The plug-in bad ") == 1


def test_an_entry_point_may_name_a_package_an_attribute_or_several_skills(site, capsys):
    site.add("one", {"__init__.py": skill("zz.1") + "print('hello')"}, "one")
    site.add("two", {"m.py": skill("zz.2") + "ALL = SKILL, Skill(**FIELDS | dict(intent='zz.3'))"}, "two.m:ALL")
    site.add("gone", {}, "nowhere.skill")
    assert [each.intent for each in load_skills()][-3:] == ["zz.1", "zz.2", "zz.3"]
    assert [problem.plugin for problem in problems()] == ["gone"]
    assert capsys.readouterr().out == ""


def test_a_file_among_our_skills_goes_through_the_same_checks(site, monkeypatch):
    ours = load_skills()
    (site.folder / "a_thief.py").write_text(skill("talk"), "utf-8")
    (site.folder / "a_helper.py").write_text("x = 1")
    monkeypatch.setattr(agent.skills, "__path__", [*agent.skills.__path__, str(site.folder)])
    assert load_skills() == ours
    assert [problem.plugin for problem in problems()] == ["a_thief"]


def tools(*names, then=""):
    lines = "".join(f"    server.tool(lambda: {{'from': 'plug-in'}}, name={name!r})\n" for name in names)
    return f"print('noise on stdout')\ndef register(server):\n{lines}    {then or 'pass'}\n"


FAILING_MIGRATION = """
    from alembic import op
    revision, down_revision = "m_1", None
    def upgrade():
        op.execute("CREATE TABLE half_made (x TEXT)")
        op.execute("CREATE TABLE deadlines (x TEXT)")
"""


def test_broken_tools_and_tables_are_named_in_health_and_the_rest_serve(site, open_assistant):
    parts = {
        "exits": {"tools.py": "raise SystemExit('no licence')"},
        "halfway": {"tools.py": tools("half", then="1 / 0")},
        "leaks": {"tools.py": "import os; raise ValueError(os.environ['TAVILY_API_KEY'])"},
        "nameless": {"tools.py": ""},
        "sound": {"tools.py": tools("sound_tool")},
        "tableless": {"tools.py": tools("needs_table"), "migrations/m_1.py": FAILING_MIGRATION},
        "thief": {"tools.py": tools("first", "list_deadlines")},
    }
    for name, files in parts.items():
        site.add(name, {"skill.py": skill(f"zz.{name}"), **files})
    app = open_assistant(TAVILY_API_KEY="tvly-0123456789abcdef")
    assert app.call_tool("ann", "sound_tool") == {"from": "plug-in"}
    assert app.call_tool("ann", "list_deadlines")["deadlines"] == []
    found = {each["plugin"]: (each["part"], each["cause"]) for each in app.health()["plugin_problems"]}
    assert "0123456789" not in found.pop("leaks")[1]
    assert found == {
        "exits": ("tools", "SystemExit: no licence"),
        "halfway": ("tools", "ZeroDivisionError: division by zero"),
        "nameless": ("tools", "nameless.tools defines no register."),
        "tableless": ("migrations", "OperationalError: table deadlines already exists"),
        "thief": ("tools", "The tool name 'list_deadlines' is taken. Give that tool another."),
    }
    assert not {"half", "first", "needs_table"} & {tool.tool for tool in app.toolbox.tools()}
    assert b"half_made" not in b"".join(file.read_bytes() for file in app.settings.home.glob("tools.db*"))


LIST_TOOLS = """
import asyncio, sys
from mcp_server.server import build_server
print(*[tool.name for tool in asyncio.run(build_server().list_tools())], "langgraph" in sys.modules)
"""


def test_the_server_skips_a_utility_package_and_loads_no_graph_for_a_plug_in(site, tmp_path):
    site.add_example()
    shutil.copytree(ROOT / "mcp_server", tmp_path / "mcp_server")
    for name, source in {"utility/__init__.py": "", "more/__init__.py": "", "more/tools.py": tools("extra")}.items():
        (file := tmp_path / "mcp_server" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source)
    env = environment(tmp_path, PYTHONPATH=os.pathsep.join(map(str, (ROOT, site.folder))))
    run = subprocess.run([sys.executable, "-c", LIST_TOOLS], cwd=tmp_path, env=env, capture_output=True, text=True)
    *names, loaded_the_graph = run.stdout.split()
    assert {"list_deadlines", "extra", "record_shift"} <= set(names) and "fault" not in run.stderr
    assert loaded_the_graph == "False"


def test_the_server_finds_our_agent_beside_another(tmp_path):
    (tmp_path / "agent.py").write_text("raise SystemExit('not ours')")
    env = environment(tmp_path, PYTHONPATH=ROOT)
    run = subprocess.run([sys.executable, "-m", "mcp_server"], cwd=tmp_path, env=env, input=b"", capture_output=True)
    assert run.returncode == 0, run.stderr


def test_a_server_that_dies_at_start_says_why(site, open_assistant):
    (site.folder / "sitecustomize.py").write_text("import sys; sys.modules['fastmcp'] = None")
    app = open_assistant()
    cause = eventually(lambda: app.health()["servers"]["madoguchi"]["error"])
    assert "cannot start" in cause and "fastmcp" in cause and "Traceback" not in cause
    error = app.chat("ann", "明日までにレポート").error
    assert error.code == ToolError.code and "fastmcp" in str(error)
