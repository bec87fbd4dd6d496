"""The uncertainty of a fit: covariance, standard errors and confidence intervals."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.likelihood import fit_intervals, maximize_likelihood
from lecture_lib.stats.distributions.optimization import compute_derivatives
from lecture_lib.stats.distributions.profile import ProfileLikelihood
from lecture_lib.stats.distributions.special import Floats

if TYPE_CHECKING:
    from lecture_lib.stats.distributions.base import Univariate


def compute_covariance(model: Univariate, data: IntervalData) -> Floats:
    """Compute the covariance of the estimates: the inverse of the observed information.

    Parameters
    ----------
    model : Univariate
        A fit to the data, from which the search for the maximum starts.
    data : IntervalData
        The observations.

    Returns
    -------
    ndarray
        A square matrix in the order of `model.estimates`. It is 0 for a degenerate model.

    Raises
    ------
    DataError
        If the likelihood of `data` has no maximum.

    Examples
    --------
    >>> from lecture_lib import Poisson
    >>> data = IntervalData([3, 5])
    >>> compute_covariance(Poisson(4), data).round(6).tolist()
    [[2.0]]
    """
    factor = _compute_observed_factor(model, data)
    with np.errstate(over="ignore", invalid="ignore"):
        return factor @ factor.T


def compute_standard_errors(model: Univariate, data: IntervalData) -> dict[str, float]:
    """Compute the roots of the diagonal of the covariance, even where that would overflow.

    Parameters
    ----------
    model : Univariate
        A fit to the data, from which the search for the maximum starts.
    data : IntervalData
        The observations.

    Returns
    -------
    dict of str to float
        The standard error of each estimate.

    Raises
    ------
    DataError
        If the likelihood of `data` has no maximum.

    Examples
    --------
    >>> from lecture_lib import Poisson
    >>> data = IntervalData([3, 5])
    >>> round(compute_standard_errors(Poisson(4), data)["rate"], 3)
    1.414
    """
    if model.has_sufficient_statistics and data.is_exact(model.is_discrete):
        fit = fit_intervals(type(model), data, **model._get_fixed_parameters())
        return fit.standard_errors(data.size)
    errors = [math.hypot(*row) for row in _compute_observed_factor(model, data)]
    return dict(zip(model.estimates, errors, strict=True))


def compute_confidence_intervals(
    model: Univariate, data: IntervalData, level: float = 0.95
) -> dict[str, tuple[float, float]]:
    """Compute a confidence interval for each estimate: exact, or else by profile likelihood.

    Parameters
    ----------
    model : Univariate
        A fit to the data, from which the search for the maximum starts.
    data : IntervalData
        The observations.
    level : float, default 0.95
        The confidence level, strictly between 0 and 1.

    Returns
    -------
    dict of str to (float, float)
        The ends of each interval. An end that the data do not bound is 0, 1 or ±inf.

    Raises
    ------
    DataError
        If the likelihood of `data` has no maximum, or `level` is invalid.

    Examples
    --------
    >>> from lecture_lib import Poisson
    >>> data = IntervalData([3, 5])
    >>> np.round(compute_confidence_intervals(Poisson(4), data)["rate"], 2).tolist()
    [1.73, 7.88]
    """
    level = validation.validate_number(level, "level")
    if not 0 < level < 1:
        raise DataError(f"level is {level:g}, but must lie between 0 and 1: write 0.95 for 95%.")
    tail, intervals = (1 - level) / 2, None
    if data.is_exact(model.is_discrete) and model._compute_exact_intervals(2, tail):
        fixed = model._get_fixed_parameters()
        intervals = fit_intervals(type(model), data, **fixed)._compute_exact_intervals(
            data.size, tail
        )
    if intervals is None:
        data = data.compress_values()
        model = maximize_likelihood(model, data)
        covariance = np.linalg.inv(compute_derivatives(model, data)[1]) / data.size
        intervals = [
            ProfileLikelihood(model, data, covariance, index).find_interval(-special.ndtri(tail))
            for index in range(len(covariance))
        ]
    pairs = zip(model.estimates, intervals, strict=True)
    return {name: (float(low), float(high)) for name, (low, high) in pairs}


def compute_expected_errors(model: Univariate, edges: Floats) -> list[float]:
    """Return the standard errors for n = 1 from the Fisher information of the given bins."""
    step, probabilities = 1e-4, model.compute_bin_probabilities(edges)
    differences = [
        model.perturb_parameters(offsets).compute_bin_probabilities(edges)
        - model.perturb_parameters(-offsets).compute_bin_probabilities(edges)
        for offsets in step * np.eye(len(model.estimates))
    ]
    is_possible = probabilities > 1e-14
    scores = np.array(differences)[:, is_possible] / (
        2 * step * np.sqrt(probabilities[is_possible])
    )
    return [math.hypot(*row) for row in _factor_covariance(model, scores @ scores.T)]


def _compute_observed_factor(model: Univariate, data: IntervalData) -> Floats:
    if model.is_degenerate:
        return np.zeros((len(model.estimates),) * 2)
    data = data.compress_values()
    model = maximize_likelihood(model, data)
    return _factor_covariance(model, data.size * compute_derivatives(model, data)[1])


@np.errstate(all="ignore")
def _factor_covariance(model: Univariate, information: Floats) -> Floats:
    """Return F such that F Fᵀ is the covariance, given the information in local coordinates."""
    eigenvalues, eigenvectors = np.linalg.eigh(information)
    slopes = np.array([model._get_link(name).derivative(x) for name, x in model.estimates.items()])
    return np.asarray(
        slopes[:, None] * (model._get_basis() @ eigenvectors) / np.sqrt(np.abs(eigenvalues))
    )
