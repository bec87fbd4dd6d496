"""Mixtures of normals."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.base import Continuous, set_fields
from lecture_lib.stats.distributions.em import VARIANCE_FLOOR, MixtureEM
from lecture_lib.stats.distributions.inputs import (
    NumericData,
    raise_if_invalid,
)
from lecture_lib.stats.distributions.links import IDENTITY, LOG, LOGIT
from lecture_lib.stats.distributions.normal import Normal
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import (
    Floats,
)


@dataclass(frozen=True, init=False)
class NormalMixture(Continuous):
    """A mixture of normals, with density Σ wⱼ N(x; μⱼ, σⱼ²).

    In a fit, a component that collapses onto one value gets a floor as its variance: at most
    `variance_floor` times the variance of the data.

    Parameters
    ----------
    weights : array_like
        The probability wⱼ of each component. They sum to 1.
    means : array_like
        The mean μⱼ of each component.
    variances : array_like
        The variance σⱼ² of each component, above 0.

    Raises
    ------
    DataError
        If a parameter is outside its range, or the three lengths differ.

    Examples
    --------
    >>> NormalMixture([0.25, 0.75], [0, 4], [1, 4]).mean
    3.0
    """

    weights: tuple[float, ...]
    means: tuple[float, ...]
    variances: tuple[float, ...]
    variance_floor: ClassVar[float] = VARIANCE_FLOOR
    links: ClassVar = {"weight": LOGIT, "mean": IDENTITY, "variance": LOG}
    fixed_parameters = ("components",)
    support = (-math.inf, math.inf)

    def __init__(self, weights: NumericData, means: NumericData, variances: NumericData) -> None:
        w = validation.validate_probability_vector(weights, "weight")
        m, v = (
            validation.validate_column(means, "mean"),
            validation.validate_column(variances, "variance"),
        )
        raise_if_invalid(v <= 0, v, "variance", ", but must be above 0.")
        if not len(w) == m.size == v.size:
            raise DataError(
                f"There are {len(w)} weights, {m.size} means and {v.size} variances. "
                "Give one of each for every component."
            )
        set_fields(self, weights=w, means=tuple(m.tolist()), variances=tuple(v.tolist()))

    @classmethod
    def fit(cls, x: NumericData, components: int, counts: NumericData | None = None) -> Self:
        """Fit by expectation-maximization (EM).

        Parameters
        ----------
        x : array_like
            The observations.
        components : int
            The number of components, from 1 to 100.
        counts : array_like, optional
            The frequency of each value.

        Returns
        -------
        Self
            A local maximum of the likelihood, with the means in ascending order.

        Raises
        ------
        DataError
            If a value is not a finite number, or the data do not separate that many components.

        Examples
        --------
        >>> model = NormalMixture.fit([0, 2, 100, 104], components=2)
        >>> np.round([model.means, model.variances], 6).tolist()
        [[1.0, 102.0], [1.0, 4.0]]
        """
        em = MixtureEM(x, components, counts)
        return cls(*em.to_data_units(em.run_to_convergence()))

    @classmethod
    def em_steps(
        cls, x: NumericData, components: int, start: "NormalMixture | None" = None
    ) -> Iterator[Self]:
        """Iterate over the steps of EM, none of which lowers the likelihood.

        Parameters
        ----------
        x : array_like
            The observations.
        components : int
            The number of components, from 1 to 100.
        start : NormalMixture, optional
            The initial model. By default, the one that `fit` uses.

        Returns
        -------
        Iterator of Self
            The initial model, then the model after each step, until EM converges or stops.

        Raises
        ------
        DataError
            If a value is not a finite number, or `components` or `start` is invalid.

        Examples
        --------
        >>> start = NormalMixture([0.5, 0.5], [0, 50], [100, 100])
        >>> *_, last = NormalMixture.em_steps([0, 2, 100, 104], 2, start)
        >>> np.round(last.means, 6).tolist()
        [1.0, 102.0]
        """
        em = MixtureEM(x, components)
        if start is None:
            state = em.choose_initial_state()
        elif isinstance(start, NormalMixture) and len(start.weights) == components:
            state = em.to_state(start.weights, start.means, start.variances)
        else:
            raise DataError(f"start must be a NormalMixture with {components} components.")
        return (cls(*em.to_data_units(step)) for step in em.iterate_states(state))

    @property
    def components(self) -> tuple[Normal, ...]:
        """The normals that are mixed."""
        return tuple(map(Normal, self.means, self.variances))

    @property
    def mean(self) -> float:
        """The mean, Σ wⱼ μⱼ."""
        return float(np.average(self.means, weights=self.weights))

    @property
    def variance(self) -> float:
        """The variance, Σ wⱼ (σⱼ² + (μⱼ − mean)²)."""
        between = (np.array(self.means) - self.mean) ** 2
        return float(np.average(between + self.variances, weights=self.weights))

    @property
    def estimates(self) -> dict[str, float]:
        """The free parameters by name. The last weight is 1 minus the others, and is left out."""
        free = {"weight": self.weights[:-1], "mean": self.means, "variance": self.variances}
        return {
            f"{name}_{number}": value
            for name, values in free.items()
            for number, value in enumerate(values, start=1)
        }

    def responsibilities(self, x: NumericData) -> Floats:
        """Compute Pr(component j | xᵢ): the E-step of EM.

        Parameters
        ----------
        x : array_like
            The observations.

        Returns
        -------
        ndarray
            A row for each value and a column for each component. Each row sums to 1.

        Raises
        ------
        DataError
            If a value is not a finite number, or its density underflows in log space.

        Examples
        --------
        >>> NormalMixture([0.5, 0.5], [0, 4], [1, 1]).responsibilities([2, 9]).round(3).tolist()
        [[0.5, 0.5], [0.0, 1.0]]
        """
        values = validation.validate_column(x, "value")
        logs = self._log_joint(values).T
        reason = ", too far from every component. Check it."
        raise_if_invalid(np.isinf(logs.max(axis=1)), values, "value", reason)
        return np.asarray(special.softmax(logs, axis=1))

    @np.errstate(all="ignore")
    def _log_joint(self, x: Floats) -> Floats:
        pairs = zip(self.components, np.log(self.weights), strict=True)
        return np.array([normal._log_density(x) + log_weight for normal, log_weight in pairs])

    def _log_density(self, x: Floats) -> Floats:
        # Several times faster than np.logaddexp and scipy.special.logsumexp.
        logs = self._log_joint(x)
        peak = np.maximum(logs.max(axis=0), np.finfo(float).min)
        return np.asarray(peak + np.log(np.exp(logs - peak).sum(axis=0)))

    def _cdf(self, x: Floats) -> Floats:
        return np.asarray(np.average([c._cdf(x) for c in self.components], 0, self.weights))

    def _sf(self, x: Floats) -> Floats:
        return np.asarray(np.average([c._sf(x) for c in self.components], 0, self.weights))

    def _quantile(self, q: Floats) -> Floats:
        # scipy.stats.Mixture.icdf is slower, and can return a finite value for q = 0 or 1.
        bounds = np.array([c._quantile(q) for c in self.components])
        return self._bisect_quantile(q, bounds.min(axis=0), bounds.max(axis=0))

    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        j = rng.choice(len(self.weights), shape, p=np.array(self.weights) / sum(self.weights))
        return rng.normal(np.array(self.means)[j], np.sqrt(self.variances)[j])

    @classmethod
    def _estimate_start(cls, observations: Observations, **fixed: Any) -> Self:
        em = MixtureEM(observations.listed, fixed["components"], observations.listed_counts)
        state = em.choose_initial_state()
        # Values censored at one limit are ties, onto which a component may have collapsed.
        state[2, state[2] <= em.get_floors(state[1])] = 0.1 / em.components**2
        return cls(*em.to_data_units(state))

    def _get_basis(self) -> Floats:
        ones = np.ones(len(self.weights))
        return np.diag(np.concatenate([ones[1:], np.sqrt(self.variances), -ones]))

    def _replace_estimates(self, values: list[float]) -> Self:
        count = len(self.weights)
        free_weights, means, variances = np.split(values, [count - 1, -count])
        weights = np.append(free_weights, max(1 - free_weights.sum(), 1e-15))
        return type(self)(weights / weights.sum(), means, variances)
