"""Splits a text into the tokens that llama.cpp would make of it, with a vocabulary that takes 6 MB."""

import math
import re
from array import array

from .layout import Model

_NORMAL = 1
_SPACE = "▁"
_UNKNOWN_PENALTY = 10
_SLOTS = 1 << 19


class Unigram:
    def __init__(self, model: Model) -> None:
        self._scores, kinds = model.scores(), model.kinds()
        self._first, self._last, self._unknown = map(model.token, ("bos", "eos", "unknown"))
        # A word is known by its 64-bit hash, in a table with open addressing.
        self._hashes, self._slots = array("q"), array("i", [-1]) * _SLOTS
        self._longest: dict[str, int] = {}  # by first character
        self._special: dict[str, int] = {}
        for token, word in enumerate(map(bytes.decode, model.words())):
            self._hashes.append(hash(word.encode()))
            if kinds[token] == _NORMAL:
                self._slots[self._slot(word)] = token
                if len(word) > self._longest.get(word[0], 0):
                    self._longest[word[0]] = len(word)
            else:
                self._special[word] = token
        self._around_special = re.compile(f"({'|'.join(map(re.escape, self._special))})").split
        self._unknown_score = min(self._scores) - _UNKNOWN_PENALTY
        characters = model.character_map()
        end = 4 + int.from_bytes(characters[:4], "little")
        self._trie, self._replacements = array("I", characters[4:end]), characters[end:]

    def tokens(self, text: str, most: int) -> list[int]:
        """Of a longer text, the first tokens and the closing one."""
        found = [self._first]
        for part in self._around_special(text):
            found += [self._special[part]] if part in self._special else self._likeliest(self._normal(part))
        return [*found[: most - 1], self._last]

    def _slot(self, word: str) -> int:
        """Where it is, or would be."""
        key = hash(word.encode())  # as strings, "do" and 潤 have one hash
        slot = key % _SLOTS
        while (token := self._slots[slot]) >= 0 and self._hashes[token] != key:
            slot = (slot + 1) % _SLOTS
        return slot

    def _likeliest(self, text: str) -> list[int]:
        best = [0.0] + [-math.inf] * len(text)
        came_by = [(0, self._unknown)] * len(best)
        for start, character in enumerate(text):
            for end in range(start + 1, min(start + self._longest.get(character, 1), len(text)) + 1):
                token = self._slots[self._slot(text[start:end])]
                if token >= 0 or end == start + 1:
                    score = best[start] + (self._scores[token] if token >= 0 else self._unknown_score)
                    if score > best[end]:
                        best[end], came_by[end] = score, (start, token if token >= 0 else self._unknown)
        found: list[int] = []
        at = len(text)
        while at:
            at, token = came_by[at]
            if token != self._unknown or found[-1:] != [token]:
                found.append(token)
        return found[::-1]

    def _normal(self, text: str) -> str:
        encoded, at, parts = text.encode(), 0, []
        while at < len(encoded):
            part, at = self._replaced(encoded, at)
            parts.append(part)
        return "".join(_SPACE + word for word in b"".join(parts).decode().split(" ") if word)

    def _replaced(self, text: bytes, start: int) -> tuple[bytes, int]:
        """What SentencePiece's double-array trie puts for the longest match at `start`, and where that ends."""
        found, node = (text[start : start + 1], start + 1), self._base(0)
        for at in range(start, len(text)):
            node ^= text[at]
            unit = self._trie[node]
            if unit & 0x800000FF != text[at]:
                break
            node ^= self._base(node)
            if unit & 0x100:
                offset = self._trie[node] & 0x7FFFFFFF
                found = self._replacements[offset : self._replacements.index(0, offset)], at + 1
        return found

    def _base(self, node: int) -> int:
        unit = self._trie[node]
        return unit >> 10 << ((unit & 0x200) >> 6)
