"""A message with what surrounds it, and the documents that it is about."""

from dataclasses import dataclass

from ...files import Attachment
from ...phrase import Language, detect_language
from ...text.folding import single_spaced
from ...tools.employers import Mentioned
from ...turn import Turn
from . import cues, gaps, pasted, sheet, shelf
from .changes import alike
from .gaps import SUBJECT
from .length import LONGEST, Length, tidy
from .tools import MAX_TITLE, Draft, Edit, Kind, Wording

_SAME_DOCUMENT = 0.6
_TITLE = 30


@dataclass
class Scene:
    turn: Turn
    request: str
    """The user's own words, without what they pasted."""
    pasted: str
    file: Attachment | None
    named: list[Mentioned]
    shelf: shelf.Shelf
    unsaved: bool = False
    """The model, or the earlier message that held the text, says that it is not to be stored."""

    @classmethod
    async def of(cls, turn: Turn) -> "Scene":
        message = pasted.split(turn.text)
        if turn.text != turn.message and not message.pasted:  # a part's words may leave out the text that it is about
            message = pasted.Message(turn.text, pasted.split(turn.message).pasted)
        named = await shelf.employers(turn, message.request)
        drafts = await shelf.gather(turn, message.request, named)
        # "The email" is the draft, once there is one.
        earlier = (
            None if message.pasted or (drafts.current and not cues.has("file", message.request)) else turn.file_meant
        )
        return cls(turn, message.request, message.pasted, turn.attachment or earlier, named, drafts)

    @property
    def language(self) -> Language:
        """That of the request, whatever was pasted with it."""
        return self.turn.language if self.turn.file_alone else detect_language(self.request)

    def may_store(self, jobs: "list[Job]") -> bool:
        """A draft feeds later drafts and interviews, so someone else's text becomes one only on request."""
        heading = self.pasted.partition("\n")[0] if "\n" in self.pasted else ""
        words = f"{self.request}\n{heading if len(heading) <= _TITLE else ''}"
        if self.unsaved or cues.has("no_keeping", words):
            return False
        return not (any(job.own for job in jobs) and cues.has("not_theirs", words)) or cues.has("keep", self.request)


@dataclass
class Job:
    """One document to write, revise or keep."""

    title: str
    kind: Kind
    company: str = ""
    answers: str = ""
    length: Length | None = None
    draft: Draft | None = None
    own: str = ""
    """The user's text, which is stored before any change to it."""
    base: str = ""
    """The text to change."""

    @classmethod
    def on(cls, draft: Draft) -> "Job":
        return cls(draft.title, draft.kind, draft.company, draft.answers, draft.length, draft, base=draft.text)

    def edit(self, new: Wording | None) -> Edit:
        fresh = self.own and not (self.draft and self.draft.text == self.own)
        versions = [Wording(text=self.own[: 2 * LONGEST], length=self.length)] if fresh else []
        return Edit(
            id=self.draft.id if self.draft else None,
            title=self.title[:MAX_TITLE],
            kind=self.kind,
            company=self.company[:200],
            answers=self.answers[:LONGEST],
            versions=[*versions, new] if new else versions,
        )


def from_text(scene: Scene, text: str, kind: Kind, title: str = "", meant: Draft | None = None) -> list[Job]:
    """One for each question of an entry sheet. A text that we hold, or `meant` edited by hand, stays that draft."""
    parts = sheet.sections(text) if kind == "entry_sheet" else [sheet.Section("", text)]
    jobs: list[Job] = []
    for part in parts:
        own = tidy(part.answer)
        taken = [job.draft for job in jobs]
        held = (each for each in scene.shelf.everything if each not in taken)
        unanswered = gaps.NO_ANSWER, part.question
        known = next(
            (each for each in held if each.text == own or (not own and (each.text, each.answers) == unanswered)), None
        )
        if not known and meant and len(parts) == 1 and alike(own, meant.text) >= _SAME_DOCUMENT:
            known = meant
        name = title if title and len(parts) == 1 else _title(part.question, own, kind, scene.request)
        job = Job.on(known) if known else Job(name, kind, answers=part.question)
        job.own, job.base, job.length = own, own, part.length or job.length
        jobs.append(job)
    return jobs


def _title(question: str, text: str, kind: Kind, request: str) -> str:
    first = text.partition("\n")[0]
    if question:
        first = question
    elif subject := SUBJECT.match(text):
        first = subject[1]
    elif kind == "email" and first.endswith(("先生", "教授", "様", "御中")):
        first = f"{first}へのメール"
    elif kind == "entry_sheet" and (topic := cues.find("sheet_topic", request) or cues.find("sheet_topic", first[:80])):
        first = {"学生時代": "ガクチカ", "を志望": "志望動機"}.get(topic[0], topic[0].replace("pr", "PR"))
    first = single_spaced(first) or "…"
    return first if len(first) <= _TITLE else f"{first[:_TITLE]}…"
