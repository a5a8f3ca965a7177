"""The one door for skills: ours, files dropped in beside ours, and other packages'. The first to ask keeps a name."""

import importlib
import json
import pkgutil
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any

from .errors import ConfigError
from .phrase import Phrase
from .plugins.installed import plugins
from .plugins.problems import attempt, forget
from .skill import Skill, StateKey
from .state import core_defaults

# LangGraph keeps these marks and words for itself.
_NAME = re.compile(r"(?!__)[^:|\x00-\x1f]+")
_RESERVED = {"route", "remember", "checkpoint_id", "checkpoint_ns", "checkpoint_map", "configurable"}


def load() -> list[Skill]:
    """By intent. A module's skills join together or not at all; `plugins.problems` has those that did not."""
    forget("skill")
    skills: list[Skill] = []
    for name, declared in _sources():
        with attempt(name, "skill"):
            skills = _joined(skills, declared())
    return sorted(skills, key=lambda skill: skill.intent)


def _sources() -> Iterator[tuple[str, Callable[[], Any]]]:
    ours = importlib.import_module(".skills", __package__)
    for found in sorted(pkgutil.iter_modules(ours.__path__), key=lambda found: (not found.ispkg, found.name)):
        if not found.name.startswith("_"):
            yield found.name, partial(_declared, f"{ours.__name__}.{found.name}", found.ispkg)
    for plugin in plugins():
        yield plugin.name, plugin.declared


def _declared(module: str, is_package: bool) -> Any:
    """Among ours, a module without SKILL is another's helper."""
    inner = f"{module}.skill"
    return getattr(importlib.import_module(inner if is_package and find_spec(inner) else module), "SKILL", ())


def _joined(earlier: list[Skill], declared: Any) -> list[Skill]:
    skills, reserved = list(earlier), _RESERVED | set(core_defaults())
    owned = {key.name: key for skill in earlier for key in skill.state}
    for skill in declared if isinstance(declared, list | tuple) else [declared]:
        if not isinstance(skill, Skill):
            raise ConfigError(f"SKILL must be a madoguchi.Skill or a list of them, not {type(skill).__name__}.")
        _check(skill)
        if skill.intent in reserved or any(skill.intent == other.intent for other in skills):
            raise ConfigError(f"The intent name {skill.intent!r} is taken. Give that skill another.")
        if skill.fallback and any(other.fallback for other in skills):
            raise ConfigError(f"Another skill is the fallback. Leave `fallback` out of {skill.intent!r}.")
        for key in skill.state:
            # Skills share a key by sharing its declaration.
            if key.name in reserved or owned.get(key.name, key) is not key:
                raise ConfigError(f"The state key {key.name!r} is taken. Give it another name.")
        skills.append(skill)
    return skills


def _check(skill: Skill) -> None:
    """What would otherwise fail later, in the router, the graph or a page, and take every skill with it."""
    needs = {
        "`intent` must be a name without : or |": _is_name(skill.intent),
        "`title` must be a Phrase": isinstance(skill.title, Phrase),
        "`starter` must be a Phrase": isinstance(skill.starter, Phrase | None),
        "`when` must be a sentence": isinstance(skill.when, str) and skill.when.strip(),
        "`examples` must be a list of sentences": _all(skill.examples, str),
        "`buttons` must be a list of Phrases": _all(skill.buttons, Phrase),
        "`run` must be an async function": callable(skill.run),
        "`hint` must be an async function": skill.hint is None or callable(skill.hint),
        "`hide` must be a function from text to text": skill.hide is None or isinstance(skill.hide("text"), str),
        "`observe`, `in_words`, `undo`, `screen` and `knows` must be functions": all(
            hook is None or callable(hook)
            for hook in (skill.observe, skill.in_words, skill.undo, skill.screen, skill.knows)
        ),
        "`state` must be a list of StateKey(name, Phrase, a function that gives the default)": (
            _all(skill.state, StateKey) and all(map(_is_sound, skill.state))
        ),
    }
    if unmet := [need for need, met in needs.items() if not met]:
        raise ConfigError(f"In the skill {skill.intent!r}, {'; '.join(unmet)}.")
    skill.all_examples()
    json.dumps([key.default() for key in skill.state], allow_nan=False)


def _is_sound(key: StateKey) -> bool:
    named = _is_name(key.name) and isinstance(key.title, Phrase)
    return named and callable(key.default) and _all(key.show, str) and _all(key.required, str)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and bool(_NAME.fullmatch(name))


def _all(items: object, kind: type) -> bool:
    return isinstance(items, Sequence) and not isinstance(items, str) and all(isinstance(i, kind) for i in items)
