"""Masks another app's secrets, known by their type, their key's name or their shape."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from ..text.secrets import MASK
from .decode import OPAQUE, Instance, Secret, renamed

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PASSWORDS = "password|passwd|passphrase|pwd"
_KEYS = "(?:api|access|secret|private|signing|encryption|auth|master|license|subscription|account|openai|anthropic)"
_SECRET_KEY = re.compile(
    rf"(?:^|_)(?:(?:{_PASSWORDS}|secret|credential|cookie|{_KEYS}_?key)s?|(?:access|refresh|auth|api)_?tokens?"
    r"|token|authorization|bearer|jwt|(?:db|smtp|user|admin)_pass)(?:_(?:value|hash|id|str))?$"
)
# "Token" also names a place in a list of results, and a piece of text.
_NO_CREDENTIAL = re.compile(
    r"(?:^|_)(?:page|paging|pagination|next|continuation|cursor|sync|[be]os|pad|unk|sep|cls|mask|stop)_token$"
)
_MAYBE_A_WORD = re.compile(r"(?:(?:first|last|current|previous|prev|source|target|word|search)_)?token")
_KEY_AT_END = re.compile(r"([\w-]{1,60})\W{1,8}$", re.ASCII)
# Each starts at a fixed word or at the start of a run, and is bounded or possessive, so the search stays linear.
_SHAPES = re.compile(
    r"""(?<![\w-])(?:
        (?:sk|tvly|xai|pplx|glpat|xox[abeprs]|xapp)-[\w-]{16,}+
      | (?:gh[opsur]|github_pat|lsv2|gsk|hf|r8|npm|whsec|[sr]k_live|[sr]k_test)_(?=\w{0,40}[A-Z\d])\w{16,}+
      | A[KS]IA[A-Z\d]{16}\b | AIza[\w-]{30,}+ | ya29\.[\w-]{20,}+
      | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+
    )
    | -----BEGIN\ [A-Z ]{0,20}PRIVATE\ KEY-----(?s:.*?)(?:-----END\ [A-Z ]{0,20}PRIVATE\ KEY-----|\Z)""",
    re.ASCII | re.VERBOSE,
)
_LABELLED = re.compile(
    rf"""(://[^\s:/@]{{0,100}}+:)[^\s/]{{1,200}}(?=@)
    | (\bbearer\ |authorization:\ basic\ )(?=[a-z]{{0,40}}[\d_=-])[\w.~+/=-]{{8,}}+
    | ((?:{_PASSWORDS}|secret|token|{_KEYS}[_-]?key)(?:\\?["']\ ?[:=]\ ?\\?["']|\ ?[:=]\ ?\\?["']))[^"'\\\n]++
    | ((?:{_PASSWORDS}|secret|token|{_KEYS}[_-]?key)(?:=|:\ ?(?=[a-z]{{0,40}}[\d_!@#$%-])))[!#-%(-+\--:<-~]{{4,}}+""",
    re.ASCII | re.VERBOSE | re.IGNORECASE,
)
_LABEL = re.compile("://|bearer|basic|pass|pwd|secret|token|key")  # far quicker, and most text has none
_SHORTEST, _MOST = 8, 50  # of the secrets that are also looked for in other text


def masked(value: Any, known: Iterable[str] = ()) -> Any:
    """A copy of a decoded value. A secret that stands in one place is masked wherever else it is quoted."""
    found = dict.fromkeys(each for each in (*known, *_secrets(value, False)) if len(each) >= _SHORTEST)
    secrets = sorted(islice(found, _MOST), key=len, reverse=True)

    def walk(node: Any, hidden: bool) -> Any:
        if isinstance(node, str):
            if hidden and node:
                return MASK
            for secret in secrets:
                node = node.replace(secret, MASK)
            return masked_text(node)
        if isinstance(node, dict):
            hidden = hidden and OPAQUE not in node
            fields = renamed({key: _field(key, item, hidden) for key, item in node.items()}, _key)
            return Instance(node.name, fields) if isinstance(node, Instance) else fields
        if isinstance(node, list):
            return [walk(item, hidden) for item in node]
        return MASK if isinstance(node, Secret) else node

    def _field(key: str, item: Any, hidden: bool) -> Any:
        if not _hides(key, item):
            return walk(item, hidden)
        # A number under "token" is a count, and under "password" a password.
        return MASK if type(item) is int and not key.lower().endswith(("token", "tokens")) else walk(item, True)

    return walk(value, False)


def masked_text(text: str) -> str:
    if len(text) < _SHORTEST:
        return text
    text = _SHAPES.sub(MASK, text)
    if not _LABEL.search(text.lower()):
        return text
    return _LABELLED.sub(_masked_after_label, text)


def _masked_after_label(found: re.Match[str]) -> str:
    label = found[found.lastindex or 0]
    value = found[0][len(label) :]
    if label.lower().startswith("token") and not _LABEL.search(value.lower()):
        key = _KEY_AT_END.search(found.string[max(found.start() - 40, 0) : found.start()] + label)
        if key and _is_harmless(key[1], value):
            return found[0]
    return label + MASK


_key = lru_cache(4096)(masked_text)


def _hides(key: str, value: Any) -> bool:
    return _is_secret_key(key) and not _is_harmless(key, value)


@lru_cache(4096)
def _is_secret_key(key: str) -> bool:
    return bool(_SECRET_KEY.search(_snake_case(key)))


def _is_harmless(key: str, value: Any) -> bool:
    """A credential is ASCII, and is long or has a digit."""
    if _NO_CREDENTIAL.search(name := _snake_case(key)):
        return True
    if not (isinstance(value, str) and _MAYBE_A_WORD.fullmatch(name)):
        return False
    return not value.isascii() or (len(value) < _SHORTEST and not any(map(str.isdigit, value)))


def _snake_case(key: str) -> str:
    return "_".join(_WORD.findall(key[-80:])).lower()


def _secrets(node: Any, hidden: bool) -> Iterator[str]:
    if isinstance(node, dict):
        # What lies deeper under such a key is masked there, but may be an ordinary word, such as a user's name.
        for key, item in node.items():
            if isinstance(item, dict | list | Secret) or _is_secret_key(key):
                yield from _secrets(item, _hides(key, item))
    elif isinstance(node, list):
        for item in node:
            yield from _secrets(item, hidden)
    elif isinstance(node, Secret):
        yield from _secrets(node.value, True)
    elif hidden and isinstance(node, str):
        yield node
