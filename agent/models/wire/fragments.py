"""Putting tool calls together from their fragments. Neither an index nor an id can be relied on."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from .attached import CALL_FIELDS, beyond, gather, joined
from .failures import Endless

_MOST_CALLS, _LONGEST_NAME = 256, 1000
_SYNTAX = re.compile(r'[\\"{}]')


@dataclass
class Asked:
    """One call, as far as it has come."""

    id: str = ""
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    attached: dict[str, Any] = field(default_factory=dict)
    _scanned: int = 0
    _depth: int = 0
    _in_string: bool = False
    _escaped: int = -1
    """The place, in the next piece, of a character that follows a backslash."""
    _verdict: tuple[int, bool] = (0, False)
    """How many pieces there were when the braces first balanced, and whether they made an object."""

    @property
    def closed(self) -> bool:
        """Asked at each fragment, so each piece is scanned once and the whole is parsed once."""
        while not self._verdict[0] and self._scanned < len(self.pieces):
            self._scanned += 1
            if self._balances(self.pieces[self._scanned - 1]):
                self._verdict = (self._scanned, isinstance(self.arguments, dict))
        return self._verdict == (len(self.pieces), True)

    def forget_pieces(self) -> None:
        self.pieces, self._scanned, self._verdict = [], 0, (0, False)

    def _balances(self, piece: str) -> bool:
        for found in _SYNTAX.finditer(piece):
            if found.start() == self._escaped:
                continue
            if found[0] == "\\":
                self._escaped = found.end()
            elif found[0] == '"':
                self._in_string = not self._in_string
            elif not self._in_string:
                self._depth += 1 if found[0] == "{" else -1
                if not self._depth:
                    return True
        self._escaped -= len(piece)
        return False

    @property
    def arguments(self) -> dict[str, Any] | str:
        """The object, or the text if it is none. Nothing is repaired: half an object would run with half its values."""
        value: Any = joined(self.pieces).strip() or "{}"
        for _ in range(2):  # some servers encode it twice
            try:
                value = json.loads(value, strict=False) if isinstance(value, str) else value
            except (ValueError, RecursionError):
                break
        return {} if value is None else value if isinstance(value, dict) else joined(self.pieces)


class Fragments:
    def __init__(self, offered: Collection[str]) -> None:
        self._offered = offered
        self._calls: list[Asked] = []
        self._at: dict[int | str, Asked] = {}
        """The newest call with each index and each id."""

    @property
    def calls(self) -> list[Asked]:
        """Without a call, or a bare name, that the last chunk gave once more."""
        distinct: dict[tuple[str, str, str], Asked] = {}
        for call in self._calls:
            if call.id or call.pieces or all(call.name != name for _, name, _ in distinct):
                distinct.setdefault((call.id, call.name, json.dumps(call.arguments)), call)
        return list(distinct.values())

    def add(self, fragment: Mapping[str, Any]) -> None:
        function = fragment["function"] if isinstance(fragment.get("function"), dict) else {}
        index = fragment["index"] if isinstance(fragment.get("index"), int) else None
        id_, name, given = str(fragment.get("id") or ""), str(function.get("name") or ""), function.get("arguments")
        piece = "" if given is None else given if isinstance(given, str) else json.dumps(given)
        if not (id_ or name or piece or beyond(fragment, CALL_FIELDS)):
            return
        call = self._open(index, id_, name)
        if not call or self._is_another(call, id_, name, piece):
            call = Asked(id_) if name or not call else Asked(id_ or call.id, call.name)
            self._calls.append(call)
        elif piece.lstrip().startswith("{") and call.pieces == ["{}"]:
            call.forget_pieces()  # a placeholder that came with the name
        if name and not call.pieces and name != call.name:
            call.name = name if name.startswith(call.name) else call.name + name
        call.id, call.name = call.id or id_, call.name or name
        if len(self._calls) > _MOST_CALLS or len(call.name) > _LONGEST_NAME:
            raise Endless
        if call.pieces or piece.strip():
            call.pieces.extend(filter(None, [piece]))
        gather(call.attached, beyond(fragment, CALL_FIELDS))
        self._at.update({key: call for key in (index, id_ or None) if key is not None})

    def _open(self, index: int | None, id_: str, name: str) -> Asked | None:
        """The call that a fragment would continue."""
        by_id, last = self._at.get(id_), self._calls[-1] if self._calls else None
        if index is None:
            return by_id or last
        if at_index := self._at.get(index):
            return by_id if by_id and at_index.id != id_ else at_index
        if name:
            return None
        return by_id or (last if last and not id_ and not last.closed else None)

    def _is_another(self, call: Asked, id_: str, name: str, piece: str) -> bool:
        other_id = bool(id_ and call.id and id_ != call.id)
        if name and call.name and name != call.name:  # unless the name itself comes in pieces
            return other_id or bool(call.pieces) or (name in self._offered and call.name in self._offered)
        if name and other_id:
            return call.closed
        begins = piece.lstrip().startswith("{") or bool(name and call.name and not piece and not id_)
        return begins and call.pieces != ["{}"] and call.closed
