"""Small files that once cost minutes or gigabytes. Each is read, or refused for a cause that a count shows."""

import datetime as dt
import gzip
import io
import json
import subprocess
import sys
import wave
import zipfile
from pathlib import Path

import httpx
import pytest

from agent.errors import BadInput, ConfigError, MadoguchiError
from agent.evals import format as eval_format
from agent.evals.saving import read_expected
from agent.inspection.transfer import contents
from agent.tools import config
from benchmarks.growth import costly, targets
from benchmarks.growth.containers import calendar, xlsx, zipped
from mcp_server import bodies
from mcp_server.applications import importing as applications
from mcp_server.companies import files, importer
from mcp_server.deadlines import ics, reading
from mcp_server.deadlines.entries import Unreadable

TODAY = dt.date(2027, 3, 20)


def event(*lines):
    return "\n".join(["BEGIN:VEVENT", "UID:1", "SUMMARY:Essay due", *lines, "END:VEVENT\n"])


def zone(rule, offset="+0900"):
    change = f"DTSTART:16010101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}\n{rule}"
    return f"BEGIN:VTIMEZONE\nTZID:Campus\nBEGIN:STANDARD\n{change}END:STANDARD\nEND:VTIMEZONE\n"


def entries(body):
    return ics.read(calendar(body), targets.ZONE, TODAY)[0]


def test_blank_lines_and_what_is_not_read_cost_nothing():
    alarm = "BEGIN:VALARM\nSUMMARY:Ring\nEND:VALARM\n"
    [entry] = entries("\r\n" * 500_000 + event("DTSTART:20270401T000000Z", "ATTENDEE:a\n" * 50_000 + alarm))
    assert (entry.title, entry.date) == ("Essay", dt.date(2027, 4, 1))


@pytest.mark.parametrize(
    ("rule", "first", "until"),
    [
        ("DAILY", "2027-03-20", None),
        ("DAILY;COUNT=999999999", "2027-03-20", None),
        ("DAILY;COUNT=30000", "2027-03-20", "2052-02-19"),
        ("DAILY;COUNT=20900", "2027-03-20", "2027-03-22"),
        ("DAILY;UNTIL=20300101T000000Z", "2027-03-20", "2030-01-01"),
        ("DAILY;BYDAY=MO,TU;COUNT=999999", "2027-03-22", None),
        ("WEEKLY;INTERVAL=2", "2027-03-25", None),
    ],
)
def test_a_rule_since_1970_is_a_series_from_today(rule, first, until):
    [entry] = entries(event("DTSTART;TZID=Asia/Tokyo:19700101T083000", f"RRULE:FREQ={rule}"))
    assert (str(entry.date), entry.time) == (first, dt.time(8, 30))
    assert str(entry.repeat.until) == str(until)


def test_one_calendars_time_zone_does_not_reach_the_next():
    due = event("DTSTART;TZID=Campus:20270401T120000")
    assert [entries(zone("", offset) + due)[0].time.hour for offset in ("+0900", "+0800")] == [12, 13]


@pytest.mark.parametrize(
    ("file", "code"),
    [
        (lambda: calendar("BEGIN:VEVENT\nEND:VEVENT\n" * 20_001), "too_complex"),
        (lambda: calendar("BEGIN:X\n" * 5000 + "END:X\n" * 5000), "too_complex"),
        (lambda: calendar(event("RDATE:" + "20270401," * 250_000)), "too_complex"),
        (lambda: calendar(zone("RRULE:FREQ=SECONDLY\n")), "odd_zone"),
        (lambda: costly.long_table(5001), "long_table"),
        (lambda: b"\t" * 1_000_000 + b"a", "long_table"),
    ],
)
def test_a_calendar_or_table_over_a_limit(file, code):
    with pytest.raises(Unreadable, match=code):
        reading.read(file(), targets.ZONE, targets.NOW)


def rows(tmp_path, content):
    (path := tmp_path / "file").write_bytes(content)
    return [row for table in files.tables(path, "mei") for row in table.rows(0)]


def sheet(body, **parts):
    return xlsx(f"<sheetData>{body}</sheetData>", **parts)


def test_declared_sizes_merged_ranges_and_far_cells_are_not_filled_in(tmp_path):
    cells = '<row><c><v>1</v></c><c r="XFD1"><v>2</v></c></row><row r="90000"><c r="B90000"><v>3</v></c></row>'
    merged = '<mergeCells><mergeCell ref="A2:XFD1048576"/></mergeCells>'
    content = xlsx(f'<dimension ref="A1:XFD1048576"/><sheetData>{cells}</sheetData>{merged}')
    assert rows(tmp_path, content) == [(1, ["1"]), (90_000, ["", "3"])]


def text(*cells):
    return "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in cells)


@pytest.mark.parametrize(
    ("cell", "named"),
    [
        ("<c><f>4*5</f></c>", True),
        ("<c><f>4*5</f><v/></c>", True),
        ("<c><f>4*5</f><v>20</v></c>", False),
        ('<c t="str"><f>""</f><v></v></c>', False),
        ('<c r="XFD2" t="inlineStr"><is><t> </t></is></c>', False),
    ],
)
def test_a_formula_with_no_result_is_named(tmp_path, monkeypatch, cell, named):
    monkeypatch.setenv("MADOGUCHI_HOME", str(tmp_path))
    monkeypatch.delenv("MADOGUCHI_DATABASE_URL", raising=False)
    rows = f"<row>{text('企業名', '平均年収', '残業')}</row><row>{text('楽天', '800万円')}{cell}</row>"
    (path := tmp_path / "file").write_bytes(sheet(rows))
    report, skipped = importer.Report(), []
    assert len([*importer.read_file("mei", path, report, lambda _: None)]) == 1
    assert len([row for table in files.tables(path, "mei") for row in applications._rows(table, skipped)]) == 1
    assert ["formulas with no saved result (1)" in note for note in report.notes] == [True] * named
    assert [each.reason for each in skipped] == ["formulas"] * named


@pytest.mark.parametrize("far", ["", "7"])
def test_values_beyond_the_last_column_that_is_read_are_named(tmp_path, monkeypatch, far):
    monkeypatch.setenv("MADOGUCHI_HOME", str(tmp_path))
    monkeypatch.delenv("MADOGUCHI_DATABASE_URL", raising=False)
    beyond = f'<c r="XFD2"><v>{far}</v></c>'
    book = sheet(f"<row>{text('企業名', '平均年収')}</row><row>{text('楽天', '800万円')}{beyond}</row>")
    for content in (book, f"企業名,平均年収\n楽天,800万円{',' * 2500}{far}\n".encode()):
        (path := tmp_path / "file").write_bytes(content)
        report, skipped = importer.Report(), []
        assert len([*importer.read_file("mei", path, report, lambda _: None)]) == 1
        assert len([row for table in files.tables(path, "mei") for row in applications._rows(table, skipped)]) == 1
        assert any("beyond column 2,000" in note for note in report.notes) == bool(far)
        assert [each.reason for each in skipped] == ["wide"] * bool(far)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (lambda: sheet(f"<row>{'<c><v>1</v></c>' * 500_000}</row>"), "unpacks to far more"),
        (lambda: sheet(f"<row>{'<c/>' * 20_000}</row>"), "more cells than Excel"),
        (lambda: sheet("", styles=f"<cellXfs>{'<xf/>' * 110_000}</cellXfs>"), "too large"),
        (lambda: sheet("<a>" * 5000 + "</a>" * 5000), "too large"),
        (lambda: sheet('<row><c t="s"><v>0</v></c></row>' * 999, strings=f"<si><t>{'a' * 30_000}</t></si>"), "large"),
        (lambda: zipped({"a.csv": "a,b\n" * 2_000_000}), "unpacks to far more"),
        (lambda: zipped({"a.csv": "a,b"}, zipfile.ZIP_LZMA), "LZMA is not read"),
        (lambda: zipped({f"{number}.csv": "a,b" for number in range(201)}), "too many files"),
        (lambda: f'"{"a" * 999}\n",'.encode() * 3000, "enormous cell"),
    ],
)
def test_a_sheet_over_a_limit(tmp_path, file, cause):
    with pytest.raises(files.BadFile, match=cause):
        rows(tmp_path, file())


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (lambda: b"[" + b"{}," * 5_000_000 + b"{}]", "small values"),
        (lambda: b"{}\n" * 5_000_000, "small values"),
        (lambda: b"[" + b"0," * 5_000_000 + b"0]", "small values"),
        (lambda: zipped({"conversations.json": "[]"}, zipfile.ZIP_BZIP2), "LZMA is not read"),
        (lambda: b'{"a":' * 1_000_000, "nested too deeply"),
        (lambda: b"[" + b"9" * 100_000 + b"]", "number too long"),
    ],
)
def test_a_thread_file_over_a_limit_needs_no_worker(file, cause, monkeypatch):
    monkeypatch.setattr(contents.capped, "call", None)
    with pytest.raises(MadoguchiError, match=cause):
        contents.open_file(file(), 64 * 10**6, "mei")


def test_a_large_export_comes_through_the_worker_as_a_small_one_does():
    export = json.loads(costly.chatgpt_export(1, 600))
    export[0]["mapping"][f"{0:036}"]["parent"] = export[0]["current_node"] = f"{599:036}"  # a cycle
    export.append({"messages": [{"role": "user", "content": "a", "extra": [123_456_789] * 200_001}]})
    file = zipped({"conversations.json": json.dumps(export)})
    (chain, heavy), here = contents.open_file(file, 64 * 10**6, "mei").conversations, contents.contents(export)
    assert chain.count == 600
    assert [*chain.document["messages"]] == here.conversations[0].document["messages"]
    assert "200,000 values" in str(heavy.refusal)


@pytest.mark.parametrize(("size", "fits"), [(3 * 2**20, True), (3 * 2**20 + 1, False)])
@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_services_reply_is_counted_as_it_unpacks(size, fits, encoding):
    body = gzip.compress(b"a" * size) if encoding == "gzip" else b"a" * size
    response = httpx.Response(200, headers={"Content-Encoding": encoding}, stream=httpx.ByteStream(body))
    bodies.limit(response, 3 * 2**20)
    if fits:
        assert response.read() == b"a" * size
    else:
        with pytest.raises(bodies.Oversized):
            response.read()


def test_a_long_config_with_comments_is_read_and_a_huge_one_refused():
    def text(lines):
        return "{\n" + "// a setting\n" * lines + '"mcpServers": {"a": {"command": "b",}}}'

    assert config.parse(text(500), "mcp.json") == {"mcpServers": {"a": {"command": "b"}}}
    with pytest.raises(ConfigError, match="line 502"):
        config.parse(text(500) + "]", "mcp.json")
    with pytest.raises(ConfigError, match="too large"):
        config.parse(text(20_000), "mcp.json")


def test_yaml_that_unfolds_or_nests_without_end():
    levels = "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(30))
    for text, cause in [(f"a0: &a0 {{k: v}}\n{levels}", "aliases"), ("a: &a [*a]", "aliases"), ("[" * 9999, "nested")]:
        with pytest.raises(BadInput, match=cause):
            eval_format.parse(text, "eval.yaml")
    with pytest.raises(BadInput, match="nested"):
        read_expected("[" * 9999)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_recording_is_decoded_under_a_memory_cap_that_whisper_does_not_have():
    pytest.importorskip("av")
    program = """
from agent.models.scripts.transcribe import memory_cap, np
try:
    with memory_cap(2**26):
        np.empty(2**27, "uint8")
except MemoryError:
    print(len(np.empty(2**27, "uint8")))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parents[2]) == b"134217728\n"


def test_a_recordings_length_is_checked_before_it_is_resampled():
    transcribe = pytest.importorskip("agent.models.scripts.transcribe")
    with wave.open(file := io.BytesIO(), "wb") as out:
        out.setparams((1, 2, 1, 0, "NONE", ""))  # one sample a second
        out.writeframes(b"\1\0" * 100_000)
    with pytest.raises(transcribe.Unusable, match="too_long"):
        transcribe.decode(file.getvalue(), 300)
