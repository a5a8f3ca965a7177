"""Other people's words inside our Markdown."""

import re

_MARKUP = re.compile(r"[\\`*]|(?<![^\W_])_|(?<=\])\(|&(?=#?\w+;)|<(?=[A-Za-z/!?]|[^\s<]+[:@])|^>|^#(?=#*(?:\s|$))")
_ANY_VIEWERS_MARKUP = re.compile(r"[\\`*_\[\]<>#|~!$&]")


def literal(text: str, *, any_viewer: bool = False) -> str:
    """Text that shows as it was written, and makes no link and loads no image.

    A reply is also read as plain text, so only what would be markup in a line of it gets a backslash. `any_viewer`
    is for a file: it covers tables, formulas and struck-out text too, and keeps the line breaks.
    """
    if any_viewer:
        return _ANY_VIEWERS_MARKUP.sub(r"\\\g<0>", text).replace("\n", "  \n")
    return _MARKUP.sub(r"\\\g<0>", text)
