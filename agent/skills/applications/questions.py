"""Settles which application each task is about and when, asks where that cannot be told, and reads the answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...phrase import Phrase, joined, moment
from ...text.answers import is_no, is_yes
from ...text.folding import lowered, title_key
from ...tools.employers import FIND_COMPANIES
from ...turn import Turn
from . import cues, wording
from .dates import Moment, dates_in, settled
from .request import Pending, Task
from .stages import ENDED, INTERVIEWS, NAMES, STEPS
from .tools import APPLICATION_LIST, Application, Edit

_CONFIRM = Phrase("{what}。これで記録しますか？", "{what}. Shall I record that?", "{what}。要这样记录吗？")
_NOTHING_TO_MOVE = Phrase(
    "{step}の日程は登録されておらず、あるのは{due}です。",
    "{step} has no date to move. What is saved is {due}.",
    "{step}还没有登记日程，已登记的是{due}。",
)
_WHICH = Phrase("{company}のどの応募ですか？", "Which application at {company}?", "是{company}的哪个申请？")
_COMPANY = Phrase("どの企業のことですか？", "Which company is that?", "是哪家公司？")
_DATE = Phrase(
    "{company}の「{words}」は日付を一つに決められないので、締め切りには入れていません。何月何日ですか？",
    "I cannot settle “{words}” for {company} on one coming day, so no date was saved. Which day is it?",
    "无法把{company}的“{words}”确定为某一天，所以没有保存日期。是几月几日？",
)
_YES, _NO = Phrase("はい", "Yes", "是的"), Phrase("いいえ", "No", "不用")
BUTTONS = (_YES, _NO)


@dataclass
class Plan:
    edits: list[Edit] = field(default_factory=list)
    pending: Pending = field(default_factory=Pending)
    question: Phrase | None = None
    choices: Sequence[str] = ()


async def plan(turn: Turn, tasks: Sequence[Task], board: Sequence[Application]) -> Plan:
    """What can be written, and one question about the rest. If any task is in doubt, all are shown first."""
    found, today = Plan(), turn.now.date()
    tasks = [await _with_a_step(turn, task, board) for task in tasks]
    odd = await _nothing_to_move(turn, tasks, board)
    if (odd or any(task.doubt for task in tasks)) and all(task.edit.company for task in tasks):
        what = joined((wording.proposal(task, today) for task in tasks), Phrase("／", "; ", "；"))
        choices = [_YES[turn.language], _NO[turn.language]]
        question = wording.in_a_row([*odd, _CONFIRM.format(what=what)])
        return Plan([], Pending(asked="confirm", waiting=list(tasks)), question, choices)
    for task in tasks:
        edit, options = task.edit.model_copy(), await _meant(turn, task.edit, board)
        if len(options) > 1 or not edit.company or task.doubt or _follows(task, found.pending.waiting):
            found.pending.waiting.append(task)
            if not found.question:
                _ask_which(found, edit, options)
            continue
        known = next(iter(options), None) or await _unnamed(turn, edit, board)
        if known and any(each.id == known.id and each.new_role not in (None, edit.role) for each in found.edits):
            known = known if options else None
        if known and edit.role and not known.role:
            edit.new_role = edit.role
        edit.id = known.id if known else None
        if task.when:
            dues = known.deadlines if known else []
            due = next((due for due in dues if due.stage == (edit.stage or (known and known.stage))), None)
            when = await settled(turn, task.when, due or next(iter(dues[: not edit.stage]), None))
            if when.problem or not (when.date or when.time):
                edit.date_to_follow = True
                later = Edit(id=edit.id, company=edit.company, role=edit.role, stage=edit.stage, status=edit.status)
                found.pending.waiting.append(Task(edit=later, when=when))
                if not found.question:
                    found.pending.asked, found.question = "date", _DATE.format(company=edit.company, words=when.text)
                    found.choices = [moment(each.date, each.time)[turn.language] for each in when.alternatives]
            else:
                edit.date, edit.time = when.date if when.dated else None, when.time
        found.edits.append(edit)
    return found


async def _nothing_to_move(turn: Turn, tasks: Sequence[Task], board: Sequence[Application]) -> list[Phrase]:
    """A step with no date is said to move while another has one to come. The user may have misnamed it."""
    if not cues.MOVED.search(lowered(turn.text)) or any(
        task.edit.status or task.edit.correction for task in tasks if not task.when
    ):
        return []
    said = []
    for edit in (task.edit for task in tasks if task.when and not task.edit.correction):
        dues = [due for each in await _meant(turn, edit, board) for due in each.deadlines if not due.overdue]
        steps = {due.stage for due in dues}
        both = {edit.stage, *steps.intersection(INTERVIEWS)}
        unnamed = None in steps or (edit.stage in INTERVIEWS and "interview" in both and len(both) > 1)
        if dues and edit.stage and edit.stage not in steps and not unnamed:
            said.append(_NOTHING_TO_MOVE.format(step=NAMES[edit.stage], due=wording.due(dues[0], turn.now.date())))
    return said


async def _with_a_step(turn: Turn, task: Task, board: Sequence[Application]) -> Task:
    """ "I passed", where no step is on record, is probably the entry sheet. The user is asked."""
    if task.edit.status != "passed" or task.edit.stage or not task.edit.company:
        return task
    if any(each.stage in STEPS for each in await _meant(turn, task.edit, board)):
        return task
    return task.model_copy(update={"edit": task.edit.model_copy(update={"stage": "entry_sheet"}), "doubt": True})


async def _unnamed(turn: Turn, edit: Edit, board: Sequence[Application]) -> Application | None:
    """A mere interest in a company becomes the first posting that is named there."""
    there = await _meant(turn, Edit(company=edit.company), board) if edit.role and edit.action == "set" else []
    return next((each for each in there if each.stage == "interested" and not each.role), None)


def _follows(task: Task, waiting: Sequence[Task]) -> bool:
    """More news of an application that is still being asked about."""
    return any(
        each.edit.company == task.edit.company and not (each.edit.id or task.edit.id or each.when) for each in waiting
    )


def _ask_which(found: Plan, edit: Edit, options: Sequence[Application]) -> None:
    if len(options) > 1:
        found.pending.asked, found.question = "which", _WHICH.format(company=edit.company)
        found.pending.options, found.choices = [each.id for each in options], [each.name for each in options]
    else:
        found.pending.asked, found.question = "company", _COMPANY


async def _meant(turn: Turn, edit: Edit, board: Sequence[Application]) -> list[Application]:
    """None for a new one. Of several at a company: by the posting, else the one running, else the one at that step."""
    if same := [each for each in board if each.id == edit.id]:
        return same
    found = (await turn.call(APPLICATION_LIST, company=edit.company)).applications if edit.company and board else []
    if role := title_key(edit.role):
        named = [each for each in found if each.role and (title_key(each.role) in role or role in title_key(each.role))]
        return [each for each in named if title_key(each.role) == role] or named
    if edit.action != "set":
        return found
    found = [each for each in found if each.stage not in ENDED] or found
    at_step = [
        each for each in found if edit.stage == each.stage or (edit.stage == "interview" and each.stage in INTERVIEWS)
    ]
    return at_step if len(at_step) == 1 and edit.status in ("done", "passed", "failed") else found


async def answer(turn: Turn, pending: Pending, board: Sequence[Application]) -> list[Task] | None:
    """The waiting tasks as the answer leaves them. None if the message is no answer."""
    text, tasks = turn.text.strip(), [task.model_copy(deep=True) for task in pending.waiting]
    if not (pending.asked and tasks) or len(text) > 250:
        return None
    if is_no(text, "check"):
        return []
    if pending.asked == "confirm":
        confirmed = is_yes(text, "check") and not turn.follows_unanswered
        return [task.model_copy(update={"doubt": False}) for task in tasks] if confirmed else None
    if pending.asked == "date":
        return tasks if await _dated(turn, text, tasks[0]) else None
    chosen = _chosen(text, [each for id in pending.options for each in board if each.id == id])
    company = chosen.company if chosen else await _company(turn, text, board) if pending.asked == "company" else ""
    if not company:
        return None
    asked_about = tasks[0].edit.company
    for task in tasks:
        if task.edit.company == asked_about and not task.edit.id:
            task.edit.company, task.edit.id = company, chosen.id if chosen else None
    return tasks


def _is_all(text: str, start: int, end: int) -> bool:
    return not re.search(r"[^\W_]", cues.FILLER.sub("", lowered(f"{text[:start]} {text[end:]}")))


async def _dated(turn: Turn, text: str, task: Task) -> bool:
    found, asked = await dates_in(turn, text), task.when
    if not asked or len(found) != 1 or not _is_all(text, found[0].start, found[0].end):
        return False
    when = found[0]
    if when.problem == "past" and when.date and Moment(date=when.date, time=when.time) in asked.alternatives:
        when.problem = None
    task.when = when.model_copy(update={"time": when.time or asked.time})
    return True


def _chosen(text: str, options: Sequence[Application]) -> Application | None:
    said = title_key(text)
    by_name = [each for each in options if title_key(each.name) == said]
    by_role = [
        each for each in options if each.role and title_key(each.role) in said and len(said) < len(each.role) + 12
    ]
    place = re.search(cues.TOKENS["place"], lowered(text))
    by_place = [
        each
        for each, pattern in zip(options, cues.PLACES, strict=False)
        if place and _is_all(lowered(text), *place.span()) and re.search(pattern, place[0])
    ]
    return next((found[0] for found in (by_name, by_role, by_place) if len(found) == 1), None)


async def _company(turn: Turn, text: str, board: Sequence[Application]) -> str:
    found = (await turn.call(FIND_COMPANIES, text=text)).mentions
    names = [each.text for each in found if _is_all(text, each.start, each.end)]
    return next(iter(names or [each.company for each in board if title_key(each.company) == title_key(text)]), "")
