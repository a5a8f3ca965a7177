"""The variables that MCP clients allow in a config file, in each client's spelling."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

_REFERENCE = re.compile(
    r"\$\{(?P<braced>[^{}]+)\}"
    r"|\{(?P<opencode>(?:env|file):[^{}]+)\}"
    r"|\$(?P<bare>[A-Za-z_][A-Za-z0-9_]*)"
    r"|%(?P<windows>[A-Za-z_][A-Za-z0-9_]+)%"
)
_EDITOR_FOLDERS = {".vscode", ".cursor", ".roo", ".gemini", ".zed", ".kiro", ".codex", ".devcontainer"}


class Variables:
    """Expands one server's values, and notes what it used and what had no value."""

    def __init__(self, env: Mapping[str, str], folder: Path, inputs: Mapping[str, str]) -> None:
        self._env, self._folder, self._inputs = env, folder, inputs
        self.workspace = folder.parent if folder.name in _EDITOR_FOLDERS else folder
        self.used: dict[str, str] = {}
        self.unresolved: list[str] = []

    def expand(self, text: str) -> str:
        return _REFERENCE.sub(self._replace, text)

    def _replace(self, match: re.Match[str]) -> str:
        reference = next(group for group in match.groups() if group)
        name, has_default, default = reference.removeprefix("env:").partition(":-")
        if match["braced"] and (place := self._places().get(reference)):
            return place
        value = self._value(name)
        if has_default and not value:
            self.used[name] = default
            return default
        if value is not None:
            self.used[name] = value
            return value
        # `$word` and `%word%` also occur in passwords and addresses, so they count only when they stand alone.
        alone = name.isupper() and match.string in (match[0], f"Bearer {match[0]}")
        if (match["braced"] or match["opencode"] or alone) and name not in self.unresolved:
            self.unresolved.append(name)
        return match[0]

    def _places(self) -> dict[str, str]:
        return {
            **dict.fromkeys(("workspaceFolder", "workspaceRoot", "cwd"), str(self.workspace)),
            **dict.fromkeys(("pathSeparator", "/"), os.sep),
            "workspaceFolderBasename": self.workspace.name,
            "userHome": str(Path.home()),
        }

    def _value(self, name: str) -> str | None:
        kind, _, rest = name.partition(":")
        if kind == "input":
            return self._env.get(_input_variable(rest), self._inputs.get(rest))
        if kind == "file":
            try:
                return (self._folder / Path(rest).expanduser()).read_text("utf-8-sig").strip()
            except (OSError, ValueError, RuntimeError):
                return None
        return self._env.get(name)


def _input_variable(input_id: str) -> str:
    """VS Code asks for an `${input:api-key}`; here it comes from API_KEY."""
    return re.sub(r"\W", "_", input_id).upper()


def how_to_set(names: Sequence[str]) -> str:
    shown = [f"{n} (set {_input_variable(n.removeprefix('input:'))})" if n.startswith("input:") else n for n in names]
    return f"No value for {', '.join(shown)}. Set it in the environment or in .env, then restart the app."
