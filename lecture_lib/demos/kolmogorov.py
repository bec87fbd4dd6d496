"""The Kolmogorov distance between a discrete distribution and a normal.

`scipy.stats.ks_1samp` computes it for a sample, but takes no weights.
"""

from dataclasses import dataclass

import numpy as np

from lecture_lib import Normal
from lecture_lib.stats.distributions.special import Floats


@dataclass(frozen=True)
class KolmogorovDistance:
    """The `location` at which a step CDF and a model's CDF differ most, and their values there.

    `step_cdf` includes the probability at `location` only if it is the larger of the two.
    """

    location: float
    step_cdf: float
    model_cdf: float

    @property
    def distance(self) -> float:
        """The absolute difference of the two CDFs."""
        return abs(self.step_cdf - self.model_cdf)


def compute_cdf_corners(values: Floats, pmf: Floats) -> tuple[Floats, Floats]:
    """Return (x, y) of the bottom and top of each step of the CDF. `values` must be sorted.

    >>> [a.tolist() for a in compute_cdf_corners(np.array([1, 3]), np.array([0.25, 0.75]))]
    [[1, 1, 3, 3], [0.0, 0.25, 0.25, 1.0]]
    """
    return values.repeat(2), np.append(0, pmf.cumsum()).repeat(2)[1:-1]


def compute_kolmogorov_distance(values: Floats, pmf: Floats, model: Normal) -> KolmogorovDistance:
    """Return sup |F − model.cdf| for the CDF F of `pmf` on the sorted `values`.

    F is constant between its steps, so the supremum is at a corner.

    >>> compute_kolmogorov_distance(np.array([0, 1]), np.array([0.5, 0.5]), Normal(0, 1))
    KolmogorovDistance(location=0.0, step_cdf=0.0, model_cdf=0.5)
    """
    x, step_cdf = compute_cdf_corners(values, pmf)
    model_cdf = model.cdf(x)
    # Rounding breaks the ties of a symmetric distribution in the same way on every machine.
    index = np.abs(step_cdf - model_cdf).round(12).argmax()
    return KolmogorovDistance(float(x[index]), float(step_cdf[index]), float(model_cdf[index]))
