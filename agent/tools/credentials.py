"""Tells a credential in a server's settings from an ordinary value, which a user may well type in a message."""

import re

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_NAMING = re.compile(
    r".*(?:token|secret|passw(?:or)?d|passphrase|pwd|credential|cookie|signature|bearer|key|pass|auth)s?"
    r"|(?:secret(?!ar)|passw|apikey|auth(?!or)).*|authori[sz]ation|pat|passcode|sig|pw|pin|psk|jwt|creds?|salt|mnemonic"
)
_NAMING_CJK = re.compile("パスワード|暗証|トークン|認証|(?:秘密|API)(?:鍵|キー)|密[码钥]|令牌|口令", re.I)
_MERE_WORDS = re.compile("(?:mon|don|tur|hoc|joc|whis|hot)keys?|(?:by|com|sur)pass")
_ADJECTIVES = ("key", "pass")
"""Before another word, as in `KEY_TOPICS`, these do not make a credential of a phrase."""
_ABOUT = re.compile("dir|domain|endpoint|file|host|limit|method|mode|name|path|provider|scopes?|type|url|user(?:name)?")
"""As its last word, these make `AUTH_MODE` or `TOKEN_FILE` a setting about a credential."""
_OTHER_KEYS = {"cache", "foreign", "max", "partition", "primary", "project", "sort", "space"}
PREFIXED = re.compile(r"(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|tvly|ntn|sbp|hf)[-_][\w-]{8,}", re.ASCII)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_HEX = re.compile(r"[0-9a-f]{16,}", re.I)
_SCHEME = re.compile(r"(?:Bearer|Basic|Token) +(?=\S*[\d=])\S{8,}")
_GROUPED = re.compile(r"(?=.*\d)(?:[A-Za-z0-9]{4,6}-){3,}[A-Za-z0-9]{4,6}")
_PASSWORD = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?=.*(?:[!#$^*]|%(?![0-9A-F]{2})))(?!.*[/\\])[!-~]{8,}")
_RUN = re.compile(r"[A-Za-z0-9]{12,}")
_SHORTEST_WORDS = 3.3
"""Letters a word on average. Random letters and digits change their class about every second character."""
_LONGER_THAN_A_WORD = 28


def is_credential(name: str, value: str) -> bool:
    first, *rest = _words(name) or [""]
    if first in _ADJECTIVES and "".join(rest).isalpha() and rest != ["phrase"] and " " in value:
        name = "_".join(rest)
    return names_a_credential(name) or looks_generated(value)


def names_a_credential(name: str) -> bool:
    """By whole words: `AUTHOR` and `KEYWORDS` name none."""
    words = [word for word in _words(name) if not _MERE_WORDS.fullmatch(word)]
    if "for" in words and names_a_credential("_".join(words[: words.index("for")])):  # PASSWORD_FOR_USER
        return True
    if not words or _ABOUT.fullmatch(words[-1]):
        return bool(_NAMING_CJK.search(name))
    pairs = zip(["", *words], words, strict=False)
    return words[-2:] in (["session", "id"], ["seed", "phrase"]) or any(
        _NAMING.fullmatch(word) and not (before in _OTHER_KEYS and word in ("key", "tokens")) for before, word in pairs
    )


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def looks_generated(value: str) -> bool:
    if any(shape.fullmatch(value) for shape in (PREFIXED, _SCHEME, _GROUPED, _PASSWORD)):
        return True
    if _UUID.search(value) or _HEX.search(value):
        return True
    for run in _RUN.findall(value):
        lengths = [len(word) for word in _WORD.findall(run)]
        if len(run) / len(lengths) < _SHORTEST_WORDS or max(lengths) >= _LONGER_THAN_A_WORD:
            return True
    return False


def is_uuid(text: str) -> bool:
    return bool(_UUID.fullmatch(text))
