"""A user's own table: a column of names and any figures, headed in Japanese, English or Chinese."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from . import cells
from .catalogue import METRICS, Record, Value
from .layouts import Cells, Skip, heading
from .names import by_id, resolve
from .registry import Employer
from .spelling import plain

# The first pattern that fits a heading names its column.
_COLUMNS = {
    "": "順位|ランク|rank|備考|メモ|note|comment|残業代|残業手当|overtimepay|加班费|みなし|固定残業"
    "|希望|伸び|growth|賞与|ボーナス|bonus",
    "number": "法人番号|corporatenumber",
    "code": "edinet|証券コード|銘柄コード|^コード$|ticker|^(?:sec|stock|securities)code$|股票代码",
    "industry": "業種|業界|industry|sector|行业",
    "date": "^(?:年度|年|日付|時点|決算期|基準日|更新日|調査日|date|year|fiscalyear|asof|updated|periodend|日期|年份)$",
    "starting_salary": "初任[給给]|月給|基本給|起薪|月薪|starting(?:monthly)?(?:salary|pay)|monthly(?:salary|pay)",
    "women_pay_ratio": "賃金(?:の)?(?:差異|格差)|pay(?:ratio)|wageratio",
    "average_salary": "年収|年俸|年間給与|平均給与|^給[与料]|年薪|年收|工资|薪资|salary|^(?:average"
    "|avg|annual)*pay|income",
    "overtime_hours": "残業|時間外|加班|overtime|^(?:monthly|avg|average)?ot(?![a-z])",
    "annual_holidays": "年間休日|^休日|年休息日|holidays|daysoff",
    "paid_leave_days": "(?:有給|有休|年假|paidleave).*(?:日数|天数|days|\\(日\\))",
    "paid_leave_rate": "有給|有休|年假|paidleave|leaverate",
    "women_managers": "女性管理|管理職.*女性|(?:women|female)manager",
    "average_age": "年齢|年龄|^(?:average|avg|mean)?age(?![a-z])|^(?:average|avg)age",
    "average_tenure": "勤続|工龄|tenure|yearsofservice|lengthofservice",
    "graduate_turnover": "離職率|离职率|(?:graduate|staff|employee)turnover|turnoverrate|turnover\\(%",
    "group_employees": "連結.*(?:従業員|社員)|(?:従業員|社員).*連結|groupemployees|employees.?consolidated",
    "employees": "従業員|社員数|员工|employees|headcount|^staff",
    "name": "^(?:志望|応募)?(?:会社|企業|社|法人|公司|企业|銘柄)(?:名称?)?(?:\\(.*\\))?$|^(?:名前"
    "|名称|商号|就職先|応募先)$"
    "|^(?:company|employer|firm|organi[sz]ation)?(?:name)?$",
}
_SCALES = {
    "百万|million|(?:jpy|yen|¥)m\\)|\\(m(?:jpy|yen|¥)": 10**6,
    "万|10,?000|10k|\\(man": 10**4,
    "千円|thousand|1,?000|\\(k|k¥|kyen": 10**3,
}
_NOT_YEN = re.compile(r"usd|\$|€|eur\b|rmb|cny|ドル|人民币|(?<!日)(?<!日万)元")
_NOT_MONTHLY = re.compile(r"年間|[/(]年|annual|year|週|week|[/1]日|daily|(?:per|/)day")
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

    @classmethod
    def recognise(cls, user: str, header: Sequence[str]) -> "Sheet | None":
        sheet, unused = cls(user, {}, {}, []), []
        for at, written in enumerate(header):
            if not (text := heading(written)):
                continue
            kind = next((kind for kind, pattern in _COLUMNS.items() if re.search(pattern, text)), "")
            if kind.endswith("salary") and _NOT_YEN.search(text):
                sheet.notes.append(f"Column {written!r} was not read: pay must be in yen.")
            elif kind == "overtime_hours" and _NOT_MONTHLY.search(text):
                sheet.notes.append(f"Column {written!r} was not read: overtime must be in hours a month.")
            elif kind and kind not in sheet.columns:
                sheet.columns[kind], sheet.headings[kind] = at, text
            else:
                unused.append(written.strip()[:30])
        if unused:
            sheet.notes.append(f"Columns not read: {', '.join(unused[:12])}.")
        named = sheet.columns.keys() & {"name", "number", "code"}
        sheet.columns = {heading(kind): at for kind, at in sheet.columns.items()}
        return sheet if named and sheet.headings.keys() & METRICS.keys() else None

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
            raise Skip("ambiguous", f"{name} may be {' or '.join(e.name for e in found.candidates[:3])}")
        return found.employer

    def _figure(self, row: Cells, metric: str) -> list[Value]:
        text, title, unit = plain(row.text(metric)), self.headings[metric], METRICS[metric].unit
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
                row.problems.append(f"{metric}: {text} may be {text}% or {value * 100:g}%; write the % sign")
                return []
        elif metric == "paid_leave_rate" and re.search("日|天|day", text):
            metric = "paid_leave_days"
        elif metric == "paid_leave_rate" and value <= 40 and not re.search("%|率|rate", text + title):
            row.problems.append(f"{metric}: {text} may be days or a rate; write 日 or %")
            return []
        return row.figure(metric, text)

    def _assume(self, factor: int, note: str) -> int:
        if not any(known.endswith(note[note.index(" under ") :]) for known in self.notes):
            self.notes.append(note)
        return factor
