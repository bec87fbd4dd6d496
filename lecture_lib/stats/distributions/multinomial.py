"""The multinomial family."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.base import set_fields
from lecture_lib.stats.distributions.inputs import NumericData, coerce_argument
from lecture_lib.stats.distributions.observations import sum_row_logs
from lecture_lib.stats.distributions.special import (
    Floats,
    is_count,
    log_poisson,
)


@dataclass(frozen=True, init=False)
class Multinomial:
    """The counts of each face in n rolls of a die: Pr(n₁, …, nₖ) = n! Π pⱼ^nⱼ / nⱼ!.

    Parameters
    ----------
    p : array_like
        The probability of each category.

    Raises
    ------
    DataError
        If an entry of `p` is not a probability, or they do not sum to 1 within 10⁻⁶.

    Examples
    --------
    >>> Multinomial([0.25, 0.75])
    Multinomial(p=(0.25, 0.75))
    """

    p: tuple[float, ...]

    def __init__(self, p: NumericData) -> None:
        set_fields(self, p=validation.validate_probability_vector(p, "probability"))

    @classmethod
    def fit(cls, counts: NumericData, smoothing: float = 0) -> Self:
        """Fit pⱼ = (nⱼ + s) / (n + ks), for k categories.

        Parameters
        ----------
        counts : array_like
            The count nⱼ of each category.
        smoothing : float, default 0
            The pseudo-count s. 0 gives maximum likelihood, and 1 gives Laplace's rule.

        Returns
        -------
        Self
            The fitted model.

        Raises
        ------
        DataError
            If a count is not one of 0, 1, 2, …, or the counts and the smoothing are all 0.

        Examples
        --------
        >>> Multinomial.fit([1, 2, 0, 1])
        Multinomial(p=(0.25, 0.5, 0.0, 0.25))
        >>> Multinomial.fit([1, 2, 0, 1], smoothing=1)
        Multinomial(p=(0.25, 0.375, 0.125, 0.25))
        """
        smoothed = validation.validate_counts(counts) + validation.validate_number(
            smoothing, "smoothing", low=0
        )
        if smoothed.size == 0:
            raise DataError("There are no observations. Give one count for each category.")
        if not smoothed.any():
            raise DataError(
                "The counts total zero, so there is nothing to estimate from. "
                "Give at least one observation, or a smoothing above 0."
            )
        # A power of two scales exactly, and keeps the total from overflowing.
        smoothed = np.ldexp(smoothed, -np.frexp(smoothed.max())[1])
        return cls(smoothed / smoothed.sum())

    @np.errstate(all="ignore")
    def log_pmf(self, counts: ArrayLike) -> Floats:
        """Evaluate the natural logarithm of the probability mass function.

        Parameters
        ----------
        counts : array_like
            One row of counts, or a table of rows. The number of rolls is the total of the row.

        Returns
        -------
        float or ndarray
            One log-probability for each row.

        Raises
        ------
        DataError
            If an entry is missing or is not a number, or a row has the wrong length.

        Examples
        --------
        >>> print(Multinomial([0.5, 0.5]).log_pmf([1, 1]).round(3))
        -0.693
        """
        k = coerce_argument(counts)
        validation.require_width(k, len(self.p))
        n = k.sum(axis=-1)
        # Poisson counts, conditional on a sum of n.
        logs = log_poisson(k, n[..., None], self._normalized_p).sum(axis=-1) - log_poisson(n, n)
        is_possible = is_count(k).all(axis=-1) | np.isnan(k).any(axis=-1)
        return np.where(is_possible, np.minimum(logs, 0.0), -np.inf)[()]

    def pmf(self, counts: ArrayLike) -> Floats:
        """Evaluate the probability mass function.

        Parameters
        ----------
        counts : array_like
            One row of counts, or a table of rows. The number of rolls is the total of the row.

        Returns
        -------
        float or ndarray
            One probability for each row.

        Raises
        ------
        DataError
            If an entry is missing or is not a number, or a row has the wrong length.

        Examples
        --------
        >>> Multinomial([0.5, 0.5]).pmf([[1, 1], [2, 0]]).round(3).tolist()
        [0.5, 0.25]
        """
        return np.exp(self.log_pmf(counts))

    def log_likelihood(self, data: NumericData, counts: NumericData | None = None) -> float:
        """Sum the log-probability over the rows, the multinomial coefficient included.

        Parameters
        ----------
        data : array_like
            One row of counts, or a table of rows. The number of rolls is the total of the row.
        counts : array_like, optional
            The frequency of each row.

        Returns
        -------
        float
            The sum, constants included. It is −∞ if a row is impossible.

        Raises
        ------
        DataError
            If an entry is missing or is not a number, or a row has the wrong length.

        Examples
        --------
        >>> round(Multinomial([0.5, 0.5]).log_likelihood([[1, 1], [2, 0]]), 3)
        -2.079
        """
        return sum_row_logs(self.log_pmf(validation.validate_table(data, "count")), counts)

    def sample(
        self, size: int | tuple[int, ...], rng: np.random.Generator, trials: int
    ) -> NDArray[np.int64]:
        """Draw independent rows of counts.

        Parameters
        ----------
        size : int or tuple of int
            The number of rows, or the shape of the result without its last axis.
        rng : numpy.random.Generator
            The source of randomness, such as ``np.random.default_rng(0)``.
        trials : int
            The number of rolls in each row.

        Returns
        -------
        ndarray
            The rows, each of which sums to `trials`.

        Raises
        ------
        DataError
            If `size`, `rng` or `trials` is invalid.

        Examples
        --------
        >>> Multinomial([0.5, 0.5]).sample(2, np.random.default_rng(0), 9).sum(axis=1).tolist()
        [9, 9]
        """
        shape = validation.validate_sample_arguments(size, rng)
        trials = validation.validate_integer(trials, "trials")
        validation.require_samplable(trials, "trials")
        return rng.multinomial(trials, self._normalized_p, shape)

    @property
    def _normalized_p(self) -> Floats:
        return np.asarray(np.divide(self.p, sum(self.p)))
