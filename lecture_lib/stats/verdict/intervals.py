"""Estimates and confidence intervals that allow for rounding."""

import numpy as np
from scipy.special import ndtr

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions.base import Univariate
from lecture_lib.stats.distributions.inference import compute_confidence_intervals
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.likelihood import maximize_likelihood
from lecture_lib.stats.verdict.goodness_of_fit import Recording, run_fit_test

NEGLIGIBLE_BIAS = 0.25
"""In standard errors. A bias of this size lowers the coverage of a 95% interval to 94.3%."""
MAX_ROW_COUNT = 400


class ConfidenceIntervals(dict[str, tuple[float, float]]):
    """A dict from the name of each parameter to the ends `(low, high)` of its interval.

    Attributes
    ----------
    reliable : bool
        False if the test rejects the model, on which the intervals depend.

    Examples
    --------
    >>> from lecture_lib import Poisson, assess
    >>> assess(Poisson, [0, 9], [50, 50]).compute_confidence_intervals().reliable
    False
    """

    reliable: bool = True

    def __repr__(self) -> str:
        remark = "" if self.reliable else "  # unreliable: the test rejects the model"
        return super().__repr__() + remark


def compute_rounded_intervals(
    model: Univariate, data: IntervalData, recordings: list[Recording], level: float
) -> ConfidenceIntervals:
    """Return the smallest intervals that hold those of every recording that the data allow."""
    if len(recordings) > 1:
        p_values = [run_fit_test(model, recording).p_value for recording in recordings]
        allowed = [r for r, p in zip(recordings, p_values, strict=True) if p is None or p > 0.001]
        recordings = allowed or recordings
    # Where rounding is negligible the data stay as recorded, so that exact intervals apply.
    fits = [fit_rounded(model, r, NEGLIGIBLE_BIAS) or (model, data) for r in recordings]
    candidates = [compute_confidence_intervals(*fit, level) for fit in dict.fromkeys(fits)]
    return ConfidenceIntervals(
        (name, (min(c[name][0] for c in candidates), max(c[name][1] for c in candidates)))
        for name in model.estimates
    )


def fit_rounded(
    model: Univariate, recording: Recording, min_bias: float
) -> tuple[Univariate, IntervalData] | None:
    """Refit with each value as an interval, if that moves an estimate by `min_bias` errors."""
    data = None if model.is_degenerate else _make_interval_data(model, recording)
    if data is None:
        return None
    try:
        corrected = maximize_likelihood(model, data)
    except DataError:
        return None
    return (corrected, data) if compute_bias(model, corrected, data.size) > min_bias else None


def compute_bias(model: Univariate, corrected: Univariate, n: float) -> float:
    """Return the largest difference between the two models' estimates, in standard errors."""
    errors = model.standard_errors(n)
    return max(abs(x - model.estimates[k]) / errors[k] for k, x in corrected.estimates.items())


def _make_interval_data(model: Univariate, recording: Recording) -> IntervalData | None:
    """Replace each rounded value with the interval that it stands for."""
    sample, grid = recording.sample, recording.grid
    if grid is None or (model.is_discrete and (grid.step == 1 or grid.fraction < 1)):
        return None
    # Runs of central values share a row, which loses almost no information.
    starts = np.arange(sample.values.size)
    if starts.size > MAX_ROW_COUNT:
        starts = np.unique((starts.size * ndtr(np.linspace(-5, 5, MAX_ROW_COUNT))).astype(int))
    lower, upper = sample.values[starts], sample.values[np.append(starts[1:], 0) - 1]
    if model.is_discrete:
        lower, upper = grid.get_upper_edge(lower - grid.step), grid.get_upper_edge(upper)
    else:
        lower, upper = lower - grid.effective_step / 2, upper + grid.effective_step / 2
    # The outermost grid points also stand for whatever lies between them and the bounds.
    (low, high), (first, last) = recording.bounds, recording.inner_bounds
    lower[0] = low if sample.values[0] - grid.finest_step < first else lower[0]
    upper[-1] = high if sample.values[-1] + grid.finest_step > last else upper[-1]
    censored = sample.censored.copy()
    # Among values rounded to whole numbers, "5 or more" starts at 4.5 unless a 5 is listed too.
    for ends, direction in zip(censored[:2], (-1, 1), strict=True):
        is_unlisted = sample.count_near(ends, 0.75 * grid.finest_step) == 0
        ends += direction * is_unlisted * grid.finest_step / 2
    rows = np.hstack([[lower, upper, np.add.reduceat(sample.counts, starts)], censored])
    truncation = recording.bounds if recording.rule == "truncated" else None
    return IntervalData(rows[0].clip(low), rows[1].clip(None, high), rows[2], truncation=truncation)
