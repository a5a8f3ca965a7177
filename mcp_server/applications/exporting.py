"""The board as CSV that a spreadsheet opens safely, and that imports back."""

import csv
import io
import re
from collections.abc import Sequence

from agent.phrase import Language, Phrase
from agent.skills.applications.stages import NAMES, label
from agent.skills.applications.tools import Application, Due

HEADINGS = {
    "company": Phrase("企業名", "Company", "公司"),
    "role": Phrase("職種", "Role", "岗位"),
    "stage": Phrase("選考状況", "Stage", "进度"),
    "step": Phrase("次の予定", "Next step", "下一步"),
    "date": Phrase("次の日時", "Next date", "下次时间"),
    "later": Phrase("その後の予定", "Later dates", "之后的日程"),
    "notes": Phrase("メモ", "Notes", "备注"),
    "history": Phrase("履歴", "History", "历史"),
}
# Where a spreadsheet could begin a cell, whichever separator it assumes, and then see a formula.
_START, _LATER = r"'{0,9} {0,9}[=+\-@＝＋－＠]", r"'{0,9} {0,9}(?:[=@＝＠]|[+\-＋－]\S)"
_FORMULA = re.compile(rf"^(?={_START})|(?<=[;\t\r\n])(?={_LATER})")
_GUARD = re.compile(rf"^'(?={_START})|(?<=[;\t\r\n])'(?={_LATER})")


def guarded(cell: str) -> str:
    return _FORMULA.sub("'", cell)


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell)


def write(applications: Sequence[Application], language: Language) -> str:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    out = io.StringIO()
    rows = [[heading[language] for heading in HEADINGS.values()], *(_row(each, language) for each in applications)]
    csv.writer(out).writerows([guarded(cell) for cell in row] for row in rows)
    return f"\ufeff{out.getvalue()}"


def _row(application: Application, language: Language) -> list[str]:
    def step(due: Due) -> str:
        return NAMES[due.stage][language] if due.stage else due.title

    def when(due: Due) -> str:
        return f"{due.date} {due.time:%H:%M}" if due.time else str(due.date)

    dues = application.deadlines
    return [
        application.company,
        application.role,
        label(application.stage, application.status)[language],
        step(dues[0]) if dues else "",
        application.next or "",
        "\n".join(f"{when(due)} {step(due)}" for due in dues[1:]),
        application.notes,
        "\n".join(f"{event.date} {label(event.stage, event.status)[language]}" for event in application.history),
    ]
