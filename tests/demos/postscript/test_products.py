"""The explorer of Galton's pairs, and the numbers that the postscript states about them."""

import re

import numpy as np
import pytest
from scipy import stats

from lecture_lib import load_table
from lecture_lib.demos.postscript import shuffled_pairs
from tests.support.prose import assert_lesson_states, parse_decimals


@pytest.mark.parametrize(
    ("pairs", "size", "correlation"),
    [("Fathers and mothers", 205, 0.10), ("Fathers and sons", 481, 0.39)],
)
def test_shuffled_pairs_most_permutations_fall_in_stated_range(pairs, size, correlation):
    explorer = shuffled_pairs()
    readouts = [explorer.frame(pairs=pairs, seed=seed).readout for seed in range(40)]
    assert re.match(rf"The {size} real pairs .* correlation {correlation:.2f};", readouts[0])
    _, shuffled, margins = np.abs([parse_decimals(readout) for readout in readouts]).T
    assert np.mean(shuffled <= margins) >= 0.85


def test_lesson_gain_from_correlation_matches_scipy():
    pairs = load_table("galton_heights").query("sex == 'male'")[["father_in", "height_in"]]
    joint = stats.multivariate_normal(pairs.mean(), pairs.cov(ddof=0)).logpdf(pairs).sum()
    product = stats.norm.logpdf(pairs, pairs.mean(), pairs.std(ddof=0)).sum()
    assert_lesson_states("postscript", f"raises it by {joint - product:.1f}")
