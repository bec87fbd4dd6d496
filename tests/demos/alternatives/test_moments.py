"""The explorer of the uniform's endpoint."""

import re

import numpy as np
import pytest
from scipy import stats

from lecture_lib.demos.alternatives import uniform_endpoint
from tests.support.prose import assert_lesson_states, parse_decimals


@pytest.mark.parametrize(("n", "ratio"), [(1, 1), (2, 1), (5, 1.18), (100, 4.14)])
def test_uniform_endpoint_rmse_matches_simulation(n, ratio):
    x = np.random.default_rng(0).uniform(0, 10, (20_000, n))
    simulated = [np.sqrt(np.mean((t - 10) ** 2)) for t in (2 * x.mean(axis=1), x.max(axis=1))]
    moments, mle = parse_decimals(uniform_endpoint().frame(n=n).readout)
    assert [moments, mle] == pytest.approx(simulated, rel=0.03)
    assert moments / mle == pytest.approx(ratio, abs=0.01)


def test_uniform_endpoint_initial_samples_include_impossible_estimate():
    assert re.search(r"in [1-8] of these", uniform_endpoint().frame().readout)


def test_lesson_maximum_bias_and_variance_match_beta_distribution():
    maximum = stats.beta(5, 1, scale=10)
    bias = maximum.mean() - 10
    assert_lesson_states(
        "F",
        f"(3n) = {4 * stats.uniform(0, 10).var() / 5:.2f}",
        f"averages {maximum.mean():.2f}, a bias of ${bias:.2f}$",
        f"only {maximum.var():.2f}, so its MSE, {maximum.var() + bias**2:.2f}",
        f"{maximum.cdf(9):.2f} at $n = 5$ and {stats.beta(50, 1).cdf(0.9):.3f} at $n = 50$",
    )
