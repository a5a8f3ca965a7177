"""What is done with stored drafts and needs no writing: show, restore, label, list, delete, undo."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from ...phrase import Language, Phrase
from ...skill import Reply
from ...text.markdown import literal
from ...turn import Turn
from . import replies, tools, wording
from .job import Job, Scene
from .length import count
from .shelf import in_thread
from .shown import Shown
from .tools import Draft, History, Wording
from .writer import Result

_MOST_LISTED, _MOST_CHOICES = 20, 6
PREVIOUS = -1


class Deleting(BaseModel):
    delete_draft: str
    language: Language = "ja"


class Choosing(BaseModel):
    draft_choices: dict[str, str]
    """A button's words → the draft's id."""
    request: str


async def history(scene: Scene, draft: Draft) -> History:
    return await scene.turn.call(tools.GET, id=draft.id, before=scene.turn.key)


async def show(scene: Scene, draft: Draft, version: int = 0, *lead: Phrase) -> Reply:
    stored = await history(scene, draft)
    if version and not (version := _numbered(stored, version)):
        return _no_version(scene, stored)
    shown = Shown.of(stored, version, with_changes=False)
    line = replies.stands(shown) + _against_current(shown, stored)
    return replies.say(scene.turn, scene.language, [*lead, line, replies.to_fill(shown)], [shown])


def _against_current(shown: Shown, stored: History) -> Phrase:
    current, unit = stored.versions[-1], shown.length.unit if shown.length else "characters"
    if current.version == shown.version:
        return wording.NOTHING
    size = count(current.text, unit)
    gained = size - count(shown.text, unit)
    form = wording.NOW_LONGER if gained > 0 else wording.NOW_SHORTER if gained else wording.NOW_AS_LONG
    return form.format(
        version=wording.VERSION.format(n=current.version),
        size=wording.amount(size, shown.length),
        by=wording.amount(abs(gained), shown.length),
    )


async def tell(scene: Scene, draft: Draft, comment: Phrase = wording.NOTHING) -> Reply:
    """An answer about a draft, which is not sent again with it."""
    shown = Shown.of(await history(scene, draft), with_changes=False)
    language, comments = replies.commented(scene, [comment])
    reply = replies.say(scene.turn, language, [*comments, replies.stands(shown)], [shown], with_text=False)
    return reply if comment.ja else replace(reply, notice=wording.HOW_COUNTED)


async def restore(scene: Scene, draft: Draft, version: int) -> Reply:
    """The earlier text becomes the newest version, so that none is lost."""
    stored = await history(scene, draft)
    if not (version := _numbered(stored, version)):
        return _no_version(scene, stored)
    old = next(each for each in stored.versions if each.version == version)
    new = Wording(text=old.text, author=old.author, length=old.length, restores=version)
    return await replies.save(scene, [Result(Job.on(draft), new)])


def listing(scene: Scene) -> Reply:
    drafts = scene.shelf.everything
    reply = replies.say(
        scene.turn, scene.language, [wording.LISTED.format(n=len(drafts)) if drafts else wording.NONE_YET]
    )
    fields = {"id", "title", "kind", "company", "version", "characters", "limit"}
    return replace(reply, data={"listed": [each.model_dump(include=fields) for each in drafts[:_MOST_LISTED]]})


def which(scene: Scene, drafts: list[Draft]) -> Reply:
    if not drafts:
        reply = replies.say(scene.turn, scene.language, [wording.WHAT_TO_WRITE])
        return replace(reply, choices=[each[scene.language] for each in wording.OFFERS])
    choices = {f"{at}. {each.title}": each.id for at, each in enumerate(drafts[:_MOST_CHOICES], 1)}
    pending = Choosing(draft_choices=choices, request=scene.request[:400])
    reply = replies.say(scene.turn, scene.language, [wording.WHICH])
    return replace(reply, choices=list(choices), awaiting=wording.INTENT, pending=pending)


def ask_to_delete(scene: Scene, draft: Draft) -> Reply:
    language = scene.language
    reply = replies.say(scene.turn, language, [wording.DELETE.format(title=literal(draft.title))])
    pending = Deleting(delete_draft=draft.id, language=language)
    return replace(
        reply, choices=[wording.YES[language], wording.NO[language]], awaiting=wording.INTENT, pending=pending
    )


async def delete(turn: Turn, asked: Deleting) -> Reply:
    change = await turn.call(tools.DELETE, id=asked.delete_draft, key=turn.key, said_at=turn.now)
    reply = replies.say(turn, asked.language, [wording.DELETED.format(title=literal(change.removed[0]))])
    undo = replies.undoing(change, wording.DELETED.format(title=change.removed[0]))
    return replace(reply, state=replies.without(turn, [asked.delete_draft]), undo=undo)


async def undo(turn: Turn, token: Mapping[str, Any]) -> Reply:
    change = await turn.call(tools.UNDO, change_id=token["change"])
    drafts = [Shown.of(each, with_changes=False) for each in change.drafts]
    gone = [wording.DELETED.format(title=literal(title)) for title in change.removed]
    reply = replies.say(turn, turn.language, [wording.UNDONE, *gone, *map(replies.stands, drafts)], drafts)
    if drafts:
        return reply
    left = {each.id for each in (await turn.call(tools.LIST, limit=500)).drafts}
    return replace(
        reply, state=replies.without(turn, [each["id"] for each in in_thread(turn) if each["id"] not in left])
    )


def _numbered(draft: History, version: int) -> int:
    """0 if it has no such version."""
    numbers = [each.version for each in draft.versions]
    return numbers[-2] if version == PREVIOUS and len(numbers) > 1 else version if version in numbers else 0


def _no_version(scene: Scene, draft: History) -> Reply:
    numbers = ", ".join(str(each.version) for each in draft.versions)
    return replies.say(
        scene.turn, scene.language, [wording.NO_VERSION.format(title=literal(draft.title), versions=numbers)]
    )
