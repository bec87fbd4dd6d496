"""Lesson D's explorers of estimation, and the numbers that its prose states."""

import re

import mpmath
import numpy as np
import pytest
from scipy import stats

from lecture_lib import load_table
from lecture_lib.demos.binomial import likelihood, observed_and_expected, two_coins
from tests.support.prose import assert_lesson_states


@pytest.mark.parametrize(
    ("n", "share", "p"), [(1000, 0.6, 0.55), (10, 0.6, 0.55), (10, 1, 0.5), (1, 0, 1), (5, 0, 0)]
)
def test_likelihood_readout_matches_scipy(n, share, p):
    at_p, maximum = stats.binom.pmf(round(n * share), n, [p, share])
    readout = likelihood().frame(n=n, share=share, p=p).readout
    assert f"is {at_p:.3g} at p = {p:g}; it is greatest, {maximum:.3g}," in readout


def test_likelihood_below_float_range_is_not_zero():
    expected = mpmath.nstr(mpmath.mpf("0.005") ** 1000, 2)
    assert f"is {expected} at" in likelihood().frame(share=1, p=0.005).readout


def test_lesson_sushi_likelihoods_match_scipy():
    large, small = stats.binom.pmf([[600], [6]], [[1000], [10]], [0.6, 0.55])
    assert_lesson_states(
        "D",
        f"about {round(large[0] / large[1], -1):.0f} times",
        f"{small[0]:.3f} against {small[1]:.3f}",
        f"only {large[0]:.4f}",
    )


def test_lesson_weldon_z_score_matches_table():
    k, throws = load_table("weldon_dice").to_numpy().T
    test = stats.binomtest(k @ throws, 12 * throws.sum(), 1 / 3)
    z = (test.statistic - 1 / 3) / stats.bernoulli(test.statistic).std() * np.sqrt(test.n)
    assert test.pvalue < 1e-6
    assert_lesson_states(
        "D", f"{z:.1f} standard errors or more in fewer than one experiment in a million"
    )


@pytest.mark.parametrize(
    ("data", "fitted", "expected"),
    [
        ("Weldon's dice", False, "35.5 on 10 degrees of freedom (p-value = 0.0001)"),
        ("Weldon's dice", True, "8.2 on 9 degrees of freedom (p-value = 0.516)"),
        ("Saxony's families", True, "105.8 on 9 degrees of freedom (p-value < 0.0001)"),
    ],
)
def test_observed_and_expected_readout_matches_published_test(data, fitted, expected):
    assert expected in observed_and_expected().frame(data=data, fitted=fitted).readout


def test_weldon_table_fair_model_residuals_change_sign_once():
    k, throws = load_table("weldon_dice").to_numpy().T
    residuals = throws - throws.sum() * stats.binom.pmf(k, 12, 1 / 3)
    assert np.sign([*residuals[:10], residuals[10:].sum()]).tolist() == [-1] * 5 + [1] * 6


@pytest.mark.parametrize(
    ("values", "pattern"),
    [
        ({}, r"is 0 for coin 1 .* 1\.8e-18 for coin 2 .* picks coin 2"),
        ({"smoothing": 1}, r"is 0\.319 for coin 1 .* 2\.7e-14 for coin 2 .* picks coin 1"),
        ({"smoothing": 0.25}, "picks coin 1"),
        ({"new": 20}, "is 1 for coin 1"),
        ({"second": 0}, "nothing tells them apart"),
        ({"first": 9, "new": 10}, "nothing tells them apart"),
    ],
)
def test_two_coins_readout_names_likelier_coin(values, pattern):
    assert re.search(pattern, two_coins().frame(**values).readout)


def test_lesson_weldon_residual_and_excess_match_table():
    k, throws = load_table("weldon_dice").to_numpy().T
    expected = throws.sum() * stats.binom.pmf(5, 12, 1 / 3)
    excess = np.average(k, weights=throws) / 12 - 1 / 3
    assert_lesson_states(
        "D",
        f"in {throws[5]:,} throws where fair dice expect {expected:,.0f}",
        f"= {(throws[5] - expected) / np.sqrt(expected):.1f}$",
        f"excess is {excess:.4f}, or about one extra five or six in {round(1 / excess, -1):.0f}",
    )


def test_ten_heads_probability_matches_scipy():
    assert_lesson_states("D", f"ten heads in {stats.binom.pmf(10, 10, 0.9):.0%} of such runs")


def test_weldon_degrees_of_freedom_match_lesson():
    explorer = observed_and_expected()
    assert "on 10 degrees" in explorer.frame(fitted=False).readout
    assert "on 9 degrees" in explorer.frame(fitted=True).readout
    assert_lesson_states("D", "10 degrees of freedom, or 9 once")
