"""The three-faced die's explorer, and the numbers that lesson E states about it."""

import numpy as np
import pytest
from scipy import stats

from lecture_lib import load_table
from lecture_lib.demos.multinomial import three_faced_die
from tests.support.prose import assert_lesson_states


@pytest.mark.parametrize(
    ("weights", "mode"),
    [((2, 2, 2), (2, 2, 2)), ((2, 2, 2), (10, 10, 10)), ((6, 3, 1), (12, 6, 2))],
)
def test_three_faced_die_mode_probability_matches_scipy(weights, mode):
    values = dict(zip(["first", "second", "third"], weights, strict=True))
    readout = three_faced_die().frame(n=sum(mode), **values).readout
    expected = stats.multinomial.pmf(mode, sum(mode), np.divide(weights, sum(weights)))
    assert f"the likeliest is {mode}, with probability {expected:.3g}." in readout


def test_lesson_even_split_probabilities_match_scipy():
    short, long = (stats.multinomial.pmf([k] * 3, 3 * k, [1 / 3] * 3) for k in (2, 10))
    assert_lesson_states(
        "E", f"(2, 2, 2) has probability {short:.3f}, and (10, 10, 10) only {long:.3f}"
    )


def test_three_faced_die_tied_modes_are_counted():
    assert "3 tie for likeliest" in three_faced_die().frame(n=4).readout


def test_three_faced_die_zero_weights_reports_no_die():
    assert "makes no die" in three_faced_die().frame(first=0, second=0, third=0).readout


def test_lesson_mendel_likelihood_ratio_statistic_matches_scipy():
    seeds = load_table("mendel_peas")["seeds"]
    test = stats.power_divergence(seeds, np.array([9, 3, 3, 1]) * 556 / 16, lambda_=0)
    assert_lesson_states("E", f"Twice that gain, {test.statistic:.3f}")
