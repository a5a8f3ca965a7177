"""The wheel, outside the checkout: as the app, as a library, and with skills added to it."""

import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from playwright.sync_api import expect

from benchmarks import wheels
from tests.plugins.conftest import Site, skill
from tests.support.app import ROOT, environment
from tests.support.browser import say, turn

LAUNDRY = """
from ..phrase import Phrase
from ..skill import Reply, Skill, StateKey


async def run(turn):
    loads = [*turn.state["laundry_loads"], {"request": turn.text}][-10:]
    text = Phrase("洗濯機を予約しました。", "The washer is booked.", "已预约洗衣机。")
    return Reply(text, {"machine": "B-2", "minutes": 40}, state={"laundry_loads": loads})


SKILL = Skill(
    intent="laundry.book",
    title=Phrase("洗濯", "Laundry", "洗衣"),
    when="Booking a washing machine in the dormitory.",
    examples=["洗濯機を予約したい", "寮の洗濯機は空いてる？", "Book a washing machine", "帮我预约洗衣机"],
    run=run,
    state=[StateKey("laundry_loads", Phrase("洗濯", "Laundry loads", "洗衣"), show=["request"])],
)
"""
CLUMSY = "from madoguchi import Card; CARD = Card(['clumsy'], lambda data, key: data['nothing'])"
PROGRAM = """
import sys

path = list(sys.path)
from madoguchi import *

with Assistant() as assistant:
    outcome = assistant.chat("local", sys.argv[1])
    assert isinstance(outcome, Outcome) and assistant.health()["plugin_problems"] == []
import agent, mcp_server, pages

assert agent.MINE and mcp_server.MINE and pages.MINE and sys.path == path and "streamlit" not in sys.modules
print(outcome.intent)
"""


def install(source, folder):
    """Into a new environment that borrows this one's dependencies. Returns its `bin` and its `site-packages`."""
    venv.create(folder)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    add(folder / "bin", source)
    return folder / "bin", packages


def pip(programs, *arguments):
    subprocess.run([programs / "python", "-m", "pip", "--quiet", *arguments], check=True, cwd=programs)


def add(programs, source):
    pip(programs, "install", "--no-deps", "--no-build-isolation", "--no-compile", source)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_runs_the_same_app_and_takes_a_new_skill_as_one_file(wheel, tmp_path, start_app, page):
    programs, packages = install(wheel, tmp_path / "venv")
    assert not (packages / "agent").exists()
    (packages / "madoguchi" / "agent" / "skills" / "laundry.py").write_text(LAUNDRY, "utf-8")

    app = start_app([programs / "madoguchi"])
    page.goto(app.url)
    expect(page.get_by_role("button", name="New thread")).to_have_css("background-color", "rgb(47, 79, 150)")
    expect(say(page, "明日までにレポート")).to_contain_text("レポート")
    reply = say(page, "洗濯機を予約してください")
    expect(reply).to_contain_text("The washer is booked.")
    expect(reply.locator(".mg-card")).to_contain_text("B-2")
    page.reload()
    expect(page.locator('.mg-state section[data-key="laundry_loads"]')).to_contain_text("洗濯機を予約してください")
    assert app.chat("今日は楽しかったです")["type"] == "talk"


@pytest.mark.timeout(900)  # three installs and five starts
def test_the_example_plug_in_is_installed_used_and_removed(wheel, tmp_path, start_app, page):
    programs, packages = install(wheel, tmp_path / "venv")
    add(programs, ROOT / "examples" / "hours")
    others = Site(packages)
    others.add("broken", {"skill.py": "import no_such_library", "card.py": "CARD = '<b>'", "tools.py": "1 / 0"})
    others.add("clumsy", {"skill.py": skill("clumsy", run="return Reply('はい', {'seat': 'A-7'})"), "card.py": CLUMSY})
    app = start_app([programs / "madoguchi"])
    assert {each["part"] for each in app.api.get("/health").json()["plugin_problems"]} >= {"skill", "card"}
    page.goto(app.url)
    say(page, "I worked 7.5 hours yesterday")
    reply = say(page, "今日バイト5時間")
    expect(reply).to_contain_text("Last seven days: 12.5 / 28 h")
    expect(reply.locator(".mg-table tbody tr")).to_have_count(2)
    expect(page.locator('.mg-state section[data-key="shifts"]')).to_contain_text("7.5")
    expect(say(page, "clumsy").locator(".mg-card")).to_contain_text("A-7")
    expect(say(page, "今日はバイトが6時間で疲れた")).to_contain_text("Shall I record 6 h")
    thread = page.url
    page.goto(f"{app.url}/settings")
    causes = ["No module named 'no_such_library'", "CARD must be", "raised KeyError", "division by zero"]
    expect(page.locator(".st-key-settings-plugins .mg-alert")).to_contain_text(causes)
    assert [app.log.count(cause) for cause in causes] == [1, 1, 1, 1]

    app.stop()
    pip(programs, "uninstall", "--yes", "madoguchi-hours")
    app.start()
    page.goto(thread)
    expect(turn(page, 2).locator(".mg-card")).to_contain_text("12.5")
    expect(say(page, "来週の水曜17時までにレポート")).to_contain_text("レポート")
    app.stop()

    def command(home, *arguments):
        run = subprocess.run(
            [programs / "madoguchi", *arguments], env=environment(home), capture_output=True, text=True
        )
        assert run.returncode == 0, run.stderr
        return run.stdout

    command(app.folder / "home", "backup", tmp_path / "all.zip")
    assert "madoguchi_hours" in command(tmp_path / "elsewhere", "restore", tmp_path / "all.zip")
    add(programs, ROOT / "examples" / "hours")
    assert "12.5時間" in command(tmp_path / "elsewhere", "ask", "今週あと何時間バイトできる？")


def test_it_is_a_library_beside_a_programs_own_agent(wheel, tmp_path):
    programs, _ = install(wheel, tmp_path / "venv")
    add(programs, ROOT / "examples" / "hours")
    for name in ("agent", "pages", "mcp_server"):
        (tmp_path / f"{name}.py").write_text("MINE = True")
    (tmp_path / "app.py").write_text(PROGRAM, "utf-8")

    def run(*command, **env):
        done = subprocess.run(command, cwd=tmp_path, env=environment(tmp_path, **env), capture_output=True, text=True)
        return done.stdout + done.stderr * (done.returncode != 0)

    assert run(programs / "python", "app.py", "今日バイト5時間") == "work.hours\n"
    assert run(sys.executable, "app.py", "明日までにレポート", PYTHONPATH=ROOT) == "kadai.reminder\n"
    (tmp_path / "typed.py").write_text("from madoguchi import Phrase\nPhrase(1, '', '')")
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nfollow_imports = skip\n[mypy-madoguchi,madoguchi.agent.phrase]\nfollow_imports = silent"
    )
    assert 'to "Phrase" has incompatible type' in run(programs / "python", "-m", "mypy", "typed.py")


def test_it_installs_from_a_git_url(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    programs, _ = install(f"git+{ROOT.as_uri()}", tmp_path / "venv")
    command = [programs / "madoguchi", "ask", "--json", "明日までにレポート"]
    run = subprocess.run(command, cwd=tmp_path, env=environment(tmp_path), capture_output=True, text=True)
    assert '"type": "kadai.reminder"' in run.stdout, run.stderr


def test_a_fresh_install_gets_exactly_the_versions_that_are_tested():
    def pins(name):
        lines = [line for line in wheels.pins(ROOT / name) if line.name != "pip"]  # pip stands there as a guard
        assert all(re.fullmatch(r"==[\w.]+", str(line.specifier)) for line in lines)
        return {(line.name, str(line.specifier)[2:]) for line in lines}

    pinned = pins("requirements.txt")
    assert pinned <= pins("requirements-dev.txt")
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        versions = [version for name, version in pinned if name == canonicalize_name(wanted.name)]
        assert any(version in wanted.specifier for version in versions), wanted
