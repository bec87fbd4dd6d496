"""The few numbers that a picture of a fit needs, however many values there are."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, ndtri

from lecture_lib.stats.distributions.base import Continuous
from lecture_lib.stats.distributions.special import Floats
from lecture_lib.stats.verdict.assessment import Assessment
from lecture_lib.stats.verdict.binning import make_equal_edges


@dataclass(frozen=True, eq=False)
class Bars:
    """Observed and expected counts, as `histogram` and `rootogram` return them.

    Attributes
    ----------
    edges : numpy.ndarray
        Bar i runs from edges[i] to edges[i + 1].
    observed, expected : numpy.ndarray
        The count in each bar, in the data and under the model.
    open_ended : bool
        Whether the last bar also holds everything beyond it.

    Examples
    --------
    >>> from lecture_lib import Poisson, assess
    >>> rootogram(assess(Poisson, [0, 1, 2], [5, 3, 2], open_ended=True)).open_ended
    True
    """

    edges: Floats
    observed: Floats
    expected: Floats
    open_ended: bool = False


def qq_points(assessment: Assessment, most: int = 400) -> tuple[Floats, Floats]:
    """Compute the points of a Q-Q plot, thinned in the middle and never at the ends.

    Censored values count towards the ranks but get no point, nor does a value that one overlaps.

    Parameters
    ----------
    assessment : Assessment
        The result of `assess` for a continuous family.
    most : int, default 400
        The maximum number of points.

    Returns
    -------
    model_quantiles, sample_quantiles : numpy.ndarray
        The coordinates of the points.

    Raises
    ------
    TypeError
        If the family is discrete.

    Examples
    --------
    >>> from lecture_lib import Normal, assess
    >>> [points.round(2).tolist() for points in qq_points(assess(Normal, [1, 2, 6]))]
    [[0.91, 3.0, 5.09], [1.0, 2.0, 6.0]]
    """
    model, sample = assessment.model, assessment.sample
    if not isinstance(model, Continuous):
        raise TypeError("A Q-Q plot needs a density. For counts, use rootogram().")
    count = sample.ranks[-1]
    ranks = np.arange(min(count, most), dtype=float)
    if count > most:
        limit = ndtri(0.5 / count)
        ranks = np.unique(np.floor(count * ndtr(np.linspace(limit, -limit, most))))
    values = sample.get_order_statistics(ranks)
    _, upper, counts = sample.censored
    ranks = ranks + _sum_counts_up_to(upper, counts, values)
    has_rank = sample.is_outside_intervals(values)
    return model.quantile((ranks[has_rank] + 0.5) / sample.n), values[has_rank]


def compute_cdf_bounds(assessment: Assessment, most: int = 400) -> tuple[Floats, Floats, Floats]:
    """Compute the bounds that censored data set on their own cumulative distribution.

    Parameters
    ----------
    assessment : Assessment
        The result of `assess`.
    most : int, default 400
        The maximum number of points.

    Returns
    -------
    x, low, high : numpy.ndarray
        From each x to the next, the fractions of the observations that are certainly and
        possibly no larger. The first x is -inf.

    Examples
    --------
    >>> from lecture_lib import Normal, assess
    >>> result = assess(Normal, [0, 1, 3, 4], upper=[2, 1, 3, 4])
    >>> [row[2].item() for row in compute_cdf_bounds(result)]
    [1.0, 0.25, 0.5]
    """
    sample = assessment.sample
    lower, upper, counts = np.hstack(
        [[sample.values, sample.values, sample.counts], sample.censored]
    )
    x = np.unique(np.concatenate([[-np.inf], lower, upper[np.isfinite(upper)]]))
    x = x[np.unique(np.linspace(0, x.size - 1, most).round().astype(int))]
    low, high = (_sum_counts_up_to(ends, counts, x) / sample.n for ends in (upper, lower))
    return x, low, high


def _sum_counts_up_to(ends: Floats, counts: Floats, x: Floats) -> Floats:
    order = np.argsort(ends)
    return np.append(0, np.cumsum(counts[order]))[np.searchsorted(ends[order], x, "right")]


def rootogram(assessment: Assessment, most: int = 50) -> Bars:
    """Compute the bars of a rootogram, with edges at k ± ½.

    Parameters
    ----------
    assessment : Assessment
        The result of `assess` for a discrete family.
    most : int, default 50
        The maximum number of bars. If there are more counts, equal runs of them share a bar.

    Returns
    -------
    Bars
        The edges, and the observed and expected count in each bar.

    Raises
    ------
    TypeError
        If the family is continuous, or a row other than an open last one is censored.

    Examples
    --------
    >>> from lecture_lib import Binomial, assess
    >>> bars = rootogram(assess(Binomial, [0, 1, 2], [3, 2, 3], trials=2))
    >>> bars.observed.tolist(), bars.expected.round(1).tolist()
    ([3.0, 2.0, 3.0], [2.0, 4.0, 2.0])
    """
    model, sample, grid = assessment.model, assessment.sample, assessment.grid
    if isinstance(model, Continuous):
        raise TypeError("A rootogram needs counts. For measurements, use histogram().")
    if assessment.open_from is None:
        _require_uncensored(assessment)
    half_width = 3 * model.variance**0.5
    low = max(0, min(sample.values[0], model.mean - half_width))
    if assessment.open_from is None:
        high = max(sample.values[-1], min(model.mean + half_width, model.support[1]))
        return _make_bars(assessment, make_equal_edges(grid, low, high, most))
    start = assessment.open_from - 0.5
    edges = make_equal_edges(grid, low, start - 0.5, most - 1)
    edges[-1] = start
    bars = _make_bars(assessment, np.append(edges, np.inf))
    return replace(bars, edges=np.append(edges, start + edges[1] - edges[0]), open_ended=True)


def histogram(assessment: Assessment, most: int = 60) -> Bars:
    """Compute equal bars over the data. With rounded values, each holds equally many grid points.

    Parameters
    ----------
    assessment : Assessment
        The result of `assess`.
    most : int, default 60
        The maximum number of bars.

    Returns
    -------
    Bars
        The edges, and the observed and expected count in each bar.

    Raises
    ------
    TypeError
        If the data are censored.

    Examples
    --------
    >>> from lecture_lib import Normal, assess
    >>> bars = histogram(assess(Normal, [1, 2, 2, 3]))
    >>> bars.edges.tolist(), bars.observed.tolist()
    ([0.5, 1.5, 2.5, 3.5], [1.0, 2.0, 1.0])
    """
    if assessment.open_from is not None and assessment.model.is_discrete:
        return rootogram(assessment, most)
    _require_uncensored(assessment)
    low, high = assessment.sample.values[[0, -1]]
    if np.isclose(low, high, rtol=1e-14, atol=0):  # An Exponential fits even equal values.
        low, high = low - abs(low) / 2, high + (abs(high) / 2 or 1)
    bin_count = min(most, max(5, round(3 * assessment.n ** (1 / 3))))
    return _make_bars(assessment, make_equal_edges(assessment.grid, low, high, bin_count))


def _require_uncensored(assessment: Assessment) -> None:
    if assessment.sample.censored.size:
        raise TypeError("Censored values cannot be sorted into bars. Use compute_cdf_bounds().")


def _make_bars(assessment: Assessment, edges: Floats) -> Bars:
    expected = assessment.n * assessment.model.compute_bin_probabilities(edges)
    return Bars(edges, assessment.sample.count_in_bins(edges), expected)
