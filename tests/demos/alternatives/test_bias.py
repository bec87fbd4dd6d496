"""The biased-variance simulation against the chi-square distribution."""

import numpy as np
import pytest
from scipy import stats

from lecture_lib.demos.alternatives import biased_variance
from lecture_lib.demos.alternatives.bias import simulate_sample_statistics
from tests.support.prose import assert_lesson_states, parse_decimals


@pytest.mark.parametrize("n", [2, 5, 20])
def test_simulate_sample_statistics_sums_of_squares_are_chi_square(n):
    assert stats.ks_1samp(simulate_sample_statistics(n, 0)[1], stats.chi2(n - 1).cdf).pvalue > 0.01


@pytest.mark.parametrize(("n", "sd"), [(2, 1), (5, 2), (20, 2.5)])
def test_biased_variance_readout_matches_theory(n, sd):
    numbers = parse_decimals(biased_variance().frame(n=n, sd=sd, repetitions=10_000).readout)
    for divisor, (average, theory, margin), mse in zip(
        (n, n - 1), (numbers[:3], numbers[3:6]), numbers[6:8], strict=True
    ):
        exact = stats.chi2(n - 1, scale=sd**2 / divisor)
        assert (theory, margin) == pytest.approx((exact.mean(), 2 * exact.std() / 100), abs=6e-4)
        assert abs(average - theory) < margin
        assert mse == pytest.approx(exact.var() + (exact.mean() - sd**2) ** 2, rel=0.05)
    assert numbers[6] < numbers[7]


def test_biased_variance_estimates_beyond_axis_are_marked_and_counted():
    explorer = biased_variance()
    sums = 2.5**2 * simulate_sample_statistics(2, 0)[1][:2000]
    figure, readout = explorer.renderer.build_figure(explorer.get_indices(n=2, sd=2.5))
    x_max = figure.axes[0].get_xlim()[1]
    assert readout.endswith(f"{np.sum(sums / 2 > x_max)} and {np.sum(sums > x_max)}.")
    assert [line.get_marker() for line in figure.axes[0].lines].count(">") == 2


def test_biased_variance_all_estimates_inside_axis_has_no_marker():
    explorer = biased_variance()
    figure, readout = explorer.renderer.build_figure(explorer.get_indices(n=20, sd=1))
    assert "beyond" not in readout
    assert ">" not in [line.get_marker() for line in figure.axes[0].lines]


def test_lesson_squared_bias_and_variances_match_chi_square():
    biased, unbiased = stats.chi2(4, scale=4 / 5), stats.chi2(4, scale=4 / 4)
    assert_lesson_states(
        "F",
        f"squared bias is {(biased.mean() - 4) ** 2:.2f}",
        f"falls from {unbiased.var():g} to {biased.var():.2f}",
    )


def test_poisson_estimator_variances_match_moment_formula():
    n, counts = 100, stats.poisson(4)
    variance, kurtosis = counts.stats("vk")
    variance_of_variance = variance**2 * (2 / (n - 1) + kurtosis / n)
    assert_lesson_states("F", f"exact values are {variance / n:.2f} and {variance_of_variance:.2f}")
