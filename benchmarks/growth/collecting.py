"""Finds every regular expression of ours, and how it is used, from the source and the imported modules."""

import ast
import builtins
import gc
import importlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path
from types import BuiltinMethodType, ModuleType
from typing import Any

import regex

ROOT = Path(__file__).parents[2]
PACKAGES = ("agent", "mcp_server", "pages", "madoguchi")
_HOW = {"match": "match", "fullmatch": "fullmatch", "search": "search"} | dict.fromkeys(
    ("finditer", "findall", "sub", "subn", "split"), "finditer"
)
_FLAGS_AT = {"compile": 1, "sub": 4, "subn": 4, "split": 3}
_COMPILED = (re.Pattern, regex.Pattern)
_PURE = (sorted, reversed, list, tuple, zip, enumerate, map, len, str, re.compile, regex.compile)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)
_MOST_VALUES, _MOST_HOPS = 2000, 2


@dataclass(frozen=True)
class Use:
    pattern: Any
    how: str
    """`finditer` stands for all that go on after a match: sub, split and findall too."""
    where: str
    name: str = ""
    """Of the constant that holds it."""


class _Source:
    """One module. It works out which values an expression can have: [] where it cannot tell."""

    def __init__(self, path: Path, module: ModuleType, project: "_Project") -> None:
        self.path, self.module, self.project = path, module, project
        self.parents: dict[ast.AST, ast.AST] = {}
        self.calls: list[ast.Call] = []
        self._known: dict[tuple[ast.AST, int], list[Any]] = {}
        nodes: list[ast.AST] = [ast.parse(path.read_text("utf-8"))]
        for node in nodes:
            for child in ast.iter_child_nodes(node):
                self.parents[child] = node
                nodes.append(child)
            if isinstance(node, ast.Call):
                self.calls.append(node)

    def function_around(self, node: ast.AST) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
        parent = self.parents.get(node)
        return parent if parent is None or isinstance(parent, _FUNCTIONS) else self.function_around(parent)

    def values(self, node: ast.AST) -> list[Any]:
        if (key := (node, self.project.hops)) not in self._known:
            self._known[key] = []  # for an expression that depends on itself
            with suppress(TypeError, LookupError, AttributeError):
                self._known[key] = list(islice(self._values(node), _MOST_VALUES))
        return self._known[key]

    def _values(self, node: ast.AST) -> Iterable[Any]:
        of = self.values
        match node:
            case ast.Constant(value):
                return [value]
            case ast.Name():
                return self._named(node)
            case ast.Attribute(owner, name):
                owners = of(owner) or list(self.project.rows[self.module.__name__].values())
                return [getattr(each, name) for each in owners if self._may_read(each) and hasattr(each, name)]
            case ast.Subscript(owner, key):
                keys = of(key)
                return _tried(lambda o, k: o[k], of(owner), keys) if keys else _members(of(owner), values=True)
            case ast.JoinedStr(parts):
                return ("".join(map(str, each)) for each in product(*map(of, parts)))
            case ast.FormattedValue(value):
                return of(value) or ["1"]  # a number, or a word that was escaped
            case ast.BinOp(left, ast.Add(), right):
                return _tried(lambda a, b: a + b, of(left) or [""], of(right) or [""])
            case ast.BinOp(left, ast.BitOr(), right):
                return _tried(lambda a, b: a | b, of(left), of(right))
            case ast.BinOp(left, ast.Mult(), right):
                return _tried(lambda a, b: a * b, of(left), of(right) or [0, 1])
            case ast.IfExp(_, one, other):
                return of(one) + of(other)
            case ast.BoolOp(_, parts):
                return [value for part in parts for value in of(part)]
            case ast.Tuple(parts) | ast.List(parts):
                return product(*(of(part) or [None] for part in parts))
            case ast.Dict(_, parts):
                return [dict(enumerate(value for part in parts for value in of(part)))]
            case ast.ListComp(element) | ast.GeneratorExp(element):
                return [values] if (values := of(element)) else []
            case ast.Call():
                return self._called(node)
        return []

    def _may_read(self, owner: Any) -> bool:
        """An attribute of a library's object can do anything: `st.session_state` does."""
        return _package(owner) in (*PACKAGES, "builtins", "re", "regex")

    def _called(self, call: ast.Call) -> Iterator[Any]:
        if any(ast.unparse(each) == "re.escape" for each in (call.func, *call.args[:1])):
            yield "word" if ast.unparse(call.func) == "re.escape" else ["word", "word"]
            return
        for function in filter(_is_pure, self.values(call.func)):
            arguments = [self.values(each) for each in (*call.args, *(k.value for k in call.keywords))]
            if function is zip:
                arguments = [[*each, [None] * 99] for each in arguments]
            if function.__name__ == "get" and not arguments[0]:
                yield from [*function.__self__.values(), *(arguments[1] if arguments[1:] else [])]
            for given in islice(product(*arguments), _MOST_VALUES):
                named = {str(k.arg): value for k, value in zip(call.keywords, given[len(call.args) :], strict=True)}
                with suppress(Exception):
                    result = function(*given[: len(call.args)], **named)
                    yield list(result) if isinstance(result, Iterator) else result

    def _named(self, name: ast.Name) -> list[Any]:
        scope: ast.AST | None = name
        while scope := self.parents.get(scope):
            if isinstance(scope, _COMPREHENSIONS):
                bindings: Iterable[ast.AST] = scope.generators
            elif isinstance(scope, _FUNCTIONS):
                bindings = (node for statement in scope.body for node in ast.walk(statement))
            else:
                continue
            bound = [values for node in bindings if (values := self._bound(node, name)) is not None]
            if isinstance(scope, _FUNCTIONS) and (passed := self._passed(scope, name.id)) is not None:
                bound.append(passed)
            if bound:
                return [value for values in bound for value in values]
        return [getattr(self.module if hasattr(self.module, name.id) else builtins, name.id)]

    def _bound(self, node: ast.AST, name: ast.Name) -> list[Any] | None:
        """What a statement gives to the name, or None if it gives it nothing."""
        match node:
            case ast.Assign([ast.Tuple() as target], ast.GeneratorExp(source)):
                return None if _steps(target, name.id) is None else self.values(source)
            case ast.Assign([target], source) | ast.NamedExpr(target, source):
                each = False
            case ast.AnnAssign(target, _, ast.expr() as source):
                each = False
            case ast.For(target, source):
                each = True
            case ast.comprehension(target, source) if name in ast.walk(self.parents[node]):
                each = True
            case _:
                return None
        if (steps := _steps(target, name.id)) is None or name in ast.walk(source):
            return None
        values = _members(self.values(source)) if each else self.values(source)
        for step in steps:
            values = _tried(lambda value, at: value[at], values, [step])
        return values

    def _passed(self, function: ast.FunctionDef | ast.AsyncFunctionDef, name: str) -> list[Any] | None:
        """What the callers of a function pass as one parameter, or None if it has no such parameter."""
        names = [each.arg for each in function.args.args if each.arg not in ("self", "cls")]
        if name not in (*names, *(each.arg for each in function.args.kwonlyargs)):
            return None
        found = []
        self.project.hops += 1
        for source, call in self.project.callers[function.name] if self.project.hops <= _MOST_HOPS else ():
            if source is self or not function.name.startswith("_"):
                given = dict(zip(names, call.args, strict=False)) | {k.arg: k.value for k in call.keywords}
                found += source.values(given[name]) if name in given else []
        self.project.hops -= 1
        return list({id(value): value for value in found}.values())


class _Project:
    def __init__(self, root: Path, packages: Iterable[str]) -> None:
        self.sources = [_Source(path, module, self) for path, module in modules(root, packages).items()]
        self.callers: dict[str, list[tuple[_Source, ast.Call]]] = defaultdict(list)
        for source in self.sources:
            for call in source.calls:
                self.callers[getattr(call.func, "attr", None) or getattr(call.func, "id", "")].append((source, call))
        self.constants = [
            (source, name, each)
            for source in self.sources
            for name, value in vars(source.module).items()
            for each in (_held(value) if not name.startswith("__") else ())
        ]
        self.rows: dict[str, dict[int, Any]] = defaultdict(dict)
        """The instances of each module's classes: a table's rows often hold patterns."""
        for _, _, each in self.constants:
            self.rows[type(each).__module__][id(each)] = each
        self.hops = 0
        """How many callers deep a value is being followed. A message is handed through the whole program."""

    def built(self, source: _Source, call: ast.Call) -> list[Any] | None:
        """What a function that only builds patterns gives its callers. A constant's are found in its module."""
        if not (function := source.function_around(call)):
            return []
        if not function.returns or "Pattern" not in ast.unparse(function.returns):
            return None
        callers = [(s, c) for s, c in self.callers[function.name] if s is source or function.name[0] != "_"]
        if callers and not any(caller.function_around(each) for caller, each in callers):
            return []
        given = (value for caller, each in callers for value in _held(caller.values(each)))
        return [value for value in given if isinstance(value, _COMPILED)] or None


def _is_pure(function: Any) -> bool:
    """Whether it is safe to call: it works on strings, makes a pattern, or reads a table of ours once."""
    if isinstance(function, BuiltinMethodType) and isinstance(function.__self__, str | dict):
        return isinstance(function.__self__, str) or function.__name__ in ("get", "items", "values", "keys")
    returns = str(getattr(function, "__annotations__", {}).get("return"))
    table = hasattr(function, "cache_info") and returns.removeprefix("<class '").startswith(("dict", "list", "tuple"))
    names = getattr(getattr(function, "__code__", None), "co_names", ["open"])
    on_text = all(name in (*dir(str), *(each.__name__ for each in _PURE)) for name in names)
    on_text |= getattr(function, "__module__", "") == "agent.text.folding"
    return any(function is each for each in _PURE) or "Pattern" in returns or table or on_text


def _tried(operation: Any, *choices: list[Any]) -> list[Any]:
    results = []
    for given in islice(product(*choices), _MOST_VALUES):
        with suppress(TypeError, LookupError, re.error):
            results.append(operation(*given))
    return results


def _members(containers: list[Any], *, values: bool = False) -> list[Any]:
    usable = [each for each in containers if isinstance(each, Iterable) and not isinstance(each, Iterator)]
    return [member for each in usable for member in (each.values() if values and isinstance(each, Mapping) else each)]


def _steps(target: ast.AST, name: str) -> list[int] | None:
    """The indexes that lead to a name in `a, (b, c)`."""
    if isinstance(target, ast.Tuple):
        inner = ((at, _steps(each, name)) for at, each in enumerate(target.elts))
        return next(([at, *steps] for at, steps in inner if steps is not None), None)
    return [] if isinstance(target, ast.Name) and target.id == name else None


def _held(value: Any, depth: int = 0) -> Iterator[Any]:
    """A module's constant and all that is in it."""
    yield value
    if isinstance(value, dict):
        inside = [*value, *value.values()]
    elif isinstance(value, list | tuple | set | frozenset):
        inside = list(value)
    else:
        inside = list(getattr(value, "__dict__", {}).values()) if _package(value) in PACKAGES else []
    for each in inside if depth < 4 and not isinstance(value, ModuleType) else ():
        if not isinstance(each, str):
            yield from _held(each, depth + 1)


def _package(value: Any) -> str:
    kind = value if isinstance(value, type) else type(value)
    return str(value.__name__ if isinstance(value, ModuleType) else kind.__module__).lstrip("_").partition(".")[0]


def modules(root: Path = ROOT, packages: Iterable[str] = PACKAGES) -> dict[Path, ModuleType]:
    """All but those that run when they are imported."""
    found = {}
    for path in sorted(path for package in packages for path in (root / package).rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        if parts[-1] != "__main__" and "migrations" not in parts:
            found[path] = importlib.import_module(".".join(parts).removesuffix(".__init__"))
    return found


def collect(root: Path = ROOT, packages: Iterable[str] = PACKAGES) -> tuple[list[Use], list[str]]:
    """Every use of a pattern, and the places whose pattern could not be worked out."""
    gc.disable()  # it would walk the syntax trees again and again while they grow
    try:
        return _collect(root, _Project(root, tuple(packages)))
    finally:
        gc.enable()


def _collect(root: Path, project: _Project) -> tuple[list[Use], list[str]]:
    made: dict[Any, str] = {}
    uses: dict[tuple[Any, str, str], Use] = {}
    names: dict[Any, str] = {}
    unknown = []
    for source in project.sources:
        file = source.path.relative_to(root).as_posix()
        for call in source.calls:
            if not isinstance(call.func, ast.Attribute) or (method := call.func.attr) not in (*_HOW, "compile"):
                continue
            where, owner = f"{file}:{call.lineno}", call.func.value
            library = {"re": re, "regex": regex}.get(getattr(owner, "id", ""))
            if library and method == "compile" and (patterns := project.built(source, call)) is not None:
                pass
            elif library:
                flags = [*call.args[_FLAGS_AT.get(method, 2) :], *(k.value for k in call.keywords if k.arg == "flags")]
                flag = next((value for each in flags for value in source.values(each)), 0)
                texts = [each for each in source.values(call.args[0]) if isinstance(each, (str, bytes, *_COMPILED))]
                patterns = _tried(library.compile, texts, [flag])
                unknown += [] if patterns else [where]
            elif method == "split" and not ast.unparse(owner).rpartition(".")[2].isupper():
                continue  # a string's
            else:
                patterns = [each for each in source.values(owner) if isinstance(each, _COMPILED)]
            for pattern in patterns:
                if method == "compile":
                    made.setdefault(pattern, where)
                else:
                    uses.setdefault((pattern, _HOW[method], file), Use(pattern, _HOW[method], where))
    for source, name, value in project.constants:
        if isinstance(value, _COMPILED):
            made.setdefault(value, source.path.relative_to(root).as_posix())
            names.setdefault(value, name)
    used = {use.pattern for use in uses.values()}
    unseen = [Use(pattern, "finditer", where) for pattern, where in made.items() if pattern not in used]
    return [replace(use, name=names.get(use.pattern, "")) for use in (*uses.values(), *unseen)], unknown
