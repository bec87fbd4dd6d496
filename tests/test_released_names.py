"""Calls every name, keyword and result field that the user docs of version 0.1.0 show.

test_released_notebooks.py does the same for the names that its notebooks use. A change that needs
an edit here breaks users' programs, and needs an upgrade step in the changelog.
"""

import dataclasses
import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.lines import Line2D
from pytest import approx
from scipy import stats

from lecture_lib import (
    Beta,
    Binomial,
    Choice,
    DataError,
    Dirichlet,
    Exercise,
    Explorer,
    Gamma,
    Multinomial,
    Normal,
    NormalMixture,
    Panel,
    Poisson,
    Seed,
    Slider,
    TextBox,
    Toggle,
    assess,
    check,
    chi_square,
    compare,
    explore,
    frequency_table,
    heads_pmf,
    le_cam,
    load_table,
    own_data,
    pool,
    read_table,
    usable_numbers,
)
from lecture_lib.data.bundled import TABLES
from lecture_lib.data.reading import Reading, ReadingWarning, read_bytes, read_text
from lecture_lib.stats.verdict.pictures import histogram, qq_points, rootogram

RELEASED_TABLES = """
dickens_word_counts efron_morris_batting federalist_function_words federalist_may flying_bombs
galton_heights horse_kicks mendel_peas michelson_light new_york_ozone newcomb_light old_faithful
prater_gasoline quetelet_chests rutherford_geiger saxony_families skye_lavas weldon_dice
"""
HORSE_KICKS = {"values": [0, 1, 2, 3], "counts": [109, 65, 22, 4]}
NORMAL_SAMPLE = stats.norm(10, 2).ppf((np.arange(100) + 0.5) / 100)


@pytest.mark.parametrize(
    ("model", "reference"),
    [
        (Normal(mean=1, variance=4), stats.norm(1, 2)),
        (Gamma(shape=2, rate=4), stats.gamma(2, scale=1 / 4)),
        (Beta(alpha=2, beta=3), stats.beta(2, 3)),
        (NormalMixture(weights=[0.5, 0.5], means=[1, 1], variances=[4, 4]), stats.norm(1, 2)),
    ],
)
def test_continuous_model_methods_match_scipy(model, reference):
    assert (model.mean, model.variance) == approx(reference.stats())
    assert (model.pdf(0.3), model.log_pdf(0.3)) == approx(
        (reference.pdf(0.3), reference.logpdf(0.3))
    )
    assert (model.cdf(x=0.3), model.sf(x=0.3)) == approx((reference.cdf(0.3), reference.sf(0.3)))
    assert model.quantile(q=0.3) == approx(reference.ppf(0.3))
    assert model.log_likelihood([0.3], counts=[2]) == approx(2 * reference.logpdf(0.3))
    assert model.sample(size=3, rng=np.random.default_rng(0)).shape == (3,)


@pytest.mark.parametrize(
    ("model", "reference"),
    [(Poisson(rate=2), stats.poisson(2)), (Binomial(trials=5, p=0.3), stats.binom(5, 0.3))],
)
def test_discrete_model_methods_match_scipy(model, reference):
    assert (model.mean, model.variance) == approx(reference.stats())
    assert (model.pmf(1), model.log_pmf(1)) == approx((reference.pmf(1), reference.logpmf(1)))
    assert (model.cdf(1), model.sf(1)) == approx((reference.cdf(1), reference.sf(1)))
    assert model.cell_probabilities(last=1) == approx([reference.pmf(0), reference.sf(0)])
    assert model.log_likelihood([1], counts=[2]) == approx(2 * reference.logpmf(1))
    assert model.sample(size=3, rng=np.random.default_rng(0)).shape == (3,)


def test_multivariate_model_methods_match_closed_forms():
    die, dirichlet = Multinomial(p=[0.25, 0.75]), Dirichlet(alpha=[2, 1])
    assert (die.pmf([1, 1]), die.log_pmf([1, 1])) == approx((3 / 8, math.log(3 / 8)))
    assert die.log_likelihood([[1, 1]], counts=[2]) == approx(2 * math.log(3 / 8))
    assert die.sample(size=3, rng=np.random.default_rng(0), trials=4).sum() == 12
    assert (dirichlet.pdf([0.25, 0.75]), dirichlet.log_pdf([0.5, 0.5])) == approx((0.5, 0))
    assert dirichlet.log_likelihood([[0.25, 0.75]], counts=[2]) == approx(2 * math.log(0.5))
    assert dirichlet.mean == approx([2 / 3, 1 / 3])
    assert dirichlet.sample(size=3, rng=np.random.default_rng(0)).sum() == approx(3)


def test_fit_methods_accept_released_keywords():
    x, counts = [0.2, 0.5, 0.8], [1, 2, 1]  # mean 0.5, variance 0.045
    sample = np.repeat(x, counts)
    rows = np.column_stack([sample, 1 - sample])
    shape, _, scale = stats.gamma.fit(sample, floc=0)
    alpha = stats.beta.fit(sample, floc=0, fscale=1)[0]
    moment_alpha = 0.5 * (0.25 / 0.045 - 1)
    assert Normal.fit(x=x, counts=counts).sd == approx(0.045**0.5)
    assert Gamma.fit(x=x, counts=counts).rate == approx(1 / scale)
    assert Gamma.fit(x, counts).shape == approx(shape)
    assert Gamma.fit_moments(x=x, counts=counts).shape == approx(0.25 / 0.045)
    assert Beta.fit(x=x, counts=counts).alpha == approx(alpha)
    assert Beta.fit_moments(x=x, counts=counts).beta == approx(moment_alpha)
    assert Dirichlet.fit(rows=rows).alpha == approx([alpha, alpha])
    assert Dirichlet.fit_moments(rows=rows).alpha == approx([moment_alpha, moment_alpha])
    assert Binomial.fit(heads=[1, 2], trials=4, counts=[1, 1], smoothing=1).p == approx(0.4)
    assert Multinomial.fit(counts=[1, 5], smoothing=1).p == approx([0.25, 0.75])
    poisson = Poisson.fit(k=[0, 1], counts=[1, 1], open_ended=True)
    assert poisson.rate == approx(math.log(2))
    assert poisson.log_likelihood([0, 1], open_ended=True) == approx(math.log(1 / 4))
    with pytest.raises(DataError) as caught:
        Poisson.fit([-1])
    assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize(
    ("model", "names"),
    [
        (Normal(0, 1), ["mean", "variance"]),
        (Poisson(1), ["rate"]),
        (Binomial(4, 0.5), ["p"]),
        (Gamma(2, 1), ["shape", "rate"]),
        (Beta(2, 3), ["alpha", "beta"]),
    ],
)
def test_standard_errors_are_keyed_by_frozen_fields(model, names):
    assert list(model.standard_errors(n=100)) == names
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(model, names[0], 1)


def test_mixture_members_describe_two_clusters():
    x = [9, 10, 11, 19, 20, 21]
    model = NormalMixture.fit(x=x, components=2)
    assert [*model.weights, *model.means, *model.variances] == approx(
        [0.5, 0.5, 10, 20, 2 / 3, 2 / 3]
    )
    assert sorted(list(NormalMixture.em_steps(x=x, components=2))[-1].means) == approx([10, 20])
    assert [component.mean for component in model.components] == approx([10, 20])
    assert model.responsibilities(x=[15])[0] == approx([0.5, 0.5])
    assert 0 < NormalMixture.variance_floor < 1


def test_table_and_coin_functions_match_closed_forms():
    result = chi_square(observed=[10, 20, 30], expected=[20, 20, 20], fitted=1)
    assert (result.statistic, result.df, result.p_value) == approx((10, 1, stats.chi2.sf(10, 1)))
    assert list(pool(counts=[1, 2, 3, 4, 5], first=1, last=3)) == [3, 3, 9]
    assert heads_pmf(p=[0.5, 0.5]) == approx([0.25, 0.5, 0.25])
    result = le_cam(p=[0.5])
    assert (result.distance, result.bound) == approx((1 - math.exp(-0.5), 0.5))


def test_assess_and_compare_return_released_fields():
    options = {"open_ended": False, "trials": None, "step": None}
    result = assess(family=Poisson, **HORSE_KICKS, **options)
    assert (result.family, result.n, result.outcome) == ("Poisson", 200, "consistent")
    assert result.model.rate == result.estimates["rate"] == approx(0.605)
    assert result.standard_errors == approx({"rate": (0.605 / 200) ** 0.5})
    assert result.log_likelihood == approx(result.model.log_likelihood(*HORSE_KICKS.values()))
    assert result.p_value > 0.05
    assert "Poisson" in result.verdict
    assert assess(Normal, NORMAL_SAMPLE.round(), step=1).step == 1

    comparison = compare(values=NORMAL_SAMPLE, counts=None, **options)
    assert (list(comparison.as_counts), comparison.as_measurements[0].family) == ([], "Normal")
    assert {"Beta", "Poisson"} <= set(comparison.left_out)
    assert comparison.verdict


def test_picture_functions_cover_the_sample(tmp_path):
    measurements, counts = assess(Normal, NORMAL_SAMPLE), assess(Poisson, **HORSE_KICKS)
    expected, actual = qq_points(measurements)
    assert actual == approx(expected, abs=0.2)
    for bars, total in [(histogram(measurements), 100), (rootogram(counts), 200)]:
        assert len(bars.edges) - 1 == len(bars.observed) == len(bars.expected)
        assert sum(bars.observed) == total
    own_data.picture(result=counts, label="deaths").save(tmp_path / "fit.pdf")
    assert (tmp_path / "fit.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.filterwarnings("ignore::lecture_lib.data.reading.ReadingWarning")
def test_read_table_accepts_released_options(tmp_path):
    path = tmp_path / "heights.csv"
    path.write_text("name;height\nŁucja;1,5\nB;absent\nC;\nD;1,75\nE;2\n", encoding="cp1250")
    with pytest.warns(ReadingWarning, match="absent"):
        table = read_table(path, encoding="cp1250", decimal=",", separator=";", header=1)
    assert list(usable_numbers(table["height"])) == [1.5, 1.75, 2]

    path = tmp_path / "counts.xlsx"
    pd.DataFrame({"k": [0, 1, "2+"], "n": [5, 3, 1]}).to_excel(path, sheet_name="A", index=False)
    table = read_table(path, sheet="A")
    values, counts, open_ended = frequency_table(table["k"], table["n"])
    assert (list(values), list(counts), open_ended) == ([0, 1, 2], [5, 3, 1], True)


def test_reading_reports_empty_and_unusable_cells():
    text = "id,x\n1,4\n2,absent\n3,NA\n4,6\n5,7\n"
    for reading in (read_text(text=text), read_bytes(data=text.encode(), name="a.csv")):
        assert isinstance(reading, Reading)
        assert list(reading.frame) == ["id", "x"]
        assert [tuple(cell) for cell in reading.columns[1].empty] == [(4, "NA")]
        assert [tuple(cell) for cell in reading.columns[1].unusable] == [(3, "absent")]
        assert "absent" in " ".join(reading.sentences())


@pytest.mark.parametrize("name", RELEASED_TABLES.split())
def test_load_table_has_released_table(name):
    assert (TABLES / f"{name}.csv").is_file()
    assert not load_table(name=name).empty


def test_explore_accepts_released_controls_and_options(tmp_path):
    panel = Panel(
        xlim=(0, 1), ylim=(0, 1), xlabel="x", ylabel="y", title="T", width=2,
        setup=lambda ax, toggle: ax.axhline(0.5 * toggle), projection=None,
    )  # fmt: skip

    @explore(
        slider=Slider(label="s", low=0, high=1, step=0.5, value=0.5, play=True),
        over=Slider.over(label="o", options=[1, 10], value=10, play=False),
        choice=Choice(label="c", options={"One": 1, "Two": 2}, value=2),
        toggle=Toggle(label="t", value=True),
        seed=Seed(label="Again"),
        text=TextBox(label="x", value="hello"),
        panels=[panel, Panel()],
        legend=[Line2D([], [], label="data")],
        figure_height=200,
        presets={"Low": {"slider": 0}},
        pure=True,
    )
    def draw_long_forms(ax, slider, over, choice, toggle, seed, text):
        return f"{len(ax)} {slider} {over} {choice} {toggle} {seed} {text}"

    @explore(
        a=(0, 4), b=(0, 1, 0.5), c=range(3), d=["u", "v"], e=True, f="text",
        xlim=(0, 1), ylim=(0, 1), xlabel="x", ylabel="y",
    )  # fmt: skip
    def draw_short_forms(ax, a=1, b=0.5, c=2, d="v", e=True, f="text"):
        return f"{a} {b} {c} {d} {e} {f}"

    assert isinstance(draw_long_forms, Explorer)
    assert draw_long_forms.frame().readout == "2 0.5 10 2 True 0 hello"
    assert draw_short_forms.frame(a=3).readout == "3 0.5 2 v True text"
    assert draw_short_forms.frame().png.startswith(b"\x89PNG")
    for suffix, signature in [("png", b"PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")]:
        draw_short_forms.save(tmp_path / f"frame.{suffix}", a=2)
        assert signature in (tmp_path / f"frame.{suffix}").read_bytes()


def test_exercise_accepts_released_keywords():
    number = Exercise(
        answer=0.375, hint="H", solution="S", mistakes={"Half.": 0.5}, tolerance=0.01, lesson="Yes."
    )
    assert number.mark("3/8").outcome == "right"
    assert "Half." in number.mark(0.5).message
    function = Exercise(answer=abs, hint="H", solution="S", cases=[(-1,), (2,)])
    assert function.mark(lambda x: max(x, -x)).outcome == "right"
    check(exercise=number, answer=...)
    check("B2", ...)


@pytest.mark.parametrize("command", ["lab", "present", "export"])
def test_released_command_prints_help(command):
    output = subprocess.check_output([sys.executable, "-m", "lecture_lib", command, "--help"])
    assert output.startswith(f"usage: lecture {command}".encode())
