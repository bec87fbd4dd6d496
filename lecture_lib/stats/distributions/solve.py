"""The root finder for likelihood equations in one unknown.

`scipy.optimize.elementwise` finds the same roots, but its fixed cost of about 3 ms is over ten
times that of a whole Gamma fit, and explorers fit in every frame.
"""

import math
from collections.abc import Callable

import numpy as np

from lecture_lib.errors import DataError

BRACKET_FACTOR = 4.0


@np.errstate(all="ignore")
def find_positive_root(score: Callable[[float], float], start: float) -> float:
    """Find the x > 0 at which `score` turns from positive to negative, bracketing from `start`."""
    from scipy.optimize import brentq  # Slow to import, and most lessons never need it.

    x, value = start, score(start)
    factor = BRACKET_FACTOR if value > 0 else 1 / BRACKET_FACTOR
    while 0 < x < math.inf and not math.isnan(value):
        next_value = score(x * factor)
        if value == 0 or np.sign(next_value) in (0, -np.sign(value)):
            return x * float(brentq(lambda u: score(x * u), 1, factor, xtol=1e-15))  # noqa: B023
        x, value = x * factor, next_value
    raise DataError(
        "The estimate is too large or too small for a floating-point number. "
        "Express the data in units that bring them nearer to 1."
    )
