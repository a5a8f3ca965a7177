"""The wheel, run outside the checkout; and a new skill added to it as one file."""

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

from tests.support.app import ROOT, environment
from tests.support.browser import say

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


def install(source, folder):
    """Into a new environment that borrows this one's dependencies. Returns its `bin` and its `site-packages`."""
    venv.create(folder)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [folder / "bin" / "python", "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--no-compile", source], check=True, cwd=folder)
    return folder / "bin", packages


def test_the_wheel_runs_the_same_app_and_takes_a_new_skill_as_one_file(tmp_path, start_app, page):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    programs, packages = install(next(tmp_path.glob("*.whl")), tmp_path / "venv")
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


def test_it_installs_from_a_git_url(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    programs, _ = install(f"git+{ROOT.as_uri()}", tmp_path / "venv")
    command = [programs / "madoguchi", "ask", "--json", "明日までにレポート"]
    run = subprocess.run(command, cwd=tmp_path, env=environment(tmp_path), capture_output=True, text=True)
    assert '"type": "kadai.reminder"' in run.stdout, run.stderr


def test_a_fresh_install_gets_exactly_the_versions_that_are_tested():
    def pins(name):
        lines = [Requirement(line) for line in (ROOT / name).read_text().splitlines()]
        assert all(re.fullmatch(r"==[\w.]+", str(line.specifier)) for line in lines)
        return {(line.name, str(line.specifier)[2:]) for line in lines}

    pinned = pins("requirements.txt")
    assert pinned <= pins("requirements-dev.txt")
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        versions = [version for name, version in pinned if name == canonicalize_name(wanted.name)]
        assert versions and all(version in wanted.specifier for version in versions), wanted
