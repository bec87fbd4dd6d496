"""The consistency explorer against SciPy."""

import numpy as np
import pytest
from scipy import stats

from lecture_lib.demos.alternatives import consistency_of_the_rate
from tests.support.prose import assert_lesson_states, parse_decimals


@pytest.mark.parametrize("rate", [1, 4, 6])
def test_consistency_large_sample_maximum_approaches_negative_entropy(rate):
    readout = consistency_of_the_rate().frame(n=10_000, true_rate=rate).readout
    estimate, maximum, limit = parse_decimals(readout)
    assert limit == pytest.approx(-stats.poisson(rate).entropy(), abs=6e-4)
    assert (estimate, maximum) == pytest.approx((rate, limit), rel=0.02)


def test_consistency_one_count_maximum_equals_its_log_probability():
    explorer = consistency_of_the_rate()
    for seed in range(6):
        count, maximum, _ = parse_decimals(explorer.frame(n=1, true_rate=1, seed=seed).readout)
        assert maximum == pytest.approx(stats.poisson.logpmf(count, count), abs=6e-4)


def test_lesson_divergences_match_scipy():
    k = np.arange(60)
    margin = min(stats.entropy(stats.poisson.pmf(k, 4), stats.poisson.pmf(k, r)) for r in (3, 5))
    assert_lesson_states(
        "F",
        f"= {stats.entropy([0.5, 0.5], [0.9, 0.1]):.3f}$ a toss",
        f"at least {np.floor(100 * margin) / 100:.2f} lower",
        rf"E[\ln U] = {np.log([1, 9]).mean():.2f}",
    )
