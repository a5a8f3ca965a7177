"""Madoguchi's public API, for programs and plug-ins. Each name is imported when it is first used."""

import functools
import importlib
import importlib.util
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    import sqlalchemy

    # In the wheel, `wheel_hook.py` makes these relative.
    from agent.assistant import Assistant
    from agent.errors import BadInput, MadoguchiError, ModelError, ToolError
    from agent.phrase import Phrase
    from agent.plugins.card import Card
    from agent.reading.checks import Rewords, Says, Translates
    from agent.reading.envelope import Misread
    from agent.runtime.live import Outcome
    from agent.settings import Settings
    from agent.skill import Hint, Reply, Skill, StateKey, Undo
    from agent.text.answers import is_yes
    from agent.tool_loop import ToolLoop
    from agent.tools.contract import Tool
    from agent.tools.refusal import Refusal
    from agent.turn import Turn

__all__ = [  # noqa: RUF022
    # A program
    "Assistant",
    "Settings",
    "Outcome",
    # A skill
    "Skill",
    "Reply",
    "Phrase",
    "StateKey",
    "Hint",
    "Turn",
    "Tool",
    "ToolLoop",
    "Undo",
    "is_yes",
    "Says",
    "Translates",
    "Rewords",
    "MadoguchiError",
    "BadInput",
    "ModelError",
    "Misread",
    "ToolError",
    # Its tools
    "Refusal",
    "database",
    "current_user",
    # Its card
    "Card",
    "as_html",
    "t",
]

_HOMES = {
    "agent.assistant": ["Assistant"],
    "agent.errors": ["BadInput", "MadoguchiError", "ModelError", "ToolError"],
    "agent.phrase": ["Phrase"],
    "agent.plugins.card": ["Card"],
    "agent.reading.checks": ["Rewords", "Says", "Translates"],
    "agent.reading.envelope": ["Misread"],
    "agent.runtime.live": ["Outcome"],
    "agent.settings": ["Settings"],
    "agent.skill": ["Hint", "Reply", "Skill", "StateKey", "Undo"],
    "agent.text.answers": ["is_yes"],
    "agent.tool_loop": ["ToolLoop"],
    "agent.tools.contract": ["Tool"],
    "agent.tools.refusal": ["Refusal"],
    "agent.turn": ["Turn"],
}


def database() -> "sqlalchemy.Engine":
    """In a tool: the tools' database, SQLite or Postgres, with the plug-in's migrations applied."""
    return cast("sqlalchemy.Engine", _in_the_app("mcp_server.database", "database")())


def current_user() -> str:
    """In a tool: whose call this is. No model can set it."""
    return str(_in_the_app("mcp_server.config", "current_user")())


def as_html(data: Any) -> str:
    """In a card: text or any JSON, escaped for `st.html`. An object becomes labelled rows, a list of them a table."""
    return str(_in_the_app("pages.widgets.safe", "value")(data))


def t(phrase: "Phrase") -> str:
    """In a card: the phrase in the language of the interface."""
    return str(_in_the_app("pages.widgets.session", "t")(phrase))


def _in_the_app(module: str, name: str) -> Any:
    if _prefix():
        raise RuntimeError("This function works only in a tool or a card that Madoguchi runs.")
    return getattr(importlib.import_module(module), name)


@functools.cache
def _prefix() -> str:
    """Nothing where `agent` is ours, so that no class exists twice. Elsewhere ours runs as `madoguchi.agent`."""
    here = Path(__file__).resolve().parent
    root = here if (here / "agent").is_dir() else here.parent  # the wheel holds the checkout's top level
    spec = (
        getattr(sys.modules["agent"], "__spec__", None) if "agent" in sys.modules else importlib.util.find_spec("agent")
    )
    if spec and spec.origin and Path(spec.origin).resolve() == root / "agent" / "__init__.py":
        return ""
    if root != here:
        __path__.append(str(root))
    return f"{__name__}."


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a misspelt name would pass for Any

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(_prefix() + module), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
