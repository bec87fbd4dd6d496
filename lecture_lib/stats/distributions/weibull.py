"""The Weibull family."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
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
)


@dataclass(frozen=True)
class Weibull(Continuous):
    """The Weibull distribution, with Pr(X > x) = exp(−(x / λ)ᵏ) for x > 0.

    Parameters
    ----------
    shape : float
        The shape k, above 0. The hazard rises with x if k > 1, and falls if k < 1.
    scale : float
        The scale λ, above 0, in the units of x.

    Raises
    ------
    DataError
        If a parameter is outside its range.

    Examples
    --------
    >>> Weibull(shape=0.5, scale=3).mean
    6.0
    """

    shape: float
    scale: float
    links: ClassVar = {"shape": LOG, "scale": LOG}
    support = (0, math.inf)

    @classmethod
    def fit(cls, x: NumericData, counts: NumericData | None = None) -> Self:
        """Fit by maximum likelihood: 1/k = Σ xᵏ ln x / Σ xᵏ − mean of ln x, λᵏ = mean of xᵏ.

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
        >>> model = Weibull.fit([1, 2, 3, 6])
        >>> round(model.shape, 3), round(model.scale, 3)
        (1.704, 3.385)
        """
        observations = Observations(x, counts)
        observations.require_positive("Weibull")
        mean_log, logs = observations.compute_centered_logs()
        peak = float(logs.max())

        def compute_score(shape: float) -> float:
            powers = np.exp(shape * (logs - peak))  # xᵏ, scaled so that it cannot overflow.
            return 1 - shape * observations.sum_terms(powers * logs) / observations.sum_terms(
                powers
            )

        # ln X has the variance π²/6k².
        start = math.pi / math.sqrt(6 * observations.average_terms(logs * logs))
        shape = find_positive_root(compute_score, start)
        log_mean_power = math.log(observations.average_terms(np.exp(shape * (logs - peak))))
        scale = math.exp(mean_log + peak + log_mean_power / shape)
        return cls(shape, validation.require_representable(scale, "scale"))

    @property
    def mean(self) -> float:
        """The mean, λ Γ(1 + 1/k)."""
        return self.scale * float(special.gamma(1 + 1 / self.shape))

    @property
    def variance(self) -> float:
        """The variance, λ² Γ(1 + 2/k) − mean²."""
        r = 1 / self.shape
        if r < 1e-3:  # The difference below would cancel, so use its Taylor series.
            log_ratio = sum(special.zeta(j) * (2**j - 2) * (-r) ** j / j for j in range(2, 7))
        else:
            log_ratio = special.gammaln(1 + 2 * r) - 2 * special.gammaln(1 + r)
        return float(special.expm1(log_ratio)) * self.mean * self.mean

    def _log_density(self, x: Floats) -> Floats:
        log_ratio = self._log_ratio(x)
        logs = math.log(self.shape) - math.log(self.scale) - np.exp(self.shape * log_ratio)
        if self.shape != 1:  # At x = 0 the product would be NaN.
            logs += (self.shape - 1) * log_ratio
        return np.where(np.isnan(logs), -np.inf, logs)

    def _log_ratio(self, x: Floats) -> Floats:
        """Return ln(x / scale), even where the quotient overflows or underflows."""
        logs = np.log(x / self.scale)
        is_extreme = np.abs(logs) > 700
        return (
            np.where(is_extreme, np.log(x) - math.log(self.scale), logs)
            if is_extreme.any()
            else logs
        )

    def _compute_cumulative_hazard(self, x: Floats) -> Floats:
        return np.exp(self.shape * self._log_ratio(np.maximum(x, 0)))

    def _cdf(self, x: Floats) -> Floats:
        return 0.0 - np.expm1(-self._compute_cumulative_hazard(x))

    def _sf(self, x: Floats) -> Floats:
        return np.exp(-self._compute_cumulative_hazard(x))

    def _quantile(self, q: Floats) -> Floats:
        return np.asarray(self.scale * (-np.log1p(-q)) ** (1 / self.shape))

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return np.maximum(self.scale * rng.weibull(self.shape, shape), math.ulp(0))

    def _get_basis(self) -> Floats:
        return np.array([[0, 1], [1 / self.shape, 0]])
