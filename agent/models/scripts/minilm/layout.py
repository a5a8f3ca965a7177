"""Reads a GGUF file's head, and copies the file with a smaller vocabulary.

The `gguf` package takes seconds and hundreds of megabytes to read this many words.
"""

import struct
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import IO, Any

_TABLE = b"token_embd.weight"
_WORDS, _SCORES, _KINDS = b"tokenizer.ggml.tokens", b"tokenizer.ggml.scores", b"tokenizer.ggml.token_type"
_STRING, _ARRAY = 8, 9
_WIDTHS = {0: 1, 1: 1, 2: 2, 3: 2, 4: 4, 5: 4, 6: 4, 7: 1, 10: 8, 11: 8, 12: 8}
_ALIGNMENT = 32
_LIST_HEAD = 16  # bytes: that it is a list, of what, and of how many


@dataclass(frozen=True)
class _Tensor:
    name: bytes
    shape: tuple[int, ...]
    kind: int
    offset: int


class Model:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._length = file, file.seek(0, 2)
        file.seek(0)
        _, self._version, tensors, values = self._unpack("<4sIQQ")
        self._spans: dict[bytes, tuple[int, int]] = {}
        for _ in range(values):
            name, start = self._string(), file.tell()
            self._skip(*self._unpack("<I"))
            self._spans[name] = (start, file.tell())
        described = [self._tensor() for _ in range(tensors)]
        self._data = _aligned(file.tell())
        ends = pairwise([*(tensor.offset for tensor in described), self._length - self._data])
        self._sizes = {tensor: end - start for tensor, (start, end) in zip(described, ends, strict=True)}
        self._table = next(tensor for tensor in described if tensor.name == _TABLE)
        self.row_size = self._table.shape[0] // 32 * 34  # Q8_0: 32 bytes and their scale

    def words(self) -> Iterator[bytes]:
        self._file.seek(self._spans[_WORDS][0] + _LIST_HEAD)
        return (self._string() for _ in range(self._table.shape[1]))

    def scores(self) -> "array[float]":
        return array("f", self._value(_SCORES)[_LIST_HEAD:])

    def kinds(self) -> "array[int]":
        return array("i", self._value(_KINDS)[_LIST_HEAD:])

    def character_map(self) -> bytes:
        return self._value(b"tokenizer.ggml.precompiled_charsmap")[_LIST_HEAD:]

    def token(self, name: str) -> int:
        return int.from_bytes(self._value(f"tokenizer.ggml.{name}_token_id".encode())[4:], "little")

    def row(self, token: int) -> bytes:
        return self._read(self._data + self._table.offset + token * self.row_size, self.row_size)

    def copy(self, out: IO[bytes], words: int) -> int:
        """Writes the model with only its first `words`, and gives the place of their table."""
        out.write(struct.pack("<4sIQQ", b"GGUF", self._version, len(self._sizes), len(self._spans)))
        for name in self._spans:
            out.write(
                _sized(name) + (self._first(name, words) if name in (_WORDS, _SCORES, _KINDS) else self._value(name))
            )
        sizes, offset, offsets = self._sizes | {self._table: _aligned(words * self.row_size)}, 0, {}
        for tensor, size in sizes.items():
            shape = (tensor.shape[0], words) if tensor is self._table else tensor.shape
            out.write(_sized(tensor.name) + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, tensor.kind, offset))
            offsets[tensor], offset = offset, offset + size
        data = _aligned(out.tell())
        out.write(bytes(data - out.tell()))
        for tensor, size in sizes.items():
            out.write(self._read(self._data + tensor.offset, size))
        return data + offsets[self._table]

    def _first(self, name: bytes, count: int) -> bytes:
        head = self._read(self._spans[name][0], _LIST_HEAD)[:8] + struct.pack("<Q", count)
        if name == _WORDS:
            return head + b"".join(_sized(self._string()) for _ in range(count))
        return head + self._next(4 * count)

    def _value(self, name: bytes) -> bytes:
        start, end = self._spans[name]
        return self._read(start, end - start)

    def _read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._next(size)

    def _next(self, size: int) -> bytes:
        if size < 0 or size > self._length or len(data := self._file.read(size)) < size:
            raise EOFError("the file is cut short or damaged")
        return data

    def _skip(self, kind: int) -> None:
        kind, count = self._unpack("<IQ") if kind == _ARRAY else (kind, 1)
        if kind == _STRING:
            for _ in range(count):
                self._string()
        else:
            self._file.seek(_WIDTHS[kind] * count, 1)

    def _tensor(self) -> _Tensor:
        name, (dimensions,) = self._string(), self._unpack("<I")
        return _Tensor(name, self._unpack(f"<{dimensions}Q"), *self._unpack("<IQ"))

    def _string(self) -> bytes:
        return self._next(int.from_bytes(self._next(8), "little"))

    def _unpack(self, form: str) -> tuple[Any, ...]:
        return struct.unpack(form, self._next(struct.calcsize(form)))


def _sized(text: bytes) -> bytes:
    return struct.pack("<Q", len(text)) + text


def _aligned(offset: int) -> int:
    return -(-offset // _ALIGNMENT) * _ALIGNMENT
