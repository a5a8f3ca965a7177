"""One annual report from EDINET, in the CSV form of its XBRL: a row for each reported element."""

import re
from collections.abc import Iterable

from . import cells
from .catalogue import Record, Value
from .layouts import Cells, Skip, employer_id
from .spelling import plain

MARKS = ("要素ID", "コンテキストID", "値")
_PARENT = "CurrentYearInstant_NonConsolidatedMember"
_EMPLOYEES = "jpcrp_cor:{}InformationAboutReportingCompanyInformationAboutEmployees"
_RATIOS = {
    "women_managers": "jpcrp_cor:RatioOfFemaleEmployeesInManagerialPositionsMetricsOfReportingCompany",
    "women_pay_ratio": "jpcrp_cor:AllEmployeesDifferencesInWagesBetweenMaleAndFemaleEmployeesMetricsOfReportingCompany",
}


def years_and_months(reader: Cells, metric: str, years: str, months: str) -> list[Value]:
    try:
        whole = cells.number(years)
        return [] if whole is None else reader.figure(metric, f"{whole + (cells.number(months) or 0) / 12:.1f}")
    except cells.BadCell as error:
        reader.withhold(metric, str(error))
        return []


def read_filing(rows: Iterable[Cells], reader: Cells, code: str = "", period: str = "", document: str = "") -> Record:
    """`code` and `period` stand in where the report's own cover lacks them. Problems are noted on `reader`."""
    values = {(row.text("要素ID"), row.text("コンテキストID")): row.text("値")[:200] for row in rows}
    cover = {element.removeprefix("jpdei_cor:"): value for (element, _), value in values.items()}

    def about(stem: str) -> str:
        return values.get((_EMPLOYEES.format(stem), _PARENT), "")

    figures = reader.figure("average_salary", about("AverageAnnualSalary"))
    for metric, stem in (("average_age", "AverageAge"), ("average_tenure", "AverageLengthOfService")):
        figures += years_and_months(reader, metric, about(f"{stem}Years"), about(f"{stem}Months"))
    for metric, context in (("employees", _PARENT), ("group_employees", "CurrentYearInstant")):
        figures += reader.figure(metric, values.get(("jpcrp_cor:NumberOfEmployees", context), ""))
    for metric, element in _RATIOS.items():
        ratio = values.get((element, _PARENT)) or values.get((element, "CurrentYearInstant"), "")
        figures += reader.figure(metric, ratio, fraction=True)
    if not figures:
        raise Skip("no_figures", "the report has no figures on employees")
    if not re.fullmatch(r"E\d{5}", code := cover.get("EDINETCodeDEI") or code):
        raise Skip("no_id", "the report names no EDINET code")
    try:
        period = cells.date(cover.get("CurrentFiscalYearEndDateDEI", "")) or cells.date(period)
    except cells.BadCell as error:
        raise Skip("bad_date", str(error)) from None
    if not period:
        raise Skip("bad_date", "the report names no fiscal year")
    return Record(
        employer_id(code),
        "edinet_filing",
        figures,
        slot=period,
        name=plain(cover.get("FilerNameInJapaneseDEI", "")),
        edinet_code=code,
        as_of=period,
        updated=document,
        document=document,
    )
