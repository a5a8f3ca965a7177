"""One user's drafts, inside one transaction. Every statement here is filtered by `user_id`."""

from collections.abc import Sequence
from typing import Any, TypedDict

import sqlalchemy as sa

from agent.skills.drafts.length import LONGEST, count, tidy
from agent.skills.drafts.tools import Edit, Wording
from agent.text.characters import without_controls
from agent.text.folding import single_spaced

from ..config import current_time
from ..refusal import Refusal
from .schema import drafts, versions

MAX_DRAFTS, MAX_VERSIONS = 500, 200
Row = dict[str, Any]


class Step(TypedDict, total=False):
    """What a change did to one draft."""

    id: str
    added: list[int]
    labels: dict[str, list[str]]
    """Column → its value before and after."""
    deleted: Row
    versions: list[Row]


class Folder:
    def __init__(self, connection: sa.Connection, user_id: str) -> None:
        self.connection, self.user_id = connection, user_id

    def stamp(self, table: sa.Table) -> float:
        """The caller's time. Rows are ordered by it, so it passes the newest also where a clock stands still."""
        newest = self.connection.scalar(sa.select(sa.func.max(table.c.created_at)).filter_by(user_id=self.user_id))
        return max(current_time().timestamp(), (newest or 0) + 1e-5)

    def find(self, draft_id: str) -> Row | None:
        row = self.connection.execute(sa.select(drafts).where(self._this(draft_id))).mappings().first()
        return dict(row) if row else None

    def get(self, draft_id: str) -> Row:
        if row := self.find(draft_id):
            return row
        raise Refusal("no_draft", "That draft no longer exists. draft_list gives the drafts and their ids.")

    def versions(self, draft_id: str) -> list[Row]:
        query = sa.select(versions).where(self._of(draft_id)).order_by(versions.c.version)
        return [dict(row) for row in self.connection.execute(query).mappings()]

    def current(self) -> list[Row]:
        """Each draft with its newest version, the last changed first."""
        other = versions.alias()
        newest = sa.select(sa.func.max(other.c.version)).where(other.c.draft_id == drafts.c.id).scalar_subquery()
        query = (
            sa.select(drafts, versions.c.version, versions.c.text, versions.c.length, versions.c.created_at)
            .join_from(drafts, versions, (versions.c.draft_id == drafts.c.id) & (versions.c.version == newest))
            .where(drafts.c.user_id == self.user_id)
            .order_by(versions.c.created_at.desc(), drafts.c.id)
        )
        return [dict(row) for row in self.connection.execute(query).mappings()]

    def apply(self, edit: Edit, change_id: str, new_id: str) -> Step:
        labels = _labels(edit)
        if edit.id is None:
            self._create(new_id, labels, edit)
            return Step(id=new_id, added=self._add(new_id, edit, change_id), labels={})
        row = self.get(edit.id)
        changed = {name: value for name, value in labels.items() if value != row[name]}
        self._label(edit.id, changed)
        added = self._add(edit.id, edit, change_id)
        return Step(id=edit.id, added=added, labels={name: [row[name], value] for name, value in changed.items()})

    def delete(self, draft_id: str) -> Step:
        step = Step(id=draft_id, deleted=self.get(draft_id), versions=self.versions(draft_id))
        self.connection.execute(drafts.delete().where(self._this(draft_id)))
        return step

    def take_back(self, step: Step, change_id: str) -> str | None:
        """Reverses a step, and leaves what others have written since. Gives the title of a draft that is then gone."""
        row = self.find(step["id"])
        if "deleted" in step:
            if not row:
                self.connection.execute(drafts.insert(), step["deleted"])
                self.connection.execute(versions.insert(), step["versions"])
            return None
        if not row:
            return None
        self._label(row["id"], {name: old for name, (old, new) in step["labels"].items() if row[name] == new})
        self.connection.execute(versions.delete().where(self._of(row["id"]), versions.c.change_id == change_id))
        return None if self.versions(row["id"]) else str(self.delete(row["id"])["deleted"]["title"])

    def built_on(self, steps: Sequence[Step], change_id: str) -> bool:
        """Whether a later change has added to, or deleted, a draft that this one added versions to."""
        latest = (self.versions(step["id"])[-1:] for step in steps if step.get("added"))
        return any(not last or last[0]["change_id"] != change_id for last in latest)

    def _create(self, draft_id: str, labels: Row, edit: Edit) -> None:
        if "title" not in labels or not edit.versions:
            raise Refusal("incomplete_draft", "A new draft needs a title and a text.")
        if (
            self.connection.scalar(sa.select(sa.func.count()).where(drafts.c.user_id == self.user_id)) or 0
        ) >= MAX_DRAFTS:
            raise Refusal("too_many_drafts", f"The limit of {MAX_DRAFTS} drafts is reached. Delete old ones first.")
        blank = {"kind": "text", "company": "", "answers": ""}
        self.connection.execute(drafts.insert(), {"id": draft_id, "user_id": self.user_id, **blank, **labels})

    def _label(self, draft_id: str, values: Row) -> None:
        if values:
            self.connection.execute(drafts.update().where(self._this(draft_id)).values(values))

    def _add(self, draft_id: str, edit: Edit, change_id: str) -> list[int]:
        """A wording that is the current one, with the same limit, makes no version."""
        kept, added = self.versions(draft_id), []
        if kept and edit.after not in (None, kept[-1]["version"]):
            raise Refusal("draft_changed", "The draft was changed elsewhere meanwhile. Read it again, then save.")
        for row in map(_version, edit.versions):
            if kept and (kept[-1]["text"], kept[-1]["length"]) == (row["text"], row["length"]):
                continue
            if len(kept) >= MAX_VERSIONS:
                raise Refusal("too_many_versions", f"A draft keeps {MAX_VERSIONS} versions. Save this as a new draft.")
            row |= {"draft_id": draft_id, "user_id": self.user_id, "change_id": change_id}
            row["created_at"] = self.stamp(versions)
            kept.append(row | {"version": kept[-1]["version"] + 1 if kept else 1})
            self.connection.execute(versions.insert(), kept[-1])
            added.append(kept[-1]["version"])
        return added

    def _this(self, draft_id: str) -> sa.ColumnElement[bool]:
        return (drafts.c.user_id == self.user_id) & (drafts.c.id == draft_id)

    def _of(self, draft_id: str) -> sa.ColumnElement[bool]:
        return (versions.c.user_id == self.user_id) & (versions.c.draft_id == draft_id)


def _labels(edit: Edit) -> Row:
    labels = {
        name: without_controls(value) for name in ("title", "company") if (value := getattr(edit, name)) is not None
    }
    labels = {name: single_spaced(value) for name, value in labels.items()}
    if labels.get("title") == "":
        raise Refusal("incomplete_draft", "A draft needs a title.")
    if edit.answers is not None:
        labels["answers"] = tidy(edit.answers)
    return labels | ({"kind": edit.kind} if edit.kind else {})


def _version(wording: Wording) -> Row:
    if not 0 < count(wording.text) <= LONGEST:
        raise Refusal("bad_draft_text", f"A draft's text needs 1 to {LONGEST:,} characters.")
    if (length := wording.length) and length.ceiling and length.floor > length.ceiling:
        raise Refusal("bad_length", "The least length is above the most. Swap them.")
    return wording.model_dump() | {"text": tidy(wording.text)}
