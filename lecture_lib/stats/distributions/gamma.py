"""The Gamma family."""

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
from lecture_lib.stats.distributions.links import LOG
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.solve import find_positive_root
from lecture_lib.stats.distributions.special import (
    Floats,
    compute_digamma_remainder,
    compute_trigamma_remainder,
    log_gamma_pdf,
)
from lecture_lib.stats.distributions.tails import (
    compute_gamma_sf,
    log_gamma_cdf,
)


@dataclass(frozen=True)
class Gamma(Continuous):
    """The Gamma distribution, with density bᵃ xᵃ⁻¹ e^(−bx) / Γ(a) for x > 0.

    Parameters
    ----------
    shape : float
        The shape a, above 0.
    rate : float
        The rate b, above 0: the reciprocal of the scale.

    Raises
    ------
    DataError
        If a parameter is outside its range.

    Examples
    --------
    >>> Gamma(shape=3, rate=2).mean
    1.5
    """

    shape: float
    rate: float
    links: ClassVar = {"shape": LOG, "rate": LOG}
    has_sufficient_statistics = True
    support = (0, math.inf)

    @classmethod
    def fit(cls, x: NumericData, counts: NumericData | None = None) -> Self:
        """Fit by maximum likelihood: ln a − ψ(a) = ln(mean of x) − mean of ln x, b = a / mean.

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
        >>> model = Gamma.fit([1, 2, 3, 6])
        >>> round(model.shape, 3), round(model.rate, 3)
        (2.621, 0.874)
        """
        observations = Observations(x, counts)
        observations.require_positive("Gamma")
        log_ratio = observations.compute_log_mean_ratio(observations.values, observations.mean)
        saturated = observations.compute_saturated_fraction(math.ulp(0))
        shape = find_positive_root(
            lambda a: (float(compute_digamma_remainder(a)) - saturated / a) / log_ratio - 1,
            start=0.5 / log_ratio,
        )
        return cls(shape, validation.require_representable(shape / observations.mean, "rate"))

    @classmethod
    def fit_moments(cls, x: NumericData, counts: NumericData | None = None) -> Self:
        """Fit by the method of moments: a = mean² / variance, and b = a / mean.

        Parameters
        ----------
        x : array_like
            The observations, all above 0.
        counts : array_like, optional
            The frequency of each value.

        Returns
        -------
        Self
            The model whose mean and variance (divisor n) are those of the data.

        Raises
        ------
        DataError
            If a value is not a finite number above 0, or all values are equal.

        Examples
        --------
        >>> Gamma.fit_moments([1, 3])
        Gamma(shape=4.0, rate=2.0)
        """
        observations = Observations(x, counts)
        observations.require_positive("Gamma")
        shape = 1 / observations.compute_variance(unit=observations.mean)
        return cls(shape, validation.require_representable(shape / observations.mean, "rate"))

    @property
    def mean(self) -> float:
        """The mean, a / b."""
        return self.shape / self.rate

    @property
    def variance(self) -> float:
        """The variance, a / b²."""
        return self.mean / self.rate

    def _log_density(self, x: Floats) -> Floats:
        return log_gamma_pdf(self.shape, self.rate, x)

    def _cdf(self, x: Floats) -> Floats:
        return np.exp(log_gamma_cdf(self.shape, self.rate, np.maximum(x, 0)))

    def _sf(self, x: Floats) -> Floats:
        return compute_gamma_sf(self.shape, self.rate, np.maximum(x, 0))

    def _quantile(self, q: Floats) -> Floats:
        x: Floats = np.asarray(special.gammaincinv(self.shape, q))
        is_far = (q > 0) & (q < 1e-4) & (self.shape > 1e5)
        if is_far.any():  # SciPy loses digits here: finish with Newton's method on ln cdf.
            for _ in range(4):
                logs = log_gamma_cdf(self.shape, 1.0, x[is_far])
                slope = np.exp(log_gamma_pdf(self.shape, 1.0, x[is_far]) - logs)
                x[is_far] -= (logs - np.log(q[is_far])) / slope
        return x / self.rate

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return np.maximum(rng.standard_gamma(self.shape, shape) / self.rate, math.ulp(0))

    def _get_basis(self) -> Floats:
        # The first offset changes the mean at a fixed shape, the second the shape at a fixed mean.
        return np.array([[0, 1], [-1 / math.sqrt(1 + self.shape), 1]])

    def _compute_unit_errors(self) -> ArrayLike:
        # The Fisher information is [[ψ′(a), −1/b], [−1/b, a/b²]].
        remainder = float(compute_trigamma_remainder(self.shape))
        root = math.sqrt(self.shape * remainder)
        return self.shape / root, self.rate * math.sqrt(1 + remainder) / root
