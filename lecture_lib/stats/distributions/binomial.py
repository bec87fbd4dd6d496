"""The binomial family."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.base import Discrete, set_fields
from lecture_lib.stats.distributions.inputs import (
    NumericData,
)
from lecture_lib.stats.distributions.links import LOGIT
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import (
    Floats,
    log_poisson,
)


@dataclass(frozen=True)
class Binomial(Discrete):
    """The number of heads in n tosses, with Pr(k) = C(n, k) pᵏ (1 − p)ⁿ⁻ᵏ.

    Parameters
    ----------
    trials : int
        The number of tosses n.
    p : float
        The probability of heads, from 0 to 1.

    Raises
    ------
    DataError
        If a parameter is outside its range.

    Examples
    --------
    >>> Binomial(trials=10, p=0.5).variance
    2.5
    """

    trials: int
    p: float
    links: ClassVar = {"p": LOGIT}
    has_sufficient_statistics = True
    fixed_parameters = ("trials",)

    def __post_init__(self) -> None:
        set_fields(self, trials=validation.validate_integer(self.trials, "trials"))
        super().__post_init__()

    @classmethod
    def fit(
        cls,
        heads: NumericData,
        trials: int,
        counts: NumericData | None = None,
        smoothing: float = 0,
    ) -> Self:
        """Fit p = (k + s) / (n + 2s), for k heads in n tosses in all.

        Parameters
        ----------
        heads : int or array_like
            The number of heads in each observation.
        trials : int
            The number of tosses in each observation.
        counts : array_like, optional
            The frequency of each value.
        smoothing : float, default 0
            The pseudo-count s. 0 gives maximum likelihood, and 1 gives Laplace's rule.

        Returns
        -------
        Self
            The fitted model.

        Raises
        ------
        DataError
            If a value is not one of 0, 1, …, `trials`, or `trials` or `smoothing` is invalid.

        Examples
        --------
        >>> Binomial.fit(600, trials=1000)
        Binomial(trials=1000, p=0.6)
        >>> Binomial.fit(8, trials=8, smoothing=1)
        Binomial(trials=8, p=0.9)
        """
        trials = validation.validate_integer(trials, "trials", low=1)
        smoothing = validation.validate_number(smoothing, "smoothing", low=0)
        observations = Observations(heads, counts)
        observations.require_at_most(trials)
        k, n = observations.sum_terms(observations.values), observations.size * trials
        if math.isinf(n + 2 * smoothing):  # Per observation, the same ratio does not overflow.
            k, n, smoothing = observations.mean / 4, trials / 4, smoothing / observations.size / 4
        return cls(trials, min((k + smoothing) / (n + 2 * smoothing), 1.0))

    @property
    def support(self) -> tuple[float, float]:
        """The lower and upper bounds of the values: 0 and n."""
        return 0, float(self.trials)

    @property
    def mean(self) -> float:
        """The mean, np."""
        return self.trials * self.p

    @property
    def variance(self) -> float:
        """The variance, np(1 − p)."""
        return self.mean * (1 - self.p)

    def _log_pmf(self, k: Floats) -> Floats:
        # Poisson counts of heads and tails, conditional on a sum of n.
        n = float(self.trials)
        logs = log_poisson(k, n, self.p) + log_poisson(n - k, n, 1 - self.p) - log_poisson(n, n)
        # At the ends the probability may be so near 1 that the sum above is all rounding error.
        logs = np.where(k == 0, special.xlog1py(n, -self.p), logs)
        return np.where(k == n, special.xlogy(n, self.p), logs)

    def _compute_lower_tail(self, k: Floats) -> Floats:
        return np.asarray(special.betaincc(k + 1, float(self.trials) - k, self.p), float)

    def _compute_upper_tail(self, k: Floats) -> Floats:
        return np.asarray(special.betainc(k + 1, float(self.trials) - k, self.p), float)

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> NDArray[np.int64]:
        validation.require_samplable(self.trials, "trials")
        return rng.binomial(self.trials, self.p, shape)

    def _get_basis(self) -> Floats:
        return np.array([[1 / math.sqrt(1 + self.variance)]])

    def _compute_unit_errors(self) -> ArrayLike:
        trials = validation.validate_positive(self.trials, "trials")
        return [math.sqrt(self.p * (1 - self.p) / trials)]

    def _compute_exact_intervals(self, n: float, tail: float) -> list[tuple[float, float]]:
        # Clopper and Pearson's interval.
        heads, tails = np.round(np.multiply([self.p, 1 - self.p], n * self.trials))
        low = special.betaincinv(heads, tails + 1, tail) if heads else 0
        return [(low, special.betainccinv(heads + 1, tails, tail) if tails else 1)]
