"""Partitions of sorted data into contiguous runs, from which EM takes its initial state."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from lecture_lib.stats.distributions.special import Floats

SplitScore = Callable[[Floats, Floats], Floats]


def list_partitions(values: Floats, weights: Floats, run_count: int) -> list[list[int]]:
    """Return candidate partitions of sorted distinct values, each as the indices of its cuts."""
    return [
        [j * values.size // run_count for j in range(run_count + 1)],
        _split_greedily(values, weights, run_count, _score_sum_of_squares),
        _split_greedily(values, weights, run_count, _score_classification_likelihood),
    ]


def _split_greedily(
    values: Floats, weights: Floats, run_count: int, score_splits: SplitScore
) -> list[int]:
    """Add one cut at a time, at the index with the highest score."""
    cuts = [0, values.size]
    while len(cuts) <= run_count:
        scores = np.full(values.size, -np.inf)
        for start, stop in pairwise(cuts):
            if stop - start > 1:
                scores[start + 1 : stop] = score_splits(values[start:stop], weights[start:stop])
        cuts = sorted([*cuts, int(scores.argmax())])
    return cuts


def _score_sum_of_squares(values: Floats, weights: Floats) -> Floats:
    """Return how much each cut lowers the sum of squares within runs."""
    left = weights.cumsum()[:-1]
    deviation = np.cumsum(weights * (values - np.average(values, weights=weights)))[:-1]
    return np.asarray(deviation**2 * (1 / left + 1 / (weights.sum() - left)))


def _score_classification_likelihood(values: Floats, weights: Floats) -> Floats:
    """Return how much each cut raises the likelihood of one normal for each run.

    Unlike the sum of squares, this separates narrow clusters that lie beside a much wider one.
    """
    resolution = np.median(np.diff(values))  # Keeps the variance of a single value above 0.

    def score_prefixes(x: Floats, w: Floats) -> Floats:
        total, d = w.cumsum(), (x - x[0]) / resolution
        variance = np.maximum((w * d * d).cumsum() / total - ((w * d).cumsum() / total) ** 2, 0)
        return np.asarray(total * np.log(total / np.sqrt(variance + 1)))

    left, right = score_prefixes(values, weights), score_prefixes(values[::-1], weights[::-1])
    return np.asarray(left[:-1] + right[-2::-1] - left[-1])
