"""The normal family."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.base import Continuous
from lecture_lib.stats.distributions.inputs import (
    NumericData,
)
from lecture_lib.stats.distributions.links import IDENTITY, LOG
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import (
    Floats,
)


@dataclass(frozen=True)
class Normal(Continuous):
    """The normal distribution N(μ, σ²), with density exp(−(x − μ)² / 2σ²) / √(2πσ²).

    Parameters
    ----------
    mean : float
        The mean μ.
    variance : float
        The variance σ², above 0. This is not the standard deviation, which is `sd`.

    Raises
    ------
    DataError
        If a parameter is outside its range.

    Examples
    --------
    >>> Normal(170, 49).sd
    7.0
    """

    mean: float
    variance: float
    links: ClassVar = {"mean": IDENTITY, "variance": LOG}
    has_sufficient_statistics = True
    support = (-math.inf, math.inf)

    @classmethod
    def fit(cls, x: NumericData, counts: NumericData | None = None) -> Self:
        """Fit by maximum likelihood: the mean, and the mean squared deviation (divisor n).

        Parameters
        ----------
        x : array_like
            The observations.
        counts : array_like, optional
            The frequency of each value.

        Returns
        -------
        Self
            The maximum-likelihood model.

        Raises
        ------
        DataError
            If a value is not a finite number, or all values are equal.

        Examples
        --------
        >>> Normal.fit([1, 2, 6])
        Normal(mean=3.0, variance=4.666666666666667)
        """
        observations = Observations(x, counts)
        observations.require_spread()
        variance = validation.require_representable(observations.compute_variance(), "variance")
        return cls(observations.mean, variance)

    @property
    def sd(self) -> float:
        """The standard deviation σ."""
        return math.sqrt(self.variance)

    def _log_density(self, x: Floats) -> Floats:
        z = (x - self.mean) / self.sd
        return -z * z / 2 - math.log(self.sd * math.sqrt(2 * math.pi))

    def _cdf(self, x: Floats) -> Floats:
        return special.ndtr((x - self.mean) / self.sd)

    def _sf(self, x: Floats) -> Floats:
        return special.ndtr((self.mean - x) / self.sd)

    def _quantile(self, q: Floats) -> Floats:
        return self.mean + self.sd * special.ndtri(q)

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return rng.normal(self.mean, self.sd, shape)

    def _get_basis(self) -> Floats:
        return np.diag([self.sd, -1])

    def _compute_unit_errors(self) -> ArrayLike:
        return self.sd, self.variance * math.sqrt(2)

    def _compute_exact_intervals(self, n: float, tail: float) -> list[tuple[float, float]]:
        # Student's t for the mean, and χ² for the variance, with n − 1 degrees of freedom.
        radius = -float(special.stdtrit(n - 1, tail)) * self.sd / math.sqrt(n - 1)
        low, high = self.variance * (n / special.chdtri(n - 1, [tail, 1 - tail]))
        return [(self.mean - radius, self.mean + radius), (low, high)]
