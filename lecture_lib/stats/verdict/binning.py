"""Bins whose counts rounding and censoring cannot disturb, and the fit of a model to them."""

import numpy as np
from scipy.special import ndtr, ndtri

from lecture_lib.stats.distributions.base import Continuous, Univariate
from lecture_lib.stats.distributions.special import Floats
from lecture_lib.stats.verdict.rounding import RoundingGrid
from lecture_lib.stats.verdict.sample import SortedSample

MIN_EXPECTED_COUNT = 0.5
"""The number of observations that the model must expect on either side of an edge."""


def get_outer_edges(model: Univariate) -> tuple[float, float]:
    """Return the ends of the support, in which a count k occupies k ± ½."""
    low, high = model.support
    return (low, high) if isinstance(model, Continuous) else (low - 0.5, high + 0.5)


def compute_probabilities(model: Univariate, edges: Floats) -> Floats:
    """Return each bin's probability given that X lies between the outer edges; never exactly 0."""
    probabilities = np.maximum(model.compute_bin_probabilities(edges), 1e-200)
    return np.asarray(probabilities / probabilities.sum())


def choose_inner_edges(
    model: Univariate, sample: SortedSample, grid: RoundingGrid | None, bounds: tuple[float, float]
) -> Floats:
    """Return about 64 edges strictly within `bounds`. None divides a censored interval."""
    inner = _space_edges(model)
    lower, upper, _ = sample.censored
    if grid is None:
        ends = np.append(lower, upper)
    else:
        inner = grid.snap_edges(inner, sample)
        ends = np.append(lower - grid.finest_step, upper)
        ends = grid.snap_edges(ends[np.isfinite(ends)], sample)
    if sample.values.size > 1 and (grid is None or not grid.is_known):
        inner = _center_between_ties(inner, sample, grid)
    if ends.size <= 100:
        inner = np.append(inner, ends)
    tolerance = 0 if grid is None else 1e-6 * grid.finest_step
    inner = np.unique(inner[(bounds[0] + tolerance < inner) & (inner < bounds[1] - tolerance)])
    inner = inner[np.diff(inner, prepend=-np.inf) > tolerance]
    return np.asarray(inner[sample.is_outside_intervals(inner)])


def pool_tails(model: Univariate, edges: Floats, n: int) -> Floats:
    """Drop the inner edges that lie further out than n observations are likely to reach."""
    below = n * np.cumsum(compute_probabilities(model, edges))[:-1]
    is_kept = np.minimum(below, n - below) >= MIN_EXPECTED_COUNT
    return np.concatenate([edges[:1], edges[1:-1][is_kept], edges[-1:]])


def make_equal_edges(grid: RoundingGrid | None, low: float, high: float, bin_count: int) -> Floats:
    """Return the edges of at most `bin_count` equal bins, each with equally many grid points."""
    if grid is None:
        return np.linspace(low, high, bin_count + 1)
    first, last = np.round((np.array([low, high]) - grid.origin) / grid.step)
    stride = np.ceil((last - first + 1) / bin_count)
    indices = first - 1 + stride * np.arange(np.ceil((last - first + 1) / stride) + 1)
    return grid.get_upper_edge(grid.origin + grid.step * indices)


def _space_edges(model: Univariate) -> Floats:
    """Return points whose normal scores under `model` are about an eighth apart."""
    if isinstance(model, Continuous):
        return model.quantile(ndtr(np.linspace(-4, 4, 65)))
    reach = 5 * model.variance**0.5 + 5
    linear = model.mean + reach * np.linspace(-1, 1, 99)
    geometric = np.geomspace(1, model.mean + 4 * reach, 99) - 1
    counts = np.unique(np.round(np.append(linear, geometric)))
    scores = ndtri(np.clip(model.cdf(counts), 1e-7, 1 - 1e-7))
    return np.asarray(counts[np.unique(np.round(8 * scores), return_index=True)[1]])


def _center_between_ties(edges: Floats, sample: SortedSample, grid: RoundingGrid | None) -> Floats:
    """Move an edge midway between its neighbours where both are tied and a small gap parts them.

    This follows rounding that has no single step, such as to three significant figures.
    """
    above = np.searchsorted(sample.values, edges).clip(1, sample.values.size - 1)
    left, right = sample.values[above - 1], sample.values[above]
    is_tied = np.minimum(sample.counts[above - 1], sample.counts[above]) >= 3
    is_gap = (right - left > (0 if grid is None else 1.5 * grid.step)) & (right - left < sample.sd)
    is_between = (left <= edges) & (edges <= right)
    return np.where(is_tied & is_gap & is_between, (left + right) / 2, edges)


def compute_scores(model: Univariate, edges: Floats) -> Floats:
    """Return ∂ log(probability) / ∂ offset: a row for each bin, a column for each estimate."""

    def compute_log_probabilities(offsets: Floats) -> Floats:
        return np.log(compute_probabilities(model.perturb_parameters(offsets), edges))

    return np.column_stack(
        [
            (compute_log_probabilities(offsets) - compute_log_probabilities(-offsets)) / 0.002
            for offsets in 0.001 * np.eye(len(model.estimates))
        ]
    )


def fit_to_bins(model: Univariate, edges: Floats, observed: Floats) -> Univariate:
    """Maximise the likelihood of the `observed` bin counts by Fisher scoring, from `model`."""
    n, probabilities = observed.sum(), compute_probabilities(model, edges)
    for _ in range(30):
        scores = compute_scores(model, edges)
        gradient = observed @ scores / n
        step = np.linalg.lstsq(scores.T * probabilities @ scores, gradient)[0]
        if n * (gradient @ step) < 0.001:
            break
        for length in 0.5 ** np.arange(8) / max(1, np.abs(step).max()):
            candidate = model.perturb_parameters(length * step)
            candidate_probabilities = compute_probabilities(candidate, edges)
            if observed @ np.log(candidate_probabilities / probabilities) > 0:
                model, probabilities = candidate, candidate_probabilities
                break
        else:
            break
    return model
