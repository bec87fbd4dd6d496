"""Maximum likelihood for censored data, and for families with two or more coupled equations."""

from __future__ import annotations

import math

import numpy as np

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions.interval_data import IntervalData, raise_if_invalid_interval
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.optimization import Model, search_maximum
from lecture_lib.stats.distributions.special import Floats

# A search that has not converged, and is within this log-likelihood of the limit, is heading there.
MIN_GAIN = 0.01


def maximize_likelihood(start: Model, data: IntervalData) -> Model:
    """Return the maximum of the likelihood that a search from `start` reaches.

    Raises
    ------
    DataError
        If the supremum is not attained. Where it is a simpler family, the message names that.
    """
    model, has_converged = search_maximum(start, data)
    if _compute_gain_over_limit(model, data) <= (0 if has_converged else MIN_GAIN):
        raise DataError(model._limit_message)
    if not has_converged:
        raise DataError(
            f"The {type(model).__name__} has no best fit to these data: its likelihood levels off "
            "or keeps rising as a parameter tends to 0 or infinity. Tied values and coarse "
            "intervals cause this. Give more precise values, or fit a simpler family."
        )
    return model


def fit_intervals(family: type[Model], data: IntervalData, **fixed: int | None) -> Model:
    """Fit `family` to `data`, starting from a fit to one point of each interval."""
    fixed = family._select_fixed_parameters(fixed)
    support = family._get_support(**fixed)
    lower, upper = _clip_to_support(data, support, family.is_discrete)
    is_observed = data.counts > 0
    if data.is_exact(family.is_discrete):
        return family.fit_sample(np.where(lower == upper, lower, 0), data.counts, **fixed)

    is_informative = is_observed & ((lower != support[0]) | (upper != support[1]))
    common_low, common_high = lower[is_observed].max(), upper[is_observed].min()
    if common_low <= common_high:  # The likelihood is highest for a point mass on a common value.
        bounds = [end for end in support if common_low <= end <= common_high]
        if family.is_discrete and len(bounds) == 1 and math.isfinite(bounds[0]):
            return family.fit_sample(bounds, **fixed)
        if bounds or len(family.links) > 1:
            raise DataError(
                "One value lies in every interval, so the data do not determine the parameters of "
                f"the {family.__name__}. Give at least two intervals with a gap between them."
            )

    with np.errstate(invalid="ignore"):
        points = np.select(
            [np.isinf(lower), np.isinf(upper)], [upper, lower], lower / 2 + upper / 2
        )
    points = np.where(is_informative, points, 0)
    points = np.where(family.is_discrete & (lower < upper), _round_inward(points, support), points)
    start = family._estimate_start(Observations(points, data.counts * is_informative), **fixed)
    return maximize_likelihood(start, data)


def _compute_gain_over_limit(model: Model, data: IntervalData) -> float:
    """Return the log-likelihood of `model` minus that of the fit of its limiting family."""
    if model.limiting_family is None:
        return math.inf
    try:
        limit = fit_intervals(model.limiting_family, data, **model._get_fixed_parameters())
    except DataError:  # The limit is so far from these data that it has no fit.
        return math.inf
    return data.compute_log_likelihood(model) - data.compute_log_likelihood(limit)


def _clip_to_support(
    data: IntervalData, support: tuple[float, float], is_discrete: bool
) -> tuple[Floats, Floats]:
    """Intersect the intervals with the support. The family itself validates the exact values."""
    lower, upper = np.maximum(data.lower, support[0]), np.minimum(data.upper, support[1])
    if is_discrete:
        lower, upper = np.ceil(lower), np.floor(upper)
    is_exact = data.lower == data.upper
    is_empty = (lower > upper if is_discrete else lower >= upper) & ~is_exact & (data.counts > 0)
    kind = "whole numbers" if is_discrete else "values"
    reason = f"which the family rules out: it has {kind} from {support[0]:g} to {support[1]:g}."
    raise_if_invalid_interval(is_empty, data.lower, data.upper, reason)
    return np.where(is_exact, data.lower, lower), np.where(is_exact, data.upper, upper)


def _round_inward(points: Floats, support: tuple[float, float]) -> Floats:
    """Round away from the nearer bound, at which a fit could be degenerate."""
    return np.where(points < support[1] / 2, np.ceil(points), np.floor(points))
