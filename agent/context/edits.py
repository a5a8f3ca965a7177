"""What an edit of the state did to messages. The transcript keeps their old text, which must reach no prompt. Pure."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from .window import Said
from .withholding import Withheld

Edits = Mapping[str, str | None]
"""Message id → its new text, or None if it was removed."""


def edits_after(earlier: Edits, old: Sequence[Said], new: Sequence[Said]) -> dict[str, str | None]:
    """With the change from one window to another."""
    texts = {said.id: said.content for said in new}
    restored = {name: texts[name] for name in earlier if name in texts}
    return {
        **earlier,
        **restored,
        **{said.id: texts.get(said.id) for said in old if texts.get(said.id) != said.content},
    }


def as_edited(messages: Iterable[Said], edits: Edits) -> list[Said]:
    return [replace(said, content=text) for said in messages if (text := edits.get(said.id, said.content)) is not None]


def without_old_text(withheld: Withheld, edits: Edits) -> Withheld:
    """What memory leaves of a message is cut from its old text, so of an edited one it leaves nothing."""
    return {name: "" if name in edits else left for name, left in withheld.items()} if edits else withheld
