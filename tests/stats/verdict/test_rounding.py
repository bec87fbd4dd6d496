import numpy as np
import pytest

from lecture_lib import Gamma, Normal, Poisson, assess


def draw_normal(n):
    return np.random.default_rng(3).normal(size=n)


@pytest.mark.parametrize("n", [50, 100_000])
@pytest.mark.parametrize("step", [1, 0.1, 0.5, 0.25, 5, 2.54, 1 / 60, 1e-7])
@pytest.mark.parametrize("steps_in_sd", [2, 100])
@pytest.mark.parametrize("offset", [0, 1234.37])
def test_step_rounded_values_is_detected(n, step, steps_in_sd, offset):
    result = assess(Normal, step * (offset + np.round(steps_in_sd * draw_normal(n))))
    assert result.step == pytest.approx(step, rel=1e-9)
    assert result.p_value > 0.01


def test_step_exact_values_is_none():
    assert assess(Normal, draw_normal(100_000)).step is None
    assert assess(Gamma, np.random.default_rng(0).gamma(0.05, size=1000)).step is None


def test_step_float32_reprinted_or_few_finer_values_is_detected():
    inches = np.round(66 + 3 * draw_normal(1000))
    assert assess(Normal, (inches / 10).astype("float32")).step == 0.1
    assert assess(Normal, np.round(2.54 * inches, 1)).step == 2.54
    assert assess(Normal, np.append(inches, [66.5, 64.2])).step == 1


def test_assess_mixed_rounding_needs_no_step():
    x = 3 * draw_normal(5000)
    heaped = np.where(np.arange(x.size) % 2, np.round(x), np.round(2 * x) / 2)
    assert assess(Normal, heaped).outcome == "consistent"
    assert assess(Normal, heaped, step=1).outcome == "consistent"


def test_assess_significant_figures_are_consistent():
    x = np.random.default_rng(0).gamma(2, 5, 50_000)
    assert assess(Gamma, [float(f"{value:.2g}") for value in x]).outcome == "consistent"


@pytest.mark.parametrize("rounded", [np.round, lambda x: np.floor(x + 0.5)])
def test_assess_counts_rounded_half_up_or_to_even_are_consistent(rounded):
    result = assess(Poisson, 4 * rounded(np.random.default_rng(0).poisson(70, 100_000) / 4))
    assert (result.step, result.outcome) == (4, "consistent")


def test_verdict_coarse_rounding_gives_sheppard_correction():
    result = assess(Normal, np.round(2 * draw_normal(100_000)))
    variance = float(result.verdict.rpartition("variance ")[2].rstrip("."))
    assert variance == pytest.approx(result.model.variance - 1 / 12, abs=0.003)


def test_verdict_dropped_zeros_states_condition():
    x = np.round(np.random.default_rng(0).exponential(3, 5000))
    assert "were left out" in assess(Gamma, x[x > 0]).verdict


def test_assess_one_finer_value_in_small_sample_is_consistent():
    result = assess(Normal, [7] * 12 + [6] * 7 + [8] * 7 + [5] * 2 + [9] * 2 + [7.25])
    assert (result.outcome, result.step) == ("consistent", 1)


@pytest.mark.parametrize(
    "steps", [(1, 0.5, 0.1), (5, 1, 1), (10, 5, 1), (7, 1, 1), (1, 1e-9, 1e-9)]
)
def test_step_several_precisions_is_coarsest(steps):
    step = np.resize(steps, 6000)
    result = assess(Normal, step * np.round(steps[0] * (20 + 2.5 * draw_normal(6000)) / step))
    assert (result.outcome, result.step) == ("consistent", steps[0])


@pytest.mark.parametrize("centers", [[10, 20, 30, 40], [20] * 4])
def test_step_clusters_or_one_spike_are_not_heaping(centers):
    clusters = np.resize(centers, 400) + np.round(draw_normal(400)) * (centers[0] != centers[1])
    result = assess(Normal, np.append(clusters, np.round(25 + 10 * draw_normal(400))))
    assert (result.outcome, result.step) == ("rejected", 1)


@pytest.mark.parametrize(
    "record", [np.ceil, lambda x: np.maximum(1, np.round(x)), lambda x: np.round(x[x > 0.5])]
)
def test_verdict_durations_in_whole_days_gives_no_corrected_estimates(record):
    result = assess(Gamma, record(np.random.default_rng(1).gamma(0.75, 15, 3000)))
    assert result.outcome == "consistent"
    assert "biases" not in result.verdict
