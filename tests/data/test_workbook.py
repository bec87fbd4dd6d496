import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook

from lecture_lib import DataError
from lecture_lib.data import limits
from lecture_lib.data.reading import read_bytes

ROWS = [["µg/m³", "n"], [3.333, 1], [1.234, 2], [0.1 + 0.7, 3]]


def make_workbook(cells=(), **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for address in cells:
        sheet[address] = "stray"
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_stored_numbers_are_exact_and_lines_are_the_sheets_rows():
    rows = [["Title"], [], *([None, *row] for row in ROWS), [None, "#DIV/0!", 4], [None, None, 5]]
    reading = read_bytes(make_workbook(Data=rows), "wrong name.csv")
    assert list(reading.frame) == ["µg/m³", "n"]
    assert reading.frame["µg/m³"][:3].tolist() == [3.333, 1.234, 0.1 + 0.7]
    assert reading.skipped == [(1, "Title")]
    assert reading.columns[0].unusable == [(7, "#ERROR")]
    assert reading.columns[0].empty == [(8, "")]


def test_numbers_stored_as_text_mix_with_stored_numbers():
    reading = read_bytes(make_workbook(Data=[["x"], ["1,72"], [1.234], [" 2 "]]), "x.xlsx")
    assert reading.frame["x"].tolist() == [1.72, 1.234, 2]


def test_decimal_option_applies_only_to_text_cells():
    data = make_workbook(Data=[["x"], [1.5], ["1,234"]])
    with pytest.raises(DataError, match="'1,234' on line 3"):
        read_bytes(data, "x.xlsx")
    assert read_bytes(data, "x.xlsx", decimal=",").frame["x"].tolist() == [1.5, 1.234]


def test_dates_and_booleans_are_unusable():
    rows = [["x", "y"], [1.5, 2], [datetime.date(2024, 5, 1), True], [2.5, 3]]
    x, y = read_bytes(make_workbook(Data=rows), "x.xlsx").columns
    assert (x.unusable, y.unusable) == ([(3, "2024-05-01")], [(3, "True")])


def test_first_sheet_with_numbers_is_read():
    data = make_workbook(Notes=[["Version", 2]], Data=ROWS, More=[["z"], [9]])
    reading = read_bytes(data, "x.xlsx")
    assert (reading.sheet, reading.other_sheets) == ("Data", ("Notes", "More"))
    assert reading.cautions() == ["Read sheet 'Data' only, not 'Notes', 'More'."]
    assert read_bytes(data, "x.xlsx", sheet="More").frame.to_dict("list") == {"z": [9]}
    with pytest.raises(DataError, match=r"no sheet 'Other'.*'Notes', 'Data', 'More'"):
        read_bytes(data, "x.xlsx", sheet="Other")
    with pytest.raises(DataError, match="empty"):
        read_bytes(make_workbook(Blank=[]), "x.xlsx")


def test_distant_cell_over_limit_raises():
    with pytest.raises(DataError, match="row 100,000 and column 16,384"):
        read_bytes(make_workbook(["XFD100000"], Data=ROWS), "x.xlsx")
    reading = read_bytes(make_workbook(["Z1000"], Data=ROWS), "x.xlsx")
    assert reading.frame.shape == (3, 2)
    assert reading.skipped == [(1000, "stray")]


def test_unpacked_size_over_limit_raises():
    file = io.BytesIO(make_workbook(Data=ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(limits.UNPACKED_BYTES))
    with pytest.raises(DataError, match="unpacked workbook"):
        read_bytes(file.getvalue(), "x.xlsx")
