"""A student's own spreadsheet in, and the board out."""

import csv
import datetime as dt
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.skills.applications.stages import NAMES, STATUSES, STEPS, label
from mcp_server.applications import exporting, importing, store
from mcp_server.applications.columns import columns, standing
from mcp_server.refusal import Refusal

JAPANESE = """\
就活管理表,,,,,,
No.,会社名,職種,進捗,締切,志望度,マイページPW
1,楽天,エンジニア,二次面接 結果待ち,,A,hunter2
2,株式会社ひかり商会,,ES未提出,2027/1/15 12:00,B,
3,富士通,,お祈り,,,
4,ソニー,,内定待ち,来週,,
5,,,一次面接,,,
"""
CHINESE = "公司名称;状态;下次时间;备注\n乐天;一面通过;;学长内推\n索尼;已投递;;\n丰田;终面;2027年1月27日 14:00;\n"
ENGLISH = "Employer\tStatus\tDeadline\nRakuten\tApplied\t\nSony\tOffer\tFeb 3, 2027\nHonda\tGhosted\t02/03/2027\n"


def take(hunt, data):
    preview = importing.preview(hunt.owner, data)
    store.change(hunt.owner, [edit for row in preview.rows for edit in row.edits])
    return preview


def test_a_japanese_sheet_loses_nothing_but_its_passwords(hunt):
    data = JAPANESE.encode("cp932")
    importing.preview(hunt.owner, data)
    assert hunt.board() == []
    preview = take(hunt, data)
    assert hunt.board() == [
        ("楽天 (エンジニア)", "second_interview", "done", None),
        ("株式会社ひかり商会", "entry_sheet", "ahead", "2027-01-15 12:00"),
        ("富士通", "rejected", "ahead", None),
        ("ソニー", "interested", "ahead", None),
    ]
    assert [each.notes for each in hunt.listed()] == ["志望度: A", "志望度: B", "", "進捗: 内定待ち\n締切: 来週"]
    assert [doubt.kind for doubt in preview.rows[3].doubts] == ["stage", "date"]
    assert [(each.reason, each.line) for each in preview.skipped] == [("password", 0), ("no_name", 7)]
    assert "hunter2" not in preview.model_dump_json()
    assert {row.effect.outcome for row in importing.preview(hunt.owner, data).rows} == {"same"}


def test_sheets_in_other_languages_meet_the_same_applications(hunt):
    take(hunt, CHINESE.encode("gbk"))
    assert [each[1:] for each in hunt.board()] == [
        ("first_interview", "passed", None),
        ("entry_sheet", "done", None),
        ("final_interview", "ahead", "2027-01-27 14:00"),
    ]
    rows = importing.preview(hunt.owner, ENGLISH.encode()).rows
    assert [(row.effect.outcome, row.backwards) for row in rows] == [
        ("updated", True),
        ("updated", False),
        ("added", False),
    ]
    assert (rows[1].effect.application.next, [doubt.kind for doubt in rows[2].doubts]) == (
        "2027-02-03",
        ["stage", "date"],
    )


def test_a_workbook_with_a_column_for_each_step(hunt):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["企業", "ES締切", "ES", "Webテスト", "一次面接", "最終面接"])
    workbook.active.append(["日立", dt.date(2026, 12, 1), "○", "通過", dt.datetime(2027, 1, 20, 14), None])
    workbook.active.append(["NEC", None, "○", "×", None, None])
    workbook.active.append(["花王", dt.date(2027, 1, 9), None, None, None, None])
    workbook.create_sheet("家計簿").append(["家賃", 60000])
    workbook.save(file)
    assert [(each.reason, each.value) for each in take(hunt, file.getvalue()).skipped] == [("sheet", "家計簿")]
    assert hunt.board() == [
        ("日立", "first_interview", "ahead", "2027-01-20 14:00"),
        ("NEC", "rejected", "ahead", None),
        ("花王", "entry_sheet", "ahead", "2027-01-09"),
    ]
    assert "ES締切: 2026-12-01" in hunt.listed()[0].notes


@pytest.mark.parametrize("language", ["ja", "en", "zh"])
def test_an_export_is_safe_and_imports_back(hunt, language):
    hunt.set("=1+1", note='@SUM(A1)\n- a, "b"\n=2')
    hunt.set("ソニー", "test", "failed", role="企画")
    hunt.change({"company": "ソニー", "stage": "entry_sheet", "exactly": True, "date": "2027-01-08", "time": "12:00"})
    hunt.set("ソニー", "first_interview", date="2027-01-20")
    hunt.set("楽天", "final_interview", "passed")
    text = exporting.write(hunt.listed(), language)
    assert not [cell for row in csv.reader(io.StringIO(text)) for cell in row if cell.startswith(tuple("=+-@"))]
    assert {row.effect.outcome for row in importing.preview(hunt.owner, text.encode()).rows} == {"same"}
    other = type(hunt)(f"{hunt.owner.user_id} elsewhere")
    take(other, text.encode())
    assert exporting.write(other.listed(), language) == text


def test_every_label_is_read_as_itself():
    for stage, status in [*((stage, "ahead") for stage in NAMES), *((step, s) for step in STEPS for s in STATUSES)]:
        for text in label(stage, status).to_json().values():
            found = standing(text)
            read = (
                ("rejected", "ahead")
                if (found.stage, found.status) == (None, "failed")
                else (found.stage, found.status)
            )
            assert (read, found.whole) == ((stage, status), True), text


@settings(max_examples=50)
@given(st.text("'=+-@ ;\t\na＝", max_size=8))
def test_the_guard_against_formulas_comes_off_again(cell):
    assert exporting.unguarded(exporting.guarded(cell)) == cell


def test_any_cell_is_read_or_kept(hunt):
    words = [
        "内定",
        "一次",
        "通過",
        "落ち",
        "not",
        "ES",
        "→",
        "1/20",
        "2027-13-45",
        "9999-01-01 ",
        "25:00",
        "○",
        "\n",
        "明日",
    ]
    cell = st.lists(st.sampled_from(words), max_size=4).map("".join)

    @settings(max_examples=40)
    @given(st.lists(cell, min_size=7, max_size=7))
    def check(cells):
        file = io.StringIO()
        headings = ["企業名", "状況", "結果", "次の予定", "締切", "一次面接", "履歴", "その後の予定"]
        csv.writer(file).writerows([headings, ["楽天", *cells]])
        preview = importing.preview(hunt.owner, file.getvalue().encode())
        assert len(preview.rows) + len(preview.skipped) == 1
        assert all(doubt.value in row.effect.application.notes for row in preview.rows for doubt in row.doubts)

    check()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "company names"),
        (b"a,b\n1,2", "company names"),
        (b"%PDF-1.4", "a PDF"),
        (b"PK\x03\x04cut", "Save it again"),
    ],
)
def test_a_file_that_is_no_such_table_gets_its_cause(hunt, data, cause):
    with pytest.raises(Refusal, match=cause):
        importing.preview(hunt.owner, data)


def test_a_row_names_the_posting_of_an_application_that_has_none(hunt):
    hunt.set("楽天", "entry_sheet")
    hunt.set("日立", "entry_sheet")
    take(hunt, "公司,岗位,进度\n乐天,PM,一面通过\n乐天,SE,笔试\n日立,SE,笔试\n日立,,笔试".encode())
    assert [each.name for each in hunt.listed()] == ["楽天 (PM)", "日立", "乐天 (SE)", "日立 (SE)"]


def test_an_imported_deadlines_title_is_in_one_language(hunt):
    rows = importing.preview(
        hunt.owner, "企業,職種,ES締切\nトヨタ,総合職,2027-02-01\nSony,,2027-02-02".encode(), "en"
    ).rows
    store.change(hunt.owner, [edit for row in rows for edit in row.edits], language="en")
    assert [each[0] for each in hunt.deadlines()] == ["トヨタ 総合職 エントリーシート", "Sony Entry sheet"]


@pytest.mark.parametrize(("other", "due"), [("25/1/2027", "2027-02-06"), ("1/25/2027", "2027-06-02"), ("", None)])
def test_a_column_settles_the_order_of_day_and_month(hunt, other, due):
    preview = take(hunt, f"会社名,進捗,締切\n楽天,ES,6/2/2027\nソニー,ES,{other}\n".encode())
    assert hunt.board()[0][3] == due
    assert [doubt.kind for doubt in preview.rows[0].doubts] == ["date"] * (not due)


def test_a_spreadsheets_day_number_is_a_date(hunt):
    take(hunt, "会社名,進捗,締切\n楽天,ES,46424\n".encode())
    assert hunt.board()[0][3] == "2027-02-06"


@pytest.mark.parametrize(
    ("headings", "kinds"),
    [(["企業名", "日付"], ["company", "date"]), (["Company", "Date", "Deadline"], ["company", "other", "date"])],
)
def test_a_bare_date_heading_is_the_deadline_unless_another_is(headings, kinds):
    assert [column.kind for column in columns(headings)] == kinds
