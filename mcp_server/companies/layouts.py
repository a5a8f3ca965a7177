"""The official files and the known extracts of them: how each is recognised, and what a row of it says."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from ..sheet_dates import Order
from . import cells
from .catalogue import METRICS, Record, Value, checked
from .files import BadFile
from .registry import filer, registry
from .spelling import plain


class Skip(Exception):
    """A row that is not taken."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


def heading(text: str) -> str:
    """A column's name, whatever its width, case and spacing."""
    return re.sub(r"[\s_\ufeff\u200b\"'-]", "", plain(text[:200]).lower())


_known_heading = cache(heading)


@dataclass
class Cells:
    """One row, read by column name. A name that repeats is the first of its columns."""

    columns: dict[str, int]
    row: Sequence[str]
    problems: list[str] = field(default_factory=list)
    orders: Mapping[int, Order] = field(default_factory=dict)
    """How each column writes its dates."""
    header: Sequence[str] = ()

    def text(self, name: str, offset: int = 0) -> str:
        at = self.columns.get(_known_heading(name))
        return self.row[at + offset].strip() if at is not None and at + offset < len(self.row) else ""

    def withhold(self, metric: str, why: str) -> None:
        """Under the column's own heading, if it is known which that is."""
        at = self.columns.get(_known_heading(metric), len(self.header))
        self.problems.append(f"{plain(self.header[at])[:30] if at < len(self.header) else metric}: {why}")

    def figure(
        self, metric: str, text: str, scope: str = "", group: bool = False, fraction: bool = False
    ) -> list[Value]:
        try:
            value = cells.number(text, ",." if METRICS[metric].unit.startswith(("yen", "people")) else "")
        except cells.BadCell as error:
            self.withhold(metric, str(error))
            return []
        if value is not None and fraction and "%" not in plain(text):
            value *= 100
        if value == 0 and METRICS[metric].low > 0:  # Forms that demand a number get 0 for "not published".
            return []
        figures = checked(metric, value, plain(scope), group)
        if figures and figures[0].value is None:
            self.withhold(metric, f"{text[:40]} is implausible")
        return figures

    def figures(self, fraction: bool = False, **columns: str) -> list[Value]:
        return [v for metric, name in columns.items() for v in self.figure(metric, self.text(name), fraction=fraction)]

    def date(self, *names: str) -> str:
        """The first of these columns that holds a date."""
        failure = None
        for name in names:
            try:
                order = self.orders.get(self.columns.get(_known_heading(name), -1))
                if found := cells.date(order.settle(self.text(name)) if order else self.text(name)):
                    return found
            except cells.BadCell as error:
                failure = failure or error
        if failure:
            raise Skip("bad_date", str(failure))
        return ""

    def number_id(self, name: str) -> str:
        try:
            return cells.corporate_number(self.text(name))
        except cells.BadCell as error:
            raise Skip("bad_id", str(error)) from None


def employer_id(edinet_code: str = "", corporate_number: str = "") -> str:
    """Sources are joined on these numbers and never on a name."""
    if known := registry().by_id.get(edinet_code) or registry().by_id.get(corporate_number):
        return known.id
    if not edinet_code and not corporate_number:
        raise Skip("no_id")
    return corporate_number or edinet_code


def _filed(row: Cells, source: str, figures: list[Value], industry: str = "", holding: bool | None = None) -> Record:
    code = plain(row.text("edinet_code")).upper()
    if not re.fullmatch(r"E\d{5}", code):
        raise Skip("bad_id", f"{code[:40]!r} is not an EDINET code") if code else Skip("no_id")
    if not (period := row.date("period_end", "year")):
        raise Skip("bad_date", "period_end is blank")
    if not figures:
        raise Skip("no_figures")
    number = "" if code in registry().by_id else row.number_id("corporate_number")
    document = row.text("doc_id")[:20]
    return Record(
        employer_id(code, number),
        source,
        figures,
        slot=period,
        name=plain(row.text("name")),
        edinet_code=code,
        industry=industry,
        holding=holding,
        as_of=period,
        updated=document,  # An amendment has a later id than the report it amends.
        document=document,
    )


def _employees(row: Cells) -> Record:
    figures = row.figures(
        average_salary="avg_salary",
        average_age="avg_age",
        average_tenure="avg_tenure",
        employees="employees_nonconsolidated",
        group_employees="employees_consolidated",
    )
    return _filed(row, "edinet_employees" if "name" in row.columns else "edinet_history", figures, row.text("tse33"))


def _prime(row: Cells) -> Record:
    # The extractor leaves this blank where it could not check the row against the report; its wild values are there.
    if cells.is_blank(row.text("employees_reporting_company")):
        raise Skip("unchecked", plain(row.text("name")))
    figures = row.figures(
        average_salary="average_annual_salary_yen",
        average_age="average_age_years",
        average_tenure="average_tenure_years",
        employees="employees_reporting_company",
        group_employees="employees_consolidated",
    )
    if not row.text("diversity_scope").startswith("連結"):
        figures += row.figures(
            True, women_managers="female_manager_ratio", women_pay_ratio="female_to_male_wage_ratio_all"
        )
    holding = row.text("is_holding").lower() in ("true", "1", "yes", "y", "t")
    return _filed(row, "edinet_prime", figures, row.text("industry"), holding)


def _uncoded(text: str) -> str:
    """13:東京都 → 東京都"""
    return re.sub(r"^\w{1,3}:", "", plain(text))


def _reported(
    row: Cells, source: str, figures: list[Value], name: str, number: str, as_of: str, updated: str
) -> Record:
    corporate_number = row.number_id(number)
    if not corporate_number:
        raise Skip("no_id", plain(row.text(name)))
    changed = row.date(updated)
    try:
        date = row.date(as_of) or changed
    except Skip:  # Employers type this field freely.
        date = changed
    clock = re.search(r"(\d\d?):(\d\d)", row.text(updated))
    return Record(
        employer_id(corporate_number=corporate_number),
        source,
        figures,
        name=plain(row.text(name))[:200],
        industry=_uncoded(row.text("業種")),
        place=_uncoded(row.text("都道府県")),
        as_of=date,
        updated=changed + (f"T{int(clock[1]):02}:{clock[2]}" if clock else ""),
    )


def _groups(row: Cells, metric: str, labels: Iterable[str], values: Iterable[str]) -> list[Value]:
    return [v for label, text in zip(labels, values, strict=True) for v in row.figure(metric, text, label, group=True)]


_OVERTIME_SCOPE = "6.一月当たりの労働者の平均残業時間-公表する範囲"
_OVERTIME = "6.一月当たりの労働者の平均残業時間-平均残業時間(時間)"
_POSITIVEDB = {
    "企業名": 0,
    "法人番号": 1,
    "業種": 3,
    "都道府県": 5,
    _OVERTIME_SCOPE: 127,
    _OVERTIME: 128,
    (_OVERTIME_GROUPS := "7.雇用管理区分ごとの一月当たりの労働者の平均残業時間-雇用管理区分1"): 131,
    (_LEAVE := "8.(1)年次有給休暇の取得率-対象労働者(%)"): 142,
    (_LEAVE_GROUPS := "8.(2)年次有給休暇の取得率(区)-雇用管理区分1"): 144,
    (_MANAGERS := "10.管理職に占める女性労働者の割合-割合(%)"): 159,
    (_PAY_RATIO := "14.男女の賃金の差異1-全労働者(%)"): 205,
    (_AS_OF := "16.データ集計時点-データ集計時点"): 222,
    "データの最終更新日": 235,
}


def _positivedb(row: Cells) -> Record:
    figures = row.figure("overtime_hours", row.text(_OVERTIME), row.text(_OVERTIME_SCOPE))
    figures += row.figures(paid_leave_rate=_LEAVE, women_managers=_MANAGERS, women_pay_ratio=_PAY_RATIO)
    for metric, first in (("overtime_hours", _OVERTIME_GROUPS), ("paid_leave_rate", _LEAVE_GROUPS)):
        # These headings repeat, so the values are known only by standing where the ministry puts them.
        start, fifth = (row.columns.get(_known_heading(name)) for name in (first, f"{first[:-1]}5"))
        if start is not None and fifth not in (None, start + 8):
            raise BadFile("The columns are not in the ministry's order. Import the file as it was downloaded.")
        pairs = [row.text(first, offset) for offset in range(10)]
        figures += _groups(row, metric, pairs[::2], pairs[1::2])
    return _reported(row, "positivedb", figures, "企業名", "法人番号", _AS_OF, "データの最終更新日")


def _workplace(row: Cells) -> Record:
    figures = row.figure("overtime_hours", row.text("overtime_all"), row.text("overtime_scope"))
    figures += row.figures(paid_leave_rate="paid_leave_all", women_pay_ratio="wage_gap_all")
    for metric, stem, unit in (("overtime_hours", "overtime", "hours"), ("paid_leave_rate", "paid_leave", "rate")):
        names = [f"{stem}_unit{n}" for n in range(1, 6)]
        figures += _groups(row, metric, map(row.text, names), (row.text(f"{name}_{unit}") for name in names))
    return _reported(row, "positivedb_extract", figures, "positivedb_name", "corporate_number", "as_of", "updated_at")


_HIRED = "新卒者の採用・定着状況(前年度/2年度前/3年度前)-男女計"
_LEFT = "新卒者の採用・定着状況(前年度/2年度前/3年度前)-離職者数"
_SHOKUBA_FIGURES = {
    "employees": ("企業規模", 27),
    "average_tenure": ("正社員の平均継続勤務年数", 156),
    "average_age": ("従業員の平均年齢", 178),
    "scheduled_overtime_hours": ("月平均所定外労働時間", 193),
    "overtime_hours": ("対象労働者全体の月平均の法定時間外労働時間と法定休日労働時間の合計-平均残業時間(詳細)", 206),
    "paid_leave_days": ("正社員の有給休暇取得日数", 237),
    "paid_leave_rate": ("年次有給休暇取得率(全体)-取得率", 252),
    "women_managers": ("管理職に占める女性の割合", 408),
}
_SHOKUBA = {"法人番号": 0, "企業名": 1, "都道府県": 5, "業種": 29, _HIRED: 41, _LEFT: 42, "更新日時": 633}
MIN_HIRES = 10


def _shokuba(row: Cells) -> Record:
    figures = [v for metric, (name, _) in _SHOKUBA_FIGURES.items() for v in row.figure(metric, row.text(name))]
    years = zip(plain(row.text(_HIRED)).split("/"), plain(row.text(_LEFT)).split("/"), strict=False)
    counts = [(int(a[:-1]), int(b[:-1])) for a, b in years if re.fullmatch(r"\d{1,6}人\d{1,6}人", a + b) and a and b]
    if (hired := sum(hires for hires, _ in counts)) >= MIN_HIRES:
        figures += checked("graduate_turnover", round(100 * sum(left for _, left in counts) / hired, 1))
    return _reported(row, "shokuba", figures, "企業名", "法人番号", "更新日時", "更新日時")


_CODE_LIST = (
    "EDINETコード 提出者種別 上場区分 連結の有無 資本金 決算日 提出者名 "
    "提出者名(英字) 提出者名(ヨミ) 所在地 提出者業種 証券コード"
)


def _code_list(row: Cells) -> Record:
    employer = filer([*map(row.text, _CODE_LIST.split()), row.number_id("提出者法人番号")])
    if not employer or not re.fullmatch(r"E\d{5}", employer.edinet_code):
        raise Skip("not_an_employer")
    return Record(
        employer_id(employer.edinet_code, employer.corporate_number),
        "edinet_list",
        [],
        name=employer.name,
        edinet_code=employer.edinet_code,
        industry=employer.industry,
        place=employer.address,
    )


@dataclass(frozen=True)
class Layout:
    marks: tuple[str, ...]
    """Columns that tell this file from any other."""
    read: Callable[[Cells], Record]
    width: int = 0
    positions: dict[str, int] = field(default_factory=dict)
    """Where the columns stand in an official file of that width, should the ministry reword one."""


LAYOUTS = [
    Layout(("edinet_code", "average_annual_salary_yen", "employees_reporting_company"), _prime),
    Layout(("edinet_code", "avg_salary", "period_end"), _employees),
    Layout(("corporate_number", "overtime_all"), _workplace),
    Layout(("法人番号", _OVERTIME), _positivedb, 236, _POSITIVEDB),
    Layout(("法人番号", "企業名", "企業ホームページ"), _shokuba, 634, _SHOKUBA | dict(_SHOKUBA_FIGURES.values())),
    Layout(("法人番号", "企業名", "月平均所定外労働時間"), _shokuba),
    Layout(("EDINETコード", "提出者種別", "提出者名"), _code_list),
]


def recognise(header: Sequence[str]) -> tuple[Layout, dict[str, int]] | None:
    columns = {heading(name): at for at, name in reversed(list(enumerate(header)))}
    for layout in LAYOUTS:
        whole = len(header) == layout.width and all(
            columns.get(name) == layout.positions[name] for name in ("企業名", "法人番号")
        )
        if whole:
            return layout, {heading(name): at for name, at in layout.positions.items()} | columns
        if all(heading(mark) in columns for mark in layout.marks):
            return layout, columns
    return None
