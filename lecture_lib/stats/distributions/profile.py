"""Confidence intervals by profile likelihood."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.links import IDENTITY
from lecture_lib.stats.distributions.optimization import minimize_in_subspace
from lecture_lib.stats.distributions.special import Floats

if TYPE_CHECKING:
    from lecture_lib.stats.distributions.base import Univariate

# An interval is unbounded if it extends this far: in local units, or else on the link scale.
MAX_LOCATION_SHIFT = 1e6
MAX_LOG_SHIFT = 30.0
MAX_ROOT_DEVIANCE = 1e3


class ProfileLikelihood:
    """The likelihood as a function of one estimate, maximized over the others.

    `model` is the maximum, and `covariance` is in its local coordinates. A shift is a change of
    the link-transformed estimate with the given `index`.
    """

    def __init__(
        self, model: Univariate, data: IntervalData, covariance: Floats, index: int
    ) -> None:
        self.data, self.index = data, index
        name, self.estimate = list(model.estimates.items())[index]
        self.link = model._get_link(name)
        basis = model._get_basis()
        self.unit = math.hypot(*basis[index])
        row = basis[index] / self.unit
        variance = row @ covariance @ row
        self.standard_error = self.unit * math.sqrt(variance)
        self.maximum = data.compute_log_likelihood(model)
        # The change of every estimate for a shift of one unit, if the profile were quadratic.
        self.tangent = basis @ covariance @ row / variance
        self.solutions = {0.0: (model, 0.0)}

    def find_interval(self, z: float) -> tuple[float, float]:
        """Return the two values of the parameter at which the deviance first reaches z²."""
        return self._find_end(z, sign=-1), self._find_end(z, sign=1)

    def _find_end(self, z: float, sign: int) -> float:
        from scipy.optimize import brentq  # Slow to import, and most lessons never need it.

        limit = MAX_LOG_SHIFT * max(1, self.unit)
        if self.link is IDENTITY:
            limit = MAX_LOCATION_SHIFT * self.unit
        inner, outer = 0.0, sign * min(1.1 * z * self.standard_error, self.unit)
        while self._compute_root_deviance(outer) < z:
            if abs(outer) > limit:
                return self.link.bounds[sign > 0]
            inner, outer = outer, 2 * outer
        shift = brentq(
            lambda shift: self._compute_root_deviance(shift) - z,
            inner,
            outer,
            xtol=1e-5 * abs(outer),
        )
        return self.link.shift(self.estimate, shift)

    def _compute_root_deviance(self, shift: float) -> float:
        """Return √(2 (maximum − profile)), which is nearly linear in the shift."""
        if shift not in self.solutions:
            try:
                model = self._maximize_nuisance(self._choose_start(shift))
            except DataError:  # A parameter has overflowed or underflowed.
                return MAX_ROOT_DEVIANCE
            deviance = 2 * (self.maximum - self.data.compute_log_likelihood(model))
            self.solutions[shift] = model, min(math.sqrt(max(deviance, 0)), MAX_ROOT_DEVIANCE)
        return self.solutions[shift][1]

    def _choose_start(self, shift: float) -> Univariate:
        """Continue from the nearest solution, along the tangent or along the parameter's axis."""
        nearest = min(self.solutions, key=lambda known: abs(known - shift))
        axis = np.eye(self.tangent.size)[self.index] * self.unit
        starts = [
            self.solutions[nearest][0]._shift_coordinates((shift - nearest) / self.unit * direction)
            for direction in (self.tangent, axis)
        ]
        return max(starts, key=self.data.compute_log_likelihood)

    def _maximize_nuisance(self, start: Univariate) -> Univariate:
        basis = start._get_basis()
        if len(basis) == 1:
            return start
        nuisance_basis = basis @ np.linalg.svd(basis[[self.index]])[2][1:].T
        nuisance_basis[self.index] = 0
        tolerance = 1e-4 / math.sqrt(self.data.size)
        return minimize_in_subspace(start, self.data, nuisance_basis, tolerance)[0]
