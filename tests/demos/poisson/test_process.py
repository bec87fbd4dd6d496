"""The Poisson mass function and the Poisson process."""

import re

import numpy as np
import pytest
from scipy import stats

from lecture_lib.demos import poisson as demos


def test_mass_function_mean_and_variance_equal_rate():
    explorer = demos.mass_function()
    assert "mean 4.00 and variance 4.00" in explorer.frame(rate=4).readout
    assert "deviation is 4.00" in explorer.frame(rate=16).readout


@pytest.mark.parametrize(("rate", "n"), [(4, 8), (4, 100), (0.5, 8), (6, 8)])
def test_pieces_of_time_difference_matches_scipy(rate, n):
    k = np.arange(200)
    difference = np.abs(stats.binom.pmf(k, n, rate / n) - stats.poisson.pmf(k, rate)).max()
    assert f"at most {difference:.4f}" in demos.pieces_of_time(rate=rate, n=n).frame().readout


@pytest.mark.parametrize("rate", [0.5, 4])
def test_pieces_of_time_long_run_fraction_matches_simulation(rate):
    counts = np.random.default_rng(0).poisson(rate / 8, 1_000_000)
    readout = demos.pieces_of_time(rate=rate, n=8).frame().readout
    percent = float(re.search(r"([\d.]+)% of events", readout)[1])
    assert percent == pytest.approx(100 * counts[counts > 1].sum() / counts.sum(), abs=0.4)
