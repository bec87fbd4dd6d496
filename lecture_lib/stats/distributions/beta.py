"""The Beta family: the Dirichlet with the two parts x and 1 − x."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.base import Continuous
from lecture_lib.stats.distributions.dirichlet import solve_concentrations
from lecture_lib.stats.distributions.inputs import (
    NumericData,
)
from lecture_lib.stats.distributions.links import LOG
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import (
    Floats,
    compute_trigamma_remainder,
    log_gamma_pdf,
)

# The floats nearest to 0 and to 1 inside the support.
FLOAT_LIMITS = (math.ulp(0), math.nextafter(1, 0))


@dataclass(frozen=True)
class Beta(Continuous):
    """The Beta distribution, with density x^(α − 1) (1 − x)^(β − 1) / B(α, β) for 0 < x < 1.

    Parameters
    ----------
    alpha, beta : float
        The shapes α and β, above 0.

    Raises
    ------
    DataError
        If a parameter is outside its range.

    Examples
    --------
    >>> Beta(1, 3).mean
    0.25
    """

    alpha: float
    beta: float
    links: ClassVar = {"alpha": LOG, "beta": LOG}
    has_sufficient_statistics = True
    support = (0, 1)

    @classmethod
    def fit(cls, x: NumericData, counts: NumericData | None = None) -> Self:
        """Fit by maximum likelihood: ψ(α) − ψ(α + β) = mean of ln x, and likewise β for 1 − x.

        Parameters
        ----------
        x : array_like
            The observations, strictly between 0 and 1.
        counts : array_like, optional
            The frequency of each value.

        Returns
        -------
        Self
            The maximum-likelihood model.

        Raises
        ------
        DataError
            If a value is not strictly between 0 and 1, or all values are equal.

        Examples
        --------
        >>> model = Beta.fit([0.2, 0.3, 0.7])
        >>> round(model.alpha, 3), round(model.beta, 3)
        (2.092, 3.051)
        """
        observations = _validate_proportions(x, counts)
        complements = 1 - observations.values
        means = [observations.mean, observations.average_terms(complements)]
        log_ratios = [
            observations.compute_log_mean_ratio(observations.values, means[0]),
            observations.compute_log_mean_ratio(complements, means[1], sign=-1),
        ]
        saturated = [observations.compute_saturated_fraction(limit) for limit in FLOAT_LIMITS]
        return cls(*solve_concentrations(means, log_ratios, saturated))

    @classmethod
    def fit_moments(cls, x: NumericData, counts: NumericData | None = None) -> Self:
        """Fit by the method of moments: α + β = mean (1 − mean) / variance − 1.

        Parameters
        ----------
        x : array_like
            The observations, strictly between 0 and 1.
        counts : array_like, optional
            The frequency of each value.

        Returns
        -------
        Self
            The model whose mean and variance (divisor n) are those of the data.

        Raises
        ------
        DataError
            If a value is not strictly between 0 and 1, or all values are equal.

        Examples
        --------
        >>> round(Beta.fit_moments([0.25, 0.75]).alpha, 3)
        1.5
        """
        observations = _validate_proportions(x, counts)
        complements = 1 - observations.values
        # The same as the mean of x(1 − x) over the variance, which has no cancellation.
        unit = math.sqrt(observations.average_terms(observations.values * complements))
        total = 1 / validation.require_representable(
            observations.compute_variance(unit), "variance"
        )
        return cls(total * observations.mean, total * observations.average_terms(complements))

    @property
    def mean(self) -> float:
        """The mean, α / (α + β)."""
        return self.alpha / (self.alpha + self.beta)

    @property
    def variance(self) -> float:
        """The variance, αβ / ((α + β)² (α + β + 1))."""
        total = self.alpha + self.beta
        return self.mean * (self.beta / total) / (total + 1)

    def _log_density(self, x: Floats) -> Floats:
        # The density of two Gamma variables, conditional on a sum of 1.
        a, b, total = self.alpha, self.beta, self.alpha + self.beta
        logs = log_gamma_pdf(a, total, x) + log_gamma_pdf(b, total, 1 - x)
        return logs - log_gamma_pdf(total, total, 1.0)

    def _cdf(self, x: Floats) -> Floats:
        return special.betainc(*self._rescale_arguments(x))

    def _sf(self, x: Floats) -> Floats:
        return special.betaincc(*self._rescale_arguments(x))

    def _quantile(self, q: Floats) -> Floats:
        if self.alpha + self.beta < 1e12:
            return special.betaincinv(self.alpha, self.beta, q)
        # SciPy's inverse fails for larger shapes.
        return np.where((q == 0) | (q == 1), q, self._bisect_quantile(q, 0.0, 1.0))

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return np.clip(rng.beta(self.alpha, self.beta, shape), *FLOAT_LIMITS)

    def _get_basis(self) -> Floats:
        # The first offset changes the log-odds of the mean, the second α + β at a fixed mean.
        step = 1 / math.sqrt(1 + min(self.alpha, self.beta))
        return np.array([[step * (1 - self.mean), 1], [-step * self.mean, 1]])

    def _compute_unit_errors(self) -> ArrayLike:
        # The Fisher information is diag(ψ′(α), ψ′(β)) − ψ′(α + β).
        a = np.array([self.alpha, self.beta, self.alpha + self.beta])
        remainder = compute_trigamma_remainder(a)
        w = a / (1 + remainder)  # 1 / ψ′(a)
        # w₂ − w₀ − w₁ would cancel for large a, so use a − w there, which tends to ½.
        difference = (w if a[2] < 1 else -w * remainder) @ [-1, -1, 1]
        return np.asarray(w[:2] * np.sqrt(1 / w[:2] + 1 / difference))

    def _rescale_arguments(self, x: Floats) -> tuple[float, float, Floats]:
        """Avoid SciPy's NaN for β above 1e50, where the result depends on βx alone."""
        factor = max(self.beta / max(self.alpha, 1) / 1e50, 1)
        return self.alpha, self.beta / factor, np.clip(x * factor, 0, 1)


def _validate_proportions(x: NumericData, counts: NumericData | None) -> Observations:
    observations = Observations(x, counts)
    if observations.low <= 0 or observations.high >= 1:
        rule = "Beta data must lie strictly between 0 and 1"
        advice = (
            "if these are percentages, divide by 100"
            if observations.high <= 100
            else "rescale them"
        )
        observations.raise_if_invalid(
            observations.values < 0, f", which is negative. {rule}: correct it."
        )
        observations.raise_if_invalid(
            observations.values > 1, f", which is above 1. {rule}: {advice}."
        )
        observations.raise_if_invalid(
            (observations.values == 0) | (observations.values == 1),
            f", and with a value of exactly 0 or 1 there is no best fit. {rule}: if it was "
            "rounded, give more digits; if these are successes out of trials, fit a binomial.",
        )
    observations.require_spread()
    return observations
