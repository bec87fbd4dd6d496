"""The goodness-of-fit test: Anderson–Darling on bins, joined with a test of the extreme values."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lecture_lib.stats.distributions.base import Continuous, Univariate
from lecture_lib.stats.distributions.special import Floats
from lecture_lib.stats.verdict import binning
from lecture_lib.stats.verdict.anderson_darling import compute_anderson_darling_p_value
from lecture_lib.stats.verdict.rounding import RoundingGrid
from lecture_lib.stats.verdict.sample import SortedSample

Outcome = Literal["consistent", "rejected", "too few", "not tested"]
RoundingRule = Literal["nearest", "truncated", "up", "down"]

SIGNIFICANCE_LEVEL = 0.05
MIN_SAMPLE_SIZE = 20
OUTLIER_FRACTION = 0.1
"""The fraction of the significance level that goes to the extreme values, not to the shape."""


@dataclass(frozen=True, eq=False)
class Recording:
    """A hypothesis about how the values were recorded."""

    rule: RoundingRule
    """With "truncated", values that rounded onto a bound of the support were left out. With
    "nearest" they were recorded as the nearest grid point inside it."""
    sample: SortedSample
    """Each value is the centre of the interval that it stands for."""
    grid: RoundingGrid | None
    bounds: tuple[float, float]
    """The outer edges of the bins."""
    inner_bounds: tuple[float, float]
    """The range of the inner edges."""


@dataclass(frozen=True, eq=False)
class FitTestResult:
    """The result of the goodness-of-fit test under one recording."""

    recording: Recording
    model: Univariate
    """The fit to the bins, which allows for rounding."""
    p_value: float | None = None
    edges: Floats | None = None
    """The bins, if the test of shape rejects."""
    outlier_index: int | None = None
    """0 or -1, if the smallest or the largest value is too extreme for the model."""
    required_rules: tuple[RoundingRule, ...] = ()
    """The rules under which the model passes, if it fails under rounding to nearest."""

    @property
    def outcome(self) -> Outcome:
        """The decision at the 5% level."""
        if self.p_value is None:
            return "too few" if is_testable(self.recording.sample) else "not tested"
        return "rejected" if self.p_value < SIGNIFICANCE_LEVEL else "consistent"


def is_testable(sample: SortedSample) -> bool:
    """Test whether bins that divide no censored interval leave most observations apart."""
    return sample.overlapped_count <= sample.n / 2


def list_recordings(
    model: Univariate, sample: SortedSample, grid: RoundingGrid | None
) -> list[Recording]:
    """List the ways in which the values may have been recorded, rounding to nearest first.

    There are several only if the model expects values that round onto a bound of its support.
    """
    low, high = bounds = binning.get_outer_edges(model)
    if grid is None or not isinstance(model, Continuous) or sample.censored.size:
        return [Recording("nearest", sample, grid, bounds, bounds)]
    step, (smallest, largest) = grid.finest_step, sample.values[[0, -1]]
    # The range that remains once the values that round onto or past a bound are removed.
    inside = np.array(bounds) + step * np.array([1e-6 - 0.5, -1e-6 - 0.5])
    first, last = RoundingGrid(grid.origin, step).get_upper_edge(inside)
    first, last = (first if first > low + 1e-6 * step else low), min(last, high)
    is_truncated = first < smallest and largest < last
    inner_bounds = (first, last) if is_truncated else bounds
    recordings = [Recording("nearest", sample, grid, bounds, inner_bounds)]
    if sample.n * (model.cdf(first) + model.sf(last)) < 1:
        return recordings
    if is_truncated:
        recordings.append(Recording("truncated", sample, grid, inner_bounds, inner_bounds))
    if np.isinf(high) and np.isclose(first - low, step / 2, atol=0):
        offset = -step / 2 if is_truncated else step / 2
        shifted = replace(sample, values=sample.values + offset)
        rule: RoundingRule = "up" if is_truncated else "down"
        recordings.append(Recording(rule, shifted, grid.shift_origin(offset), bounds, bounds))
    return recordings


def run_fit_test(model: Univariate, recording: Recording) -> FitTestResult:
    """Test the goodness of fit of the family of `model`, which is its fit to the sample."""
    sample = recording.sample
    if sample.n < MIN_SAMPLE_SIZE or model.is_degenerate or not is_testable(sample):
        return FitTestResult(recording, model)
    inner = binning.choose_inner_edges(model, sample, recording.grid, recording.inner_bounds)
    edges = binning.pool_tails(
        model, np.insert(np.array(recording.bounds, float), 1, inner), sample.n
    )
    observed = sample.count_in_bins(edges)
    if _has_degree_of_freedom(model, edges):
        model = binning.fit_to_bins(model, edges, observed)
    index, outlier_p_value = _test_extreme_values(model, recording)
    outlier_index = index if outlier_p_value < SIGNIFICANCE_LEVEL else None
    if not _has_degree_of_freedom(model, binning.pool_tails(model, edges, sample.n)):
        p_value = None if outlier_index is None else outlier_p_value
        return FitTestResult(recording, model, p_value, None, outlier_index)

    probabilities = binning.compute_probabilities(model, edges)
    shape_p_value = compute_anderson_darling_p_value(
        observed, probabilities, binning.compute_scores(model, edges), sample.count_on_edges(edges)
    )
    shape_p_value = _adjust_p_value(shape_p_value, 1 - OUTLIER_FRACTION)
    rejected_edges = edges if shape_p_value < SIGNIFICANCE_LEVEL else None
    p_value = min(shape_p_value, outlier_p_value)
    return FitTestResult(recording, model, p_value, rejected_edges, outlier_index)


def run_fit_tests(model: Univariate, recordings: list[Recording]) -> FitTestResult:
    """Return the result for the first recording, unless another overturns its rejection."""
    first = run_fit_test(model, recordings[0])
    if first.outcome != "rejected" or not recordings[1:]:
        return first
    others = [run_fit_test(model, recording) for recording in recordings[1:]]
    best = max(others, key=lambda result: result.p_value or 0)
    # Taking the largest p-value outright would put the rejection rate far below the level.
    if (best.p_value or 0) <= 2.5 * (first.p_value or 0):
        return first
    rules = [result.recording.rule for result in others if result.outcome == "consistent"]
    return replace(best, required_rules=tuple(rules))


def _has_degree_of_freedom(model: Univariate, edges: Floats) -> bool:
    return edges.size - 2 > len(model.estimates)


def _adjust_p_value(p_value: float, fraction: float) -> float:
    """Apply Šidák's adjustment for a test that gets this `fraction` of the level."""
    return 1.0 if p_value >= 1 else abs(float(np.expm1(np.log1p(-p_value) / fraction)))


def _test_extreme_values(model: Univariate, recording: Recording) -> tuple[int, float]:
    """Return the index of the less likely end, and the p-value that n draws reach as far out."""
    sample, grid, (low, high) = recording.sample, recording.grid, recording.bounds
    if not sample.values.size:
        return 0, 1.0
    ends = sample.values[[0, -1]]
    limits = ends if grid is None else grid.get_upper_edge(ends - [0, grid.step])
    lower_tail, upper_tail = (
        binning.compute_probabilities(model, np.array([low, np.clip(limit, low, high), high]))
        for limit in limits
    )
    p_values = 2 * sample.n * np.array([lower_tail[0], upper_tail[1]])
    index = np.argmin(p_values)
    # One outlier can move the fit so far that both ends are extreme.
    if p_values.max() < SIGNIFICANCE_LEVEL * OUTLIER_FRACTION:
        index = np.argmax(np.abs(ends - sample.get_order_statistics(sample.ranks[-1] // 2)))
    return -int(index), _adjust_p_value(p_values.min(), OUTLIER_FRACTION)
