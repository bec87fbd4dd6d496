"""Pearson's chi-square goodness-of-fit test of a table of counts."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.inputs import NumericData, raise_if_invalid
from lecture_lib.stats.distributions.special import Floats

TOTAL_TOLERANCE = 1e-3
"""The relative error that rounding in a printed table may leave in the expected total."""


@dataclass(frozen=True)
class ChiSquare:
    """The result of `chi_square`.

    Attributes
    ----------
    statistic : float
        Σ (observed − expected)² / expected.
    df : int
        The degrees of freedom.
    p_value : float
        The probability of a statistic at least as large, if the model is true.

    Examples
    --------
    >>> chi_square([50, 50], [50, 50])
    ChiSquare(statistic=0.0, df=1, p_value=1.0)
    """

    statistic: float
    df: int
    p_value: float


def chi_square(observed: NumericData, expected: NumericData, fitted: int = 0) -> ChiSquare:
    """Run Pearson's chi-square test of observed against expected counts.

    The p-value is an approximation that needs about five expected in each cell: `pool` merges
    sparse ones.

    Parameters
    ----------
    observed : array_like
        The count in each cell. The cells must cover every outcome.
    expected : array_like
        The count that the model expects in each cell. Rounded counts are rescaled to the
        observed total.
    fitted : int, default 0
        The number of parameters that were estimated from the data.

    Returns
    -------
    ChiSquare
        The statistic, its cells − 1 − `fitted` degrees of freedom, and the p-value.

    Raises
    ------
    DataError
        If a count is invalid, the lengths or totals differ, or there are too few cells.

    Examples
    --------
    >>> test = chi_square([60, 40], [50, 50])
    >>> test.statistic, test.df, round(test.p_value, 4)
    (4.0, 1, 0.0455)
    """
    counts = validation.validate_counts(observed)
    means = validation.validate_column(expected, "expected count")
    raise_if_invalid(means < 0, means, "expected count", ", which is negative. Correct it.")
    if counts.size != means.size:
        raise DataError(
            f"There are {counts.size} observed and {means.size} expected counts. "
            "Give one of each for every cell."
        )
    total = counts.sum()
    if total == 0:
        raise DataError("The observed counts total zero, so there is nothing to test. Check them.")
    # A difference above √total would by itself add more than 1 to the statistic.
    if abs(means.sum() - total) > min(TOTAL_TOLERANCE * total, np.sqrt(total)):
        raise DataError(
            f"The observed counts total {total:,.10g} but the expected ones {means.sum():,.10g}. "
            "Multiply the unrounded probabilities by the number of observations, and let the "
            "last cell take the whole tail."
        )
    means = means * (total / means.sum())
    fitted = validation.validate_integer(fitted, "fitted")
    if counts.size < fitted + 2:
        raise DataError(
            f"With fitted={fitted}, the test needs at least {fitted + 2} cells, "
            f"but the table has {counts.size}. Use more cells."
        )
    # A cell of probability 0 is ignored while it is empty, and gives ∞ if it is not.
    is_used = (counts > 0) | (means > 0)
    with np.errstate(all="ignore"):
        statistic = float(np.sum((counts - means) ** 2 / means, where=is_used))
    df = max(int(is_used.sum()) - 1 - fitted, 1)
    return ChiSquare(statistic, df, float(special.chdtrc(df, statistic)))


def pool(counts: NumericData, first: int = 0, last: int | None = None) -> Floats:
    """Merge the cells at each end of a table of counts.

    Parameters
    ----------
    counts : array_like
        The observed or expected count in each cell.
    first : int, default 0
        The cells up to this index become one.
    last : int, optional
        The cells from this index on become one. By default, the index of the last cell.

    Returns
    -------
    numpy.ndarray
        The counts of the merged table.

    Raises
    ------
    DataError
        Unless 0 ≤ `first` ≤ `last` < the number of cells.

    Examples
    --------
    >>> pool([1, 2, 30, 40, 3, 1], first=1, last=4).tolist()
    [3.0, 30.0, 40.0, 4.0]
    """
    cells = validation.validate_column(counts, "count")
    first = validation.validate_integer(first, "first")
    last = cells.size - 1 if last is None else validation.validate_integer(last, "last")
    if not first <= last < cells.size:
        raise DataError(
            f"Cannot pool with first = {first} and last = {last}: "
            f"choose 0 ≤ first ≤ last < {cells.size}, the number of cells."
        )
    return np.add.reduceat(cells, [0, *range(first + 1, last + 1)])
