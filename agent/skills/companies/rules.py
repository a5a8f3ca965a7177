"""Reads a message without a model. A figure is stored at once only if every word beside it is explained."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...text.folding import lowered, normal_width
from ...text.sentences import sentences
from ...tools.employers import FIND_COMPANIES, Mentioned
from ...turn import Turn
from . import removal
from . import vocabulary as words
from .names import discussed, in_focus, one_of, slot_of
from .request import COMPARISON, MAX_COMPANIES, Action, Slot, Task
from .search.pointing import pointed
from .tools import READ_COMPANY_FIGURES, Stated

MAX_TEXT = 1500
_SHORT = 120
# A name that ends like this is an employer's even when no list holds it.
_TRADE = re.compile("(?:商店|商事|商会|製作所|工業|産業|建設|電機|銀行|証券|物産|工務店|科技|集团|システムズ?|テック)$")
_TRAILS_OFF = re.compile(r"[はがのもとをに]\W{0,9}$")
_WIDER = re.compile(r"全部|すべて|今まで|所有|[3-6三四五六] ?[社つ家个]|\b(?:all|three|four|so far)\b")


@dataclass(frozen=True)
class Ruled:
    task: Task
    ours: bool
    """False if the message only mentions an employer, or is about something else."""
    plain: bool
    """It is short, every word is explained, and no name is a guess."""
    named: Sequence[Mentioned]


async def read(turn: Turn, intent: str, text: str) -> Ruled:
    text, focus = normal_width(text[:MAX_TEXT]).strip(), in_focus(turn)
    removes = removal.is_asked(text)
    # The verb would pass for a name, or for the beginning of one.
    searched = words.REMOVES.sub(lambda verb: "," * len(verb[0]), text) if removes else text
    found = (await turn.call(FIND_COMPANIES, text=searched, guess=not removes)).mentions
    placed = pointed(turn, text)
    found = [each for each in found if not any(p.start < each.end and each.start < p.end for p in placed)]
    named = [*placed, *(mention for mention in found if _is_name(mention, text, found, bool(focus)))]
    named.sort(key=lambda mention: mention.start)
    if removes:
        return _removal(text, named, focus)
    guesses = [mention for mention in found if not named and _may_be_name(mention, text)]
    stated = await _stated(turn, text, [*named, *guesses])
    spoken = [mention.text for mention in (*named, *guesses)]
    explained = words.is_plain_statement(stated.rest) if stated.figures else words.is_plain_question(text, spoken)
    if guesses and not (explained if stated.figures else _asks_about(text, spoken) and (explained or not focus)):
        guesses, stated = [], await _stated(turn, text, named)
    slots = [*map(slot_of, named), *(_guessed(mention, text, explained, bool(stated.figures)) for mention in guesses)]
    certain = not guesses and len(text) <= _SHORT
    if stated.figures:
        return _statement(text, stated, slots, focus, certain, named)

    low, spoken = lowered(text), [slot.text for slot in slots]
    plain = words.is_plain_question(text, spoken) or words.announces_meeting(low, spoken)
    action, about = _question(turn, intent, low, slots, focus, plain)
    comparing = len(slots) > 1 and bool(words.COMPARING.search(low) or words.WORK.search(low))
    comparing = comparing or bool(words.COMPARE.search(low) and words.COMPANY.search(low))
    on_topic = bool(slots or words.WORK.search(low) or words.COMPARING.search(low))
    ours = action == "search" or comparing or (plain and on_topic) or _asks_about_work(low, spoken, bool(focus))
    return Ruled(Task(text=text, slots=about, action=action), ours, plain and on_topic and certain, named)


def _removal(text: str, named: Sequence[Mentioned], focus: list[Slot]) -> Ruled:
    plain = removal.is_command(text, [mention.text for mention in named])
    slots, metrics = [*map(slot_of, named)] or focus, removal.metrics_in(text)[0]
    task = Task(text=text, slots=slots, action="remove", metrics=metrics, unconfirmed=not plain)
    ours = (plain and bool(slots or metrics)) or bool(slots and words.DATA.search(lowered(text)))
    return Ruled(task, ours, ours and plain, named)


async def _stated(turn: Turn, text: str, names: Sequence[Mentioned]) -> Stated:
    if not re.search(r"\d", text):
        return Stated(figures=[], rest=text)
    return await turn.call(READ_COMPANY_FIGURES, text=text, names=[mention.text for mention in names])


def _is_name(mention: Mentioned, text: str, found: Sequence[Mentioned], following: bool) -> bool:
    if mention.sure or _TRADE.search(mention.text) or any(other.sure for other in found):
        return True
    low = lowered(text)
    about_work = following or any(p.search(low) for p in (words.WORK, words.MEETING, words.COMPANY))
    return (mention.known or mention.related) and (
        about_work or words.asks(text) or words.is_plain_question(text, [other.text for other in found])
    )


def _may_be_name(mention: Mentioned, text: str) -> bool:
    """A clause can follow "Honestly", but not a name."""
    adverb = mention.start == 0 and re.match(r",|,? (?:the|its?|their)\b", text[mention.end :])
    return not (adverb or words.is_plain_statement(mention.text) or words.is_plain_question(mention.text))


def _asks_about(text: str, names: Sequence[str]) -> bool:
    """In "社員寮は？" the subject is something about the last company, not a new one."""
    rest = text
    for name in names:
        rest = rest.replace(name, " ")
    about_work = words.WORK.search(lowered(rest)) or words.COMPANY.search(lowered(rest))
    return bool(about_work) and (words.asks(text) or words.is_plain_question(text, names))


def _guessed(mention: Mentioned, text: str, explained: bool, storing: bool) -> Slot:
    """Capitals in a plain English sentence mark a name, as do quotation marks. Otherwise the user is asked."""
    capitals = explained and mention.text.isascii() and not mention.text.islower() and mention.start > 0
    if storing:  # "the salary of Teachers" has them too
        capitals = capitals and text[: mention.start].lower().endswith((" at ", " from "))
    quoted = mention.start > 0 and text[mention.start - 1] in '「『“"'
    return slot_of(mention) if capitals or quoted or mention.candidates else Slot(text=mention.text, known=False)


def _statement(
    text: str, stated: Stated, slots: list[Slot], focus: list[Slot], certain: bool, named: Sequence[Mentioned]
) -> Ruled:
    plain, figures = words.is_plain_statement(stated.rest) and not _TRAILS_OFF.search(text), stated.figures
    # "A friend's company" is a subject of its own, though it has no name.
    ours = bool(slots) or (bool(focus) and not words.COMPANY.search(lowered(stated.rest)))
    if not slots:
        slots = [one_of(focus)]
        figures = [said.model_copy(update={"name": slots[0].text}) for said in figures]
    task = Task(text=text, slots=slots, action="store", figures=figures, unconfirmed=not plain)
    if not plain and (words.asks(text) or all(said.problem for said in figures)):
        task = Task(text=text, slots=[slot for slot in slots if slot.text] or focus, action="answer")
    return Ruled(task, ours, ours and plain and certain, named)


def _asks_about_work(text: str, names: Sequence[str], following: bool) -> bool:
    """The question itself must be ours: in "Fujitsu turned me down. What now?" it is not."""
    for sentence in sentences(text):
        if words.QUALITIES.search(sentence) and any(lowered(name) in sentence for name in names):
            return True
        if not words.asks(sentence):
            continue
        about = any(p.search(sentence) for p in (words.WORK, words.COMPANY, *[words.DATA] * following))
        if names and (about or words.is_plain_question(sentence) or any(lowered(n) in sentence for n in names)):
            return True
        if about and (following or words.COMPANY.search(sentence) or words.COMPARING.search(sentence)):
            return True
    return False


def _question(
    turn: Turn, intent: str, text: str, slots: list[Slot], focus: list[Slot], plain: bool
) -> tuple[Action, list[Slot]]:
    if not slots and words.SEVERAL.search(text) and not (plain and (focus or words.COMPARE.search(text))):
        return "search", []
    changes = len(focus) > 1 and bool(words.ADDS.search(text) or words.LEAVES_OUT.search(text))
    anew = changes or words.COMPARE.search(text) or _WIDER.search(text)
    shown = focus and {slot.company for slot in slots} <= {slot.company for slot in focus}
    picks = words.COMPARING.search(text)
    if shown and not anew and (words.topics(text) or not slots) and not (picks and len(focus) < 2):
        return "answer", slots or focus
    if len(slots) > 1 or changes or words.COMPARE.search(text) or (picks and intent == COMPARISON):
        return "compare", compared(turn, text, slots)
    return "rate", slots or discussed(turn)[-1:]


def compared(turn: Turn, text: str, given: list[Slot]) -> list[Slot]:
    """The companies named; with fewer than two, those discussed make up the number."""
    # Straight after a comparison, "add Mazda" is about that table.
    table = [] if _WIDER.search(text) or len(in_focus(turn)) < 2 else in_focus(turn)
    known, names = table or discussed(turn), {slot.company for slot in given}
    earlier = [slot for slot in known if slot.company not in names]
    anew = len(given) > 1 and re.search("比|compar", text)
    if given and words.LEAVES_OUT.search(text) and names < {slot.company for slot in known} and not anew:
        return earlier[-MAX_COMPANIES:]
    if len(given) >= 2 and not (words.ADDS.search(text) and table):
        return given
    if re.search(r"[3三] ?[社つ家个]|\bthree\b", text):
        count = 3
    elif re.search(r"どっち|どちら|両|[2二两] ?[社つ家个]|\b(?:two|both)\b", text):
        count = 2
    else:
        adding = words.ADDS.search(text) or re.search(r"\b(?:too|also|them|those)\b", text)
        count = MAX_COMPANIES if adding or not given else 2
    return [*(earlier[len(given) - count :] if len(given) < count else []), *given]
