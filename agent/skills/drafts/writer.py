"""Holds a model's text to its limit and to what we were told, asking again where it misses."""

import asyncio
import re
from dataclasses import dataclass, field

from ...errors import ModelError
from ...phrase import Phrase, detect_language
from ...text.sentences import sentences
from . import gaps, invented, wording
from .changes import standing
from .gaps import SUBJECT
from .invented import Invented
from .job import Job, Scene
from .length import count, tidy
from .limits import without_limits
from .proof import without_subject
from .request import MEND, Mended, Written
from .shelf import employers
from .tools import Reason, Wording

MOST_TRIES = 2
_MOST_REASONS = 12
_AIM = 0.92
"""Of the limit. A model that aims at the limit itself lands over it half the time."""
_FENCE = re.compile(r"\A(?:```\w*\n|<draft>)|(?:```|</draft>)\Z")
_AGAIN = Phrase(
    "チェックで直すところが見つかりました（{size}）。書き直しています",
    "A check failed at {size}. Writing it again",
    "检查未通过（{size}），正在重写",
)


@dataclass
class Result:
    job: Job
    new: Wording | None = None
    comment: Phrase = wording.NOTHING
    remarks: list[Phrase] = field(default_factory=list)


@dataclass(frozen=True)
class _Attempt:
    text: str
    miss: int
    invented: list[Invented]
    foreign: list[Invented]
    """Names that may be right: the user wrote in another script, and Tanaka is 田中."""


def clean(text: str) -> str:
    return tidy(_FENCE.sub("", text.strip()))


async def finish(scene: Scene, job: Job, written: Written, shorter: bool) -> Result:
    turn, language = scene.turn, detect_language(clean(written.text))
    told, in_other_script = await _told(scene, job)

    async def judge(text: str) -> _Attempt:
        found = await asyncio.to_thread(invented.find, text, told, turn.now.date(), language)
        foreign = [each for each in found if each.kind == "name" and (in_other_script or language != "ja")]
        found = [each for each in found if each not in foreign]
        final = invented.marked(text, found, language)
        miss = job.length.miss(final) if job.length else 0
        miss = 0 if miss < 0 and gaps.gaps_in(final) else miss  # asked for more, it could only invent
        gained = count(without_subject(final)) - count(without_subject(job.base))
        return _Attempt(text, miss or (gained + 1 if shorter and job.base and gained >= 0 else 0), found, foreign)

    text = clean(written.text)
    if job.kind == "email" and not job.base and not SUBJECT.match(text) and language != "zh":
        label, word = ("件名：", "件名") if language == "ja" else ("Subject: ", "subject")
        text = f"{label}{gaps.missing(word, language)}\n\n{text}"
    best = latest = await judge(text)
    tries = 0
    while tries < MOST_TRIES and (best.miss or (not tries and any(each.kind != "weekday" for each in best.invented))):
        turn.progress(_AGAIN.format(size=wording.size(latest.text, job.length)))
        try:
            mended = await turn.ask(
                Mended, MEND, facts=_faults(job, latest), window=0, temperature=0.3, purpose="draft check"
            )
        except ModelError:
            break  # What stands is said with its faults.
        tries += 1
        if _is_whole(again := clean(mended.text), latest.text):
            latest = await judge(again)
            best = min(latest, best, key=lambda each: (each.miss > 0, abs(each.miss), len(each.invented)))
    text = invented.marked(best.text, best.invented, language)
    given = (Reason(before=c.before[:2000], after=c.after[:2000], why=c.why[:2000]) for c in written.changes)
    reasons = standing(given, job.base, text)[:_MOST_REASONS] if job.base else []
    new = Wording(text=text, author="model", length=job.length, reasons=reasons)
    return Result(job, new, comment_of(written), _remarks(job, best, text, tries))


def comment_of(written: Written) -> Phrase:
    return Phrase(written.comment.strip(), written.translation.strip(), written.translation.strip())


def _is_whole(again: str, before: str) -> bool:
    """A text that stops in mid-sentence, or has lost most of itself to a remark, is no way to meet a limit."""
    ends = tuple("。.!?！？」）)】]")
    cut = before.endswith(ends) and not again.endswith(ends)
    return (
        bool(again)
        and not cut
        and detect_language(again) == detect_language(before)
        and len(again) >= min(20, len(before) // 2)
    )


def _faults(job: Job, attempt: _Attempt) -> str:
    length, faults = job.length, []
    unit = length.unit if length else "characters"
    size = count(attempt.text, unit)
    if length and length.miss(attempt.text):
        aim = length.about or max(
            round((length.ceiling or 0) * _AIM), (length.floor + (length.ceiling or round(length.floor * 1.2))) // 2
        )
        how = f"Take out about {size - aim}" if size > aim else f"Add about {aim - size} from what they have told you"
        each = ", ".join(str(count(sentence, unit)) for sentence in sentences(attempt.text)[:40])
        faults.append(
            f"It has {size} {unit}, and must have {wording.asked(length).en}. {how}. Its sentences have {each}."
        )
    elif attempt.miss:
        faults.append(f"It has {size} {unit}. Make it clearly shorter than that, and than {count(job.base, unit)}.")
    if words := [each.words for each in attempt.invented]:
        faults.append(
            f"The user never gave these: {', '.join(words)}. Use their words, drop it, or write 【要記入：what】."
        )
    source = f"\nThe text that it was made from:\n{job.base}" if job.base and attempt.miss <= 0 else ""
    return "\n".join([*faults, f"<draft>\n{attempt.text}\n</draft>"]) + source


def _remarks(job: Job, attempt: _Attempt, text: str, tries: int) -> list[Phrase]:
    remarks = []
    if attempt.miss and not (job.length and job.length.miss(text)):
        remarks.append(wording.NOT_SHORTER)
    elif attempt.miss and tries:
        remarks.append(wording.TRIED)
    marked = [each for each in attempt.invented if each.kind != "weekday"]
    for phrase, found in ((wording.MARKED, marked), (wording.SPELLING, attempt.foreign)):
        if found:
            remarks.append(
                phrase.format(words=wording.listed([each.words for each in found if each.kind != "link"] or ["URL"]))
            )
    return remarks


async def _told(scene: Scene, job: Job) -> tuple[str, bool]:
    """All that a draft may draw on, and whether some of the user's part in it is not in Japanese."""
    turn = scene.turn
    recalled, history = await turn.recall(), await turn.history()
    own = [
        scene.request,
        *(fact.text for fact in recalled.facts),
        *(said.content for said in history if said.role == "user"),
    ]
    own += [
        hit.text for hit in (*recalled.hits, *recalled.further) if hit.role == "user" and hit.seq not in recalled.acted
    ]
    sources = [
        *map(without_limits, (turn.message, *own)),
        job.base,
        job.answers,
        job.company,
        turn.state["history_summary"],
    ]
    sources += [f"{draft.text}\n{draft.company}" for draft in scene.shelf.drafts]
    sources += [file.whole for file in turn.files]
    if job.kind != "entry_sheet":  # An email may cite a date from a card. An example in our advice is no experience.
        sources += [said.content for said in history]
    about = "\n".join([job.company, *(fact.text for fact in recalled.facts), job.answers, job.base])
    for mention in [*scene.named, *await employers(turn, about)]:
        sources += [each.name for each in (mention.company, *mention.candidates) if each]
    # A gap's words were never told.
    return gaps.blanked("\n".join(sources)), any(detect_language(text) != "ja" for text in own)
