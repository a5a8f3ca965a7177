"""A user's own table: a column of names and any figures, headed in Japanese, English or Chinese."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from . import cells, headings
from .catalogue import METRICS, Record, Value
from .layouts import Cells, Skip, heading
from .names import by_id, resolve
from .registry import Employer
from .spelling import plain

_SCALES = {
    "百万|million|(?:jpy|yen|¥)m\\)|\\(m(?:jpy|yen|¥)": 10**6,
    "万|10,?000|10k|\\(man": 10**4,
    "千円|thousand|1,?000|\\(k|k¥|kyen": 10**3,
}
_TOTAL = re.compile(
    r"(?i)(?:合計|小計|総計|平均値?|中央値|合计|(?:grand |sub)?totals?|average|mean|median|sum):?|[※#*].*"
)


@dataclass
class Sheet:
    user: str
    headings: dict[str, str]
    columns: dict[str, int]
    notes: list[str]
    pay_unit: str = ""
    """From a title such as 単位：千円, for columns whose heading has no unit."""
    foreign: bool = False
    """A title gives another currency than yen."""

    @classmethod
    def recognise(cls, user: str, header: Sequence[str]) -> "Sheet | None":
        best, notes = headings.choose(header)
        if not (best.keys() & {"name", "number", "code"} and best.keys() & METRICS.keys()):
            return None
        titles = {kind: heading(header[at]) for kind, at in best.items()}
        return cls(user, titles, {heading(kind): at for kind, at in best.items()}, notes)

    def read(self, row: Cells) -> Record:
        if _TOTAL.fullmatch(name := plain(row.text("name"))):
            raise Skip("not_an_employer", name)
        employer = self._employer(row, name)
        figures = [v for metric in METRICS if metric in self.headings for v in self._figure(row, metric)]
        if not (figures := [figure for figure in figures if figure.value is not None]):
            problems, row.problems = row.problems, []
            raise Skip("bad_values" if problems else "no_figures", "; ".join([name, *problems]))
        return Record(
            employer.id,
            "sheet",
            figures,
            name=employer.name,
            industry=employer.industry or plain(row.text("industry")),
            as_of=row.date("date"),
        )

    def _employer(self, row: Cells, name: str) -> Employer:
        if number := row.number_id("number"):
            return by_id(self.user, number) or Employer(name or number, corporate_number=number)
        code = plain(row.text("code")).upper()
        found = (
            resolve(self.user, code[:4] if re.fullmatch(r"\d{3}\w0", code) else code, suggest=False) if code else None
        )
        if not (found and found.known):
            if not re.search(r"\w", name):
                raise Skip("no_name")
            found = resolve(self.user, name, suggest=False)
        if not found.employer:
            coded = (f"{e.name} {e.ticker or e.corporate_number}".strip() for e in found.candidates[:3])
            raise Skip("ambiguous", f"{name} may be {' or '.join(coded)}")
        return found.employer

    def _figure(self, row: Cells, metric: str) -> list[Value]:
        text, title, unit = plain(row.text(metric)), self.headings[metric], METRICS[metric].unit
        if unit.startswith("yen") and not cells.is_blank(text) and not self._in_yen(row, text, title):
            row.withhold(metric, f"{text[:40]} is in another currency; give it in yen")
            return []
        try:
            value = cells.number(text)
        except cells.BadCell:
            value = None
        if not value:
            return row.figure(metric, text)
        if unit.startswith("yen") and not cells.has_magnitude(text) and not re.search("[円¥]|yen", text):
            stated = title if re.search("[円万]|yen|jpy|00", title) else title + self.pay_unit
            scale = next((scale for pattern, scale in _SCALES.items() if re.search(pattern, stated)), 1)
            # No one is paid 650 yen a year, and read as 千円 it would be implausible too.
            if scale == 1 and "円" not in title and METRICS[metric].low <= value * 10**4 < METRICS[metric].low * 10:
                scale = self._assume(10**4, f"Numbers such as {text} under {title!r} were read as 万円.")
            if scale > 1 and value < METRICS[metric].low:
                text = f"{value * scale:.0f}"
        elif unit == "%" and "%" not in text and 0 < value <= 1:
            if metric in ("paid_leave_rate", "women_pay_ratio"):
                text = f"{value * self._assume(100, f'Fractions under {title!r} were read as percentages.'):g}"
            elif "%" not in title:
                row.withhold(metric, f"{text} may be {text}% or {value * 100:g}%; write the % sign")
                return []
        elif metric == "paid_leave_rate" and re.search("日|天|day", text):
            metric = "paid_leave_days"
        elif metric == "paid_leave_rate" and value <= 40 and not re.search("%|率|rate", text + title):
            row.withhold(metric, f"{text} may be days or a rate; write 日 or %")
            return []
        return row.figure(metric, text)

    def _in_yen(self, row: Cells, text: str, title: str) -> bool:
        """The cell's own mark counts first, then the row's currency column, the heading and the title."""
        for said in (text.lower(), heading(row.text("currency")), title):
            if cells.NOT_YEN.search(said):
                return False
            if re.search("円|日[元币]|yen|jpy", said):
                return True
        return not self.foreign and heading(row.text("currency")) in ("", "¥", "-")

    def _assume(self, factor: int, note: str) -> int:
        if not any(known.endswith(note[note.index(" under ") :]) for known in self.notes):
            self.notes.append(note)
        return factor
