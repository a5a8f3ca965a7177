"""What a page declares."""

from collections.abc import Callable
from dataclasses import dataclass

from agent.phrase import Phrase

STUDY = Phrase("学習", "Study", "学习")
JOB_HUNTING = Phrase("就活", "Job hunting", "求职")
DEVELOPER = Phrase("開発者", "Developer", "开发者")
GROUPS = (STUDY, JOB_HUNTING, DEVELOPER)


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
    group: Phrase | None = None
    """The menu that lists it, one of GROUPS. With none it stands in the bar itself, which has room for few."""
