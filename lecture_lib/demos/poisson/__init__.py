"""The explorers of lesson B."""

from lecture_lib.demos.poisson.fitting import observed_and_expected, random_hits
from lecture_lib.demos.poisson.process import mass_function, pieces_of_time
from lecture_lib.demos.poisson.simulation import simulate_chi_square

__all__ = [
    "mass_function",
    "observed_and_expected",
    "pieces_of_time",
    "random_hits",
    "simulate_chi_square",
]
