"""Makes `__init__.py` the top of the wheel. There `agent` lies inside it, where type checkers must be sent."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PublicApi(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        here = Path(self.root) / "madoguchi"
        runpy.run_path(str(here / "supported.py"))["stop_unless_supported"]()  # before pip fetches any dependency
        self._scratch = tempfile.TemporaryDirectory()
        top = Path(self._scratch.name) / "__init__.py"
        top.write_text((here / top.name).read_text("utf-8").replace("    from agent.", "    from .agent."), "utf-8")
        build_data["force_include"] |= {str(top): top.name, str(here / "py.typed"): "py.typed"}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
