"""Student's t family, with a location and a scale."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions.base import Continuous
from lecture_lib.stats.distributions.inputs import (
    NumericData,
)
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.likelihood import maximize_likelihood
from lecture_lib.stats.distributions.links import IDENTITY, LOG
from lecture_lib.stats.distributions.normal import Normal
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import (
    Floats,
    compute_stirling_remainder,
)

START_DFS = (0.6, 1.5, 4, 30)
LARGE_SAMPLE_SIZE = 1000


@dataclass(frozen=True)
class StudentT(Continuous):
    """Student's t distribution, with density ∝ (1 + z²/ν)^(−(ν + 1)/2) at z = (x − μ) / σ.

    Parameters
    ----------
    location : float
        The center μ.
    scale : float
        The scale σ, above 0. It is smaller than the standard deviation.
    df : float
        The degrees of freedom ν, above 0. The tails approach the normal's as ν grows.

    Raises
    ------
    DataError
        If a parameter is outside its range.

    Examples
    --------
    >>> StudentT(location=0, scale=1, df=4).variance
    2.0
    """

    location: float
    scale: float
    df: float
    links: ClassVar = {"location": IDENTITY, "scale": LOG, "df": LOG}
    support = (-math.inf, math.inf)
    limiting_family = Normal
    _limit_message = (
        "These data show no heavier tails than a normal's, so the StudentT likelihood is "
        "highest as `df` tends to infinity. Fit the Normal, which is that limit."
    )

    @classmethod
    def fit(cls, x: NumericData, counts: NumericData | None = None) -> Self:
        """Fit by numerical maximum likelihood.

        The likelihood is unbounded as the scale and df tend to 0 around one value, so the fit is
        the local maximum that a search from the densest half of the data reaches.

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
            If a value is not a finite number, too many are tied, or the Normal fits as well.

        Examples
        --------
        >>> model = StudentT.fit([-9, -2, -1, -0.5, 0, 0.5, 1, 2, 9])
        >>> round(model.scale, 2), round(model.df, 2)
        (1.29, 1.11)
        """
        observations = Observations(x, counts)
        start = cls._estimate_start(observations)
        if observations.size > LARGE_SAMPLE_SIZE and start.df == START_DFS[-1]:
            # A kurtosis of at most 3 makes df = ∞ a maximum. A search takes 30 steps to see it.
            squares = np.square(observations.deviations / start.scale)
            if (
                observations.average_terms(squares**2)
                <= 3 * observations.average_terms(squares) ** 2
            ):
                raise DataError(cls._limit_message)
        return maximize_likelihood(
            start, IntervalData(observations.values, counts=observations.counts)
        )

    @property
    def mean(self) -> float:
        """The mean μ, or NaN for ν ≤ 1, where it does not exist."""
        return self.location if self.df > 1 else math.nan

    @property
    def variance(self) -> float:
        """The variance σ² ν / (ν − 2): ∞ for 1 < ν ≤ 2, and NaN for ν ≤ 1."""
        if self.df <= 2:
            return math.inf if self.df > 1 else math.nan
        return self.scale * self.scale * (self.df / (self.df - 2))

    @classmethod
    def _estimate_start(cls, observations: Observations, **fixed: Any) -> Self:
        observations.require_spread()
        values, counts = observations.values, observations.counts
        q = np.quantile(values, np.linspace(0, 1, 21), method="inverted_cdf", weights=counts) / 2
        fallback = observations.average_terms(np.abs(values - 2 * q[10]))
        # Center on the interquartile range, and on the shortest half: one of two clusters, say.
        halves = [(q[i], q[i + 10]) for i in (5, np.argmin(q[10:] - q[:11]))]
        starts = [
            cls(low + high, (high - low or fallback) / float(special.stdtrit(df, 0.75)), df)
            for low, high in halves
            for df in START_DFS
        ]
        return max(starts, key=lambda start: start.log_likelihood(values, counts))

    def _log_density(self, x: Floats) -> Floats:
        # ln Γ(a + ½) − ln Γ(a) − ½ ln a, in a form that does not cancel for large a.
        a = self.df / 2
        remainders = compute_stirling_remainder([a, a + 0.5])
        log_ratio = remainders[1] - remainders[0] + (a - 0.5) * math.log1p(0.5 / a) - 0.5
        z = (x - self.location) / (self.scale * math.sqrt(self.df))
        logs = np.log1p(z * z)
        if np.isinf(logs).any():  # z² has overflowed.
            logs = np.where(np.isinf(logs), 2 * np.log(np.abs(z)), logs)
        constant = log_ratio - math.log(self.scale) - math.log(2 * math.pi) / 2
        return np.asarray(constant - (a + 0.5) * logs)

    def _cdf(self, x: Floats) -> Floats:
        return np.asarray(special.stdtr(self.df, (x - self.location) / self.scale), float)

    def _sf(self, x: Floats) -> Floats:
        return np.asarray(special.stdtr(self.df, (self.location - x) / self.scale), float)

    def _quantile(self, q: Floats) -> Floats:
        z = np.where((q == 0) | (q == 1), np.inf, special.stdtrit(self.df, q))
        return self.location + self.scale * np.copysign(z, q - 0.5)

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return self.location + self.scale * rng.standard_t(self.df, shape)

    def _get_basis(self) -> Floats:
        return np.diag([self.scale, -1, 1])
