"""Expectation-maximization (EM) for a mixture of normals."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.em_initialization import list_partitions
from lecture_lib.stats.distributions.inputs import NumericData
from lecture_lib.stats.distributions.observations import ROUNDING_TOLERANCE, Observations
from lecture_lib.stats.distributions.special import Floats

# The likelihood is unbounded as a component collapses onto one value. The variance of such a
# component stops at a floor, which is at most this fraction of the variance of the data.
VARIANCE_FLOOR = 1e-6
# EM has converged once a step changes no weight or variance by more than this fraction of itself,
# and no mean by more than this fraction of its component's standard deviation.
TOLERANCE = 1e-9
# EM is slow where components overlap. After this many steps, or this many density evaluations,
# each step is extrapolated.
MAX_PLAIN_STEPS = 10_000
MAX_PLAIN_EVALUATIONS = 4_000_000
MAX_SQUAREM_STEPS = 500
MAX_COMPONENTS = 100
# np.exp is slow where its result is subnormal, so smaller responsibilities are set to 0.
MIN_LOG_RESPONSIBILITY = -500.0


class MixtureEM:
    """EM on the standardized data z. A state has three rows: weights, means and variances."""

    def __init__(self, x: NumericData, components: int, counts: NumericData | None = None) -> None:
        self.components = validation.validate_integer(components, "components", low=1)
        observations = Observations(x, counts)
        observations.require_spread()
        self.size = observations.size
        variance = validation.require_representable(observations.compute_variance(), "variance")
        self.scale = math.sqrt(variance)
        self.center, deviations, self.frequencies = _tabulate_deviations(observations)
        self.z = deviations / self.scale
        if self.components > min(self.z.size, MAX_COMPONENTS):
            raise DataError(
                f"Cannot fit {self.components:,} components to {self.z.size:,} different values. "
                f"Ask for at most {min(self.z.size, MAX_COMPONENTS)}."
            )
        # A component that holds two different values has a variance of at least gap² / 2n, where
        # gap is the distance from its central value to the next. A lower floor cannot bias it.
        gaps = np.diff(self.z, prepend=-np.inf, append=np.inf)
        floors = np.minimum(gaps[:-1], gaps[1:]) ** 2 / (2.001 * self.size)
        self.floors = np.clip(floors, validation.SMALLEST_NORMAL, VARIANCE_FLOOR)
        self.midpoints = (self.z[:-1] + self.z[1:]) / 2
        self.has_converged = False

    def run_to_convergence(self) -> Floats:
        """Return the final state, with the means in ascending order."""
        (state,) = deque(self.iterate_states(self.choose_initial_state()), maxlen=1)
        _, means, variances = state = state[:, np.argsort(state[1])]
        separation = np.hypot(np.diff(means) / np.sqrt(variances[1:]), np.diff(np.log(variances)))
        if not self.has_converged or (separation < 1e-3).any():
            raise DataError(
                f"EM did not converge to {self.components} distinct components: the data hardly "
                "tell that many apart. Fit fewer."
            )
        return state

    def iterate_states(self, state: Floats) -> Iterator[Floats]:
        """Yield `state` and each state after it. No step lowers the likelihood."""
        step_budget = max(MAX_PLAIN_EVALUATIONS // (self.z.size * self.components), 20)
        yield state
        # The steps below 1 are plain, and the others are extrapolated.
        for step in range(1 - min(step_budget, MAX_PLAIN_STEPS), MAX_SQUAREM_STEPS + 1):
            previous, state = state, self.run_m_step(self.run_e_step(state)[0])
            # A mean cannot be resolved below the spacing of floats, however narrow its component.
            resolution = np.sqrt(state[2]) + 4 * np.spacing(np.abs(state[1])) / TOLERANCE
            change = np.abs(state - previous) / [state[0], resolution, state[2]]
            self.has_converged = bool(change.max() < TOLERANCE)
            if step > 0 and not self.has_converged:
                state = self.extrapolate_squarem(previous, state)
            yield state
            is_checkpoint = step > 0 and step % (2 * step_budget) == 0
            if self.has_converged or (is_checkpoint and self.has_redundant_component(state)):
                return

    @np.errstate(over="ignore", divide="ignore")
    def run_e_step(self, state: Floats) -> tuple[Floats, float]:
        """Return Pr(component | z) for each z, and the mean log-likelihood up to a constant."""
        weights, means, variances = state[:, :, None]
        joint = np.square(self.z - means)  # Updated in place: allocation would double the time.
        joint *= -0.5 / variances
        joint += np.log(weights / np.sqrt(variances))
        maximum = joint.max(axis=0)
        joint -= maximum
        np.exp(np.maximum(joint, MIN_LOG_RESPONSIBILITY, out=joint), out=joint)
        joint -= np.exp(MIN_LOG_RESPONSIBILITY)
        total = joint.sum(axis=0)
        joint /= total
        return joint, float(np.einsum("i,i", maximum + np.log(total), self.frequencies))

    def run_m_step(self, responsibilities: Floats) -> Floats:
        """Return each component's weight, mean and variance, weighting z by responsibility."""
        mass = responsibilities * self.frequencies
        weights = np.maximum(mass.sum(axis=1), validation.SMALLEST_NORMAL)
        means = np.einsum("ji,i->j", mass, self.z) / weights
        deviations = self.z - means[:, None]
        mass *= deviations
        correction = mass.sum(axis=1) / weights  # The rounding error of the first pass.
        variances = np.einsum("ji,ji->j", mass, deviations) / weights - correction**2
        return np.array(
            [weights, means + correction, np.maximum(variances, self.get_floors(means))]
        )

    def get_floors(self, means: Floats) -> Floats:
        """Return the variance floor at the value nearest to each mean."""
        return np.asarray(self.floors[np.searchsorted(self.midpoints, means)])

    def extrapolate_squarem(self, first: Floats, second: Floats) -> Floats:
        """Extrapolate two EM steps by SQUAREM (Varadhan and Roland), if the likelihood rises."""
        responsibilities, baseline = self.run_e_step(second)
        third = self.run_m_step(responsibilities)
        velocity, curvature = second - first, third - 2 * second + first
        units = np.array([np.ones(self.components), np.sqrt(third[2]), third[2]])
        length = np.linalg.norm(velocity / units) / (np.linalg.norm(curvature / units) + 1e-16)
        while length > 1:
            trial = first + 2 * length * velocity + length**2 * curvature
            if trial[0].min() > 0 and (trial[2] >= 0.5 * self.get_floors(trial[1])).all():
                trial[0] /= trial[0].sum()
                stabilized = self.run_m_step(self.run_e_step(trial)[0])
                responsibilities, log_likelihood = self.run_e_step(stabilized)
                if log_likelihood >= baseline - 1e-14:
                    return self.run_m_step(responsibilities)
            length /= 3
        return third

    def has_redundant_component(self, state: Floats) -> bool:
        """Test whether merging two adjacent components gives a better BIC."""
        responsibilities, log_likelihood = self.run_e_step(state[:, np.argsort(state[1])])
        threshold = log_likelihood - 1.5 * math.log(self.size) / self.size
        indices = np.arange(self.components)
        merged = (np.add.reduceat(responsibilities, np.delete(indices, j)) for j in indices[1:])
        return any(self.run_e_step(self.run_m_step(rows))[1] > threshold for rows in merged)

    def choose_initial_state(self) -> Floats:
        """Return the best of the states that give each run of a partition one component."""
        states = (
            self.run_m_step(np.repeat(np.eye(self.components), np.diff(cuts), axis=1))
            for cuts in list_partitions(self.z, self.frequencies, self.components)
        )
        return max(states, key=self.score_initialization)

    def score_initialization(self, state: Floats) -> tuple[int, float]:
        """Score a state after ten steps: by uncollapsed components, then by likelihood."""
        for _ in range(10):
            responsibilities, log_likelihood = self.run_e_step(state)
            state = self.run_m_step(responsibilities)
        # Rounded, so that a change of units cannot break a tie differently.
        return int(np.sum(state[2] > self.get_floors(state[1]))), round(log_likelihood, 8)

    def to_state(self, weights: ArrayLike, means: ArrayLike, variances: ArrayLike) -> Floats:
        """Standardize parameters that are in the units of the data."""
        standardized_means = np.subtract(means, self.center) / self.scale
        return np.array([weights, standardized_means, np.divide(variances, self.scale**2)])

    def to_data_units(self, state: Floats) -> tuple[Floats, Floats, list[float]]:
        """Return the weights, means and variances in the units of the data."""
        variances = [
            validation.require_representable(self.scale**2 * variance, "variance")
            for variance in state[2].tolist()
        ]
        return state[0] / state[0].sum(), self.center + self.scale * state[1], variances


def _tabulate_deviations(observations: Observations) -> tuple[float, Floats, Floats]:
    """Return a center, the distinct deviations from it, and their relative frequencies."""
    offset, values = 0.0, observations.values
    if observations.exact_integers is not None:
        offset, values = observations.mean, observations.deviations
    distinct, inverse = np.unique(values, return_inverse=True)
    # Values that differ only by rounding error, as 0.3 and 0.1 + 0.2 do, are one value.
    is_new = np.diff(distinct, prepend=-np.inf) > ROUNDING_TOLERANCE * np.abs(distinct)
    frequencies = np.bincount(is_new.cumsum()[inverse] - 1, observations.counts) / observations.size
    # Subtracting the mean would let one distant outlier erase the digits of the other values.
    center = distinct[np.abs(distinct).argmin()]
    return float(offset + center), distinct[is_new] - center, frequencies
