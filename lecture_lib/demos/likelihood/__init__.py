"""The explorers of lesson C."""

from lecture_lib.demos.likelihood.curves import coverage, sharpening_curve, three_counts
from lecture_lib.demos.likelihood.surfaces import contour_map, hill

__all__ = ["contour_map", "coverage", "hill", "sharpening_curve", "three_counts"]
