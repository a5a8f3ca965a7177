"""Each Python block of the README and the docs is a verbatim part of the example, or is run here."""

import ast
import re
import subprocess
import sys
import textwrap

import pytest

import madoguchi
from tests.support.app import ROOT, environment
from tests.support.endpoint import Answer

from .conftest import skill

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]
EXAMPLE = [file.read_text("utf-8") for file in (ROOT / "examples").rglob("*.py")]
BLOCKS = [
    block
    for page in sorted(PAGES)
    for block in re.findall(r"^```(?:python|py)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    if not any(block in source for source in EXAMPLE)
]
SKILLS = [block for block in BLOCKS if "SKILL = " in block]
IN_A_SKILL = [block for block in BLOCKS if "await " in block and "async def" not in block]
PROGRAMS = [block for block in BLOCKS if block not in SKILLS + IN_A_SKILL]


@pytest.mark.parametrize("block", PROGRAMS, ids=lambda block: block[:30])
def test_a_program_runs(block, tmp_path):
    env = environment(tmp_path, PYTHONPATH=ROOT)
    run = subprocess.run([sys.executable, "-c", block], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert run.returncode == 0 and run.stdout, run.stderr


def test_the_skills_and_the_lines_from_skills_answer(site, open_assistant, endpoint):
    assert SKILLS and IN_A_SKILL
    for number, block in enumerate(SKILLS):
        site.add(f"whole{number}", {"skill.py": block})
    for number, block in enumerate(IN_A_SKILL):
        body = f"INSTRUCTIONS = 'Answer.'\n{textwrap.indent(block, '    ')}    return Reply(outcome.answer)"
        site.add(f"lines{number}", {"skill.py": skill(f"lines{number}", run=body)})
    app = open_assistant(**endpoint.env)
    for number in range(len(SKILLS)):
        declared = sys.modules[f"whole{number}.skill"].SKILL
        outcome = app.chat("ann", declared.examples[0])
        assert (outcome.status, outcome.intent) == ("done", declared.intent)
    endpoint.script = lambda request: Answer("ありました。")
    for number in range(len(IN_A_SKILL)):
        assert app.chat("ann", f"lines{number}").data["text"] == "ありました。"


def test_the_public_names_are_the_documented_ones_and_mypy_sees_each():
    tree = ast.parse((ROOT / "madoguchi" / "__init__.py").read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.module.startswith("agent")]
    assert {node.module: [each.name for each in node.names] for node in imports} == madoguchi._HOMES
    page = (ROOT / "docs" / "plugins.md").read_text("utf-8").partition("## The public API")[2]
    for name in madoguchi.__all__:
        assert re.search(rf"`{name}[`(]", page)
        assert getattr(madoguchi, name).__module__.partition(".")[0] == "agent" or name in vars(madoguchi)


def test_no_command_fetches_the_project_by_its_name():
    sources = [file for folder in ("agent", "mcp_server", "pages") for file in (ROOT / folder).rglob("*.py")]
    fetching = re.compile(r"""(?:pipx? install|uvx|uv add|uv tool install) (?:-\S+ )*["']?madoguchi""")
    assert [file for file in PAGES + sources if fetching.search(file.read_text("utf-8"))] == []


def test_the_architecture_names_every_part_of_the_agent():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    parts = [path.name + "/" * path.is_dir() for path in (ROOT / "agent").iterdir() if path.name[0] not in "_."]
    assert [name for name in parts if f"`{name}`" not in page] == []


def test_every_link_and_source_path_in_the_docs_exists():
    missing = []
    for page in (ROOT / "README.md", ROOT / "CONTRIBUTING.md", *(ROOT / "docs").glob("*.md")):
        text = page.read_text("utf-8")
        linked = [page.parent / target for target in re.findall(r"\]\((?!http)([^)#]+)", text)]
        named = [ROOT / path for path in re.findall(r"`((?:agent|pages|mcp_server|tests|benchmarks)/[\w./-]+)`", text)]
        missing += [f"{page.name}: {path}" for path in (*linked, *named) if not path.exists()]
    assert missing == []
