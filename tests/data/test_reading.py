"""Files as people save them give the clean file's numbers, or a message that names the cause."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from lecture_lib import DataError, read_table, usable_numbers
from lecture_lib.data import limits
from lecture_lib.data.options import AmbiguityError
from lecture_lib.data.reading import ReadingWarning, read_bytes, read_text

CLEAN = "site,ozone,day\nBern,41.5,1\nGenf,-3.25,2\nChur,1012.75,3\n"
TABLE = {"site": ["Bern", "Genf", "Chur"], "ozone": [41.5, -3.25, 1012.75], "day": [1, 2, 3]}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read_csv(text, **options):
    return read_bytes(text.encode(), "data.csv", **options)


def read_columns(text, **options):
    return read_csv(text, **options).frame.to_dict("list")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        GERMAN,
        "\ufeff" + CLEAN.rstrip(),
        *(CLEAN.replace("\n", end) for end in ["\r\n", "\r", "\r\r\n", ",\n", "\n\n", "\n,,\n"]),
        *(CLEAN.replace(",", gap) for gap in ["\t", "|", " ", "   ", " \t", ", ", " ; "]),
        GERMAN.replace(";", " "),
        GERMAN.replace(";", "\t"),
        GERMAN.replace("\n", ";\n").replace("day;", "day"),
        "sep=;\n" + GERMAN,
        *(GERMAN.replace("1012", f"1{group}012") for group in ".' \xa0\u202f"),
        CLEAN.replace("1012.75", '"1,012.75"'),
        CLEAN.replace("-", "−"),
        CLEAN.replace("41.5", "4.15E+01"),
        CLEAN.replace("41.5", "４１．５"),
        'site,ozone,day\nBern,"41,5",1\nGenf,"-3,25",2\nChur,"1012,75",3\n',
        "# " + CLEAN.replace(",", " "),
    ],
)
def test_ordinary_form_reads_as_clean_table(text):
    reading = read_csv(text)
    assert reading.frame.to_dict("list") == TABLE
    assert reading.frame["day"].dtype == np.int64
    assert reading.cautions() == []


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Ozone\n" + CLEAN, [1]),
        ("Ozone,,\n,,\n" + CLEAN, [1]),
        ("Ozone, by site, in 2020\n\n" + GERMAN, [1]),
        ("Ozone in three towns of the north\n" + CLEAN.replace(",", " "), [1]),
        ("Station,12\nRows,3\n" + CLEAN, [1, 2]),
        ("# one\n# two\n# three\n# four\n# five\n" + GERMAN, [1, 2, 3, 4, 5]),
        (CLEAN.replace("day\n", "day\n,µg/m³,(d)\n"), [2]),
        (CLEAN.replace("day\n", "day\n-,-,-\n"), [2]),
        (CLEAN + "Total,1051,6\n", [5]),
        (
            CLEAN + "Mean,350.3,2\nMax,1012.75,3\nSource: the city, its labs, and others, too\n",
            [5, 6, 7],
        ),
        (f"```csv\n{CLEAN}```\n", [1, 6]),
    ],
)
def test_titles_and_footers_are_skipped_and_named(text, skipped):
    reading = read_csv(text)
    assert reading.frame.to_dict("list") == TABLE
    assert [line for line, _ in reading.skipped] == skipped
    assert f"line {skipped[0]} (" in reading.cautions()[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,72\n1,65\n", {"column 1": [1.72, 1.65]}),
        ("1,72\n2\n0,9\n", {"column 1": [1.72, 2, 0.9]}),
        ("1,72\n2,05\n", {"column 1": [1.72, 2.05]}),
        ("height\n1,72\n2,65\n", {"height": [1.72, 2.65]}),
        ("body height\n1,72\n1,65\n", {"body height": [1.72, 1.65]}),
        ("Height, m\n1,72\n2\n", {"Height, m": [1.72, 2]}),
        ("x\n1,5\n2,5\n3,5\n", {"x": [1.5, 2.5, 3.5]}),
        ("x\n1.234,5\n7,25\n", {"x": [1234.5, 7.25]}),
        ("x\n1 234,5\n2 007,25\n", {"x": [1234.5, 2007.25]}),
        ("x\n1,234.5\n7.25\n", {"x": [1234.5, 7.25]}),
        ("x\n1,234,567\n1,500\n", {"x": [1234567, 1500]}),
        ("x\n3.333\n1.867\n4\n", {"x": [3.333, 1.867, 4]}),
        ("x\n0,125\n1,250\n", {"x": [0.125, 1.25]}),
        ("a;b\n1,5;1,234\n2,5;2,345\n", {"a": [1.5, 2.5], "b": [1.234, 2.345]}),
        ("a;b\n1,5;1.234\n2,5;980\n", {"a": [1.5, 2.5], "b": [1234, 980]}),
        ('a,b\n"1,5",3.333\n"2,5",1.867\n', {"a": [1.5, 2.5], "b": [3.333, 1.867]}),
        ("k,n\n1,72\n1,65\n", {"k": [1, 1], "n": [72, 65]}),
        ("k, n\n0, 57\n1, 203\n", {"k": [0, 1], "n": [57, 203]}),
        ("k n\n1 203\n2 383\n", {"k": [1, 2], "n": [203, 383]}),
        ("3.333,74\n3.6,79\n", {"column 1": [3.333, 3.6], "column 2": [74, 79]}),
        ("1.5, 2.5, 4", {"column 1": [1.5, 2.5, 4]}),
        ("p\n45.1%\n3 %\n0\n", {"p": [0.451, 0.03, 0]}),
        ("cost\n$1,200.50\n-$3\n7\n", {"cost": [1200.5, -3, 7]}),
        ("cost\n1,50 €\n3 €\n", {"cost": [1.5, 3]}),
        ("id,x\n007,1\n12,2\n", {"id": ["007", "12"], "x": [1, 2]}),
        ("id\n135\n136A\n137\n", {"id": ["135", "136A", "137"]}),
        ("id\n12345678901234567\n1\n", {"id": ["12345678901234567", "1"]}),
        ("x,x,,x (2)\n1,2,3,4\n", {"x": [1], "x (3)": [2], "column 3": [3], "x (2)": [4]}),
        (",x\n0,1.5\n1,2.5\n", {"column 1": [0, 1], "x": [1.5, 2.5]}),
        ('"x" "y"\n"a" 1 2\n"b" 3 4\n', {"column 1": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ("town,2019,2020\nBern,5,7\n", {"town": ["Bern"], "2019": [5], "2020": [7]}),
        ("a,b\n2001,2003\n1999,1950\n", {"a": [2001, 1999], "b": [2003, 1950]}),
        ("town\nNew York\nSan Jose\n", {"town": ["New York", "San Jose"]}),
        ("mark,n\nAverage,1\nAverage,2\n", {"mark": ["Average"] * 2, "n": [1, 2]}),
        ("name,x\nAnn,1\nMax,2\n", {"name": ["Ann", "Max"], "x": [1, 2]}),
        ("1,\n2,\n", {"column 1": [1, 2]}),
        ("x\n,5\n1,25\n", {"x": [0.5, 1.25]}),
        (",0\n0,1.5\n1,2.5\n", {"column 1": [0, 1], "0": [1.5, 2.5]}),
        ("x\n850.25\n1,200\n", {"x": [850.25, 1200]}),
        ("t\n2\n07\n10\n", {"t": [2, 7, 10]}),
        ("name,x,2021\nAnn,1,5\nBo,2,6\n", {"name": ["Ann", "Bo"], "x": [1, 2], "2021": [5, 6]}),
        ("id,tags\n1,a;b\n2,c;d\n", {"id": [1, 2], "tags": ["a;b", "c;d"]}),
        ("Name;Height, m\nAnn;1,72\n", {"Name": ["Ann"], "Height, m": [1.72]}),
        ("Ann;1,72\nBo;1,65\n", {"column 1": ["Ann", "Bo"], "column 2": [1.72, 1.65]}),
        ("Full name,x\nNo 1,172\nNo 2,165\n", {"Full name": ["No 1", "No 2"], "x": [172, 165]}),
        ("Last, first;x\nLi, Ann;2\n", {"Last, first": ["Li, Ann"], "x": [2]}),
        ("# of pets,age\n2,30\n1,41\n", {"# of pets": [2, 1], "age": [30, 41]}),
        ("Class survey\nx\n1\n2\n", {"x": [1, 2]}),
        ("Who,Values\nsite,x\nBern,1\n", {"site": ["Bern"], "x": [1]}),
        ("x;y\n1.730e-3;a\n2.000e3;b\n", {"x": [0.00173, 2000], "y": ["a", "b"]}),
        ('who,"How\ntall?",n\nAnn,1.5,2\n', {"who": ["Ann"], "How tall?": [1.5], "n": [2]}),
        ("x\nabsent\n1\n2\n", {"x": ["absent", 1, 2]}),
        ("x\n2\nNone\n1\n", {"x": [2, "None", 1]}),
        ("0;1\n1;5\n", {"column 1": [0, 1], "column 2": [1, 5]}),
        ("| a | b |\n|---|---|\n| 1 | 2 |\n", {"a": [1], "b": [2]}),
        ("x\nabout 3\n1\n2\n", {"x": ["about 3", 1, 2]}),
        ("x\n1,72 m\n1,65 m\n", {"x": ["1,72 m", "1,65 m"]}),
        ("a,tags\n1,x;y\n2,z;w\n", {"a": [1, 2], "tags": ["x;y", "z;w"]}),
    ],
)
def test_small_table_reads_as_expected(text, expected):
    assert read_columns(text) == expected


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("x\n1,234\n2,345\n", 2, [[1234, 2345], [1.234, 2.345]]),
        ('y,x\n1,"1,234"\n2,987\n', 2, [[1234, 987], [1.234, 987]]),
        ("y;x\n1;1.200\n2;850\n", 2, [[1.2, 850], [1200, 850]]),
        ("y;x\na;2.351\nb;41.207\n", 2, [[2.351, 41.207], [2351, 41207]]),
        ("x\n2.350\n41.200\n", 2, [[2.35, 41.2], [2350, 41200]]),
        ("x\n3.333\n1.867\n1,5\n", 2, [[3.333, 1.867, "1,5"], [3333, 1867, 1.5]]),
        ("x\n1.5\n1,723\n", 3, [[1.5, 1723], ["1.5", 1.723]]),
        ("170,65\n182,80\n", 1, [[170.65, 182.8], [65, 80]]),
        ("0,57\n1,203\n2,383\n", 1, [[0.57, 1.203, 2.383], [57, 203, 383]]),
        ("Height, m\n1,72\n1,65\n", 2, [[1.72, 1.65], [72, 65]]),
        ("Counts\n0,57\n1,203\n2,383\n", 2, [[0.57, 1.203, 2.383], [57, 203, 383]]),
        ("1 200\n3 400\n", 1, [[1200, 3400], [200, 400]]),
        ("Ann 1,72\nBo 1,65\n", 1, [[72, 65], [1.72, 1.65]]),
        ("town,2021\nBern,5\nChur,7\n", 1, [[5, 7], [2021, 5, 7]]),
        ("who,1,2\nAnn,4,3\nBo,5,1\n", 1, [[3, 1], [2, 3, 1]]),
        ("dose,10,20,30\na,14,25,22\nb,9,31,28\n", 1, [[22, 28], [30, 22, 28]]),
        ("0\n1.5\n0.25\n", 1, [[1.5, 0.25], [0, 1.5, 0.25]]),
        ("0\n170\n165\n", 1, [[170, 165], [0, 170, 165]]),
        ("0,1\n1.5,2.5\n", 1, [[2.5], [1, 2.5]]),
        ("age,500\n1,6\n3,7\n", 1, [[6, 7], [500, 6, 7]]),
        ("Land,People\n,2021\na,5\nb,7\n", 2, [[5, 7], [2021, 5, 7]]),
        ("a,x\nb,1\nc,2\nSource: us,2020\n", 4, [[1, 2], [1, 2, 2020]]),
        ("a,x\nb,1\nc,2\n\na,y\nb,7\nc,9\n", 5, [[1, 2], [1, 2, "y", 7, 9], [7, 9]]),
    ],
)
def test_ambiguous_file_raises_with_an_option_for_each_reading(text, line, expected):
    with pytest.raises(AmbiguityError, match=f"line {line}") as error:
        read_csv(text)
    actual = []
    for option, value, _ in error.value.alternatives:
        assert f"{option}=" in str(error.value)
        actual.append(read_csv(text, **{option: value}).frame.iloc[:, -1].tolist())
    assert actual == expected


def test_skipped_line_has_a_reason_and_can_be_kept():
    text = "Title\nname,x\nAnn,1\nBo,2\nCy,4\nTotal,7\nSource: us\n"
    reasons = {1: "above the table", 6: "the sum", 7: "a note"}
    assert read_csv(text).skip_reasons == reasons
    assert "line 6 ('Total | 7', the sum)" in read_csv(text).cautions()[0]
    for line in reasons:
        assert read_csv(text, keep_lines=[line]).lines.tolist() == sorted([3, 4, 5, line])
    assert read_csv(text, skip_lines=[4, 6]).lines.tolist() == [3, 5]


@pytest.mark.parametrize("position", [0, 1, 5, 11])
@pytest.mark.parametrize("header", ["name,x", "name,x,"])
@pytest.mark.parametrize("row", ["Bo,absent,ill", "Bo,absent", "Bo,,moved away", "Bo,17o"])
def test_row_of_words_is_never_the_header(position, header, row):
    rows = [f"P{n},{n * n}.5" for n in range(11)]
    rows.insert(position, row)
    if header == "name,x" and ",," in row:
        with pytest.raises(DataError, match=f"line {position + 2}"):
            read_csv("\n".join([header, *rows]))
        return
    frame = read_csv("\n".join([header, *rows])).frame
    assert (len(frame), len(usable_numbers(frame["x"]))) == (12, 11)


def test_header_option_overrides_detection():
    assert read_columns("1,2,3\n4,5,6\n", header=True) == {"1": [4], "2": [5], "3": [6]}
    assert read_columns("a\nb\n1\n2\n3\n", header=1) == {"a": ["b", 1, 2, 3]}
    assert read_columns("a\n1\n2\n", header=False) == {"column 1": ["a", 1, 2]}


def test_report_gives_file_lines():
    reading = read_csv('Title\nnote;x\n"two\nlines";1,5\n\nb;NA\nc;oops\nd\ne;inf\nf;2\ng;3\n')
    assert (reading.rows, reading.header_line) == (7, 2)
    assert (reading.encoding, reading.separator, reading.decimal) == ("UTF-8", ";", ",")
    assert reading.lines.tolist() == [3, 6, 7, 8, 9, 10, 11]
    assert reading.empty_rows == [5]
    assert reading.frame["note"][0] == "two\nlines"
    x = reading.columns[1]
    assert (x.kind, x.usable) == ("numbers", 3)
    assert x.empty == [(6, "NA"), (8, "")]
    assert x.unusable == [(7, "oops"), (9, "inf")]
    report = " ".join(reading.sentences())
    for part in ["7 rows and 2 columns", "UTF-8", "semicolon", "decimal comma", "row: line 5"]:
        assert part in report
    for part in ["line 1 ('Title', above the table)", "line 7 ('oops')", "one row: line 3"]:
        assert part in report


def test_line_numbers_in_long_file_are_correct():
    cells = [f"{n},5" for n in range(5000)]
    cells[4000] = "oops"
    reading = read_csv("x\n" + "\n".join(cells) + "\n\nSource: us\n")
    assert reading.columns[0].unusable == [(4002, "oops")]
    assert reading.skipped == [(5003, "Source: us")]
    assert usable_numbers(reading.frame["x"]).tolist() == [
        n + 0.5 for n in range(5000) if n != 4000
    ]


@pytest.mark.parametrize("cell", ["1_000", "10²", "1e999", "1,5", "5%", "1.2.3", "(3)"])
def test_malformed_number_is_unusable(cell):
    reading = read_csv(f"x;y\n1.5;1\n{cell};1\n2.5;1\n")
    assert reading.columns[0].unusable == [(3, cell)]
    assert usable_numbers(reading.frame["x"]).tolist() == [1.5, 2.5]


def test_mixed_units_are_not_pooled():
    assert read_csv("x\n5%\n7%\n45\n").columns[0].unusable == [(4, "45")]
    assert read_csv("x\n$5\n$7\n€4\n").columns[0].unusable == [(4, "€4")]


@pytest.mark.parametrize(
    ("text", "caution"),
    [
        ("x\n850.5\n1,723\n", "groups thousands: line 3 ('1,723')"),
        ("x\n<5\n<5\n7\n", "2 censored values"),
        ("x\n45%\n", "45% is 0.45"),
    ],
)
def test_conversion_gives_caution(text, caution):
    assert caution in read_csv(text).cautions()[0]


def test_read_table_keeps_a_stray_word_and_warns(tmp_path):
    path = tmp_path / "heights.csv"
    path.write_text("Class 3\n\nheight\n1,72\nabsent\n1,65\n")
    with pytest.warns(ReadingWarning, match=r"line 1 \('Class 3'.*line 5 \('absent'\)"):
        assert read_table(path)["height"].tolist() == [1.72, "absent", 1.65]


@pytest.mark.parametrize("name", ["µg/m³", "Größe", "€", "température °C", "“a” – b"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_decode_in_each_encoding(name, encoding):
    reading = read_bytes((name + "\r\n" + "1,72\r\n" * 10).encode(encoding), "x.txt")
    assert reading.frame.to_dict("list") == {name: [1.72] * 10}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_byte_order_mark_is_read(encoding):
    reading = read_bytes("Größe;n\r\n1,72;3\r\n".encode(encoding), "x.txt")
    assert reading.frame.to_dict("list") == {"Größe": [1.72], "n": [3]}


def test_encoding_option_overrides_detection():
    assert list(read_bytes("рост\n1\n".encode("cp1251"), "x", encoding="cp1251").frame) == ["рост"]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"", {}, "empty"),
        (b" \n\t\n", {}, "empty"),
        (b",,\n,,\n", {}, "empty"),
        (b"a,b\n", {}, "no data below line 1"),
        (b"%PDF-1.7\n", {}, "PDF"),
        (b"\x89PNG\r\n", {}, "image"),
        (b"\xd0\xcf\x11\xe0", {}, "xls"),
        (b"PK\x03\x04broken", {}, "no readable xlsx"),
        (b'[{"x": 1}]', {}, "JSON"),
        (b"[1, 2, 3]", {}, "JSON"),
        (b"<!DOCTYPE html>", {}, "HTML"),
        (np.random.default_rng(1).bytes(4000), {}, "not text"),
        (np.arange(100).tobytes(), {}, "not text"),
        (b'a,b\n1,2\n"x,3\n4,5\n', {}, "quote .* line 3"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", {}, "line 3 .* 2 cells"),
        (b"name,height\nAnn,1,72\nBob,1,65\n", {}, "line 2 .* 2 cells"),
        (b"a b c\n1 2 3\n4 6\n7 8 9\n", {}, "line 3 .* 3 cells"),
        (b"x\n1\n", {"encoding": "nope"}, "encoding='nope'"),
        (b"\xb5\n1\n", {"encoding": "utf-8"}, "encoding='utf-8'"),
        (b"x\n1\n", {"decimal": ";"}, "no decimal mark"),
        (b"x\n1\n", {"separator": "tab"}, "one character"),
        (b"x\n1\n", {"header": 0}, "counting from 1"),
        (b"x\n1\n", {"header": -500}, "counting from 1"),
        (b"x\n1\n", {"skip_lines": 2}, "a list of numbers"),
        (b"x\n1\n", {"sheet": "A"}, "no workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_file_raises_with_cause(data, options, cause):
    with pytest.raises(DataError, match=cause):
        read_bytes(data, "data.csv", **options)


def test_path_without_file_raises(tmp_path):
    with pytest.raises(DataError, match="only a directory"):
        read_table(tmp_path)
    with pytest.raises(DataError, match=r"no file .*gone\.csv"):
        read_table(tmp_path / "gone.csv")


@pytest.mark.parametrize("limit", ["FILE_BYTES", "ROWS", "COLUMNS", "CELLS", "LINE"])
def test_file_over_limit_raises(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    (tmp_path / "big.csv").write_text(CLEAN)
    with pytest.raises(DataError, match="where the limit is 2"):
        read_table(tmp_path / "big.csv")


@settings(derandomize=True, deadline=None, max_examples=40, phases=[Phase.generate])
@given(
    st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 2), min_size=1, max_size=20),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), (" ", ".")]),
)
def test_pandas_csv_round_trips_exactly(rows, form):
    frame = pd.DataFrame([(0.5, 0.25), *rows], columns=["x", "y"])
    text = frame.to_csv(index=False, sep=form[0], decimal=form[1])
    keep_all = range(2, len(frame) + 2)  # Hypothesis repeats values, which look like summaries
    assert read_columns(text, keep_lines=keep_all) == frame.to_dict("list")


@settings(derandomize=True, deadline=None, max_examples=150, phases=[Phase.generate])
@given(
    st.lists(st.sampled_from([*'\n\n\n,,;\t ."-%#01279x', "Total", "NA", "234"]), max_size=30),
    st.sampled_from([None, None, True, False, 2]),
)
def test_arbitrary_text_is_fully_reported_or_raises(pieces, header):
    try:
        reading = read_csv("".join(pieces), header=header)
    except DataError:
        return
    assert reading.sentences()
    for column in reading.columns:
        if column.kind != "text":
            assert column.usable + len(column.empty) + len(column.unusable) == reading.rows


def test_name_with_comparison_sign_is_header():
    assert read_columns("<b>size</b>\n1\n2\n") == {"<b>size</b>": [1, 2]}
    assert read_columns("~mass\n1\n2\n") == {"~mass": [1, 2]}
    assert read_csv("< 5\n7\n<5\n").frame.shape == (3, 1)


@pytest.mark.parametrize("names", ["Nimi,Pituus", "Vorname,Größe", "Student,Height"])
def test_group_names_above_key_column_name_are_skipped(names):
    reading = read_csv(f"Person,Body\n{names}\nAnn,172\nBo,165\n")
    assert (list(reading.frame), reading.skipped) == (names.split(","), [(1, "Person | Body")])


@pytest.mark.parametrize("first", ["dose,0.5", "town,2021"])
def test_numeric_name_unlike_its_column_raises(first):
    rows = [f"P{value},{value}" for value in (2052, 2011, 2130, 1890, 2204, 2075)]
    with pytest.raises(AmbiguityError, match="line 1 may be the header"):
        read_csv("\n".join([first, *rows]))


@pytest.mark.parametrize("cell", ["5 oder mehr", "5 ou plus", "más de 5", "5以上"])
def test_bound_in_another_language_is_refused(cell):
    frame = read_csv(f"name,n\nAnn,1\nBo,3\nDi,{cell}\nCy,2\n").frame
    with pytest.raises(DataError, match="Row 3 has the censored value"):
        usable_numbers(frame["n"])


def test_last_row_with_quantity_in_words_is_no_note():
    assert read_csv("name,n\nAnn,1\nBo,3\nCy,5 oder mehr\n").columns[1].unusable == [
        (4, "5 oder mehr")
    ]


@pytest.mark.parametrize(
    ("text", "option", "expected"),
    [
        ("Heights\n2024\nheight\n170\n165\n181\n", 3, [170, 165, 181]),
        (
            "sample,0.5,1.0\nAnn,170,61\nBo,152,88\nCy,190,70\nDi,166,50\nEd,171,64\n",
            1,
            [170, 152, 190, 166, 171],
        ),
    ],
)
def test_number_that_may_belong_to_title_or_header_raises_question(text, option, expected):
    with pytest.raises(DataError, match=f"header={option}"):
        read_text(text)
    with warnings.catch_warnings(action="ignore"):
        frame = read_text(text, header=option).frame
    assert frame.select_dtypes("number").iloc[:, 0].tolist() == expected
