"""The binomial mass function's explorer."""

from scipy import stats

from lecture_lib.demos.binomial import mass_function
from tests.support.prose import assert_lesson_states


def test_mass_function_four_times_n_doubles_sd():
    explorer = mass_function()
    assert "mean 5.00, variance 2.50 and standard deviation 1.58" in explorer.frame(n=10).readout
    assert "mean 20.00, variance 10.00 and standard deviation 3.16" in explorer.frame(n=40).readout


def test_mass_function_tied_modes_names_both():
    assert "is 0 or 1, with probability 0.500 each" in mass_function().frame(n=1).readout


def test_lesson_one_head_in_three_tosses_matches_scipy():
    assert_lesson_states("D", f"0.8^2 = {stats.binom.pmf(1, 3, 0.2):.3f}")
