"""The exponential family of waiting times."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.base import Continuous, set_fields
from lecture_lib.stats.distributions.inputs import (
    NumericData,
)
from lecture_lib.stats.distributions.links import LOG
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import (
    Floats,
)

# As unsigned integers, the bit patterns of negative floats, ∞ and NaN all exceed this one.
MAX_BIT_PATTERN = np.float64(1e280).view(np.uint64)


@dataclass(frozen=True)
class Exponential(Continuous):
    """The exponential distribution, with density λ e^(−λx) for x ≥ 0.

    Parameters
    ----------
    rate : float
        The rate λ, above 0: the reciprocal of the mean.

    Raises
    ------
    DataError
        If a parameter is outside its range.

    Examples
    --------
    >>> Exponential(rate=4).mean
    0.25
    """

    rate: float
    links: ClassVar = {"rate": LOG}
    has_sufficient_statistics = True
    support = (0, math.inf)

    @classmethod
    def fit(cls, x: NumericData, counts: NumericData | None = None) -> Self:
        """Fit by maximum likelihood: the rate is 1 / mean.

        Parameters
        ----------
        x : array_like
            The observations, all at least 0.
        counts : array_like, optional
            The frequency of each value.

        Returns
        -------
        Self
            The maximum-likelihood model.

        Raises
        ------
        DataError
            If a value is negative or not a finite number, or all values are 0.

        Examples
        --------
        >>> Exponential.fit([1, 2, 9])
        Exponential(rate=0.25)
        """
        # Building Observations takes several times as long as this fit, so valid arrays skip it.
        if counts is None and type(x) is np.ndarray and x.dtype == float and x.ndim == 1 and x.size:
            bits = x.view(np.uint64)
            if bits[bits.argmax()] < MAX_BIT_PATTERN:
                total = float(np.add.reduce(x) if x.size < 10_000 else np.einsum("i->", x))
                if total > 1e-280:
                    model = object.__new__(cls)  # The rate is valid, so skip that check too.
                    set_fields(model, rate=x.size / total)
                    return model
        observations = Observations(x, counts)
        reason = ", which is negative. Exponential data must be 0 or more: correct it."
        observations.raise_if_invalid(observations.values < 0, reason)
        if observations.high == 0:
            raise DataError("All values are 0, so the rate has no upper limit. Give more digits.")
        mean = validation.require_representable(observations.mean, "mean")
        return cls(1 / mean)

    @property
    def mean(self) -> float:
        """The mean, 1 / λ."""
        return 1 / self.rate

    @property
    def variance(self) -> float:
        """The variance, 1 / λ²."""
        return self.mean / self.rate

    def _log_density(self, x: Floats) -> Floats:
        return np.where(x < 0, -np.inf, math.log(self.rate) - self.rate * x)

    def _cdf(self, x: Floats) -> Floats:
        return 0.0 - np.expm1(-self.rate * np.maximum(x, 0))

    def _sf(self, x: Floats) -> Floats:
        return np.exp(-self.rate * np.maximum(x, 0))

    def _quantile(self, q: Floats) -> Floats:
        return -np.log1p(-q) / self.rate

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return rng.standard_exponential(shape) / self.rate

    def _compute_unit_errors(self) -> ArrayLike:
        return [self.rate]

    def _compute_exact_intervals(self, n: float, tail: float) -> list[tuple[float, float]]:
        # λ Σ x has the Gamma(n, 1) distribution.
        low, high = self.rate * (special.gammaincinv(n, [tail, 1 - tail]) / n)
        return [(low, high)]
