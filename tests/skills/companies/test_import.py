import datetime as dt
import io
import itertools
import os
import subprocess
import sys
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_server.companies import cells, headings, importer
from tests.skills.companies import support
from tests.skills.companies.support import Refused, table, zipped
from tests.support.app import ROOT, environment

SHEET = [["会社名", "平均年収(万円)", "初任給", "残業時間"], ["あおば商事", "650.5", "250,000円", "20.5"]]
READ = {"average_salary": 6_505_000, "starting_salary": 250_000, "overtime_hours": 20.5}


def workbook(rows, percent=None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["表紙"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    if percent:
        sheet[percent].number_format = "0.0%"
    book.save(content)
    return content.getvalue()


SAVED = {
    "bom": table(SHEET, "utf-8-sig"),
    "cp932": table(SHEET, "cp932"),
    "utf-16 tabs": table(SHEET, "utf-16", delimiter="\t"),
    "semicolons": table([SHEET[0], ["あおば商事", "650,5", "250.000", "20,5"]], delimiter=";"),
    "titles and gaps": table([["会社名", "2026年"], [], SHEET[0], ["", "", "", ""], SHEET[1], ["合計", "1", "2", "3"]]),
    "unit in the title": table(
        [["（単位：千円）"], ["社名", "年収", "初任給", "残業"], ["あおば商事", 6505, 250, 20.5]]
    ),
    "english": table(
        [["Overtime", "Company", "Avg. salary", "Starting pay"], ["20.5h", "あおば商事", "¥6,505,000", "250k"]]
    ),
    "chinese": table([["公司名称", "年薪", "起薪", "加班"], ["あおば商事", "650万5千", "２５万", "20.5小时"]], "gbk"),
    "xlsx": workbook(SHEET),
    "zip": zipped({"__MACOSX/._a.csv": b"\0\5", "folder/a.csv": table(SHEET)}),
}


@pytest.mark.parametrize("form", SAVED)
async def test_a_sheet_reads_the_same_however_it_was_saved(call, form):
    assert (await call.load(SAVED[form]))["report"]["taken"] == 1
    assert await call.figures("あおば商事") == READ


async def test_a_cell_shown_as_a_percentage_is_read_as_shown(call):
    await call.load(workbook([["会社名", "女性管理職比率"], ["A社", 0.125]], percent="B2"))
    assert await call.figures("A社") == {"women_managers": 12.5}


async def test_skipped_rows_and_withheld_values_are_reported_with_their_lines(call):
    rows = [
        ["会社名", "年収", "残業"],
        ["三菱", 700, 10],
        ["", 500, 1],
        ["A社", "高い", ""],
        ["B社", 500, -3],
        ["C社", "", ""],
    ]
    report = (await call.load(table(rows) + "D社,5,000,000,3\n".encode()))["report"]
    lines = {entry["reason"]: entry["examples"][0][:6] for entry in report["skipped"]}
    assert lines == {
        "ambiguous": "line 2",
        "no_name": "line 3",
        "bad_values": "line 4",
        "no_figures": "line 6",
        "too_wide": "line 7",
    }
    assert (report["taken"], report["withheld"]) == (1, 1)
    assert "万円" in report["notes"][0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (table(SHEET[:1]), "no rows"),
        (b"a,b\n1,2\n", "No header"),
        (b"%PDF-1.7", "PDF"),
        (b"<!DOCTYPE html><p>403", "web page"),
        (support.positivedb()[:300], "cut short"),
        (zipped({"a.docx": b""}), "no CSV"),
        (table(SHEET) + '"B社,500,,\nC社,400,,\n'.encode(), "Line 3 has a quotation mark"),
        (b"corporate_number,overtime_all\n1.18E+12,3\n", "shortened"),
        (b"docID,docTypeCode\nS1,120\n", "list of documents"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_file_names_its_cause_and_stores_nothing(call, own_home, content, cause):
    assert cause in (await call.load(content))["error"]
    assert (await call("company_data_status"))["loads"] == []
    assert list((own_home / "inbox").iterdir()) == []


async def test_importing_twice_changes_nothing(call):
    files = [support.employees(), support.positivedb(), table(SHEET)]
    assert all([(await call.load(file))["report"]["changed"] for file in files])
    before = (await call("company_data_status"))["loads"]
    assert [(await call.load(file))["report"]["changed"] for file in files] == [0, 0, 0]
    assert (await call("company_data_status"))["loads"] == before


@pytest.mark.parametrize("staff", ["", 400])
async def test_a_salary_of_billions_is_never_shown_in_any_order(call, staff):
    files = [support.employees(), support.prime("7294", 6_500_000_000, staff)]
    for user, order in enumerate(itertools.permutations(files)):
        for file in order:
            await call.load(file, f"u{user}")
            assert (await call.figures("ヨロズ", f"u{user}")).get("average_salary") in (None, 6_500_000)
        assert (await call.figures("ヨロズ", f"u{user}"))["average_salary"] == 6_500_000


async def test_the_womens_database_keeps_the_newest_row_and_labels_staff_groups(call):
    firm = {0: "株式会社みどり", 1: "9010001000001", 3: "製造業", 142: 103, 235: "2026年07月01日"}
    groups = {131: "技術職", 132: 25, 133: "事務職", 134: 5}
    older = firm | {128: 40, 235: "2024年01月01日"}
    report = (await call.load(support.positivedb(firm | groups, older)))["report"]
    company = await call("rate_company", name="みどり")
    overtime = [company["figures"]["overtime_hours"], *company["other_figures"]]
    assert [(f["scope"], f["value"], f["rank"]) for f in overtime] == [("技術職", 25, None), ("事務職", 5, None)]
    assert company["figures"]["paid_leave_rate"]["value"] == 103
    assert [entry["reason"] for entry in report["skipped"]] == ["duplicate"]


async def test_shokuba_values_lose_their_codes_and_units(call):
    row = {0: "9010001000002", 1: "株式会社しろ", 5: "13:東京都", 27: "194人", 29: "G:情報通信業", 178: "-"}
    row |= {41: "10人/6人/4人", 42: "1人/0人/2人", 193: "12.5時間", 633: "2026-09-01 10:00:00"}
    await call.load(zipped({"shokuba.csv": support.wide(634, {0: "法人番号", 1: "企業名"}, [row], "cp932")}))
    company = await call("rate_company", name="9010001000002")
    assert (company["industry"], company["address"], company["facts_date"]) == ("情報通信業", "東京都", "2026-09-01")
    assert await call.figures("しろ") == {"scheduled_overtime_hours": 12.5, "graduate_turnover": 15, "employees": 194}


async def test_namesakes_lead_to_a_question(call):
    await call.load(support.positivedb(*({0: "株式会社みどり", 1: f"901000100000{n}", 128: n} for n in (1, 2))))
    assert len((await call("resolve_company", name="みどり"))["candidates"]) == 2
    found = (await call("find_companies", text="株式会社みどり(9010001000002)とソニーを比較して"))["mentions"]
    assert [mention["company"]["id"] for mention in found] == ["9010001000002", "E01777"]


async def test_an_edinet_report_adds_months_and_tells_parent_from_group(call):
    await call.load(support.filing("E02144", 9_100_000))
    expected = {"average_salary": 9_100_000, "average_age": 40.5, "employees": 3000, "group_employees": 9000}
    assert await call.figures("トヨタ") == expected


async def test_the_import_tool_takes_no_path(call, own_home):
    (own_home / "inbox").mkdir()
    (own_home / "private").mkdir()
    (own_home / "private" / "a.csv").write_bytes(table(SHEET))
    for ticket in ("../private", str(own_home / "private"), "0" * 32, ""):
        with pytest.raises(Refused, match="No file was handed in"):
            await call("import_company_file", ticket=ticket)


def test_the_command_reports_each_file_and_fails_on_a_bad_one(tmp_path):
    (tmp_path / "good.csv").write_bytes(table(SHEET, "cp932"))
    (tmp_path / "bad.csv").write_bytes(b"%PDF")
    files = [os.fspath(tmp_path / name) for name in ("bad.csv", "good.csv", "absent.csv")]
    command = [sys.executable, "-m", "agent", "companies", "import", *files]
    done = subprocess.run(command, cwd=ROOT, env=environment(tmp_path / "home"), capture_output=True, text=True)
    assert done.returncode == 1
    assert "1 rows taken, 0 skipped" in done.stdout
    assert "bad.csv: This is a PDF" in done.stderr
    assert "There is no file" in done.stderr
    assert (tmp_path / "good.csv").exists()


@given(st.integers(0, 10**9))
def test_yen_reads_back_in_every_notation(yen):
    man, rest = divmod(yen, 10_000)
    for written in (f"{yen}", f"¥{yen:,}", f"{yen:,}円".replace(",", "，"), f"{man:,}万{rest}円"):
        assert cells.number(written) == yen


@given(st.text("0123456789,./-年月万e%Mar ", max_size=14))
def test_a_cell_is_read_or_refused(text):
    with suppress(cells.BadCell):
        assert isinstance(cells.number(text), float | None)
    with suppress(cells.BadCell):
        assert len(cells.date(text)) in (0, 4, 7, 10)


@settings(max_examples=120)
@given(st.sampled_from([*SAVED.values(), support.filing("E02144", 1)]), st.integers(0, 6000), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(own_home, content, at, noise):
    path, at = own_home / "damaged", at % len(content)
    path.write_bytes(content[:at] + noise + content[at + len(noise) :])
    with suppress(importer.BadFile):
        assert all(record.employer_id for _, record in importer.read_file("u", path, importer.Report(), lambda _: None))


async def test_english_headings_may_be_abbreviated(call):
    await call.load(workbook([["Employer", "Avg. salary (JPY M)", "Monthly OT (hrs)", "Other"], ["A社", 6.5, 24, 3]]))
    assert await call.figures("A社") == {"average_salary": 6_500_000, "overtime_hours": 24}


@pytest.mark.parametrize(
    ("other", "ours", "metric"),
    [
        ("初年度年収", "平均年収", "average_salary"),
        ("30歳年収", "年収(役員除く)", "average_salary"),
        ("平均年収2023", "平均年収2025", "average_salary"),
        ("First-year salary", "Salary", "average_salary"),
        ("Salary (USD)", "Average salary 2025", "average_salary"),
        ("賞与", "平均年収(賞与込み)", "average_salary"),
        ("Salary range", "Avg. pay incl. bonus", "average_salary"),
        ("Salary at 30", "Salary (as at 2025)", "average_salary"),
        ("固定残業代", "初任給(固定残業代含む)", "starting_salary"),
        ("Overtime (min)", "Overtime in hours", "overtime_hours"),
        ("首年年薪", "平均年薪", "average_salary"),
        ("基本給", "大卒初任給", "starting_salary"),
        ("残業上限", "月平均残業時間", "overtime_hours"),
        ("女性従業員数", "従業員数(単体)", "employees"),
        ("有給付与日数", "有給取得日数", "paid_leave_days"),
        ("定年年齢", "平均年齢", "average_age"),
        ("女性の平均勤続年数", "勤続年数", "average_tenure"),
    ],
)
def test_the_best_heading_is_read_wherever_it_stands(other, ours, metric):
    for header in (["会社名", other, ours], ["会社名", ours, other]):
        columns, notes = headings.choose(header)
        assert header[columns[metric]] == ours and other in notes[0]


async def test_a_first_year_s_pay_is_never_the_average(call):
    await call.load(table([["会社名", "初年度年収", "平均年収"], ["A社", "400万", "700万"]]))
    assert await call.figures("A社") == {"average_salary": 7_000_000}
    assert "another figure" in (await call.load(table([["会社名", "初年度年収"], ["B社", "400万"]])))["error"]


def read_sheet(tmp_path, content):
    (path := tmp_path / "sheet").write_bytes(content)
    report = importer.Report()
    return [record for _, record in importer.read_file("u", path, report, lambda _: None)], report


@pytest.mark.parametrize(
    ("others", "expected"),
    [(["25/3/2026"], "2026-03-06"), (["3/25/2026"], "2026-06-03"), (["25/3/2026", "3/25/2026"], None), ([], None)],
)
def test_a_column_settles_the_order_of_day_and_month(own_home, others, expected):
    rows = [[f"{name}社", 20, day] for name, day in zip("ABC", ["6/3/2026", *others], strict=False)]
    records, report = read_sheet(own_home, table([["会社名", "残業", "更新日"], *rows]))
    assert {record.name: record.as_of for record in records}.get("A社") == expected
    assert expected or "does not settle it" in report.skipped[0].examples[0]


def in_dollars():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["会社名", "残業", "初任給"], ["A社", 20, 150_000]):
        book.active.append(row)
    book.active["C2"].number_format = "[$$-409]#,##0"
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *(table([["会社名", "残業", "初任給"], ["A社", 20, pay]]) for pay in ("$150,000", "15万元", "₩300,000")),
        table([["会社名", "残業", "初任給", "通貨"], ["A社", 20, "150000", "USD"]]),
        table([["単位：ドル"], ["会社名", "残業", "初任給"], ["A社", 20, "150000"]]),
        in_dollars(),
    ],
    ids=["$", "yuan", "won", "column", "title", "xlsx format"],
)
def test_another_currency_is_not_yen(own_home, content):
    (record,), report = read_sheet(own_home, content)
    assert [figure.metric for figure in record.figures] == ["overtime_hours"]
    assert "初任給: " in report.withheld_examples[0] and "another currency" in report.withheld_examples[0]


def test_a_sheet_of_formulas_that_were_never_calculated_says_what_to_do(own_home):
    (path := own_home / "sheet").write_bytes(workbook([["会社名", "平均年収"], ["A社", "=500000*12"]]))
    with pytest.raises(importer.BadFile, match=r"No row could be taken.*formulas with no saved result.*save it again"):
        importer.import_file("u", path, "sheet.xlsx", dt.datetime(2027, 1, 1, tzinfo=dt.UTC))
