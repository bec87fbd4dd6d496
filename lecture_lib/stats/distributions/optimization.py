"""The numerical search for the maximum of a likelihood.

The search runs in a model's local coordinates, in which the mean log-likelihood has a curvature
near 1 in any units. That makes one finite-difference step and one set of tolerances fit all.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import combinations
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.special import Floats

if TYPE_CHECKING:
    from lecture_lib.stats.distributions.base import Univariate

Model = TypeVar("Model", bound="Univariate")
Objective = Callable[[Floats], float]

# With fourth-order differences, this balances truncation and rounding errors near 1e-10.
DIFFERENCE_STEP = 5e-3
# A smaller curvature cannot be told from the flat likelihood of a maximum at infinity.
MIN_CURVATURE = 1e-8
MAX_FINAL_STEP = 1e-3
# The search is repeated from its own result, in fresh coordinates, until it has converged.
GRADIENT_TOLERANCES = (1e-6, 1e-12, 1e-12)


def search_maximum(start: Model, data: IntervalData) -> tuple[Model, bool]:
    """Return the best model found from `start`, and whether it is a strict local maximum."""
    # The first search of a large sample uses its compressed form; the Newton step does not.
    model, searched = start, data.compress_values()
    for tolerance in GRADIENT_TOLERANCES:
        model, value = minimize_in_subspace(model, searched, model._get_basis(), tolerance)
        searched = data
        gradient, hessian = compute_derivatives(model, data)
        if np.linalg.eigvalsh(hessian)[0] > MIN_CURVATURE * max(1, abs(value) / 10):
            # A last Newton step gains the digits that comparing values of the objective cannot.
            step = -np.linalg.solve(hessian, gradient)
            if np.abs(step).max() < MAX_FINAL_STEP:
                return model.perturb_parameters(step), True
    return model, False


def minimize_in_subspace(
    start: Model, data: IntervalData, basis: Floats, tolerance: float
) -> tuple[Model, float]:
    """Minimize the mean negative log-likelihood along the columns of `basis`."""
    from scipy.optimize import minimize  # Slow to import, and most lessons never need it.

    objective = _make_objective(start, data, basis)

    with np.errstate(all="ignore"):
        result = minimize(
            objective,
            np.zeros(basis.shape[1]),
            method="trust-ncg",
            jac=partial(_compute_gradient, objective),
            hess=partial(_compute_hessian, objective),
            options={"gtol": tolerance, "maxiter": 50, "max_trust_radius": 8},
        )
    return start._shift_coordinates(basis @ result.x), float(result.fun)


def compute_derivatives(model: Univariate, data: IntervalData) -> tuple[Floats, Floats]:
    """Return the gradient and Hessian of the mean negative log-likelihood, in local coordinates."""
    basis = model._get_basis()
    objective, origin = _make_objective(model, data, basis), np.zeros(len(basis))
    return _compute_gradient(objective, origin), _compute_hessian(objective, origin)


def _make_objective(origin: Univariate, data: IntervalData, basis: Floats) -> Objective:
    @cache  # The gradient and the Hessian share most of their points.
    def evaluate(*offsets: float) -> float:
        try:
            log_likelihood = data.compute_log_likelihood(origin._shift_coordinates(basis @ offsets))
        except DataError:  # A parameter has overflowed or underflowed.
            return math.inf
        return -log_likelihood / data.size if math.isfinite(log_likelihood) else math.inf

    return lambda offsets: evaluate(*offsets.tolist())


def _differentiate_along(objective: Objective, point: Floats, axis: Floats) -> tuple[float, float]:
    """Return the first and second derivatives by central differences, or zeros if not finite."""
    h, center = DIFFERENCE_STEP, objective(point)
    a, b, c, d = (objective(x) - center for x in point + np.outer([-2 * h, -h, h, 2 * h], axis))
    if not math.isfinite(a + b + c + d):
        return 0.0, 0.0
    return (8 * (c - b) - (d - a)) / (12 * h), (16 * (b + c) - (a + d)) / (12 * h * h)


def _compute_gradient(objective: Objective, point: Floats) -> Floats:
    return np.array(
        [_differentiate_along(objective, point, axis)[0] for axis in np.eye(point.size)]
    )


def _compute_hessian(objective: Objective, point: Floats) -> Floats:
    axes = np.eye(point.size)
    hessian = np.diag([_differentiate_along(objective, point, axis)[1] for axis in axes])
    for i, j in combinations(range(point.size), 2):
        curvature = _differentiate_along(objective, point, axes[i] + axes[j])[1]
        hessian[i, j] = hessian[j, i] = (curvature - hessian[i, i] - hessian[j, j]) / 2
    return hessian
