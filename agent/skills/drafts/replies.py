"""A reply gives the draft first, as it streamed, and then what there is to say about it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...phrase import Language, Phrase
from ...reading.language import language_of
from ...skill import Reply, Undo
from ...text.markdown import literal
from ...turn import Turn
from . import proof, tools, wording
from .job import Scene
from .length import count
from .shelf import KEY, MOST_IN_THREAD, in_thread
from .shown import Shown, as_text
from .tools import Change, History
from .wording import NOTHING
from .writer import Result

_FULL_ENOUGH = 0.8
_MOST_CHECKS = 6


def say(
    turn: Turn, language: Language, lines: Sequence[Phrase], drafts: Sequence[Shown] = (), *, with_text: bool = True
) -> Reply:
    def joined(language: Language) -> str:
        return "\n\n".join(filter(None, (line[language].strip() for line in lines)))

    text = "\n\n".join(filter(None, [as_text(list(drafts)) if with_text else "", joined(language)]))
    data: dict[str, Any] = {"draft": drafts[0].model_dump()} if drafts else {}
    data |= {"drafts": [each.model_dump() for each in drafts]} if len(drafts) > 1 else {}
    data |= {} if with_text or not drafts else {"folded": True}
    notice = wording.HOW_COUNTED if any(each.length and each.length.unit == "characters" for each in drafts) else None
    translation: dict[str, str] = {turn.translation: joined(turn.translation)} if language == "ja" else {}
    return Reply(text, data, translation, notice, state=_state(turn, drafts), language=language)


def commented(scene: Scene, comments: Sequence[Phrase]) -> tuple[Language, list[Phrase]]:
    """Our own lines follow the language of a model's comment, which knows the user's standing wish."""
    own = " ".join(comment.ja for comment in comments).strip()
    language = language_of(own, scene.language) if own else scene.language
    return language, [comment if language == "ja" else Phrase.same(comment.ja) for comment in comments]


def stands(draft: Shown, form: Phrase = wording.STANDS) -> Phrase:
    """A text with gaps will grow, so it is not called short."""
    grows = draft.gaps and draft.length and draft.length.miss(draft.text) < 0
    missed = NOTHING if grows else wording.missed(draft.text, draft.length)
    version, size = wording.VERSION.format(n=draft.version), wording.size(draft.text, draft.length)
    return form.format(title=literal(draft.title), version=version, size=size) + missed


def to_fill(draft: Shown) -> Phrase:
    return wording.GAPS.format(gaps=wording.listed(draft.gaps)) if draft.gaps else NOTHING


def explained(turn: Turn, language: Language, phrase: Phrase) -> str:
    """A rule's reason. Someone who asked in Japanese gets the translation too."""
    return f"{phrase.ja}\n{phrase[turn.translation]}" if language == "ja" else phrase[language]


async def save(scene: Scene, results: Sequence[Result], *remarks: Phrase, notice: Phrase = NOTHING) -> Reply:
    turn = scene.turn
    if not scene.may_store([each.job for each in results]):
        return _unsaved(scene, results, remarks, notice)
    change = await turn.call(
        tools.SAVE,
        edits=[each.job.edit(each.new) for each in results],
        key=turn.key,
        request=turn.message,
        said_at=turn.now,
    )
    language, comments = commented(scene, [each.comment for each in results])
    lines, drafts = [], []
    for result, comment, stored in zip(results, comments, change.drafts, strict=False):
        before = result.job.draft
        is_new = change.id is not None and not (before and before.version == stored.version)
        shown = Shown.of(stored, with_changes=is_new)
        shown.checks = [explained(turn, language, each) for each in await asyncio.to_thread(_checks, stored)]
        line = stands(shown, wording.SAVED if is_new else wording.STANDS) + sum(result.remarks, NOTHING)
        line += _since(stored, shown) if is_new else wording.UNCHANGED
        if stored.company and not (before and before.company == stored.company):
            line += wording.BELONGS.format(company=literal(stored.company))
        lines += [line, comment, to_fill(shown)] if len(results) > 1 else [comment, line, to_fill(shown)]
        drafts.append(shown)
    reply = say(turn, language, [*lines, *remarks], drafts)
    notice += reply.notice or NOTHING
    follow = [wording.SHORTER, wording.CRITIQUE if drafts and drafts[0].kind != "email" else wording.POLITER]
    choices = [each[scene.language] for each in follow] if turn.has_model and len(drafts) == 1 else []
    titles = ", ".join(each.title for each in drafts)[:80]
    undo = undoing(change, wording.CHANGED.format(title=titles))
    return replace(reply, notice=notice if notice.ja else None, choices=choices, undo=undo)


def _unsaved(scene: Scene, results: Sequence[Result], remarks: Sequence[Phrase], notice: Phrase) -> Reply:
    """With no card, since there is no draft to open."""
    language, comments = commented(scene, [each.comment for each in results])
    lines = []
    for result, comment in zip(results, comments, strict=True):
        job, new = result.job, result.new
        text = new.text if new else job.base
        lines += [Phrase.same(literal(f"{r.before} → {r.after}: {r.why}")) for r in (new.reasons if new else ())]
        size = wording.SIZE.format(size=wording.size(text, job.length)) + wording.missed(text, job.length)
        lines += [comment, sum(result.remarks, size)]
    reply = say(scene.turn, language, [*lines, *remarks, wording.NOT_SAVED])
    text = "\n\n".join([*(literal(each.new.text) for each in results if each.new), str(reply.text)])
    return replace(reply, text=text, notice=notice if notice.ja else None)


def undoing(change: Change, what: Phrase) -> Undo | None:
    return Undo(what, {"change": change.id}) if change.id else None


def without(turn: Turn, ids: Sequence[str]) -> dict[str, Any]:
    return {KEY.name: [each for each in in_thread(turn) if each["id"] not in ids]}


def _since(stored: History, shown: Shown) -> Phrase:
    line, length = NOTHING, shown.length
    if restores := stored.versions[-1].restores:
        return wording.RESTORED.format(version=wording.VERSION.format(n=restores))
    if shown.changes:
        earlier = stored.versions[-2]
        size = wording.amount(count(earlier.text, length.unit if length else "characters"), length)
        line = wording.WAS.format(version=wording.VERSION.format(n=earlier.version), size=size)
    if shown.kind == "entry_sheet" and length and length.most and shown.fits and not shown.gaps:
        line += wording.ROOM_LEFT if count(shown.text, length.unit) < length.most * _FULL_ENOUGH else NOTHING
    return line


def _checks(draft: History) -> list[Phrase]:
    found = [Phrase.same(f"{each.corrected} ") + each.reason for each in proof.findings(draft.text, draft.kind)]
    return [*found, *proof.advice(draft.text, draft.kind)][:_MOST_CHECKS]


def _state(turn: Turn, drafts: Sequence[Shown]) -> dict[str, Any]:
    """In the order they came, so that "the second" keeps its meaning."""
    if not drafts:
        return {}
    kept = {each["id"]: each | {"current": False} for each in in_thread(turn)}
    for each in drafts:
        kept[each.id] = each.model_dump(include={"id", "title", "version", "characters"}) | {
            "current": each is drafts[0]
        }
    return {KEY.name: list(kept.values())[-MOST_IN_THREAD:]}
