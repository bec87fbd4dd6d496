import re
from math import inf, nextafter

import pandas as pd
import pytest

from lecture_lib import DataError, frequency_table, usable_numbers
from lecture_lib.data.reading import ReadingWarning, read_text
from lecture_lib.data.values import extract_intervals


@pytest.mark.parametrize("last", ["2+", "2 +", ">=2", "≥2", "≥ 2", ">1", "2 or more", "2 And Over"])
@pytest.mark.parametrize("total", ["", "TOTAL:;18", ";18"])
@pytest.mark.parametrize("names", ["k;n\n", ""])
def test_frequency_table_accepts_open_last_row(last, total, names):
    frame = read_text(f"{names}0;10\n1;5\n{last};3\n{total}").frame
    values, counts, open_ended = frequency_table(frame.iloc[:, 0], frame.iloc[:, 1])
    assert (values.tolist(), counts.tolist(), open_ended) == ([0, 1, 2], [10, 5, 3], True)


def test_frequency_table_ignores_empty_row_and_total():
    values, counts, open_ended = frequency_table(["Total", 1.5, None, 2.5], [7, 3, None, 4])
    assert (values.tolist(), counts.tolist(), open_ended) == ([1.5, 2.5], [3, 4], False)


@pytest.mark.parametrize(
    ("values", "counts", "cause"),
    [
        ([0, "1+", 2], [1, 1, 1], "Row 2 .*overlaps"),
        ([0, 1, ">0"], [1, 1, 1], "Row 3 .*overlaps"),
        ([0, "1-2"], [1, 1], "Row 2 .*extract_intervals"),
        ([0, None], [1, 5], "Row 2 .*no value"),
        ([0, 1], [1, None], "Row 2 .*no count"),
        ([0, 1], [1, -2], "the count '-2'"),
        ([0, 1], [1, 0.5], "the count '0.5'"),
        ([0, 1], [1, "few"], "the count 'few'"),
        ([0, 1], [1], "2 values but 1 counts"),
        (["Total"], [1], "no row"),
    ],
)
def test_frequency_table_names_invalid_row(values, counts, cause):
    with pytest.raises(DataError, match=cause):
        frequency_table(values, counts)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_usable_numbers_parses_text_and_names_words(dtype):
    column = pd.Series(["170", "165.5", "absent", "-3", None, "168"], dtype=dtype)
    with pytest.warns(ReadingWarning, match=r"row 3 \('absent'\)"):
        assert usable_numbers(column).tolist() == [170, 165.5, -3, 168]


@pytest.mark.filterwarnings("error")
def test_usable_numbers_keeps_the_readers_decisions():
    column = read_text("x;y\n1,72;a\n1.7;b\nNone;c\n1,65;d").frame["x"]
    assert usable_numbers(column).tolist() == [1.72, 1.65]
    assert usable_numbers(pd.Series([1, None, 3], dtype="Int64")).tolist() == [1, 3]


def test_usable_numbers_with_ambiguous_mark_needs_decimal():
    with pytest.raises(DataError, match=r"'1,234' in row 2.*decimal="):
        usable_numbers([5, "1,234"])
    assert usable_numbers([5, "1,234"], decimal=".").tolist() == [5, 1234]


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (pd.Series(["12 kg", "13 kg", "2"], name="mass"), "'mass' holds mostly text.*'12 kg'"),
        (pd.DataFrame({"x": [1]}), "Pick one of its columns"),
        ([], "no numbers"),
        ([1, 2, "<LOD"], "Row 3 .*Write its limit"),
        ([1, 2, "n.d."], "Row 3 .*Write its limit"),
    ],
)
def test_usable_numbers_rejects_unusable_column(column, cause):
    with pytest.raises(DataError, match=cause):
        usable_numbers(column)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("5+", (5, inf)),
        ("5 or more", (5, inf)),
        ("> 5", (nextafter(5, 6), inf)),
        ("<0,04", (-inf, nextafter(0.04, 0))),
        ("≤ -2", (-inf, -2)),
        ("3 or fewer", (-inf, 3)),
        ("10–20", (10, 20)),
        ("-5 to -1,5", (-5, -1.5)),
    ],
)
def test_censored_cell_is_refused_as_number_and_extracted_as_interval(cell, expected):
    for column in (["2,5", "", cell], read_text(f"x;y\n2,5;a\n;b\n{cell};c").frame["x"]):
        with pytest.raises(DataError, match=f"Row 3 .*{re.escape(cell)}.*extract_intervals"):
            usable_numbers(column)
        assert list(zip(*extract_intervals(column), strict=True)) == [(2.5, 2.5), expected]
