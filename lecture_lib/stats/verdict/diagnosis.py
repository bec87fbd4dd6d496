"""How the data depart from a rejected model. Each departure needs its own evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import ndtri

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions.base import Continuous, Univariate
from lecture_lib.stats.distributions.special import Floats
from lecture_lib.stats.verdict import binning
from lecture_lib.stats.verdict.anderson_darling import orthonormalize_columns
from lecture_lib.stats.verdict.goodness_of_fit import (
    FitTestResult,
    Recording,
    list_recordings,
    run_fit_tests,
)
from lecture_lib.stats.verdict.sample import SortedSample

Departure = Literal[
    "two values",
    "multimodal",
    "overdispersed",
    "underdispersed",
    "right skew",
    "left skew",
    "heavy tails",
    "light tails",
]

MAX_OUTLIER_COUNT = 3
MIN_Z_SCORE = 2.0


@dataclass(frozen=True)
class Diagnosis:
    """The departures that the data show."""

    departures: tuple[Departure, ...] = ()
    outliers: tuple[float, ...] = ()
    worst_range: tuple[float, float, float, float] | None = None
    """The lower edge, upper edge, observed count and expected count where the misfit is largest."""
    distance: float | None = None
    """The largest difference between the cumulative distributions of the data and the model."""


def diagnose_rejection(model: Univariate, recording: Recording, result: FitTestResult) -> Diagnosis:
    """Explain why `result` rejects `model`, which is the fit to the sample of `recording`."""
    sample, grid = recording.sample, recording.grid
    if sample.values.size == 2 and grid is None and not sample.censored.size:
        return Diagnosis(("two values",))
    is_overdispersed = _is_overdispersed(model, sample)
    # Isolated values are outliers if the others fit without them, or if they lie very far out.
    distant, min_gap = None, 2 if is_overdispersed or result.outlier_index is None else 0.2
    for outliers, gap, remainder in _split_outliers(sample, min_gap):
        try:
            refitted = model.fit_sample(
                remainder.values, remainder.counts, **_get_fixed_parameters(model)
            )
        except DataError:
            return Diagnosis(outliers=outliers)
        retested = run_fit_tests(refitted, list_recordings(refitted, remainder, grid))
        if retested.p_value is None or retested.p_value > 0.01:
            return Diagnosis(outliers=outliers)
        if gap > 3:
            distant = Diagnosis(_diagnose_shape(refitted, retested).departures, outliers)
    if distant is not None:
        return distant
    diagnosis = _diagnose_shape(model, result)
    if diagnosis.departures not in ((), ("heavy tails",)) or result.outlier_index is None:
        return diagnosis
    # Tail bins are pooled, so a long tail can pass the test of shape.
    if is_overdispersed:
        return replace(diagnosis, departures=("overdispersed",))
    return replace(diagnosis, outliers=(float(sample.values[result.outlier_index]),))


def _get_fixed_parameters(model: Univariate) -> dict[str, int]:
    """Return the arguments that refit the family. A mixture's `components` is a tuple."""
    return {
        name: len(value) if isinstance(value := getattr(model, name), tuple) else value
        for name in model.fixed_parameters
    }


def _split_outliers(
    sample: SortedSample, min_gap: float
) -> Iterator[tuple[tuple[float, ...], float, SortedSample]]:
    """Yield each set of extreme values, smallest set first, that a gap parts from the remainder.

    The gap is measured in units of the remainder's range, and must exceed `min_gap`.
    """
    if sample.censored.size:
        return
    ranks = np.arange(min(MAX_OUTLIER_COUNT, sample.n // 20) + 1)
    ascending, descending = sample.get_order_statistics([ranks, sample.n - 1 - ranks])
    for count in ranks[1:]:
        for low_count in range(count + 1):
            low, high = ascending[low_count], descending[count - low_count]
            outliers = np.append(ascending[:low_count], descending[: count - low_count])
            gap = np.maximum(low - outliers, outliers - high).min()
            if gap > min_gap * (high - low):
                is_kept = (low <= sample.values) & (sample.values <= high)
                yield (
                    tuple(np.unique(outliers).tolist()),
                    gap / (high - low) if high > low else np.inf,
                    SortedSample(sample.values[is_kept], sample.counts[is_kept]),
                )


def _is_overdispersed(model: Univariate, sample: SortedSample) -> bool:
    """Whether the variance is well above a one-parameter model's even without the largest value."""
    if len(model.estimates) > 1 or sample.censored.size:
        return False
    counts = sample.counts - (sample.values == sample.values[-1])
    return SortedSample(sample.values, counts).sd ** 2 > 1.5 * model.variance


def _diagnose_shape(model: Univariate, result: FitTestResult) -> Diagnosis:
    sample, edges = result.recording.sample, result.edges
    if edges is None:
        return Diagnosis()
    observed = sample.count_in_bins(edges)
    probabilities = binning.compute_probabilities(result.model, edges)
    departure = _find_quantile_skew(model, result) or _find_moment_departure(
        observed, probabilities, binning.compute_scores(result.model, edges)
    )
    departures: tuple[Departure, ...] = () if departure is None else (departure,)
    if _is_multimodal(result):
        # Separate modes distort the third and fourth moments, which then describe nothing.
        departures = ("multimodal", *departures[: departure == "overdispersed"])
    residuals = observed / sample.n - binning.compute_probabilities(model, edges)
    return Diagnosis(
        departures,
        worst_range=_find_worst_range(edges, observed, probabilities),
        distance=float(np.abs(np.cumsum(residuals)).max()),
    )


def _find_quantile_skew(model: Univariate, result: FitTestResult) -> Departure | None:
    """Name a gross difference in quantile skewness, where the model's normal scores saturate."""
    sample, grid = result.recording.sample, result.recording.grid
    if not isinstance(model, Continuous) or len(model.estimates) < 2 or sample.censored.size:
        return None
    levels = np.array([0.05, 0.5, 0.95])
    quantiles = sample.get_order_statistics(levels * sample.n), model.quantile(levels)
    if (width := np.ptp(quantiles[0])) == 0:
        return None
    observed, expected = (q @ [1, -2, 1] / np.ptp(q) for q in quantiles)
    threshold = max(0.2, 3 / sample.n**0.5) + (0 if grid is None else 2 * grid.step / width)
    if abs(observed - expected) < threshold:
        return None
    return "right skew" if observed > expected else "left skew"


def _find_moment_departure(
    observed: Floats, probabilities: Floats, scores: Floats
) -> Departure | None:
    """Name the moment of the normal scores, beyond the fitted ones, that explains the misfit."""
    n, cumulative = observed.sum(), np.cumsum(probabilities)
    normal_scores = ndtri(np.clip(cumulative - probabilities / 2, 1e-12, 1 - 1e-12))
    orders = range(scores.shape[1] + 1, min(5, probabilities.size))
    basis = orthonormalize_columns(probabilities, scores, *(normal_scores**k for k in orders))
    # The 0.5 keeps bins that the model nearly excludes from dominating.
    residuals = (observed - n * probabilities) / np.sqrt(n * probabilities + 0.5)
    z_scores = dict(zip(orders, (residuals @ basis)[orders.start :], strict=True))
    threshold = max(MIN_Z_SCORE**2, 0.15 * (residuals @ residuals - probabilities.size)) ** 0.5
    if abs(z_scores.get(2, 0)) > threshold:
        return "overdispersed" if z_scores[2] > 0 else "underdispersed"
    skewness, kurtosis = z_scores.get(3, 0), z_scores.get(4, 0)
    # The data's cumulative distribution less the model's, at these quantiles of the model.
    lower_tail, lower, median, upper, upper_tail = np.interp(
        [0.03, 0.2, 0.5, 0.8, 0.97], cumulative, np.cumsum(observed) / n - cumulative
    )
    is_skewed = skewness * median > 0 and skewness * (lower_tail + upper_tail) < 0
    if is_skewed and abs(skewness) > max(threshold, abs(kurtosis) / 2):
        return "right skew" if skewness > 0 else "left skew"
    if abs(kurtosis) > threshold and kurtosis * (upper - lower) > 0:
        return "heavy tails" if kurtosis > 0 else "light tails"
    return None


def _is_multimodal(result: FitTestResult) -> bool:
    """Whether a histogram has a significant dip between two peaks, which the model lacks."""
    sample, grid = result.recording.sample, result.recording.grid
    if sample.censored.size:
        return False
    low, high = sample.get_order_statistics(np.array([0.01, 0.99]) * (sample.n - 1))
    for bin_count in (5, 7, 10, 20) if low < high else ():
        edges = binning.make_equal_edges(grid, low, high, bin_count)
        observed = sample.count_in_bins(np.concatenate([[-np.inf], edges, [np.inf]]))[1:-1]
        expected = sample.n * result.model.compute_bin_probabilities(edges)
        # The lower of the highest bin on the left and the highest bin on the right.
        peak = np.minimum(
            np.maximum.accumulate(observed), np.maximum.accumulate(observed[::-1])[::-1]
        )
        z_score = np.sqrt(2 * np.log(4 * bin_count**2))  # It grows with the pairs of bins.
        is_dip = peak - observed > np.maximum(z_score * np.sqrt(peak + observed), 0.2 * peak)
        if np.any(is_dip & (expected - observed > 2 * np.sqrt(expected))):
            return True
    return False


def _find_worst_range(
    edges: Floats, observed: Floats, probabilities: Floats
) -> tuple[float, float, float, float]:
    """Return the run of bins whose count is the most standard errors from its expectation."""
    n = observed.sum()
    first, last = np.triu_indices(edges.size, 1)
    counts, expected = (
        total[last] - total[first]
        for total in (np.append(0, np.cumsum(observed)), np.append(0, np.cumsum(n * probabilities)))
    )
    z_scores = np.abs(counts - expected) / np.sqrt(expected + counts + 1)
    index = np.argmax(z_scores)
    return edges[first[index]], edges[last[index]], counts[index], expected[index]
