"""Whatever a release offered is still offered. Additions are free, unless a caller would have to supply them."""

import importlib
import json
from pathlib import Path

import pytest

from tests.released import surface
from tests.released.replies import replies

RELEASES = {file.name: json.loads(file.read_text("utf-8")) for file in Path(__file__).parent.glob("surface-*.json")}


def breaks(then, today):
    found = [f"{name} is gone" for name in then if name not in today]
    for name, new in today.items():
        if name in then:
            old = then[name]
            changed = (fact for fact in {*old, *new} if not holds(fact, old, new))
            found += [f"{name}: {fact} was {old.get(fact)!r} and is {new.get(fact)!r}" for fact in changed]
        elif new.get("required") and name.rpartition("/")[0] in then:
            found.append(f"{name} is new and required")
    return found


def holds(fact, old, new):
    if fact in ("gives", "bases"):
        return set(old.get(fact, ())) <= set(new.get(fact, ()))
    if fact not in ("required", "types", "enum", "pattern", "format", *surface.LIMITS):
        return fact not in old or (fact in new and old[fact] == new[fact])
    # The rest restrict a caller: they may go or widen, but not appear.
    if fact not in new or fact not in old:
        return fact not in new
    if fact in ("types", "enum"):
        return set(old[fact]) <= {*new[fact], *(["integer"] if "number" in new[fact] else [])}
    if fact in surface.LIMITS:
        return new[fact] <= old[fact] if "min" in fact.lower() else new[fact] >= old[fact]
    return old[fact] == new[fact]


def check(section, today):
    found = [f"{file}: {each}" for file, release in RELEASES.items() for each in breaks(release[section], today)]
    assert RELEASES and not found, "\n".join(found)


def test_every_module_imports_under_its_released_path():
    paths = {path for release in RELEASES.values() for path in release["modules"]}
    check("modules", {path: {} for path in sorted(paths) if importlib.import_module(path)})


@pytest.mark.parametrize("read", [surface.python, surface.commands, surface.settings])
def test_names_commands_and_settings(read):
    check(read.__name__, read())


@pytest.mark.parametrize("read", [surface.routes, surface.tools])
def test_routes_and_tools(read, assistant):
    check(read.__name__, read(assistant))


def test_the_fields_of_real_replies(assistant, model_assistant, endpoint, user):
    check("replies", replies(assistant, model_assistant, endpoint, user))


def test_the_assistant_hands_out_the_released_classes(assistant):
    from agent.notebook import Notebook
    from agent.travel import Travel

    from agent.context.memory import Memory
    from agent.inspection import Inspection
    from agent.tools import Toolbox

    for kind in (Inspection, Travel, Memory, Notebook, Toolbox):
        assert isinstance(getattr(assistant, kind.__name__.lower()), kind)


@pytest.mark.parametrize(
    ("changed", "kept"),
    [
        (lambda a, b=1: 0, True),
        (lambda a=0, b=1, c=2, *, d=3: 0, True),
        (lambda a: 0, False),
        (lambda a, b: 0, False),
        (lambda a, b=2: 0, False),
        (lambda a, c=0, b=1: 0, False),
        (lambda a, *, b=1: 0, False),
        (lambda a, /, b=1: 0, False),
        (lambda a, b=1, *, c: 0, False),
    ],
)
def test_what_breaks_a_signature(changed, kept):
    assert (not breaks(surface.signature(lambda a, b=1: 0, "f"), surface.signature(changed, "f"))) == kept


@pytest.mark.parametrize(
    ("changes", "kept"),
    [
        ({"description": "Any words", "maxLength": 20}, True),
        ({"anyOf": [{"type": "string"}, {"type": "null"}]}, True),
        ({"maxLength": 5}, False),
        ({"minLength": 1}, False),
        ({"enum": ["a"]}, False),
        ({"type": "integer"}, False),
        ({"default": "b"}, False),
    ],
)
def test_what_breaks_a_schema(changes, kept):
    field = {"type": "string", "maxLength": 10, "default": "a"}
    assert (not breaks(surface.takes(field, "f"), surface.takes(field | changes, "f"))) == kept
