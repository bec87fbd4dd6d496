"""The explorers of lesson D."""

from lecture_lib.demos.binomial.approximations import le_cam_bound, normal_approximation
from lecture_lib.demos.binomial.fitting import likelihood, observed_and_expected, two_coins
from lecture_lib.demos.binomial.shape import mass_function

__all__ = [
    "le_cam_bound",
    "likelihood",
    "mass_function",
    "normal_approximation",
    "observed_and_expected",
    "two_coins",
]
