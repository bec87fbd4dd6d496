"""The negative binomial family."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.base import Discrete
from lecture_lib.stats.distributions.inputs import (
    NumericData,
)
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.likelihood import maximize_likelihood
from lecture_lib.stats.distributions.links import LOG
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.poisson import MAX_SAMPLED_RATE, Poisson
from lecture_lib.stats.distributions.special import (
    Floats,
    log_negative_binomial,
)


@dataclass(frozen=True)
class NegativeBinomial(Discrete):
    """A Poisson count whose rate has a Gamma distribution, with variance μ + μ²/r.

    Parameters
    ----------
    mean : float
        The mean μ, above 0.
    size : float
        The shape r of the Gamma, above 0. The counts approach a Poisson's as r grows.

    Raises
    ------
    DataError
        If a parameter is outside its range.

    Examples
    --------
    >>> NegativeBinomial(mean=4, size=2).variance
    12.0
    """

    mean: float
    size: float
    links: ClassVar = {"mean": LOG, "size": LOG}
    support = (0, math.inf)
    limiting_family = Poisson
    _limit_message = (
        "These counts show no overdispersion, so the NegativeBinomial likelihood is "
        "highest as `size` tends to infinity. Fit the Poisson, which is that limit."
    )

    @classmethod
    def fit(cls, x: NumericData, counts: NumericData | None = None) -> Self:
        """Fit by maximum likelihood: the mean of the counts, and the size numerically.

        Parameters
        ----------
        x : array_like
            The observed counts.
        counts : array_like, optional
            The frequency of each value.

        Returns
        -------
        Self
            The maximum-likelihood model.

        Raises
        ------
        DataError
            If a value is not one of 0, 1, 2, …, or the variance does not exceed the mean.

        Examples
        --------
        >>> model = NegativeBinomial.fit([0, 0, 1, 2, 7])
        >>> model.mean, round(model.size, 3)
        (2.0, 0.648)
        """
        observations = Observations(x, counts)
        observations.require_counts()
        if observations.compute_variance() <= observations.mean:
            raise DataError(cls._limit_message)
        data = IntervalData(observations.values, counts=observations.counts)
        return cls(
            observations.mean, maximize_likelihood(cls._estimate_start(observations), data).size
        )

    @property
    def variance(self) -> float:
        """The variance, μ + μ²/r."""
        return self.mean * (1 + self.mean / self.size)

    @classmethod
    def _estimate_start(cls, observations: Observations, **fixed: Any) -> Self:
        observations.require_counts()
        mean = observations.mean
        return cls(mean, 1 / max(observations.compute_variance(unit=mean) - 1 / mean, 0.01 / mean))

    def _log_pmf(self, k: Floats) -> Floats:
        return log_negative_binomial(k, self.mean, self.size)

    # The incomplete beta function is accurate only if given the smaller of p and 1 − p.

    def _compute_lower_tail(self, k: Floats) -> Floats:
        if self.size < self.mean:
            return np.asarray(special.betainc(self.size, k + 1, self._smaller_p), float)
        return np.asarray(special.betaincc(k + 1, self.size, self._smaller_p), float)

    def _compute_upper_tail(self, k: Floats) -> Floats:
        if self.size < self.mean:
            return np.asarray(special.betaincc(self.size, k + 1, self._smaller_p), float)
        return np.asarray(special.betainc(k + 1, self.size, self._smaller_p), float)

    @property
    def _smaller_p(self) -> float:
        return min(self.size, self.mean) / (self.size + self.mean)

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> NDArray[np.int64]:
        rates = rng.gamma(self.size, self.mean / self.size, shape)
        validation.require_samplable(np.max(rates, initial=0), "A drawn rate", MAX_SAMPLED_RATE)
        return np.asarray(rng.poisson(rates))

    def _get_basis(self) -> Floats:
        return np.diag([min(1, math.sqrt(1 / self.mean + 1 / self.size)), 1])
