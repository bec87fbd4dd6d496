"""Lesson D's normal and Poisson approximations, and the numbers that its prose states."""

import itertools
import math

import numpy as np
import pytest
from scipy import optimize, stats

from lecture_lib import le_cam
from lecture_lib.demos.binomial import le_cam_bound, normal_approximation
from lecture_lib.demos.binomial.approximations import compute_coin_probabilities
from tests.support.prose import assert_lesson_states, get_preset_readout, parse_decimals


@pytest.mark.parametrize("corrected", [False, True])
@pytest.mark.parametrize(("n", "p", "cutoff"), [(50, 0.5, 25), (100, 0.29, 29), (1, 0.99, 0)])
def test_normal_approximation_readout_matches_scipy(n, p, cutoff, corrected):
    k, binomial = np.arange(n + 1), stats.binom(n, p)
    exact = binomial.cdf(k)
    area = stats.norm.cdf(k + corrected / 2, binomial.mean(), binomial.std())
    readout = normal_approximation().frame(n=n, p=p, corrected=corrected).readout
    assert f"Pr(X ≤ {cutoff}) = {exact[cutoff]:.4f}" in readout
    assert f"is {area[cutoff]:.4f};" in readout
    assert readout.endswith(f"is {np.abs(exact - area).max():.2g}.")


def test_lesson_continuity_correction_errors_match_readout():
    explorer = normal_approximation()
    errors = [parse_decimals(explorer.frame(corrected=c).readout)[-1] for c in (False, True)]
    assert_lesson_states("D", f"falls from {errors[0]} to {errors[1]}")


@pytest.mark.parametrize("inequality", [0, 0.5, 1, 2])
@pytest.mark.parametrize(("n", "rate"), [(1, 0.1), (1, 1), (3, 2.9), (5, 5), (6, 5), (200, 5)])
def test_compute_coin_probabilities_matches_root_finder(n, rate, inequality):
    weights = np.arange(1.0, n + 1) ** -inequality
    scale = optimize.brentq(lambda c: np.minimum(c * weights, 1).sum() - rate, 0, 1e6, xtol=1e-14)
    actual = compute_coin_probabilities(n, rate, inequality)
    assert actual == pytest.approx(np.minimum(scale * weights, 1), rel=1e-9)
    assert actual.max() <= 1


def test_le_cam_bound_readout_matches_scipy():
    explorer, k = le_cam_bound(), np.arange(60)
    for n, rate, inequality in itertools.product([1, 6, 200], [0.1, 1, 4.3], [0, 0.5, 2]):
        p = compute_coin_probabilities(max(n, math.ceil(rate)), rate, inequality)
        distance = np.abs(stats.poisson_binom.pmf(k, p) - stats.poisson.pmf(k, rate)).sum()
        readout = explorer.frame(n=n, rate=rate, inequality=inequality).readout
        assert f"is {distance:#.3g}," in readout
        assert readout.endswith(f"bound {2 * p @ p:#.3g}.")


def test_le_cam_bound_one_coin_preset_is_nearly_tight():
    readout = get_preset_readout(le_cam_bound(), "One coin: the bound is nearly tight")
    assert readout.startswith("With 1 coin and")
    assert readout.endswith("is 0.0190, which is 95% of the bound 0.0200.")


@pytest.mark.parametrize("p", [0.001, 0.1, 0.5, 1])
def test_lesson_one_coin_distance_formula_matches_le_cam(p):
    assert_lesson_states("D", r"d(X, Y) = 2p\,(1 - e^{-p})")
    assert le_cam([p]).distance == pytest.approx(2 * p * (1 - np.exp(-p)))


def test_lesson_one_coin_distance_matches_scipy():
    k = np.arange(40)
    distance = np.abs(stats.bernoulli.pmf(k, 0.1) - stats.poisson.pmf(k, 0.1)).sum()
    assert_lesson_states("D", f"The distance is {distance:.4f}, which is {distance / 0.02:.0%}")


def test_le_cam_distance_stops_falling_only_with_dominant_coin():
    few, many = np.array(
        [
            [le_cam(compute_coin_probabilities(n, 1, a)).distance for a in (0, 0.5, 2)]
            for n in (20, 200)
        ]
    )
    equal, unequal, dominated = few / many
    assert equal == pytest.approx(10, rel=0.05)
    assert unequal > 5
    assert dominated < 1.1
    assert_lesson_states("D", f"{compute_coin_probabilities(200, 1, 2)[0]:.2f}$, and the distance")


def test_lesson_worked_bound_and_variance_match_library():
    bound = le_cam(np.full(100, 0.02)).bound
    variance = stats.binom.var(1000, 0.02)
    assert_lesson_states(
        "D", f"0.02^2 = {bound:.2f}", f"more than {bound / 2:.2f}", f"it is {variance:.1f}"
    )


def test_one_coin_total_variation_distance_matches_scipy():
    k = np.arange(20)
    errors = stats.bernoulli.pmf(k, 0.1) - stats.poisson.pmf(k, 0.1)
    assert list(k[errors > 0]) == [1]
    assert_lesson_states(
        "D",
        f"0.1 - {stats.poisson.pmf(1, 0.1):.4f} = {errors[1]:.4f}$, "
        f"half of {np.abs(errors).sum():.4f}",
    )
