"""The beta-binomial family."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.base import Discrete, set_fields
from lecture_lib.stats.distributions.binomial import Binomial
from lecture_lib.stats.distributions.inputs import (
    NumericData,
)
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.likelihood import maximize_likelihood
from lecture_lib.stats.distributions.links import LOG
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import (
    Floats,
    log_negative_binomial,
)

# The tails have no closed form, and are summed from a table with one entry for each count.
MAX_TABULATED_TRIALS = 1_000_000


@dataclass(frozen=True)
class BetaBinomial(Discrete):
    """The number of heads in n tosses of a coin whose bias has a Beta(α, β) distribution.

    Parameters
    ----------
    trials : int
        The number of tosses n, at least 1.
    alpha, beta : float
        The shapes α and β, above 0. The counts approach a binomial's as α + β grows.

    Raises
    ------
    DataError
        If a parameter is outside its range.

    Examples
    --------
    >>> BetaBinomial(trials=12, alpha=1, beta=3).mean
    3.0
    """

    trials: int
    alpha: float
    beta: float
    links: ClassVar = {"alpha": LOG, "beta": LOG}
    fixed_parameters = ("trials",)
    limiting_family = Binomial
    _limit_message = (
        "These counts show no overdispersion, so the BetaBinomial likelihood is highest "
        "as `alpha` and `beta` tend to infinity. Fit the Binomial, which is that limit."
    )

    def __post_init__(self) -> None:
        set_fields(self, trials=validation.validate_integer(self.trials, "trials", low=1))
        super().__post_init__()

    @classmethod
    def fit(cls, heads: NumericData, trials: int, counts: NumericData | None = None) -> Self:
        """Fit by numerical maximum likelihood.

        Parameters
        ----------
        heads : array_like
            The number of heads in each observation.
        trials : int
            The number of tosses in each observation.
        counts : array_like, optional
            The frequency of each value.

        Returns
        -------
        Self
            The maximum-likelihood model.

        Raises
        ------
        DataError
            If a value is not one of 0, 1, …, `trials`, the counts vary no more than a binomial's,
            or they are all 0 or `trials`.

        Examples
        --------
        >>> model = BetaBinomial.fit([0, 1, 2, 3, 4], trials=4, counts=[9, 8, 7, 6, 5])
        >>> round(model.alpha, 2), round(model.beta, 2)
        (0.91, 1.22)
        """
        trials = validation.validate_integer(trials, "trials", low=1)
        observations = Observations(heads, counts)
        observations.require_at_most(trials)
        binomial_variance = observations.mean * (1 - observations.mean / trials)
        if trials == 1 or observations.compute_variance() <= binomial_variance:
            raise DataError(cls._limit_message)
        if np.isin(observations.values, [0, float(trials)]).all():
            raise DataError(
                f"Every value is 0 or {trials:,}, so the BetaBinomial likelihood is highest as "
                "`alpha` and `beta` tend to 0. Count each observation as one toss, and fit the "
                "Binomial with `trials=1`."
            )
        data = IntervalData(observations.values, counts=observations.counts)
        return maximize_likelihood(cls._estimate_start(observations, trials=trials), data)

    @property
    def support(self) -> tuple[float, float]:
        """The lower and upper bounds of the values: 0 and n."""
        return 0, float(self.trials)

    @property
    def mean(self) -> float:
        """The mean, nα / (α + β)."""
        return self.trials * (self.alpha / (self.alpha + self.beta))

    @property
    def variance(self) -> float:
        """The variance, np(1 − p) (α + β + n) / (α + β + 1), where p = α / (α + β)."""
        total = self.alpha + self.beta
        return self.mean * (self.beta / total) * ((total + self.trials) / (total + 1))

    @classmethod
    def _estimate_start(cls, observations: Observations, **fixed: Any) -> Self:
        n = fixed["trials"]
        observations.require_at_most(n)
        p = observations.mean / n
        dispersion = observations.compute_variance() / (n * p * (1 - p))
        correlation = min(max(dispersion - 1, 0.01) / max(n - 1, 1), 0.9)  # 1 / (α + β + 1)
        return cls(n, p * (1 / correlation - 1), (1 - p) * (1 / correlation - 1))

    def _log_pmf(self, k: Floats) -> Floats:
        # Negative binomial counts of heads and tails, conditional on a sum of n.
        n, total = float(self.trials), self.alpha + self.beta
        heads = log_negative_binomial(k, n * (self.alpha / total), self.alpha)
        tails = log_negative_binomial(n - k, n * (self.beta / total), self.beta)
        return np.minimum(heads + tails - log_negative_binomial(n, n, total), 0.0)

    def _compute_lower_tail(self, k: Floats) -> Floats:
        return np.interp(k, *_tabulate_tails(self)[:2])

    def _compute_upper_tail(self, k: Floats) -> Floats:
        return np.interp(k + 1, *_tabulate_tails(self)[::2])

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> NDArray[np.int64]:
        validation.require_samplable(self.trials, "trials")
        return np.asarray(rng.binomial(self.trials, rng.beta(self.alpha, self.beta, shape)))

    def _get_basis(self) -> Floats:
        # The first offset changes the log-odds of the mean, the second α + β at a fixed mean.
        p, q = np.divide([self.alpha, self.beta], self.alpha + self.beta)
        step = min(1, math.sqrt(self.variance) / (self.trials * p * q))
        return np.array([[step * q, 1], [-step * p, 1]])


@lru_cache(maxsize=2)
def _tabulate_tails(model: BetaBinomial) -> Floats:
    """Return three rows: k = 0, …, n, then Pr(X ≤ k), then Pr(X ≥ k)."""
    n = model.trials
    if n > MAX_TABULATED_TRIALS:
        raise DataError(
            f"trials is {n:,}, but the BetaBinomial cdf needs it to be at most "
            f"{MAX_TABULATED_TRIALS:,}. Divide the counts by `trials`, and fit a Beta."
        )
    k = np.arange(n + 1.0)
    ratios = (k[:-1] + model.alpha) / (n - k[1:] + model.beta) * (n - k[:-1]) / k[1:]
    pmf = special.softmax(np.append(0, np.log(ratios).cumsum()))
    return np.array([k, np.minimum(pmf.cumsum(), 1), np.minimum(pmf[::-1].cumsum()[::-1], 1)])
