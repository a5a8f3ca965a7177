"""What one piece of news does to an application: its stage, its history, its notes and its deadlines."""

from agent.skills.applications.stages import ENDED, INTERVIEWS, ORDER, STEPS
from agent.skills.applications.tools import MAX_NOTES, Edit, Stage, Status

from .dates import Dates
from .names import Row
from .refusals import Refusal

_HISTORY = 200


def apply(dates: Dates, edit: Edit) -> None:
    row = dates.row
    _notes(row, edit)
    if edit.only_date:
        return dates.clear(edit.stage, edit.deadline) if edit.no_date else dates.set(edit.stage, edit)
    stage = _meant(row, edit)
    if edit.correction and row["history"]:
        _unsay(dates, stage)
    if edit.status == "failed" or stage in ENDED:
        return _end(dates, "withdrawn" if stage == "withdrawn" else "rejected", stage if edit.stage else None)
    if stage and edit.status in ("done", "passed") and stage not in ("interested", "offer"):
        _finish(dates, stage, edit)
    elif stage and (edit.stage or edit.status or not row["history"]):
        _reach(dates, stage, edit)
    if edit.no_date:
        dates.clear(stage)
    elif (edit.date or edit.time) and (edit.status in (None, "ahead") or stage == "offer"):
        dates.set(stage, edit)
    return None


def _notes(row: Row, edit: Edit) -> None:
    notes = row["notes"] if edit.notes is None else edit.notes
    lines = [line for line in edit.note.splitlines() if line not in notes.splitlines()]
    row["notes"] = "\n".join([notes, *lines]).strip()
    if len(row["notes"]) > MAX_NOTES:
        raise Refusal("long_notes")


def _meant(row: Row, edit: Edit) -> Stage | None:
    """The step that the news is about. None is the one after a step that is over, which has no name yet."""
    current: Stage = row["stage"]
    over = row["status"] == "passed" and edit.status in (None, "ahead")
    if edit.stage == "interview" and current in INTERVIEWS and not over and not edit.exactly:
        return current
    if not edit.stage and current in ("interested", "briefing") and edit.status in ("done", "passed"):
        return "briefing" if current == "briefing" and edit.status == "done" else "entry_sheet"
    if not edit.stage and current in ENDED and not edit.status:
        return None
    return edit.stage or (None if over else current)


def _rank(stage: Stage) -> int:
    return -1 if stage in ENDED else ORDER.index(stage)


def _goes_back(row: Row, stage: Stage, edit: Edit) -> bool:
    another_interview = stage == "interview" and row["stage"] in INTERVIEWS
    return _rank(stage) < _rank(row["stage"]) and not (edit.exactly or edit.correction or another_interview)


def _finish(dates: Dates, stage: Stage, edit: Edit) -> None:
    dates.complete(stage)
    if _goes_back(dates.row, stage, edit):
        return
    dates.leave_behind(stage)
    _record(dates, stage, edit.status if edit.status and stage in STEPS else "ahead")
    if (stage, edit.status) == ("final_interview", "passed"):
        _record(dates, "offer", "ahead")


def _reach(dates: Dates, stage: Stage, edit: Edit) -> None:
    row, dated = dates.row, bool(edit.date or edit.time or edit.no_date or edit.date_to_follow)
    if _goes_back(row, stage, edit) and (dated or stage == "interested"):
        return
    # The date of a later step, while the current one is still to come, only fills the calendar.
    waiting = [due for due in dates.board.dues(row) if due.stage == row["stage"] != "interested" and not due.overdue]
    same_step = stage == row["stage"] or (row["stage"] == "interview" and stage in INTERVIEWS)
    if dated and waiting and stage in STEPS and not (same_step or edit.exactly or edit.correction):
        return
    only_a_date = dated and not (edit.exactly or edit.correction) and stage in STEPS
    earlier = [
        due.stage
        for due in dates.board.dues(row)
        if due.stage
        and due.stage in STEPS
        and not due.overdue
        and _rank(row["stage"]) < _rank(due.stage) < _rank(stage)
        if due.stage != "interview"
    ]
    if only_a_date and earlier:
        _record(dates, min(earlier, key=_rank), "ahead")
        return
    if stage == row["stage"] and row["history"] and (row["status"] == "ahead" or not (edit.status or dated)):
        return
    if (due := dates.of(stage)) and due.stage != stage and not due.overdue:
        dates.link(due, stage)
    if not only_a_date:
        dates.leave_behind(stage)
    _record(dates, stage, "ahead")


def _end(dates: Dates, ending: Stage, step: Stage | None) -> None:
    if step in STEPS and step and dates.row["stage"] != ending:
        _record(dates, step, "failed")
    dates.close()
    _record(dates, ending, "ahead")


def _unsay(dates: Dates, stage: Stage | None) -> None:
    """The last entry was a mistake. If it named the wrong step, that step's date is the right one's."""
    row = dates.row
    due = dates.of(row["stage"])
    if due and stage and stage in STEPS and due.stage != stage and not dates.of(stage):
        dates.link(due, stage)
    history = row["history"][:-1]
    row["history"] = history[:-1] if history and history[-1]["status"] == "failed" else history


def _record(dates: Dates, stage: Stage, status: Status) -> None:
    row = dates.row
    if not any((last["stage"], last["status"]) == (stage, status) for last in row["history"][-1:]):
        event = {"date": dates.board.book.owner.now.date().isoformat(), "stage": stage, "status": status}
        row["history"] = [*row["history"], event][-_HISTORY:]
    row["stage"], row["status"] = stage, status
