"""A sample as a sorted frequency table, with its censored observations."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.special import Floats


@dataclass(frozen=True, eq=False)
class SortedSample:
    """The distinct uncensored values in ascending order, and the count of each."""

    values: Floats
    counts: Floats
    censored: Floats = field(default_factory=lambda: np.empty((3, 0)))
    """The rows lower end, upper end and count, with a column for each censored interval, sorted."""

    @classmethod
    def from_intervals(cls, data: IntervalData) -> Self:
        """Sort the rows of `data` and merge equal ones. A censored row may have a count of 0."""
        is_censored = data.lower < data.upper
        is_exact = ~is_censored & (data.counts > 0)
        values, indices = np.unique(data.lower[is_exact], return_inverse=True)
        ends = np.array([data.lower[is_censored], data.upper[is_censored]])
        ends, end_indices = np.unique(ends, axis=1, return_inverse=True)
        censored = np.vstack([ends, np.bincount(end_indices, data.counts[is_censored])])
        return cls(values, np.bincount(indices, data.counts[is_exact]).astype(float), censored)

    def round_intervals_inward(self) -> Self:
        """Return the sample with each censored interval cut down to the counts that it holds."""
        lower, upper, counts = self.censored
        return replace(self, censored=np.array([np.ceil(lower), np.floor(upper), counts]))

    @cached_property
    def ranks(self) -> Floats:
        """ranks[i] uncensored observations lie below values[i]; the last entry is their total."""
        return np.append(0.0, np.cumsum(self.counts))

    @cached_property
    def n(self) -> int:
        """The number of observations, censored ones included."""
        return int(self.ranks[-1] + self.censored[2].sum())

    @cached_property
    def sd(self) -> float:
        """The standard deviation of the uncensored values, with no overflow in their squares."""
        weights = self.counts / self.ranks[-1]
        deviations = self.values - weights @ self.values
        scale = np.abs(deviations).max() or 1.0
        return float(scale * np.sqrt(weights @ (deviations / scale) ** 2))

    @cached_property
    def overlapped_count(self) -> float:
        """The number of observations that lose precision once overlapping intervals are merged."""
        lower, upper, counts = self.censored
        if not lower.size:
            return 0.0
        starts = np.flatnonzero(np.append(True, lower[1:] >= np.maximum.accumulate(upper)[:-1]))
        low, high = lower[starts], np.maximum.reduceat(upper, starts)
        inside = self.ranks[np.searchsorted(self.values, high)]
        inside = inside - self.ranks[np.searchsorted(self.values, low, "right")]
        sizes = np.diff(starts, append=lower.size)
        is_whole = (lower == np.repeat(low, sizes)) & (upper == np.repeat(high, sizes))
        return float(inside.sum() + counts @ ~is_whole)

    def is_outside_intervals(self, points: Floats) -> NDArray[np.bool_]:
        """Test for each point whether it lies strictly inside no censored interval."""
        lower, upper, _ = self.censored
        is_wide = lower < upper
        started = np.searchsorted(lower[is_wide], points)
        return np.asarray(started == np.searchsorted(np.sort(upper[is_wide]), points, "right"))

    def get_order_statistics(self, ranks: ArrayLike) -> Floats:
        """Return the uncensored observations at these zero-based ranks."""
        return self.values[np.searchsorted(self.ranks, np.asarray(ranks, float), "right") - 1]

    def count_near(self, points: Floats, tolerance: Floats | float) -> Floats:
        """Count the uncensored observations within `tolerance` of each point."""
        below = self.ranks[np.searchsorted(self.values, points - tolerance, "left")]
        return self.ranks[np.searchsorted(self.values, points + tolerance, "right")] - below

    def count_on_edges(self, edges: Floats) -> Floats:
        """Count the uncensored observations that lie on each inner edge."""
        return self.count_near(edges[1:-1], _compute_edge_tolerance(edges))

    def count_in_bins(self, edges: Floats) -> Floats:
        """Count the observations in each bin. One on an inner edge counts half on each side.

        No inner edge may lie inside a censored interval.
        """
        inner = edges[1:-1]
        below = self.ranks[np.searchsorted(self.values, inner - _compute_edge_tolerance(edges))]
        below = below + self.count_on_edges(edges) / 2
        lower, _, counts = self.censored
        censored = np.bincount(np.searchsorted(inner, lower, "right"), counts, edges.size - 1)
        return np.asarray(np.diff(below, prepend=0, append=self.ranks[-1]) + censored)


def _compute_edge_tolerance(edges: Floats) -> Floats:
    widths = np.diff(edges)
    return np.asarray(1e-6 * np.nan_to_num(np.minimum(widths[:-1], widths[1:]), posinf=0))
