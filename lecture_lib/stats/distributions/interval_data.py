"""Exact, rounded and censored observations as intervals, and their log-likelihood."""

from __future__ import annotations

import copy
import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions.inputs import (
    NumericData,
    coerce_column,
    coerce_floats,
    format_number,
)
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import Floats

if TYPE_CHECKING:
    from lecture_lib.stats.distributions.base import Univariate

# A difference of cdf values that is below this fraction of them is replaced by quadrature.
CANCELLATION_THRESHOLD = 0.01
UNDERFLOW_THRESHOLD = 1e-280
MAX_UNCOMPRESSED_VALUES = 20_000
NODES, WEIGHTS = np.polynomial.legendre.leggauss(3)


class IntervalData:
    """Observations that are each known to lie from `lower` to `upper`, both ends included.

    Parameters
    ----------
    lower, upper : array_like
        The ends of each interval: ±inf for an open end, and equal ends for an exact value.
        If `upper` is None, every value is exact.
    counts : array_like, optional
        The frequency of each interval.
    truncation : tuple of float, optional
        The range outside which a value would not have been recorded at all.

    Raises
    ------
    DataError
        If an end is missing, an interval is empty, or the lengths differ.

    Examples
    --------
    >>> from lecture_lib import Normal
    >>> round(IntervalData([0], [np.inf], counts=[10]).compute_log_likelihood(Normal(0, 1)), 2)
    -6.93
    """

    def __init__(
        self,
        lower: NumericData,
        upper: NumericData | None = None,
        counts: NumericData | None = None,
        *,
        truncation: tuple[float, float] | None = None,
    ) -> None:
        self.truncation = truncation
        if upper is None:
            rows = Observations(lower, counts)
            self.lower = self.upper = rows.listed
        else:
            self.lower, self.upper = _validate_ends(lower, upper)
            rows = Observations(self.lower.clip(0, 0), counts)
        self.size = rows.size
        self.counts = np.ones(self.lower.size) if rows.listed_counts is None else rows.listed_counts

        # Ties are merged, because a fit evaluates the likelihood about a hundred times.
        is_exact, is_observed = self.lower == self.upper, self.counts > 0
        exact, censored = is_observed & is_exact, is_observed & ~is_exact
        self._values, self._value_counts = _merge_ties(self.lower[exact], self.counts[exact])
        pairs = np.column_stack([self.lower[censored], self.upper[censored]]).view(complex).ravel()
        self._intervals, self._interval_counts = _merge_ties(pairs, self.counts[censored])

    def compress_values(self) -> IntervalData:
        """Return a copy whose likelihood merges many exact values into about 5,000 weighted ones.

        Each run of sorted values becomes its median. The runs shrink to single values in the
        tails, and none spans a wide gap, so an estimate moves by about 1% of its standard error.
        """
        if self._values.size <= MAX_UNCOMPRESSED_VALUES:
            return self
        ranks = np.append(0, self._value_counts.cumsum())
        cuts = np.searchsorted(ranks, ranks[-1] * special.ndtr(np.linspace(-6, 6, 6001)))
        after_gaps = np.argpartition(np.diff(self._values), -500)[-500:] + 1
        edges = ranks[np.unique(np.concatenate([[0, self._values.size], cuts, after_gaps]))]
        compressed = copy.copy(self)
        compressed._values = self._values[np.searchsorted(ranks, (edges[:-1] + edges[1:]) / 2) - 1]
        compressed._value_counts = np.diff(edges)
        return compressed

    def is_exact(self, is_discrete: bool) -> bool:
        """Test whether nothing is truncated and each interval holds one possible value."""
        is_single = is_discrete & (np.ceil(self._intervals.real) == np.floor(self._intervals.imag))
        return self.truncation is None and bool(is_single.all())

    @np.errstate(all="ignore")
    def compute_log_likelihood(self, model: Univariate) -> float:
        """Sum ln pdf or ln pmf over the exact values, and ln Pr over the intervals."""
        total = 0.0
        if self._values.size:
            total += np.einsum("i,i", model._log_density(self._values), self._value_counts)
        if self._intervals.size:
            logs = _log_interval_probability(model, self._intervals.real, self._intervals.imag)
            total += np.einsum("i,i", logs, self._interval_counts)
        if self.truncation is not None:
            low, high = np.array(self.truncation, float)[:, None]
            total -= self.size * _log_interval_probability(model, low, high)[0]
        return -math.inf if math.isnan(total) else float(total)


def raise_if_invalid_interval(
    is_invalid: NDArray[np.bool_], lower: Floats, upper: Floats, reason: str
) -> None:
    """Raise a DataError about the first invalid interval, if there is one."""
    if is_invalid.any():
        index = int(is_invalid.argmax())
        ends = f"{format_number(lower[index])} to {format_number(upper[index])}"
        raise DataError(f"Interval {index + 1} is {ends}, {reason}")


def _validate_ends(lower: NumericData, upper: NumericData) -> tuple[Floats, Floats]:
    advice = "For an open end, give -np.inf in `lower` or np.inf in `upper`."
    low, high = (
        coerce_floats(coerce_column(ends, name), name, allow_infinite=True, missing_advice=advice)
        for ends, name in [(lower, "lower end"), (upper, "upper end")]
    )
    if low.size != high.size:
        raise DataError(
            f"The lengths differ: {low.size:,} for `lower` and {high.size:,} for `upper`. "
            "Give both ends of every interval."
        )
    is_empty = (low > high) | (low == np.inf) | (high == -np.inf)
    raise_if_invalid_interval(is_empty, low, high, "which is empty. Check the order of its ends.")
    return low, high


def _merge_ties(keys: NDArray[np.inexact], counts: Floats) -> tuple[Floats, Floats]:
    """Return the distinct keys and the total count of each."""
    if (counts == 1).all():  # Several times faster, because it needs no argsort.
        distinct, totals = np.unique(keys, return_counts=True)
        return np.asarray(distinct), totals.astype(float)
    distinct, inverse = np.unique(keys, return_inverse=True)
    return np.asarray(distinct), np.bincount(inverse, counts).astype(float)


def _log_interval_probability(model: Univariate, lower: Floats, upper: Floats) -> Floats:
    """Return ln Pr(lower ≤ X ≤ upper), even for very narrow and very distant intervals."""
    if model.is_discrete:
        lower, upper = np.ceil(lower), np.floor(upper)
    edges = np.array([lower - model.is_discrete, upper])
    below, above = model._cdf(edges), model._sf(edges)
    is_left = below[1] < above[0]
    probability = np.where(is_left, below[1] - below[0], above[0] - above[1])
    logs = np.log(probability)

    is_narrow = probability < CANCELLATION_THRESHOLD * np.minimum(below[1], above[0])
    if not model.is_discrete and is_narrow.any():
        radius = (upper - lower)[is_narrow] / 2
        at_nodes = model._log_density(lower[is_narrow] + np.outer(1 + NODES, radius))
        integral = at_nodes[1] + np.log(radius * (WEIGHTS @ np.exp(at_nodes - at_nodes[1])))
        logs[is_narrow] = np.where(np.ptp(at_nodes, axis=0) < 0.1, integral, logs[is_narrow])

    is_far = probability < UNDERFLOW_THRESHOLD
    if is_far.any():
        logs[is_far] = _log_far_tail(model, lower[is_far], upper[is_far], is_left[is_far])
    return np.asarray(logs)


def _log_far_tail(
    model: Univariate, lower: Floats, upper: Floats, is_left: NDArray[np.bool_]
) -> Floats:
    """Integrate a density that has underflowed, by extending its logarithm as a straight line."""
    near_end, direction = np.where(is_left, upper, lower), np.where(is_left, -1, 1)
    step: Floats | int = 1
    if not model.is_discrete:
        anchors = np.array([*model.support, model.quantile(0.5)])  # type: ignore[attr-defined]
        step = 1e-4 * np.abs(near_end - anchors[:, None]).min(axis=0)
    log_density = model._log_density(near_end)
    slope = model._log_density(near_end + direction * step) - log_density
    step_count = (upper - lower + model.is_discrete) / step
    per_step = np.expm1(slope) if model.is_discrete else slope
    logs = log_density + np.log(step * np.expm1(slope * step_count) / per_step)
    return np.where(np.isnan(logs), -np.inf, logs)
