import numpy as np
import pytest
from scipy import stats

from lecture_lib import Gamma, Normal, Weibull, assess


def test_intervals_finely_rounded_normal_are_exact():
    x = np.random.default_rng(0).normal(170, 7, 20).round()
    result = assess(Normal, x)
    intervals = result.compute_confidence_intervals(0.9)
    assert intervals["mean"] == pytest.approx(stats.t.interval(0.9, 19, x.mean(), stats.sem(x)))
    assert intervals.reliable
    assert result.bic == pytest.approx(2 * np.log(20) + 2 * stats.norm.nnlf(stats.norm.fit(x), x))
    expected = np.diag([x.var(), 2 * x.var() ** 2]) / 20
    assert result.covariance == pytest.approx(expected, rel=1e-4, abs=1e-3)


def test_intervals_coarse_rounding_center_on_sheppard_correction():
    x = np.random.default_rng(0).normal(0, 2, 100_000).round()
    interval = assess(Normal, x).compute_confidence_intervals()["variance"]
    assert np.mean(interval) == pytest.approx(x.var() - 1 / 12, abs=0.002)


@pytest.mark.parametrize(
    "record", [np.ceil, lambda x: np.maximum(1, np.round(x)), lambda x: np.round(x[x > 0.5])]
)
def test_intervals_durations_in_whole_days_hold_true_shape(record):
    result = assess(Gamma, record(np.random.default_rng(1).gamma(0.75, 15, 3000)))
    low, high = result.compute_confidence_intervals()["shape"]
    assert 0.55 < low < 0.75 < high < 0.95


def test_intervals_rejected_model_are_marked_unreliable():
    result = assess(Normal, np.random.default_rng(0).exponential(size=200))
    assert "unreliable" in repr(result.compute_confidence_intervals())
    assert "unreliable" in result.verdict


def test_assess_random_censoring_is_not_tested():
    x, limit = np.random.default_rng(0).weibull(2, (2, 200))
    result = assess(Weibull, np.minimum(x, limit), upper=np.where(x < limit, x, np.inf))
    assert (result.outcome, result.p_value) == ("not tested", None)
    assert "cannot be run" in result.verdict
