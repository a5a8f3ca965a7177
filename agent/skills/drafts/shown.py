"""A draft as a reply's data holds it. The card and the Drafts page draw from this."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from .changes import Piece, compare
from .gaps import gaps_in
from .length import Length
from .tools import History, Kind, Reason


class Shown(BaseModel):
    title: str
    text: str
    characters: int
    limit: int | None
    version: int
    id: str = ""
    kind: Kind = "text"
    company: str = ""
    length: Length | None = None
    fits: bool = True
    gaps: list[str] = []
    changes: list[Piece] = []
    """Against the version before."""
    reasons: list[Reason] = []
    checks: list[str] = []
    """What rules notice in the text as it stands."""

    @classmethod
    def of(cls, draft: History, number: int | None = None, *, with_changes: bool = True) -> "Shown":
        at = next((at for at, each in enumerate(draft.versions) if each.version == number), len(draft.versions) - 1)
        version = draft.versions[at]
        before = draft.versions[at - 1].text if at and with_changes else version.text
        return cls(
            **draft.model_dump(include={"id", "title", "kind", "company"}),
            **version.model_dump(include={"text", "characters", "limit", "version", "length"}),
            fits=not (version.length and version.length.miss(version.text)),
            gaps=gaps_in(version.text),
            changes=compare(before, version.text) if before != version.text else [],
            reasons=version.reasons if with_changes else [],
        )


def drafts_in(data: Mapping[str, Any]) -> list[Shown]:
    return [Shown.model_validate(each) for each in data.get("drafts") or [data.get("draft")] if each]


def as_text(drafts: list[Shown]) -> str:
    """How a reply's text begins, for those who see no card."""
    return "\n\n".join(f"■ {each.title}\n{each.text}" if len(drafts) > 1 else each.text for each in drafts)


def in_words(data: Mapping[str, Any]) -> str:
    lines = [f"- {each['title']} (v{each['version']}, {each['characters']})" for each in data.get("listed", ())]
    for draft in drafts_in(data):
        for reason in draft.reasons:
            change = f"{reason.before} → {reason.after}: " if reason.before or reason.after else ""
            lines.append(f"- {change}{reason.why}")
        lines += [f"- {check}" for check in draft.checks]
    return "\n".join(lines)
