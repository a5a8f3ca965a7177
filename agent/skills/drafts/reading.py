"""With a model: one call reads the request and writes the text, and code checks what it pointed at."""

import asyncio
from dataclasses import dataclass, field, replace

from ...context.tokens import clip
from ...files import Attachment
from ...models.structured import MalformedReply
from ...phrase import LANGUAGE_NAMES, Phrase
from ...reading.envelope import Misread
from ...skill import Reply
from ...text.folding import fold, letters, single_spaced
from ...text.quotes import span
from . import cues, keeping, pasted, proof, replies, rules, sheet, wording, writer
from .job import Job, Scene, from_text
from .length import Length
from .limits import limit_in
from .request import READ, WRITE, Request, Written
from .tools import Draft

MOST_REVISED = 6
_SHORTEST, _MOST_FINDINGS = 10, 6
_WRITES = ("revise", "write", "reply")
_WORKING = Phrase("「{title}」を書いています", "Working on “{title}”", "正在处理《{title}》")


@dataclass
class Plan:
    request: Request
    draft: Draft | None
    jobs: list[Job] = field(default_factory=list)
    seen: bool = True
    """Whether the call that read the request had all the text that it needs."""


async def answer(scene: Scene) -> Reply:
    turn = scene.turn

    async def check(request: Request) -> Plan:
        return await _plan(scene, request)

    plan = await turn.read(
        Request, READ, check=check, facts=await _facts(scene), window=6, stream="text", temperature=0.3
    )
    request, draft = plan.request, plan.draft
    if turn.doubts_model and request.action in ("label", "restore"):
        return await rules.answer(scene)
    if request.action == "list":
        return keeping.listing(scene)
    if plan.jobs:
        return await _work(scene, plan)
    if not draft:
        if request.action in ("answer", "critique") and request.comment.strip():
            return replies.say(turn, *replies.commented(scene, [writer.comment_of(request)]))
        return keeping.which(scene, scene.shelf.drafts)
    if request.action == "restore":
        return await keeping.restore(scene, draft, _version(scene, request) or request.version or keeping.PREVIOUS)
    if request.action == "delete":
        return keeping.ask_to_delete(scene, draft)
    return await keeping.show(scene, draft, _version(scene, request))


async def _facts(scene: Scene) -> str:
    facts = [f"They asked in {LANGUAGE_NAMES[scene.language]}."]
    if scene.file:
        facts.append(
            "Their file is what `draft` 0 means. Choose the action (critique to only save it); you are shown it next."
        )
    if scene.pasted and sum(bool(each.question) for each in sheet.sections(scene.pasted)) > 1:
        facts.append(
            "If the pasted text is an entry sheet of several questions, leave `text` empty: each is shown next."
        )
    elif scene.pasted:
        facts.append(f"The pasted text has {wording.size(scene.pasted, None).en}.")
        found = await asyncio.to_thread(proof.findings, scene.pasted, proof.kind_of(scene.request, scene.pasted))
        facts += [f"A grammar rule suggests: {each.corrected}" for each in found[:_MOST_FINDINGS]]
    return "\n".join([*facts, scene.shelf.for_model()])


async def _plan(scene: Scene, request: Request) -> Plan:
    shelf, action = scene.shelf, request.action
    if action not in ("write", "list") and shelf.drafts and not 0 <= request.draft <= len(shelf.drafts):
        raise Misread(f"There is no draft {request.draft} in the list.")
    draft = shelf.drafts[request.draft - 1] if 0 < request.draft <= len(shelf.drafts) else None
    if action in ("list", "show", "restore", "delete"):
        return Plan(request, draft or shelf.current)
    scene.unsaved = request.do_not_save and action != "label"
    text = _pasted(scene, request, draft)
    from_file = (
        scene.file is not None and not text and (not draft or action == "reply" or scene.turn.attachment is not None)
    )
    if from_file and scene.file:
        text = scene.file.whole if action in ("reply", "write") else scene.file.text
    plan = Plan(request, draft, seen=not from_file)
    title = single_spaced(request.title)
    if action in ("write", "reply"):
        kind = "email" if action == "reply" else request.kind
        plan.jobs = [Job(title or wording.KINDS[kind][scene.language], kind, answers=text)]
    elif text:
        kind = rules.kind_of(scene, text) if from_file or request.kind == "text" else request.kind
        plan.jobs = from_text(scene, text, kind, "" if from_file else title, draft or shelf.current)
        plan.seen &= len(plan.jobs) == 1
    elif draft := draft or (shelf.current if action != "answer" else None):
        plan.jobs, plan.seen = [job := Job.on(draft)], draft.id in shelf.whole
        if (version := _version(scene, request)) and version != draft.version:
            older = (await keeping.history(scene, draft)).versions
            job.base, plan.seen = next((each.text for each in older if each.version == version), job.base), False
        job.title = title if action == "label" and title and span(title, scene.turn.message) else job.title
    company = _company(scene, request, text) or (await rules.company_of(scene, text) if from_file else "")
    for job in plan.jobs:
        job.company = (company or job.company) if action == "label" else (job.company or company)
        job.length = _length(scene, request, job) if len(plan.jobs) == 1 else job.length or limit_in(scene.request)
    if plan.seen and plan.jobs and action in _WRITES and request.text.strip() and not _is_a_text(scene, request.text):
        raise Misread("`text` must be the whole document, not the user's request or a remark.")
    return plan


def _pasted(scene: Scene, request: Request, draft: Draft | None) -> str:
    """The text that the model pointed at, in this message or an earlier one. Else the one that rules found."""
    turn, marks = scene.turn, (request.pasted_begins, request.pasted_ends)
    found = pasted.between(turn.message, *marks)
    if (
        scene.pasted
        and (not found or found in scene.pasted)
        and not (draft and len(scene.pasted) * 2 < len(draft.text))
    ):
        # The rules' text may hold a question above the answer. Beyond that, the model knows better where it ends.
        whole = not found or len(found) * 2 < len(scene.pasted) or sheet.sections(scene.pasted)[0].question
        found = scene.pasted if whole else found
    if (
        draft
        and request.action != "reply"
        and len(found) * 2 < len(draft.text)
        and (found in draft.text or not scene.file)
    ):
        return ""  # words of the draft, or a sentence to add to it
    if len(found) >= _SHORTEST and (rest := turn.text.replace(found, " ").strip()):
        scene.request = scene.request if scene.pasted else rest
        return found
    if found or draft:
        return found if len(found) >= _SHORTEST else ""
    for each in reversed(turn.state["messages"]):
        if each.type == "human" and len(text := pasted.between(each.text, *marks)) >= _SHORTEST:
            around = each.text.replace(text, " ")
            barred = cues.has("no_keeping", around) or cues.has("not_theirs", around)
            scene.unsaved |= barred and request.action not in ("write", "reply") and not cues.has("keep", scene.request)
            return text
    return ""


def _said(scene: Scene, *more: str) -> str:
    turn = scene.turn
    return "\n".join([turn.message, *more, *(each.text for each in turn.state["messages"] if each.type == "human")])


def _company(scene: Scene, request: Request, text: str) -> str:
    name = single_spaced(request.company)
    if not name or fold(name) in fold(_said(scene, text)):
        return name
    return next((each.text for each in scene.named if each.company and fold(name) in fold(each.company.name)), "")


def _length(scene: Scene, request: Request, job: Job) -> Length | None:
    if request.limit.strip().lower() == "none" and cues.has("no_limit", scene.request):
        return None
    own = limit_in(scene.request)
    quoted = limit_in(request.limit) if span(request.limit, _said(scene, job.answers)) else None
    if quoted and job.draft and not span(request.limit, scene.turn.message):
        quoted = None  # an earlier message's, which a later one may have replaced
    length = own if own and (not quoted or quoted.limit == own.limit) else quoted
    if job.length and not own and (not length or length.limit == job.length.limit):
        length = job.length
        if request.shorter and length.floor and job.draft:  # "shorter" outranks the least length that it had
            length = Length(most=length.limit, unit=length.unit) if length.limit else None
    return length


def _version(scene: Scene, request: Request) -> int:
    """Only one that the words name."""
    return rules.version_in(scene.request) if request.version else 0


def _is_a_text(scene: Scene, text: str) -> bool:
    return len(letters(text)) >= _SHORTEST and letters(text) != letters(
        scene.request if scene.pasted else scene.turn.text
    )


async def _work(scene: Scene, plan: Plan) -> Reply:
    request, jobs = plan.request, plan.jobs[: sheet.MOST_QUESTIONS]
    if request.action == "label":
        return await replies.save(scene, [rules.as_it_is(job) for job in jobs])
    if request.action == "answer" and len(jobs) > 1:
        jobs = [
            replace(jobs[0], base="\n\n".join(f"{job.answers}\n{job.base}" for job in jobs), answers="", length=None)
        ]
    writes, results = request.action in _WRITES, []
    for at, job in enumerate(jobs):
        if at >= MOST_REVISED or (len(jobs) > 1 and not job.base):
            results.append(rules.as_it_is(job))
            continue
        ready = plan.seen and (request.text if writes else request.comment).strip()
        written = request if ready else await _write(scene, job, writes, streams=len(jobs) == 1 and not request.text)
        if writes and written.text.strip():
            results.append(await writer.finish(scene, job, written, request.shorter))
        else:
            results.append(replace(rules.as_it_is(job), comment=writer.comment_of(written)))
    job, comment = results[0].job, results[0].comment
    if not writes and job.draft and len(jobs) == 1 and job.own in ("", job.draft.text):
        return await keeping.tell(scene, job.draft, comment)
    if request.action == "answer":
        language, lines = replies.commented(scene, [comment])
        size = wording.PASTED_SIZE.format(size=wording.size(job.base, job.length)) + wording.missed(
            job.base, job.length
        )
        return replace(replies.say(scene.turn, language, [*lines, size]), notice=wording.HOW_COUNTED)
    remarks = [wording.NOT_ALL_REVISED.format(n=MOST_REVISED)] if len(jobs) > MOST_REVISED else []
    remarks += [wording.LEFT_OUT.format(n=len(jobs))] if len(plan.jobs) > len(jobs) else []
    return await replies.save(scene, results, *remarks)


async def _write(scene: Scene, job: Job, writes: bool, *, streams: bool) -> Written:
    """A call for one document, whose text the reading call did not have."""
    turn = scene.turn
    turn.progress(_WORKING.format(title=job.title))
    task = "Revise this text as they ask" if job.base else "Write what they ask for"
    task = task if writes else "Leave `text` empty, and answer in `comment` what they ask about this text"
    facts = [f"They asked in {LANGUAGE_NAMES[scene.language]}.", f"Task: {task}. It is of the kind {job.kind}."]
    facts += [f"It has {wording.size(job.base, None).en}."] if job.base else []
    facts += [f"It must have {wording.asked(job.length).en}."] if job.length else []
    about = f"<it_answers>{clip(job.answers, 3000)}</it_answers>\n" if job.answers else ""
    about += f"<draft>\n{job.base}\n</draft>" if job.base else ""
    # A file's text is shown only as a file, which is fenced as data.
    files = [Attachment(name=scene.file.name, kind="text", text=about)] if scene.file else []
    facts += [] if files else [about]
    facts += [] if job.base else [scene.shelf.for_model()]
    stream = "text" if streams and writes else None
    written = await turn.ask(
        Written, WRITE, facts="\n".join(facts), window=4, stream=stream, temperature=0.3, files=files
    )
    if not (_is_a_text(scene, written.text) if writes else written.comment.strip()):
        raise MalformedReply
    return written
