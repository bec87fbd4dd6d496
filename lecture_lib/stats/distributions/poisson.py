"""The Poisson family."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.base import Discrete, set_fields
from lecture_lib.stats.distributions.inputs import (
    NumericData,
    format_number,
)
from lecture_lib.stats.distributions.links import LOG
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.solve import find_positive_root
from lecture_lib.stats.distributions.special import (
    Floats,
    is_count,
    log_poisson,
)
from lecture_lib.stats.distributions.tails import (
    compute_gamma_sf,
    compute_poisson_hazard,
    log_gamma_cdf,
)

# Above this, rounding error inflates the variance of NumPy's draws: by 40% at 1e16.
MAX_SAMPLED_RATE = 1e13


@dataclass(frozen=True)
class Poisson(Discrete):
    """The Poisson distribution, with Pr(k) = λᵏ e^(−λ) / k!.

    Parameters
    ----------
    rate : float
        The mean count λ, at least 0.

    Raises
    ------
    DataError
        If `rate` is negative or not finite.

    Examples
    --------
    >>> Poisson(3).variance
    3.0
    """

    rate: float
    links: ClassVar = {"rate": LOG}
    has_sufficient_statistics = True
    support = (0, math.inf)

    def __post_init__(self) -> None:
        set_fields(self, rate=validation.validate_number(self.rate, "rate", low=0))

    @classmethod
    def fit(
        cls, k: NumericData, counts: NumericData | None = None, open_ended: bool = False
    ) -> Self:
        """Fit by maximum likelihood: for exact counts, the rate is their mean.

        Parameters
        ----------
        k : array_like
            The observed counts.
        counts : array_like, optional
            The frequency of each value.
        open_ended : bool, default False
            Whether the largest value listed means "or more", even if its count is 0.

        Returns
        -------
        Self
            The maximum-likelihood model.

        Raises
        ------
        DataError
            If a value is not one of 0, 1, 2, …, or every observation is in the open bin.

        Examples
        --------
        >>> Poisson.fit([2, 0, 3, 1])
        Poisson(rate=1.5)
        >>> round(Poisson.fit([0, 1, 2], counts=[50, 30, 20], open_ended=True).rate, 4)
        0.7571
        """
        observations = Observations(k, counts)
        observations.require_counts()
        last = observations.high
        if not open_ended or last < observations.listed.max():  # An empty bin censors nothing.
            return cls(observations.mean)
        if observations.low == last:
            raise DataError(
                f'Every observation is in the open bin "{format_number(last)} or more", so the '
                "data set no upper limit on the rate. Give the exact values, or split that bin."
            )
        is_open = observations.values == last
        open_fraction, closed_fraction = map(observations.average_terms, (is_open, ~is_open))
        closed_mean = observations.average_terms(~is_open * observations.values) / closed_fraction

        def compute_score(rate: float) -> float:
            # λ d/dλ of the log-likelihood, in which an open observation has E[X | X ≥ last] − λ.
            excess = last * compute_poisson_hazard(last, rate)
            return closed_fraction * (closed_mean - rate) + open_fraction * excess

        return cls(find_positive_root(compute_score, observations.mean))

    @property
    def mean(self) -> float:
        """The mean, λ."""
        return self.rate

    @property
    def variance(self) -> float:
        """The variance, λ."""
        return self.rate

    def log_likelihood(
        self, data: NumericData, counts: NumericData | None = None, open_ended: bool = False
    ) -> float:
        """Sum ln Pr(k) over the observations. An open bin contributes ln Pr(X ≥ k).

        Parameters
        ----------
        data : array_like
            The observed counts.
        counts : array_like, optional
            The frequency of each value.
        open_ended : bool, default False
            Whether the largest value listed means "or more", even if its count is 0.

        Returns
        -------
        float
            The sum, constants included. It is −∞ if an observation is impossible.

        Raises
        ------
        DataError
            If there are no observations, or a value or a count is invalid.

        Examples
        --------
        >>> Poisson(2).log_likelihood([0], counts=[3])
        -6.0
        """
        observations = Observations(data, counts)
        logs = self.log_pmf(observations.values)
        if open_ended and is_count(last := observations.listed.max()):
            logs[observations.values == last] = log_gamma_cdf(last, self.rate) if last else 0.0
        return observations.sum_logs(logs)

    def _log_pmf(self, k: Floats) -> Floats:
        return log_poisson(k, self.rate)

    def _compute_lower_tail(self, k: Floats) -> Floats:
        return compute_gamma_sf(k + 1, self.rate)

    def _compute_upper_tail(self, k: Floats) -> Floats:
        return np.exp(log_gamma_cdf(k + 1, self.rate))

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> NDArray[np.int64]:
        validation.require_samplable(self.rate, "rate", MAX_SAMPLED_RATE)
        return rng.poisson(self.rate, shape)

    def _get_basis(self) -> Floats:
        return np.array([[1 / math.sqrt(1 + self.rate)]])

    def _compute_unit_errors(self) -> ArrayLike:
        return [math.sqrt(self.rate)]

    def _compute_exact_intervals(self, n: float, tail: float) -> list[tuple[float, float]]:
        # Garwood's interval.
        total = np.round(self.rate * n)
        low = special.gammaincinv(total, tail) if total else 0
        return [(low / n, special.gammainccinv(total + 1, tail) / n)]
