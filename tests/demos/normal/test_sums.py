"""Exact sums against SciPy's binomial and against an enumeration of every outcome."""

import itertools
import re

import numpy as np
import pytest
from scipy import stats

from lecture_lib import Normal
from lecture_lib.demos import normal as demos
from lecture_lib.demos.kolmogorov import compute_kolmogorov_distance
from lecture_lib.demos.normal.sums import Summands


def read_distance(explorer, **values):
    return float(re.search(r"normal is (0\.\d+)", explorer.frame(**values).readout)[1])


@pytest.mark.parametrize("n", [1, 2, 17, 100])
def test_standardize_sum_of_coins_matches_binomial(n):
    z, pmf = Summands("coin", "coins", lambda i: [7, 3]).standardize_sum(n)
    k, binomial = np.arange(n + 1), stats.binom(n, 0.3)
    assert pmf == pytest.approx(binomial.pmf(k), rel=1e-10)
    assert z == pytest.approx((k - binomial.mean()) / binomial.std())


@pytest.mark.parametrize(
    "dice",
    [
        [[0, 1]],
        [[0, 0, 0, 1]],
        [[0, 1, 1, 1]],
        [[0, 1], [0, 1, 2], [0, 1, 2, 3]],
        [[0, 0, 0, 1, 5], [0, 4], [1, 2, 2]],
    ],
)
def test_kolmogorov_distance_of_sum_matches_scipy_on_all_outcomes(dice):
    outcomes = stats.zscore([sum(faces) for faces in itertools.product(*dice)])
    summands = Summands("die", "dice", lambda i: np.bincount(dice[i - 1]), len(dice))
    result = compute_kolmogorov_distance(*summands.standardize_sum(len(dice)), Normal(0, 1))
    assert result.distance == pytest.approx(stats.ks_1samp(outcomes, stats.norm.cdf).statistic)
    assert result.model_cdf == pytest.approx(stats.norm.cdf(result.location))


@pytest.mark.parametrize("n", [25, 100])
def test_central_limit_coin_distance_matches_scipy(n):
    k, binomial = np.arange(n + 1), stats.binom(n, 0.5)
    expected = np.abs(binomial.cdf(k) - stats.norm.cdf(k, binomial.mean(), binomial.std())).max()
    assert read_distance(demos.central_limit(), summand="Coin", n=n) == round(expected, 4)


def test_central_limit_every_summand_converges_within_axes():
    explorer = demos.central_limit()
    for summand in explorer.controls["summand"].values:
        distances = [read_distance(explorer, summand=summand, n=n) for n in (1, 10, 100)]
        assert distances[0] > distances[1] > distances[2] < 0.04
        for z, pmf in map(summand.standardize_sum, range(1, 101)):
            assert pmf.max() / (z[1] - z[0]) < 0.75


@pytest.mark.parametrize("n", [1, 10, 100])
def test_central_limit_drawn_density_integrates_to_one(n):
    explorer = demos.central_limit(summand="Unequal dice", n=n)
    patch = explorer.renderer.build_figure(explorer.get_indices())[0].axes[0].patches[0]
    polygons = patch.get_path().to_polygons()
    area = sum(abs(np.trapezoid(polygon[:, 1], polygon[:, 0])) for polygon in polygons)
    assert area == pytest.approx(0.92 if n == 1 else 1, abs=1e-3)  # separate bars are 92% wide


def test_halving_steps_distance_converges_to_that_of_uniform():
    z = np.linspace(-2, 2, 4001)
    limit = np.abs(stats.uniform(-(3**0.5), 2 * 3**0.5).cdf(z) - stats.norm.cdf(z)).max()
    explorer = demos.halving_steps()
    distances = [read_distance(explorer, n=n) for n in range(1, 11)]
    assert min(distances) > limit > 0.057
    assert distances[-1] == pytest.approx(limit, abs=2**-10)
    assert "carries 75.0%" in explorer.frame(n=10).readout
