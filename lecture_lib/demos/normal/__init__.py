"""The explorers of lesson A."""

from lecture_lib.demos.normal.density import density_and_band
from lecture_lib.demos.normal.fitting import chest_sizes, fit_by_eye
from lecture_lib.demos.normal.sums import central_limit, halving_steps

__all__ = ["central_limit", "chest_sizes", "density_and_band", "fit_by_eye", "halving_steps"]
