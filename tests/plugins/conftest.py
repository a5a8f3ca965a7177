"""A folder that stands for site-packages, in this process and in the tool server."""

import importlib
import shutil
import sys
import textwrap

import pytest

from agent.plugins import problems
from tests.storage.conftest import postgres, variables_for  # noqa: F401
from tests.support.app import ROOT

EXAMPLE = ROOT / "examples" / "hours" / "madoguchi_hours"


class Site:
    def __init__(self, folder):
        self.folder, self.packages = folder, set()

    def add(self, name, files, target=None):
        """The package `name`, with an entry point of that name."""
        for path, source in {"__init__.py": "", **files}.items():
            (file := self.folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(textwrap.dedent(source), "utf-8")
        (info := self.folder / f"{name}-1.dist-info").mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[madoguchi.skills]\n{name} = {target or f'{name}.skill'}\n")
        self.packages.add(name)
        self._forget(name)

    def add_example(self):
        files = {str(file.relative_to(EXAMPLE)): file.read_text("utf-8") for file in EXAMPLE.rglob("*.py")}
        self.add(EXAMPLE.name, files)

    def remove(self, name):
        shutil.rmtree(self.folder / name)
        shutil.rmtree(self.folder / f"{name}-1.dist-info")
        self.packages.remove(name)
        self._forget(name)

    def _forget(self, name):
        for module in [module for module in sys.modules if module.partition(".")[0] == name]:
            del sys.modules[module]
        importlib.invalidate_caches()
        importlib.metadata.MetadataPathFinder().invalidate_caches()


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = Site(tmp_path / "site")
    site.folder.mkdir()
    monkeypatch.syspath_prepend(site.folder)
    monkeypatch.setenv("PYTHONPATH", str(site.folder))
    monkeypatch.setattr(problems, "_current", {})
    monkeypatch.setattr(problems, "_logged", set())
    yield site
    for name in list(site.packages):
        site.remove(name)


def skill(intent, more="", run="return Reply('はい')"):
    """A module's source. Its skill takes any message that begins with the intent's name."""
    return f"""
from madoguchi import *

async def run(turn):
    {run}

async def hint(turn):
    return Hint(1, "named") if turn.text.startswith({intent!r}) else None

FIELDS = dict(intent={intent!r}, title=Phrase.same("A skill"), when="Never.", examples=["zzz qqq"], run=run, hint=hint)
SKILL = Skill(**FIELDS | dict({more}))
"""
