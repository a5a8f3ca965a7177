"""What a page declares."""

from collections.abc import Callable
from dataclasses import dataclass

from agent.phrase import Phrase


@dataclass(frozen=True)
class Page:
    title: Phrase
    icon: str
    """A Material icon, such as ":material/chat:"."""
    path: str
    order: int
    """The place in the navigation. The lowest is the home page."""
    render: Callable[[], None]
    everywhere: Callable[[], None] | None = None
    """Drawn on every page, before the page itself and the sidebar's threads."""
