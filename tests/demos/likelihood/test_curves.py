"""The likelihood of a Poisson's rate, and what lesson C says of it."""

import re

import numpy as np
import pytest
from scipy import stats

from lecture_lib import load_table
from lecture_lib.demos import likelihood as demos

PARTICLES = np.repeat(*load_table("rutherford_geiger").to_numpy().T)


def read_number(explorer, prefix, **values):
    return float(re.search(rf"{prefix} (\d*\.?\d+)", explorer.frame(**values).readout)[1])


def test_three_counts_likelihood_matches_scipy_and_peaks_at_mean():
    explorer = demos.three_counts()
    for rate in (1.5, 3, 4, 4.5, 8):
        likelihood = stats.poisson.pmf([2, 3, 7], rate).prod()
        assert f"= {likelihood:.6f}," in explorer.frame(rate=rate).readout
    rates = np.array(explorer.controls["rate"].values)
    pmf = stats.poisson.pmf([2, 3, 7], rates[:, None])
    assert rates[pmf.prod(1).argmax()] == 4
    assert 4 not in rates[pmf.argmax(0)]


@pytest.mark.parametrize("rate", [3.69, 3.87, 4.2])
def test_sharpening_curve_on_all_intervals_matches_scipy(rate):
    maximum, value = (stats.poisson.logpmf(PARTICLES, r).sum() for r in (10097 / 2608, rate))
    readout = demos.sharpening_curve(n=2608, rate=rate).frame().readout
    assert "λ = 3.872, with standard error 0.039" in readout
    assert f"it is {maximum - value:.2f} below" in readout
    assert ("off the chart" in readout) == (rate == 4.2)


def test_sharpening_curve_is_flat_at_ten_and_half_as_wide_at_forty():
    explorer = demos.sharpening_curve()
    assert all(read_number(explorer, "it is", n=10, rate=rate) < 2 for rate in (3, 5))
    ten, forty = (read_number(explorer, "error", n=n) for n in (10, 40))
    assert ten / forty == pytest.approx(2, abs=0.1)


def test_sharpening_curve_bars_fit_axes_at_every_n():
    explorer = demos.sharpening_curve()
    for n in explorer.controls["n"].values:
        ax = explorer.renderer.build_figure(explorer.get_indices(n=n))[0].axes[0]
        assert ax.patches[0].get_path().vertices[:, 1].max() < ax.get_ylim()[1]


@pytest.mark.parametrize("n", [10, 250])
def test_coverage_matches_exact_probability(n):
    explorer, totals = demos.coverage(), np.arange(2000)
    covers = np.abs(totals / n - 3.87) <= 2 * np.sqrt(totals) / n
    expected = 100 * stats.poisson.pmf(totals, 3.87 * n) @ covers
    counts = [read_number(explorer, "experiment,", n=n, seed=seed) for seed in range(30)]
    assert expected == pytest.approx(95, abs=1)
    assert np.mean(counts) == pytest.approx(expected, abs=1.3)
