"""The log-normal family."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib.stats.distributions.base import Continuous
from lecture_lib.stats.distributions.inputs import (
    NumericData,
)
from lecture_lib.stats.distributions.links import IDENTITY, LOG
from lecture_lib.stats.distributions.normal import Normal
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import (
    Floats,
)


@dataclass(frozen=True)
class LogNormal(Continuous):
    """The distribution of X > 0 whose natural logarithm is N(μ, σ²).

    Parameters
    ----------
    log_mean : float
        The mean μ of ln X. The median of X is e^μ.
    log_variance : float
        The variance σ² of ln X, above 0.

    Raises
    ------
    DataError
        If a parameter is outside its range.

    Examples
    --------
    >>> round(LogNormal(log_mean=0, log_variance=2).mean, 3)
    2.718
    """

    log_mean: float
    log_variance: float
    links: ClassVar = {"log_mean": IDENTITY, "log_variance": LOG}
    has_sufficient_statistics = True
    support = (0, math.inf)

    @classmethod
    def fit(cls, x: NumericData, counts: NumericData | None = None) -> Self:
        """Fit by maximum likelihood: the mean and the variance (divisor n) of ln x.

        Parameters
        ----------
        x : array_like
            The observations, all above 0.
        counts : array_like, optional
            The frequency of each value.

        Returns
        -------
        Self
            The maximum-likelihood model.

        Raises
        ------
        DataError
            If a value is not a finite number above 0, or all values are equal.

        Examples
        --------
        >>> model = LogNormal.fit([1, 10, 100])
        >>> round(model.log_mean, 3), round(model.log_variance, 3)
        (2.303, 3.535)
        """
        observations = Observations(x, counts)
        observations.require_positive("LogNormal")
        offset, logs = observations.compute_centered_logs()
        return cls(offset, observations.average_terms(np.square(logs, out=logs)))

    @property
    @np.errstate(over="ignore")
    def mean(self) -> float:
        """The mean, exp(μ + σ²/2)."""
        return float(np.exp(self.log_mean + self.log_variance / 2))

    @property
    @np.errstate(over="ignore")
    def variance(self) -> float:
        """The variance, (exp σ² − 1) × mean²."""
        return float(np.expm1(self.log_variance)) * self.mean * self.mean

    @property
    def _normal(self) -> Normal:
        return Normal(self.log_mean, self.log_variance)

    def _log_density(self, x: Floats) -> Floats:
        logs = np.log(x)
        return np.where(x > 0, self._normal._log_density(logs) - logs, -np.inf)

    def _cdf(self, x: Floats) -> Floats:
        return self._normal._cdf(np.log(np.maximum(x, 0)))

    def _sf(self, x: Floats) -> Floats:
        return self._normal._sf(np.log(np.maximum(x, 0)))

    def _quantile(self, q: Floats) -> Floats:
        return np.exp(self._normal._quantile(q))

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return np.maximum(rng.lognormal(self.log_mean, self._normal.sd, shape), math.ulp(0))

    def _get_basis(self) -> Floats:
        return self._normal._get_basis()

    def _compute_unit_errors(self) -> ArrayLike:
        return self._normal._compute_unit_errors()

    def _compute_exact_intervals(self, n: float, tail: float) -> list[tuple[float, float]]:
        return self._normal._compute_exact_intervals(n, tail)
