"""The English sentences that the source gives as a reason or raises as an error, with {0}, {1} for their values."""

import ast
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

REASONS = {"Hint", "Concern", "Route", "settled", "hand_on", "share", "hand_to", "new_leg"}
ERRORS = {
    *("BadInput", "TooLarge", "NotFound", "Forbidden", "Conflict", "RateLimited", "MadoguchiError"),
    *("ModelError", "ToolError", "StorageError", "ConfigError", "DownloadError"),
    *("Refusal", "ToolResult", "Unavailable", "BadEntry"),
    *("ServiceError", "StoreError", "BadFile", "BadCell", "Skip"),
}
CALLS = REASONS | ERRORS
VARIABLES = {"reason", "cause", "why"}
_MAY_HAVE_ONE = re.compile(rf"(?:{'|'.join(CALLS)})\(|(?:{'|'.join(VARIABLES)}) ?\+?=")


def sentences(path: Path) -> Iterator[str]:
    source = path.read_text(encoding="utf-8")
    returned = path.name in ("causes.py", "decide.py")
    for node in ast.walk(ast.parse(source)) if returned or _MAY_HAVE_ONE.search(source) else ():
        for each in [node.value] if returned and isinstance(node, ast.Return) else _given(node):
            yield from (text.strip() for text in _templates(each) if re.search(r"[A-Za-z}] [a-z]{2}", text))


def _given(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments) if name in CALLS:
            return arguments
        case ast.keyword(name, value) | ast.Assign([ast.Name(name)], value) | ast.AugAssign(ast.Name(name), _, value):
            return [value] if name in VARIABLES else []
    return []


def _templates(node: ast.expr) -> list[str]:
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(parts):
            numbers = itertools.count()
            return ["".join(p.value if isinstance(p, ast.Constant) else f"{{{next(numbers)}}}" for p in parts)]
        case ast.IfExp(_, one, other):
            return _templates(one) + _templates(other)
        case ast.BoolOp(_, parts) | ast.Tuple(parts):
            return [text for part in parts for text in _templates(part)]
    return []
