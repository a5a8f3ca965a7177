"""Takes out of a prompt's messages what memory withholds, and says so in its marks. Pure."""

from collections.abc import Mapping
from dataclasses import replace

from .window import Said

GAP = "[…]"
Withheld = Mapping[str, str]
"""Message id → what is left of it, which may be nothing."""
_MOST_MARKED = 400  # the newest; every call's record holds them


def left_of(said: Said, withheld: Withheld) -> Said:
    """A gap keeps its place, since some chat templates want the roles to alternate."""
    return replace(said, content=withheld[said.id] or GAP) if said.id in withheld else said


def withheld_marks(marks: Mapping[str, tuple[str, str]], withheld: Withheld) -> dict[str, tuple[str, str]]:
    gone = [name for name, left in withheld.items() if not left]
    marked = dict.fromkeys((*gone[-_MOST_MARKED:], *(marks.keys() & gone)), ("dropped", "forgotten"))
    for name, (mark, _) in marks.items():
        if withheld.get(name) and mark != "dropped":
            marked[name] = (mark, "partly_forgotten")
    return marked
