"""A quotation mark that is never closed takes no rows with it."""

import datetime as dt

import pytest

from mcp_server.applications import importing as applications
from mcp_server.companies import files, importer

TOP = "会社名,平均年収,メモ\nあおば商事,500万,ok\n"


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("below", ["青葉物産,700万,x\n", "青葉物産,700万,x", '青葉物産,700万,"x"\n緑食品,450万,y\n'])
def test_the_file_is_refused_with_the_line(tmp_path, separator, below):
    path = tmp_path / "sheet.csv"
    path.write_bytes(f'{TOP}赤電機,600万,"よかった\n{below}'.replace(",", separator).encode("cp932"))
    with pytest.raises(files.BadFile, match=r"Line 3 .* Close or remove it"):
        list(applications._rows(next(tables := files.tables(path, "mei")), []))
    tables.close()
    with pytest.raises(files.BadFile, match=r"Line 3 .* Close or remove it"):
        importer.import_file("mei", path, path.name, dt.datetime.now(dt.UTC))


def test_a_closed_cell_may_span_lines(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_bytes(f'{TOP}"赤電機" ,600万,"a\n""b"" c" \n緑食品,450万,27" monitor'.encode())
    notes = [row[2] for table in files.tables(path, "mei") for _, row in table.rows(0)]
    assert notes[2:] == ['a\n"b" c ', '27" monitor']
