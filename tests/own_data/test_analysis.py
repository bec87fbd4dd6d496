"""From a source to a page, and back to the same numbers through the page's Python."""

import csv
import io
import warnings
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pytest
from scipy import stats

from lecture_lib import load_table
from lecture_lib.own_data import analysis as module
from lecture_lib.own_data import uploads
from lecture_lib.own_data.analysis import Analysis
from lecture_lib.own_data.sources import EXAMPLES, Example, File, Paste
from lecture_lib.stats.distributions.registry import get_families

HEIGHTS = np.random.default_rng(1).normal(1.7, 0.08, 200).round(2)
ODD_NAMES = ["""it's "x" \\""", r"$\frac{ and $5", "two\nlines", "a<img src=x>&amp;", "身長 µg/m³"]

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make_export(name="height"):
    """A spreadsheet's export, with semicolons and decimal commas."""
    file = io.StringIO()
    rows = [["Ann", f"{height:.2f}".replace(".", ",")] for height in HEIGHTS]
    csv.writer(file, delimiter=";").writerows([["who", name], *rows])
    return file.getvalue()


def get_result(analysis):
    assert analysis.fits, analysis.page
    (fit,) = analysis.fits.values()
    return fit.result


def get_section(analysis):
    (section,) = analysis.page.sections
    return section


def run_script(analysis):
    """Return the last result of the page's Python, without drawing it."""
    scope = {"display": lambda _: None}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        exec(analysis.page.code.removeprefix("from IPython.display import display"), scope)
    return scope["result"]


def list_tags(page):
    found, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _attributes: found.add(tag)
    parser.feed(
        page.report + page.overview + "".join(s.estimates + s.verdict for s in page.sections)
    )
    return found


def assert_cleared(analysis):
    page = analysis.page
    assert (page.overview, page.sections, page.code) == ("", [], "")
    assert not analysis.fits


@pytest.mark.parametrize(
    ("name", "source_kind"), list(zip(ODD_NAMES * 2, ["upload", "path", "paste"] * 3, strict=False))
)
def test_code_repeats_the_result_and_names_stay_text(source_kind, name, tmp_path):
    text = make_export(name)
    if source_kind == "upload":
        source = File(uploads.save_upload(f"{name}.csv", text.encode()))
    elif source_kind == "path":
        source = File(str(tmp_path / f"{name.replace('/', '')}.csv"))
        try:
            with open(source.path, "wb") as file:
                file.write(text.encode())
        except OSError:
            pytest.skip("this system allows no such file name")
    else:
        source = Paste(text)
    analysis = Analysis(source)
    assert analysis.choices.values.split() == name.split()
    assert run_script(analysis).as_measurements == get_result(analysis).as_measurements
    normal = next(fit for fit in get_result(analysis).as_measurements if fit.family == "Normal")
    assert normal.estimates == pytest.approx({"mean": HEIGHTS.mean(), "variance": HEIGHTS.var()})
    assert "img" not in list_tags(analysis.page)
    assert "$" not in analysis.page.report.replace("<span>$</span>", "")


@pytest.mark.parametrize("title", EXAMPLES)
def test_every_example_is_fitted_and_repeated(title):
    analysis = Analysis(Example.from_title(title))
    assert run_script(analysis).verdict == get_result(analysis).verdict
    assert get_section(analysis).pictures


def test_estimates_are_shown_to_the_second_digit_of_their_errors():
    shape, _, scale = stats.gamma.fit(load_table("new_york_ozone")["ozone_ppb"], floc=0)
    shown = get_section(Analysis(Example.from_title("Ozone in New York"))).estimates
    assert f"<td>shape</td><td>{shape:.2f}</td><td>0.20</td>" in shown
    assert f"<td>rate</td><td>{1 / scale:.4f}</td><td>0.0057</td>" in shown


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_estimates_in_extreme_units_keep_their_digits(unit):
    analysis = Analysis(Paste("\n".join(f"{height * unit:.3e}" for height in HEIGHTS)))
    analysis.set_fields(family="Normal")
    assert f"<td>{HEIGHTS.std() * unit / 200**0.5:.1e}</td>" in get_section(analysis).estimates
    assert f"<td>{HEIGHTS.mean():.3f}" in get_section(analysis).estimates


@pytest.mark.parametrize("last", ["3+", ">=3", "3 or more"])
def test_frequency_table_with_an_open_last_row(last):
    analysis = Analysis(Paste(f"k\tn\n0\t109\n1\t65\n2\t22\n{last}\t4"))
    analysis.set_fields(values="k", family="Poisson")
    assert "If this is a frequency table" in analysis.page.overview
    analysis.set_fields(counts="n")
    assert (get_result(analysis).n, get_result(analysis).open_from) == (200, 3)
    assert "1 row as censored" in get_section(analysis).estimates
    assert run_script(analysis) == get_result(analysis)


def test_detection_limit_is_fitted_as_censored():
    values = np.random.default_rng(2).lognormal(-3, 1, 80).round(3)
    cells = ["<0,04" if value < 0.04 else f"{value}".replace(".", ",") for value in values]
    analysis = Analysis(Paste("site;lead\n" + "\n".join(f"a;{cell}" for cell in cells)))
    analysis.set_fields(family="LogNormal")
    data = stats.CensoredData.left_censored(np.log(np.maximum(values, 0.04)), values < 0.04)
    mean, deviation = stats.norm.fit(data)
    expected = {"log_mean": mean, "log_variance": deviation**2}
    assert get_result(analysis).estimates == pytest.approx(expected, rel=1e-3)
    assert run_script(analysis) == get_result(analysis)
    assert f"takes {(values < 0.04).sum()} rows as censored" in get_section(analysis).estimates


def test_strict_bound_on_counts_excludes_its_limit():
    results = []
    for low, high in [("<2", ">4"), ("≤1", "5+")]:
        analysis = Analysis(Paste(f"k;n\n{low};30\n2;25\n3;21\n4;13\n{high};11"))
        analysis.set_fields(values="k", counts="n", family="Poisson")
        assert run_script(analysis) == get_result(analysis)
        results.append(get_result(analysis).estimates)
    assert results[0] == pytest.approx(results[1])


def test_interval_is_shown_and_marked_if_the_model_is_rejected():
    analysis = Analysis(Example.from_title("Galton's heights"))
    heights = load_table("galton_heights")["height_in"]
    low, high = stats.ttest_1samp(heights, 0).confidence_interval()
    assert f"{low:.2f} to {high:.2f}" in get_section(analysis).estimates
    assert "unreliable" in get_section(analysis).estimates


def test_groups_are_fitted_apart_and_a_failed_group_leaves_the_others():
    rows = ["<i>$;1.5", "b;4.5", "<i>$;2.5", ";6.5", "c;-1", "b;7.5", "c;2"]
    analysis = Analysis(Paste("\n".join(["it's;x", *rows])))
    analysis.set_fields(group="it's", family="Exponential")
    rates = {group: fit.result.model.rate for group, fit in analysis.fits.items()}
    assert rates == pytest.approx({"<i>$": 1 / 2, "b": 1 / 6})
    assert "line 6" in analysis.page.sections[2].error
    assert "No group holds the 1 row" in analysis.page.overview
    assert "i" not in list_tags(analysis.page)
    assert run_script(analysis) == analysis.fits["b"].result


@pytest.mark.parametrize("family", get_families(), ids=lambda family: family.__name__)
def test_every_family_can_be_chosen(family):
    rng = np.random.default_rng(5)
    values = rng.binomial(20, rng.beta(2, 5, 150)) if family.is_discrete else rng.beta(2, 30, 150)
    analysis = Analysis(Paste("x;y\n" + "\n".join(f"{value};a" for value in values)))
    analysis.set_fields(family=family.__name__, trials="20", components="1")
    assert isinstance(get_result(analysis).model, family)
    assert " to " in get_section(analysis).estimates


def test_no_column_is_guessed_among_several():
    analysis = Analysis(Paste("a\tb\n1\t5\n2\t7"))
    assert not analysis.fits
    assert "Choose the column" in analysis.page.overview


def test_counts_and_measurements_are_ranked_and_drawn_apart():
    counts = np.random.default_rng(6).poisson(30, 60)
    analysis = Analysis(Paste("\n".join(map(str, counts))))
    counts, measurements, *_ = get_section(analysis).estimates.split("</table>")
    assert "Poisson" in counts and "Gamma" not in counts
    assert "Gamma" in measurements and "Poisson" not in measurements
    first, second = (picture["alt"] for picture in get_section(analysis).pictures)
    assert "rootogram" in first and "Q-Q plot" in second


def test_ambiguous_file_is_settled_by_a_button():
    analysis = Analysis(Paste("x;y\na;1,234\nb;2,345\nc;3,100"))
    assert [answer["label"] for answer in analysis.page.answers] == ["1234", "1.234"]
    assert "c;3,100" in analysis.page.raw_preview
    analysis.set_fields(**analysis.page.answers[1]["fields"], family="Normal")
    assert get_result(analysis).estimates["mean"] == pytest.approx((1.234 + 2.345 + 3.1) / 3)
    assert run_script(analysis) == get_result(analysis)
    analysis.open_source(Paste("x\n1.5\n2.5"))
    assert analysis.choices.decimal == ""


def test_skipped_line_is_put_back_by_a_button():
    analysis = Analysis(Paste("name,x\nAnn,1\nBo,2\nCy,4\nTotal,7"))
    analysis.set_fields(family="Normal", skip_lines="2, 5")
    for expected_count in (3, 4):
        analysis.set_fields(**analysis.page.skipped[0]["fields"])
        assert run_script(analysis).n == get_result(analysis).n == expected_count
    assert analysis.page.skipped == []


def test_preview_has_first_and_last_rows():
    report = Analysis(Paste("x\n" + "\n".join(f"{n}.5" for n in range(100)))).page.report
    assert "<td>2</td><td>0.5</td>" in report and "<td>101</td><td>99.5</td>" in report


@pytest.mark.parametrize(
    ("rows", "fields"),
    [
        ("-3;1", {"family": "Gamma"}),
        ("2,5;1", {"family": "Poisson"}),
        ("12;1", {"family": "Binomial", "trials": "9"}),
        ("-3;1", {}),
        ("<LOD;1", {}),
        ("-3;1", {"family": "Poisson", "counts": "n"}),
        ("3;many", {"counts": "n"}),
    ],
)
def test_error_gives_the_file_line(rows, fields):
    analysis = Analysis(Paste(f"Title\n\nx;n\n1;4\nNA;NA\n\n2;9\n{rows}\n7;3\n5;2"))
    analysis.set_fields(values="x", **fields)
    assert "line 8" in str(analysis.page.sections or analysis.page.fitting_error).lower()


def test_other_reading_options_reach_the_reader_and_the_code():
    analysis = Analysis(File(uploads.save_upload("a.csv", "výška č\n1\n2\n4".encode("cp1250"))))
    analysis.set_fields(encoding='"cp1250"', separator="none", header="1")
    assert analysis.choices.values == "výška č"
    assert run_script(analysis).as_counts == get_result(analysis).as_counts

    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, rows in [(book.active, [1, 2, 4]), (book.create_sheet("B's"), [5, 7, 12])]:
        for row in rows:
            sheet.append([row])
    book.save(file)
    analysis.open_source(File(uploads.save_upload("a.xlsx", file.getvalue())))
    analysis.set_fields(sheet="B's", header="False", family="Poisson")
    assert run_script(analysis).estimates == get_result(analysis).estimates == {"rate": 8}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"family": "Beta"}, "between 0 and 1"),
        ({"family": "Binomial"}, "number of trials"),
        ({"family": "Binomial", "trials": "2.5"}, "whole number"),
        ({"step": "0"}, "above 0"),
        ({"step": "1,000"}, "above 0"),
        ({"counts": "ozone_ppb"}, "same column"),
        ({"group": "day"}, "31 different values"),
        ({"skip_lines": "last"}, "numbers or ranges"),
        ({"header": "top"}, "`header` is"),
        ({"encoding": "klingon"}, "another encoding"),
    ],
)
def test_bad_choice_clears_the_result_and_the_next_one_restores_it(fields, message):
    analysis = Analysis(Example.from_title("Ozone in New York"))
    before, choices = analysis.page, analysis.choices
    analysis.set_fields(**fields)
    assert message in analysis.page.reading_error + analysis.page.fitting_error
    assert_cleared(analysis)
    analysis.set_fields(**vars(choices))
    assert analysis.page == before


@pytest.mark.parametrize(
    ("source", "message"),
    [(File("gone.csv"), "no file"), (File(""), "path is empty"), (Paste(""), "it is empty")],
)
def test_source_that_cannot_be_read_leaves_nothing_of_the_last(source, message):
    analysis = Analysis(Example.from_title("Ozone in New York"))
    analysis.open_source(source)
    assert message in analysis.page.reading_error
    assert analysis.page.report == ""
    assert_cleared(analysis)


def test_unforeseen_error_is_shown_too(monkeypatch):
    analysis = Analysis(Example.from_title("Ozone in New York"))
    monkeypatch.setattr(module, "picture", lambda *_: 1 / 0)
    analysis.set_fields(family="Normal")
    assert "ZeroDivisionError" in analysis.page.fitting_error
    assert_cleared(analysis)


@pytest.mark.parametrize(
    "values",
    ["7", "0\n0\n0", "1\n2", "0.001\n0.5\n0.999", "1e9\n1\n2\n3", "-5\n3\n1e-9", "5e8\n500000001"],
)
def test_awkward_samples_are_drawn_without_error_or_warning(values):
    analysis = Analysis(Paste(values))
    assert get_section(analysis).pictures, analysis.page
    for picture in get_section(analysis).pictures:
        assert not {"nan", "inf", "-0"} & set(picture["alt"].replace(",", " ").split())
