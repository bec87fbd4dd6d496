"""Fitting a normal to the published measurements."""

import re

import numpy as np
import pytest
from scipy import stats

from lecture_lib import load_table
from lecture_lib.demos import normal as demos


@pytest.fixture(scope="module")
def explorer():
    return demos.fit_by_eye()


@pytest.mark.parametrize(
    ("data", "size", "fit", "p_value"),
    [
        ("Chests, recounted", "5,732", "μ = 39.85, σ = 2.07", "p = 0.169"),
        ("Chests, Quetelet's tally", "5,738", "μ = 39.83, σ = 2.05", "p = 0.0001"),
        ("Michelson's light", "100", "μ = 852.40, σ = 78.61", "p = 0.4"),
        ("Newcomb's light", "66", "μ = 26.21, σ = 10.66", "p < 0.0001"),
        ("Newcomb less outliers", "64", "μ = 27.75, σ = 5.04", "p = 0.889"),
        ("Old Faithful", "272", "μ = 70.90, σ = 13.57", "p < 0.0001"),
    ],
)
def test_fit_by_eye_best_fit_matches_reference(explorer, data, size, fit, p_value):
    readout = explorer.frame(data=data, show_best=True).readout
    assert f"of the {size} " in readout
    assert f"the best fit, {fit}," in readout
    assert p_value in readout


def test_p_value_matches_scipy_on_cells_expecting_five(explorer):
    for sample in explorer.controls["data"].values:
        (low, high), edges, fit = sample.tail_edges, sample.edges, sample.best_fit
        cell_edges = np.r_[-np.inf, edges[(low <= edges) & (edges <= high)], np.inf]
        observed = np.histogram(edges[:-1], cell_edges, weights=sample.observed)[0]
        expected = observed.sum() * np.diff(stats.norm.cdf(cell_edges, fit.mean, fit.sd))
        assert expected.min() >= 5
        p_value = stats.chisquare(observed, expected, ddof=2).pvalue
        assert sample.p_value == pytest.approx(p_value, rel=1e-6)


def test_misplaced_fraction_equals_total_variation_distance(explorer):
    counts = load_table("quetelet_chests")["soldiers_stigler"]
    model = np.diff(stats.norm.cdf(np.arange(32.5, 49), 42, 3))
    distance = (np.abs(counts / counts.sum() - model).sum() + 1 - model.sum()) / 2
    readout = explorer.frame(relative_mean="60%", relative_sd="15%").readout
    assert f"μ = 42.00, σ = 3.00 misplaces {distance:.1%}" in readout


def test_newcomb_fit_by_eye_misplaces_less_than_best_fit(explorer):
    readout = explorer.frame(
        data="Newcomb's light", relative_mean="77.5%", relative_sd="5%", show_best=True
    ).readout
    by_eye, best = map(float, re.findall(r"misplaces ([\d.]+)%", readout))
    assert by_eye < 10
    assert best > 30
