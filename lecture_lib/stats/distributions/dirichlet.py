"""The Dirichlet family."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.base import set_fields
from lecture_lib.stats.distributions.inputs import (
    NumericData,
    coerce_argument,
    raise_if_invalid,
)
from lecture_lib.stats.distributions.observations import Observations, sum_row_logs
from lecture_lib.stats.distributions.solve import find_positive_root
from lecture_lib.stats.distributions.special import (
    Floats,
    compute_digamma_remainder,
    log_gamma_pdf,
    solve_digamma,
)


@dataclass(frozen=True, init=False)
class Dirichlet:
    """Proportions that sum to 1, with density Γ(A) Π xⱼ^(αⱼ − 1) / Γ(αⱼ), where A = Σ αⱼ.

    Parameters
    ----------
    alpha : array_like
        The concentrations αⱼ: two or more numbers above 0.

    Raises
    ------
    DataError
        If `alpha` is too short, or an entry is not above 0.

    Examples
    --------
    >>> Dirichlet([1, 1, 2]).mean
    (0.25, 0.25, 0.5)
    """

    alpha: tuple[float, ...]

    def __init__(self, alpha: NumericData) -> None:
        values = validation.validate_column(alpha, "alpha")
        raise_if_invalid(values <= 0, values, "alpha", ", but must be above 0.")
        if values.size < 2:
            raise DataError(f"alpha needs two or more entries, but it has {values.size}.")
        set_fields(self, alpha=tuple(values.tolist()))

    @classmethod
    def fit(cls, rows: NumericData) -> Self:
        """Fit by maximum likelihood: ψ(αⱼ) − ψ(A) = mean of ln xⱼ, for every part j.

        Parameters
        ----------
        rows : array_like
            A table with one row for each observation. The parts of a row are above 0 and sum to 1.

        Returns
        -------
        Self
            The maximum-likelihood model.

        Raises
        ------
        DataError
            If a part is not above 0, a row does not sum to 1 within 10⁻⁶, or all rows are equal.

        Examples
        --------
        >>> model = Dirichlet.fit([[0.2, 0.5, 0.3], [0.1, 0.6, 0.3], [0.4, 0.4, 0.2]])
        >>> [round(a, 2) for a in model.alpha]
        [4.88, 11.33, 6.25]
        """
        parts = _split_parts(rows)
        log_ratios = [part.compute_log_mean_ratio(part.values, part.mean) for part in parts]
        saturated = [part.compute_saturated_fraction(math.ulp(0)) for part in parts]
        return cls(solve_concentrations([part.mean for part in parts], log_ratios, saturated))

    @classmethod
    def fit_moments(cls, rows: NumericData) -> Self:
        """Fit by the method of moments.

        Parameters
        ----------
        rows : array_like
            A table with one row for each observation. The parts of a row are above 0 and sum to 1.

        Returns
        -------
        Self
            The model that matches each part's mean, and the sum of their variances.

        Raises
        ------
        DataError
            If a part is not above 0, a row does not sum to 1 within 10⁻⁶, or all rows are equal.

        Examples
        --------
        >>> [round(a, 2) for a in Dirichlet.fit_moments([[0.25, 0.75], [0.75, 0.25]]).alpha]
        [1.5, 1.5]
        """
        parts = _split_parts(rows)
        x = np.array([part.values for part in parts])
        # Σ mⱼ(1 − mⱼ) / Σ varⱼ − 1 = E Σ xⱼ(1 − xⱼ) / Σ varⱼ, and the sum is over pairs of parts.
        cross_moment = 2 * float(np.sum(x[1:] * x.cumsum(axis=0)[:-1])) / parts[0].size
        unit = math.sqrt(cross_moment)
        total = 1 / sum(part.compute_variance(unit) for part in parts)
        return cls([validation.require_representable(total * part.mean, "alpha") for part in parts])

    @property
    def mean(self) -> tuple[float, ...]:
        """The mean of each part, αⱼ / A."""
        total = sum(self.alpha)
        return tuple(a / total for a in self.alpha)

    @np.errstate(all="ignore")
    def log_pdf(self, rows: ArrayLike) -> Floats:
        """Evaluate the natural logarithm of the density.

        Parameters
        ----------
        rows : array_like
            One row of proportions, or a table of rows.

        Returns
        -------
        float or ndarray
            One log-density for each row: −∞ unless its parts are at least 0 and sum to 1.

        Raises
        ------
        DataError
            If an entry is missing or is not a number, or a row has the wrong length.

        Examples
        --------
        >>> print(Dirichlet([1, 1, 1]).log_pdf([0.2, 0.3, 0.5]).round(3))
        0.693
        """
        x, alpha = coerce_argument(rows), np.array(self.alpha)
        validation.require_width(x, alpha.size)
        total = x.sum(axis=-1)
        terms = log_gamma_pdf(alpha, alpha.sum(), x / total[..., None])
        logs = terms.sum(axis=-1) - log_gamma_pdf(alpha.sum(), alpha.sum(), 1.0)
        is_outside = ((x < 0) | (terms == -np.inf)).any(axis=-1)
        return np.where(is_outside | (np.abs(total - 1) > validation.SUM_TOLERANCE), -np.inf, logs)[
            ()
        ]

    @np.errstate(all="ignore")
    def pdf(self, rows: ArrayLike) -> Floats:
        """Evaluate the probability density function.

        Parameters
        ----------
        rows : array_like
            One row of proportions, or a table of rows.

        Returns
        -------
        float or ndarray
            One density for each row: 0 unless its parts are at least 0 and sum to 1.

        Raises
        ------
        DataError
            If an entry is missing or is not a number, or a row has the wrong length.

        Examples
        --------
        >>> print(Dirichlet([1, 1, 1]).pdf([0.2, 0.3, 0.5]).round(3))
        2.0
        """
        return np.exp(self.log_pdf(rows))

    def log_likelihood(self, data: NumericData, counts: NumericData | None = None) -> float:
        """Sum the log-density over the rows.

        Parameters
        ----------
        data : array_like
            One row of proportions, or a table of rows.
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
        >>> round(Dirichlet([1, 1, 1]).log_likelihood([0.2, 0.3, 0.5], counts=[10]), 2)
        6.93
        """
        return sum_row_logs(self.log_pdf(validation.validate_table(data, "part")), counts)

    def sample(self, size: int | tuple[int, ...], rng: np.random.Generator) -> Floats:
        """Draw independent rows of proportions.

        Parameters
        ----------
        size : int or tuple of int
            The number of rows, or the shape of the result without its last axis.
        rng : numpy.random.Generator
            The source of randomness, such as ``np.random.default_rng(0)``.

        Returns
        -------
        ndarray
            The rows. A part that underflows becomes the smallest float, never 0.

        Raises
        ------
        DataError
            If `size` or `rng` is invalid.

        Examples
        --------
        >>> Dirichlet([1, 2, 3]).sample(5, np.random.default_rng(0)).shape
        (5, 3)
        """
        shape, alpha = validation.validate_sample_arguments(size, rng), np.array(self.alpha)
        if alpha.max() >= 0.1:
            return np.maximum(rng.dirichlet(alpha, shape), math.ulp(0))
        # Here NumPy switches to stick-breaking, which rounds parts below 1e-16 to 0. Normalize
        # Gamma variables in log space instead: Gamma(a) = Gamma(a + 1) × Uniform^(1/a).
        shape = (*shape, alpha.size)
        logs = np.log(rng.standard_gamma(alpha + 1, shape)) - rng.exponential(size=shape) / alpha
        return np.asarray(np.maximum(special.softmax(logs, axis=-1), math.ulp(0)))


@np.errstate(all="ignore")
def solve_concentrations(
    means: list[float], log_ratios: list[float], saturated: list[float]
) -> Floats:
    """Solve the likelihood equations for α.

    The arguments give each part's mean, ln(mean of x) − mean of ln x, and saturated fraction.
    For a trial total A, each equation gives its αⱼ. The solution is the A that they sum to.
    """
    m, s, censored = np.array([means, log_ratios, saturated])
    mean_logs = np.log(m) - s

    def solve_alpha(total: float) -> Floats:
        return solve_digamma(special.digamma(total) + mean_logs, censored)

    def compute_residual(total: float) -> float:
        # Σ αⱼ − A, from ln(αⱼ / A mⱼ) in a form that does not cancel however large A is.
        a, proportional = solve_alpha(total), total * m
        logs = compute_digamma_remainder(a) - compute_digamma_remainder(total) - s - censored / a
        return float(np.where(logs > 1, a - proportional, proportional * np.expm1(logs)).sum())

    return solve_alpha(find_positive_root(compute_residual, float((m.size - 1) / (2 * m @ s))))


def _split_parts(rows: NumericData) -> list[Observations]:
    """Validate a table of proportions for a Dirichlet fit, and return its columns."""
    x = validation.validate_table(rows, "part")
    if x.shape[1] < 2:
        raise DataError("Each row has one part. Give two or more, or fit a Beta to single shares.")
    raise_if_invalid(
        x < 0, x, "part", ", which is negative. Every part must be above 0: correct it."
    )
    raise_if_invalid(
        x == 0,
        x,
        "part",
        ", and with an exact 0 there is no best fit. Every part must be above 0: "
        "give more digits, or merge this part with another.",
    )
    with np.errstate(over="ignore"):
        sums = x.sum(axis=1)
    invalid_rows = np.flatnonzero(np.abs(sums - 1) > validation.SUM_TOLERANCE)
    if invalid_rows.size:
        total = sums[invalid_rows[0]]
        advice = "These look like percentages:" if 98 < total < 102 else "If no part is left out,"
        raise DataError(
            f"Row {invalid_rows[0] + 1} sums to {total:.10g}, not 1 "
            f"({invalid_rows.size:,} of {len(x):,} rows are off). "
            f"{advice} divide each row by its sum."
        )
    if len(x) == 1:
        raise DataError("There is only one row, which says nothing about spread. Give two or more.")
    parts = [Observations(column) for column in np.ascontiguousarray(x.T / sums)]
    if all(part.is_constant for part in parts):
        raise DataError(
            "All rows are equal, at least up to rounding, so the likelihood grows without limit "
            "as the spread shrinks. Give at least two different rows."
        )
    return parts
