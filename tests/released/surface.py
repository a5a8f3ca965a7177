"""Reads what the code offers to other programs, as sections of `{name: facts}`.

`python -m tests.released.surface tests/released/surface-N.json` freezes it for a release. Never rewrite such a file.
"""

import argparse
import ast
import contextlib
import dataclasses
import functools
import importlib
import inspect
import json
import re
import sys
import tempfile
import textwrap
from pathlib import Path
from unittest import mock

import madoguchi
from tests.released.replies import replies, rest_client
from tests.support.app import ROOT, environment
from tests.support.endpoint import Endpoint

# What the docs name or point to, and what its methods give back.
NAMES = {
    "agent.assistant": "Assistant",
    "agent.context.assemble": "assemble Prompt Sources",
    "agent.context.memory": "Memory",
    "agent.context.memory.facts": "Fact",
    "agent.context.memory.memory": "Hit Recalled Totals",
    "agent.errors": "MadoguchiError BadInput TooLarge NotFound Forbidden Conflict RateLimited ModelError ToolError "
    "StorageError ConfigError",
    "agent.inspection": "Inspection Fate",
    "agent.japanese.mistakes": "check Correction",
    "agent.live": "Live Outcome",
    "agent.notebook": "Notebook Note",
    "agent.phrase": "Phrase",
    "agent.preferences": "Preferences",
    "agent.settings": "Settings",
    "agent.skill": "Skill Reply StateKey Hint",
    "agent.storage.threads": "Thread Message",
    "agent.storage.turns": "TurnRow",
    "agent.studio": "graph",
    "agent.tool_loop": "ToolLoop Outcome Call once",
    "agent.tools": "Toolbox ToolInfo ToolResult",
    "agent.travel": "Travel",
    "agent.turn": "Turn",
    "madoguchi": " ".join(madoguchi.__all__),
    "pages.widgets.cards": "Card",
    "pages.widgets.options": "Option pick",
    "pages.widgets.page": "Page",
    "pages.widgets.safe": "lang text markdown link chip table value pretty code alert caption errors_shown",
}
# Only the engine makes these, so their constructors are its own business.
HANDED_OUT = {"Inspection", "Live", "Memory", "Notebook", "Toolbox", "Travel", "Turn"}
LIMITS = (
    "minimum",
    "exclusiveMinimum",
    "minLength",
    "minItems",
    "maximum",
    "exclusiveMaximum",
    "maxLength",
    "maxItems",
)
_VARIABLE = re.compile(r"(MADOGUCHI|OPENAI|SPOTIFY|TAVILY|EDINET|LANGFUSE|HF)_[A-Z_]*[A-Z]")


def sources():
    packages = [init.parent for init in ROOT.glob("*/__init__.py") if init.parent.name not in ("tests", "benchmarks")]
    return [file for package in packages for file in package.rglob("*.py")]


def modules():
    paths = (".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for file in sources())
    return {path: {} for path in paths if ".migrations" not in path and not path.startswith("agent.models.scripts")}


def python():
    found = {}
    for module, names in NAMES.items():
        for name in names.split():
            thing, path = getattr(importlib.import_module(module), name), f"{module}.{name}"
            found |= _class(thing, path) if inspect.isclass(thing) else signature(thing, path)
    return found


def _class(cls, path):
    found = {path: {"bases": [base.__name__ for base in cls.__mro__[1:] if issubclass(base, Exception)]}}
    if issubclass(cls, Exception):
        found[path] |= {name: getattr(cls, name) for name in ("code", "status") if hasattr(cls, name)}
    if cls.__name__ not in HANDED_OUT:
        found |= signature(cls, f"{path}()")
    for own in (base for base in reversed(cls.__mro__) if _is_ours(base)):
        assigned = [
            node.attr
            for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(own))))
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"
        ]
        for name in [*assigned, *inspect.get_annotations(own), *vars(own)]:
            member = getattr(cls, name, None)
            if inspect.isroutine(member) and callable(member):
                if not name.startswith("_") or name in ("__enter__", "__exit__", "__getitem__", "__add__"):
                    found |= signature(member, f"{path}.{name}")
            elif not name.startswith(("_", "model_config")):
                found[f"{path}.{name}"] = {}
    return found


def _is_ours(cls):
    folder = Path(getattr(sys.modules[cls.__module__], "__file__", None) or "/").parent
    return folder.is_relative_to(ROOT) and "site-packages" not in folder.parts


def signature(function, path):
    found = {path: {"async": inspect.iscoroutinefunction(function)}}
    fields = dataclasses.fields(function) if dataclasses.is_dataclass(function) else ()
    made = {field.name: field.default_factory() for field in fields if callable(field.default_factory)}
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(parameters):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            found[f"{path}/{'*' if each.kind is each.VAR_POSITIONAL else '**'}"] = {}
            continue
        default = made.get(each.name, each.default)
        facts = (
            {"required": True} if default is each.empty else {"default": getattr(default, "__name__", repr(default))}
        )
        facts |= {} if each.kind is each.KEYWORD_ONLY else {"place": place}
        found[f"{path}/{each.name}"] = facts | ({} if each.kind is each.POSITIONAL_ONLY else {"keyword": True})
    return found


def commands():
    found = {}
    for name, module in {"madoguchi": "agent.cli", "python -m mcp_server": "mcp_server.__main__"}.items():
        # Each `main` builds its parser itself, so it is stopped as it begins to parse.
        with mock.patch.object(argparse.ArgumentParser, "parse_known_args", autospec=True) as parse:
            parse.side_effect = InterruptedError
            with contextlib.suppress(InterruptedError):
                importlib.import_module(module).main()
        found |= _command(parse.call_args.args[0], name)
    return found


def _command(parser, path):
    found, place = {path: {}}, 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            found[f"{path}/COMMAND"] = {"required": True} if action.required else {}
            for name, command in action.choices.items():
                found |= _command(command, f"{path} {name}")
        elif not isinstance(action, argparse._HelpAction):
            needed = action.required and action.nargs != "*"
            facts = {"required": True} if needed else {"default": action.default}
            facts |= {"takes": action.nargs} | ({"enum": list(action.choices)} if action.choices else {})
            place += not action.option_strings
            found |= {f"{path}/{name}": facts for name in action.option_strings or [place]}
    return found


def settings():
    from agent.preferences import Preferences

    nodes = (node for file in [ROOT / "app.py", *sources()] for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    names = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return {name: {} for name in filter(_VARIABLE.fullmatch, names)} | takes(
        Preferences.model_json_schema(), "Preferences"
    )


def routes(assistant):
    document, found = rest_client(assistant).app.openapi(), {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            found[route] = {}
            for each in operation.get("parameters", ()):
                found |= takes(each["schema"], f"{route}/{each['in']}:{each['name']}", document, each.get("required"))
            if body := operation.get("requestBody"):
                found |= takes(
                    body["content"]["application/json"]["schema"], f"{route}/body", document, body.get("required")
                )
    return found


def tools(assistant):
    from fastmcp import Client

    from mcp_server.server import build_server

    async def listed():
        async with Client(build_server()) as client:
            return await client.list_tools()

    found = {}
    for tool in assistant.run(listed()):
        found |= takes(tool.inputSchema, tool.name)
        # Of a result, only the fields and their types are promised.
        result = takes(tool.outputSchema, f"{tool.name} ->") if tool.outputSchema else {}
        found |= {path: {"gives": facts.get("types", [])} for path, facts in result.items()}
    return found


def takes(schema, path, root=None, required=False):
    """A JSON schema as one entry for each field at any depth. No `types` means any."""
    root = root or schema
    forms = list(_forms(schema, root))
    facts = {"required": True} if required else {"default": schema["default"]} if "default" in schema else {}
    if all("type" in form for form in forms):
        facts["types"] = sorted({form["type"] for form in forms})
    found, filled = {path: facts}, [form for form in forms if form.get("type") != "null"]
    if filled and all("enum" in form or "const" in form for form in filled):
        facts["enum"] = [value for form in filled for value in form.get("enum") or [form["const"]]]
    for form in filled:
        facts |= {name: form[name] for name in (*LIMITS, "pattern", "format") if name in form}
        for name, field in form.get("properties", {}).items():
            found |= takes(field, f"{path}/{name}", root, name in form.get("required", ()))
        for name, mark in {"items": "[]", "additionalProperties": "*"}.items():
            if form.get(name) and isinstance(form[name], dict):
                found |= takes(form[name], f"{path}/{mark}", root)
    return found


def _forms(schema, root):
    if "$ref" in schema:
        yield from _forms(functools.reduce(dict.get, schema["$ref"].split("/")[1:], root), root)
    elif options := schema.get("anyOf") or schema.get("oneOf"):
        for option in options:
            yield from _forms(option, root)
    else:
        yield schema


def write(file):
    from agent.assistant import Assistant
    from agent.settings import Settings

    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Endpoint()) as endpoint:
        plain, scripted = environment(f"{folder}/plain"), environment(f"{folder}/scripted", **endpoint.env)
        with Assistant(Settings(plain)) as assistant, Assistant(Settings(scripted)) as with_model:
            sections = {read.__name__: read() for read in (modules, python, commands, settings)}
            sections |= {"routes": routes(assistant), "tools": tools(assistant)}
            sections["replies"] = replies(assistant, with_model, endpoint, "mei")
    blocks = []
    for section, entries in sections.items():
        lines = (json.dumps({name: entries[name]}, ensure_ascii=False)[1:-1] for name in sorted(entries))
        blocks.append(f'"{section}": {{\n' + ",\n".join(lines) + "\n}")
    Path(file).write_text("{\n" + ",\n".join(blocks) + "\n}\n", "utf-8")


if __name__ == "__main__":
    write(sys.argv[1])
