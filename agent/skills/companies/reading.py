"""The model reads a message and answers it in one call. Code checks its names, its quotations and its numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from langchain_core.messages import AIMessage, HumanMessage

from ...reading.envelope import Misread
from ...reading.grounding import ungrounded
from ...text.folding import title_key
from ...text.questions import is_question
from ...text.sentences import sentences
from ...turn import Turn
from . import facts, removal
from .names import discussed, handle, in_focus, one_of, slot_of
from .request import MAX_COMPANIES, STATABLE, Prose, Quoted, Request, Slot, Task
from .rules import Ruled
from .search.query import standing
from .tools import RATE_COMPANY, READ_COMPANY_FIGURES, RESOLVE_COMPANY, Profile, Said, Status

_ANSWERING = """\
Write `answer` in two to five short, plain Japanese sentences, and translate it. Begin with the direct answer to what \
the user asked, in their terms. Asked to choose, pick one by what they care about and say why. If they only want an \
overview, give your impression, whom it suits and one thing to check, without reciting the figures, which are shown.
State only numbers that stand in the data below or in the user's words; compute none, and give no link. Say where a \
figure comes from when that matters, heed the cautions, and never count a doubtful figure in an employer's favour. \
MHLW figures are self-reported by the employer, and EDINET's are filed with the regulator. \
The data has nothing on visas, foreign hires, selection steps, bonuses or culture: there say what you know in general, \
say that it is unverified, and tell them how to check. If you do not know an employer, say so."""
INSTRUCTIONS = f"""\
You help an international student in Japan judge employers. Rating one and comparing several are both yours here.
`action`:
- rate: they want an overview or the figures of one employer, or say that they will soon meet it. A card is shown.
- compare: they want employers side by side, or add or drop one. A table is shown.
- answer: a follow-up or any other question about employers, such as whether a figure is true, why one is missing, or \
which you would pick. Only your answer is shown.
- store: they give their own offer, correct a figure, or state one for you to use. Hearsay, a question, a wish, \
their present job or someone else's company is never stored.
- remove: they ask you to delete a figure that they gave. Give its `company` and `metric` in `figures`.
- search: they want employers found or ranked by criteria, and name none. Leave the rest empty.
`companies`: each employer that the request is about (for compare, all who are in the new table). Copy the name from \
the data below, or else as the user wrote it. A word that is no employer's name does not belong here.
`figures`: for store, one for each number. offered_salary is the yearly pay offered to the user, starting_salary \
is monthly, average_salary is the staff's yearly average. Without a name, it is the employer under discussion.
{_ANSWERING} For store, leave `answer` empty unless they also ask something."""
ADVISING = f"You help an international student in Japan judge employers.\n{_ANSWERING}"
_WRITES = ("store", "remove")
_WINDOW = 6
_OFFERS = ("offered_salary", "starting_salary")


@dataclass(frozen=True)
class Read:
    task: Task
    prose: Prose | None = None
    """None if the model has not been asked for any. Empty if it gave none, or none that passed the check."""
    dropped: bool = False
    saw: Sequence[Profile] = ()


async def read(turn: Turn, ruled: Ruled, status: Status) -> Read:
    """Raises Misread if the request fails its check twice."""
    named = [slot_of(mention) for mention in ruled.named]
    focus, earlier = in_focus(turn), discussed(turn)
    shown = list(dict.fromkeys(slot.company for slot in (*named, *focus) if slot.company))
    shown += [s.company for s in reversed(earlier) if s.company and s.company not in shown][: max(0, 3 - len(shown))]
    profiles = [await turn.call(RATE_COMPANY, name=company) for company in shown[:MAX_COMPANIES]]
    notes = {
        "Under discussion, in the order shown": focus,
        "Discussed earlier, oldest first": [slot for slot in earlier if slot not in focus],
        "Names that fit several employers (copy them as written; the user is asked)": [
            s for s in named if not s.company
        ],
    }
    given = "\n".join(
        [
            *(f"{label}: {', '.join(slot.text for slot in slots)}" for label, slots in notes.items() if slots),
            *(f"“{m.text}” in the message is {m.company.name}." for m in ruled.named if m.company and m.known),
            facts.of_companies(profiles, status) or "No employer's data is at hand.",
        ]
    )
    query = standing(turn)
    listed = [Slot(text=shown.name, company=shown.id) for shown in query.shown] if query else []
    names = {title_key(slot.text): slot for slot in (*listed, *earlier, *named)}
    for company in profiles:
        slot = Slot(text=company.short_name, company=handle(company))
        names |= {title_key(name): slot for name in (company.name, company.short_name, company.english_name) if name}
    checks = 0

    async def check(request: Request) -> Read:
        nonlocal checks
        checks += 1
        task = await _task(turn, request, ruled.task, names)
        prose = Prose(answer=request.answer, translation=request.translation, picks=request.picks)
        if (
            task.open_slot
            or task.action in ("search", "remove")
            or not (fault := _fault(turn, prose, given, task.text))
        ):
            return Read(task, prose, saw=profiles)
        if checks == 1:
            raise Misread(fault)
        return Read(task, Prose(), dropped=True, saw=profiles)

    return await turn.read(Request, INSTRUCTIONS, check=check, facts=given, window=_WINDOW, temperature=0.2)


async def advise(turn: Turn, task: Task, companies: Sequence[Profile], status: Status) -> Read:
    """The words alone, for a request that is settled."""
    given = facts.of_companies(companies, status)
    if task.text != turn.text:
        given += f"\nThe user's request, which you now answer: {task.text}"
    prose = await turn.ask(Prose, ADVISING, facts=given, window=_WINDOW, temperature=0.4)
    if fault := _fault(turn, prose, given, task.text):
        exchange = [AIMessage(prose.model_dump_json()), HumanMessage(fault)]
        prose = await turn.ask(Prose, ADVISING, facts=given, window=_WINDOW, temperature=0, exchange=exchange)
        if _fault(turn, prose, given, task.text):
            return Read(task, Prose(), dropped=True)
    return Read(task, prose)


def _said(turn: Turn, *kinds: str) -> str:
    return "\n".join([*(message.text for message in turn.state["messages"] if message.type in kinds), turn.message])


def _fault(turn: Turn, prose: Prose, given: str, asked: str) -> str:
    found = ungrounded(f"{prose.answer}\n{prose.translation}", given, f"{_said(turn, 'human')}\n{asked}")
    listed = ", ".join(list(dict.fromkeys(found))[:8])
    return f"The data and the user's words do not give: {listed}. Write the answer without these." if found else ""


async def _task(turn: Turn, request: Request, ruled: Task, names: dict[str, Slot]) -> Task:
    text = ruled.text
    if request.action == "search":
        return Task(text=text, slots=[], action="search")
    if request.action == "store":
        return await _storing(turn, request, ruled, names)
    if request.action == "remove":
        return await _removing(turn, request, ruled, names)
    slots = []
    for name in filter(None, request.companies[: MAX_COMPANIES + 1]):
        # "The top three" is several employers.
        several = [slot for slot in ruled.slots if slot.text == name and slot.company]
        slots += several if len(several) > 1 else [await _slot(turn, name, names)]
    if slots or request.action == "answer":
        return Task(text=text, slots=slots or in_focus(turn), action=request.action)
    # The model named nobody, so the rules say who. They store nothing that the model did not ask for.
    action = "compare" if request.action == "compare" else "answer" if ruled.action in _WRITES else ruled.action
    return Task(text=text, slots=[slot for slot in ruled.slots if slot.company or slot.candidates], action=action)


async def _slot(turn: Turn, name: str, names: dict[str, Slot]) -> Slot:
    if slot := names.get(title_key(name)):
        return slot
    named = await turn.call(RESOLVE_COMPANY, name=name[:200])
    # A list's name for what the user wrote in another script is no invention; a name that nobody knows may be.
    if not named.known and title_key(name) not in title_key(_said(turn, "human", "ai")):
        raise Misread(f"“{name[:60]}” is neither in the data nor in the user's words. Copy each name exactly.")
    return slot_of(named)


async def _storing(turn: Turn, request: Request, ruled: Task, names: dict[str, Slot]) -> Task:
    if not request.figures:
        raise Misread("`store` needs `figures`. If the message gives no number to keep, the action is `answer`.")
    task = Task(text=ruled.text, slots=[], action="store")
    meant = {slot.company for slot in (*names.values(), *in_focus(turn))}
    for quoted in request.figures[:12]:
        if name := quoted.company or (request.companies[0] if len(request.companies) == 1 else ""):
            slot = await _slot(turn, name, names)
        else:
            slot = one_of(in_focus(turn) or discussed(turn)[-MAX_COMPANIES:])
        said = await _figure(turn, task.text, quoted)
        task.slots += [slot] * (slot not in task.slots)
        task.figures.append(said.model_copy(update={"name": slot.text}))
        unnamed = slot.company not in meant and title_key(slot.text) not in title_key(task.text)
        asked = said.metric not in _OFFERS and any(said.words in s and is_question(s) for s in sentences(task.text))
        task.unconfirmed |= asked or unnamed or turn.doubts_model
    return task


async def _removing(turn: Turn, request: Request, ruled: Task, names: dict[str, Slot]) -> Task:
    """Without asking, only a figure that the message names, of an employer that it names or follows up on."""
    written = [*(quoted.company for quoted in request.figures), *request.companies][:MAX_COMPANIES]
    slots = [await _slot(turn, name, names) for name in dict.fromkeys(written) if name] or in_focus(turn)
    spoken = removal.metrics_in(ruled.text)[0]
    chosen = [metric for quoted in request.figures for metric in spoken if metric.startswith(quoted.metric or "?")]
    meant = {slot.company for slot in ruled.slots}
    sure = ruled.action == "remove" and bool(spoken) and all(slot.company in meant for slot in slots)
    return Task(text=ruled.text, slots=slots, action="remove", metrics=chosen or spoken, unconfirmed=not sure)


async def _figure(turn: Turn, text: str, quoted: Quoted) -> Said:
    if quoted.metric not in STATABLE:
        raise Misread(f"`metric` must be one of: {', '.join(STATABLE)}.")
    read = await turn.call(READ_COMPANY_FIGURES, text=text, quote=quoted.words[:200] or "?", metric=quoted.metric)
    if len(read.figures) != 1:
        raise Misread(
            f"“{quoted.words[:60]}” is not one amount of {quoted.metric} in the user's last message. "
            "Copy one number with its unit exactly as it stands there, and convert nothing."
        )
    return read.figures[0]
