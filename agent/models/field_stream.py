"""Following one string field of a JSON object that is still arriving. Each character is read once."""

import json
import re
from typing import Any

_decode = json.JSONDecoder(strict=False).decode
_WHOLE_CHARACTERS = re.compile(r'(?:[^"\\]+|\\u[0-9a-fA-F]{4}|\\[^u])*')
_HIGH_HALVES = range(0xD800, 0xDC00)


class FieldStream:
    def __init__(self, name: str) -> None:
        self.name = name
        self._before: dict[str, Any] | None = None
        self._head: list[str] = []
        self._gained: list[str] = []
        self._depth = self._string_from = 0
        self._key = self._undecoded = self._half = ""
        self._spaces: list[str] = []
        self._in_string = self._escaped = self._is_value = self._complete = False

    @property
    def value(self) -> str:
        return "".join(self._gained)

    @property
    def so_far(self) -> dict[str, Any]:
        """The fields up to this one, once it has begun."""
        return {} if self._before is None else {**self._before, self.name: self.value}

    def feed(self, piece: str) -> str:
        """What the field has gained."""
        try:
            if self._before is None and not self._complete:
                piece = self._seek(piece)
            return "" if self._complete or not piece else self._follow(piece)
        except (ValueError, RecursionError):
            self._complete = True
            return ""

    def _seek(self, piece: str) -> str:
        """Reads up to the field's opening quote, and gives what follows it."""
        for place, character in enumerate(piece):
            if not self._depth and character != "{":
                self._complete = bool(self._head)
                continue
            self._head.append(character)
            if self._in_string:
                self._in_string = self._escaped or character != '"'
                self._escaped = not self._escaped and character == "\\"
                if not self._in_string and self._depth == 1 and not self._is_value:
                    self._key = "".join(self._head[self._string_from : -1])
            elif character == '"':
                if self._depth == 1 and self._is_value and self._key == self.name:
                    self._before = _decode("".join(self._head) + '"}')
                    return piece[place + 1 :]
                self._in_string, self._string_from = True, len(self._head)
            elif character in "{[]}":
                self._depth += 1 if character in "{[" else -1
            elif character in ":," and self._depth == 1:
                self._is_value = character == ":"
        return ""

    def _follow(self, piece: str) -> str:
        is_plain = piece.isprintable() and '"' not in piece and "\\" not in piece
        text = piece if is_plain and not (self._undecoded or self._half) else self._decoded(piece)
        text = text if self._gained else text.lstrip()
        if not (words := text.rstrip()):
            self._spaces.append(text)
            return ""
        self._gained.append("".join(self._spaces) + words)
        self._spaces = [text[len(words) :]]
        return self._gained[-1]

    def _decoded(self, piece: str) -> str:
        raw = self._undecoded + piece
        whole = _WHOLE_CHARACTERS.match(raw)
        assert whole
        self._undecoded = raw[whole.end() :]
        self._complete = self._undecoded.startswith('"') or len(self._undecoded) > len("\\u000")
        text, self._half = self._half + _decode(f'"{whole[0]}"'), ""
        if text and ord(text[-1]) in _HIGH_HALVES:  # half of an escaped emoji waits for the other
            text, self._half = text[:-1], text[-1]
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
