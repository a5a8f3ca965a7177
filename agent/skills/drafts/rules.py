"""Reads and answers a message without a model: the count, corrections, templates, and the stored drafts."""

import asyncio
from dataclasses import replace

from ...files import sort_of
from ...phrase import detect_language
from ...skill import Reply
from ...text.numbers import number
from ...text.questions import is_question
from ...text.sentences import sentences
from . import cues, gaps, keeping, proof, replies, sheet, templates, wording
from .job import Job, Scene, from_text
from .limits import limit_in
from .request import Action, Asked
from .shelf import employers
from .tools import Draft, Kind, Reason, Wording
from .writer import Result

_HEAD = 200


def version_in(request: str) -> int:
    if match := cues.find("version", request):
        return number(match[1] or match[2])
    return 1 if cues.has("first_version", request) else keeping.PREVIOUS if cues.has("last_version", request) else 0


def is_plain(scene: Scene) -> bool:
    """A short command about the current draft, of which every word is explained."""
    request = scene.request
    if scene.pasted or scene.file or not scene.shelf.current or scene.shelf.likeliest() != [scene.shelf.current]:
        return False
    for name in ("version", "first_version", "last_version"):
        if match := cues.find(name, request):
            rest = match.string.replace(match[0], " ")
            return cues.is_only("restore", rest) or cues.is_only("show", rest)
    return cues.is_only("again", request) or cues.is_only("count", request)


async def answer(scene: Scene, chosen: Draft | None = None) -> Reply:
    text = scene.pasted or (scene.file.text if scene.file else "")
    if text and not chosen:
        return await _with_text(scene, text)
    request, turn, shelf = scene.request, scene.turn, scene.shelf
    if cues.has("list", request) and not chosen:
        _understood(scene, "list")
        return keeping.listing(scene)
    stored = any(cues.has(name, request) for name in ("earlier", "again", "delete", "count")) or version_in(request)
    kind = proof.kind_of(request)
    restyles = shelf.current and cues.has("restyle", request)
    if (
        not (chosen or stored or restyles)
        and cues.has("write", request)
        and kind != "text"
        and not cues.has("revise", request)
    ):
        if not cues.has("not_now", request):
            return await _from_template(scene, kind)
        turn.hand_on("It speaks of writing, and asks for none.")
        return keeping.which(scene, [])
    about_one = stored or any(cues.has(name, request) for name in ("restyle", "revise", "critique", "show"))
    drafts = [chosen] if chosen else shelf.likeliest()
    named = cues.has("document", request) and not cues.has("not_now", request)
    if not chosen and not (about_one or named) and not (drafts and is_question(request)):
        turn.hand_on("It asks for nothing to be done with a document.")
        drafts = []
    if not chosen and not shelf.current and not stored and not cues.has("show", request):
        drafts = []  # "Check my essay" is followed by the essay.
    return await _on_a_draft(scene, drafts[0]) if len(drafts) == 1 else keeping.which(scene, drafts)


async def _on_a_draft(scene: Scene, draft: Draft) -> Reply:
    request, version = scene.request, version_in(scene.request)
    meant = not cues.has("not_now", request)
    if cues.has("delete", request) and meant:
        _understood(scene, "delete")
        return keeping.ask_to_delete(scene, draft)
    if (
        version
        and cues.has("restore", request)
        and meant
        and (is_plain(scene) or not is_question(request, loosely=True))
    ):
        _understood(scene, "restore", version)
        return await keeping.restore(scene, draft, version)
    if cues.has("restyle", request) and not cues.has("again", request):
        line = wording.missed(draft.text, limit_in(request))
        _understood(scene, "revise")
        return await keeping.show(scene, draft, 0, wording.NEEDS_MODEL + line)
    if cues.has("count", request):
        _understood(scene, "answer")
        return await keeping.tell(scene, draft)
    if version or cues.has("again", request) or cues.has("show", request):
        _understood(scene, "show", version)
        return await keeping.show(scene, draft, version)
    if (cues.has("revise", request) or cues.has("critique", request)) and meant and not cues.has("earlier", request):
        _understood(scene, "revise")
        return await keep(scene, [Job.on(draft)], correct=cues.has("revise", request))
    _understood(scene, "show")
    return await keeping.show(scene, draft, 0, wording.SEE_FOR_YOURSELF)


async def _with_text(scene: Scene, text: str) -> Reply:
    request, file = scene.request, scene.file if not scene.pasted else None
    corrects = any(cues.has(name, request) for name in ("revise", "restyle"))
    keeps = scene.turn.file_alone or cues.has("keep", request) or cues.has("critique", request)
    if cues.has("not_now", request) or not (
        corrects or keeps or cues.has("reply", request) or cues.has("write", request)
    ):
        _understood(scene, "answer")
        length = limit_in(request)
        line = wording.PASTED_SIZE.format(size=wording.size(text, length)) + wording.missed(text, length)
        return replace(replies.say(scene.turn, scene.language, [line]), notice=wording.HOW_COUNTED)
    if cues.has("reply", request) and not corrects:
        return await _from_template(scene, "email", file.whole if file else text)
    kind = kind_of(scene, text)
    if not corrects and not keeps and kind != "text" and not file:
        return await _from_template(scene, kind)
    if kind == "text" and not file and len(sentences(text)) == 1 and not cues.has("document", request):
        scene.turn.hand_on("A single sentence to correct is practice.")
    _understood(scene, "revise" if corrects else "critique")
    jobs = from_text(scene, text, kind, meant=scene.shelf.current)
    company = await company_of(scene, text)
    for job in jobs:
        job.company = job.company or company
        job.length = (job.length or limit_in(request)) if len(jobs) > 1 else (limit_in(request) or job.length)
    return await keep(scene, jobs, correct=corrects)


def kind_of(scene: Scene, text: str) -> Kind:
    sort = sort_of(scene.file) if scene.file and not scene.pasted else None
    kind = sort if sort == "email" or sort == "entry_sheet" else proof.kind_of(scene.request, text)
    return "entry_sheet" if kind == "text" and sum(bool(each.length) for each in sheet.sections(text)) else kind


async def company_of(scene: Scene, text: str = "") -> str:
    """The one employer that the request names, else the heading of an entry sheet or the head of an email."""
    named = scene.named
    if not named and text:
        first = sheet.sections(text)[0].question
        head = text[: text.find(first[:10])] if first else text if kind_of(scene, text) == "email" else ""
        head = "" if "先生" in head[:30] else head[:_HEAD]  # a company in an email to a professor is only its topic
        named = await employers(scene.turn, f"{scene.file.name if scene.file else ''}\n{head}")
    found = {each.company.id if each.company else each.text: each.text for each in named}
    return next(iter(found.values())) if len(found) == 1 else ""


async def keep(scene: Scene, jobs: list[Job], *, correct: bool) -> Reply:
    results = [
        await _corrected(scene, job) if correct and job.base else as_it_is(job) for job in jobs[: sheet.MOST_QUESTIONS]
    ]
    remarks = [wording.LEFT_OUT.format(n=sheet.MOST_QUESTIONS)] if len(jobs) > len(results) else []
    unjudged = correct or cues.has("critique", scene.request)
    return await replies.save(scene, results, *remarks, notice=wording.BY_RULES if unjudged else wording.NOTHING)


def as_it_is(job: Job) -> Result:
    """A question that has no answer yet is kept with a gap."""
    return Result(job, None if job.base else Wording(text=gaps.NO_ANSWER, author="template", length=job.length))


async def _corrected(scene: Scene, job: Job) -> Result:
    found = await asyncio.to_thread(proof.findings, job.base, job.kind)
    if (text := proof.corrected(job.base, found)) == job.base:
        return Result(job, remarks=[wording.NO_FINDING if detect_language(text) == "ja" else wording.ONLY_JAPANESE])
    reasons = [
        Reason(
            before=each.original, after=each.corrected, why=replies.explained(scene.turn, scene.language, each.reason)
        )
        for each in found
        if each.corrected in text
    ]
    return Result(job, Wording(text=text, author="rules", length=job.length, reasons=reasons))


async def _from_template(scene: Scene, kind: Kind, received: str = "") -> Reply:
    _understood(scene, "reply" if received else "write")
    facts, company = (await scene.turn.recall()).facts, await company_of(scene, received)
    legal = next((each.company.name for each in await employers(scene.turn, company) if each.company), company)
    title, text = templates.fill(kind, scene.request, received, legal, facts)
    company = company if kind == "entry_sheet" or legal in text else ""
    job = Job(title, kind, company, received, limit_in(scene.request))
    new = Wording(text=text, author="template", length=job.length)
    return await replies.save(scene, [Result(job, new)], notice=wording.FROM_TEMPLATE)


def _understood(scene: Scene, action: Action, version: int = 0) -> None:
    scene.turn.understood(Asked(action=action, version=version))
