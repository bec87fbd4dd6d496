"""The interface of the one-dimensional families.

The public methods validate their arguments here. A family supplies the formulas, as private
methods that take an array of floats.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.inference import compute_expected_errors
from lecture_lib.stats.distributions.inputs import NumericData, coerce_argument, format_number
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.likelihood import fit_intervals
from lecture_lib.stats.distributions.links import Link
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import Floats, is_count


def set_fields(model: object, **fields: object) -> None:
    """Store the validated parameters of a frozen dataclass."""
    vars(model).update(fields)


@np.errstate(all="ignore")
def _evaluate_formula(formula: Callable[[Floats], Floats], argument: ArrayLike) -> Floats:
    """Apply `formula` to a number or an array. NaN stays NaN, and overflow raises no warning."""
    x = coerce_argument(argument)
    return np.where(np.isnan(x), np.nan, formula(x))[()]


class Univariate(ABC):
    """A one-dimensional family. A subclass is a frozen dataclass whose fields are parameters."""

    links: ClassVar[Mapping[str, Link]]
    """The link function of each parameter that is estimated."""
    fixed_parameters: ClassVar[tuple[str, ...]] = ()
    """The arguments of `fit` that are given and not estimated, such as "trials"."""
    limiting_family: ClassVar["type[Univariate] | None"] = None
    """The simpler family that this one approaches as a parameter tends to infinity."""
    _limit_message: ClassVar[str]
    """The error message for data whose likelihood is highest in that limit."""
    is_discrete: ClassVar[bool] = False
    has_sufficient_statistics: ClassVar[bool] = False
    """Whether this is an exponential family, whose observed and expected information agree."""

    if TYPE_CHECKING:  # An abstract property would become the default of a field of that name.

        @property
        def mean(self) -> float: ...
        @property
        def variance(self) -> float: ...

    def __post_init__(self) -> None:
        fields = vars(self)
        for name, link in self.links.items():
            fields[name] = link.validate(fields[name], name)

    @classmethod
    def fit_sample(
        cls, values: NumericData, counts: NumericData | None = None, **fixed: int | None
    ) -> Self:
        """Call `fit` through one signature that serves every family.

        Parameters
        ----------
        values : array_like
            The observations.
        counts : array_like, optional
            The frequency of each value.
        **fixed : int, optional
            `trials` or `components`. One that the family does not take is ignored.

        Returns
        -------
        Self
            The maximum-likelihood model.

        Raises
        ------
        DataError
            If a fixed parameter of the family is missing, or `fit` raises it.

        Examples
        --------
        >>> from lecture_lib import Binomial, Poisson
        >>> [family.fit_sample([1, 2], trials=5) for family in (Poisson, Binomial)]
        [Poisson(rate=1.5), Binomial(trials=5, p=0.3)]
        """
        fit: Callable[..., Self] = cls.fit  # type: ignore[attr-defined]
        return fit(values, counts=counts, **cls._select_fixed_parameters(fixed))

    @classmethod
    def fit_censored(
        cls,
        lower: NumericData,
        upper: NumericData,
        counts: NumericData | None = None,
        **fixed: int | None,
    ) -> Self:
        """Fit by maximum likelihood to values that are known only to lie in intervals.

        Parameters
        ----------
        lower, upper : array_like
            The ends of each interval: ±inf for an open end, and equal ends for an exact value. Both
            ends are included, so the count "5 or more" is 5 to inf, and "under 5" is 0 to 4.
        counts : array_like, optional
            The frequency of each interval.
        **fixed : int, optional
            `trials` for the binomial and the beta-binomial, and `components` for a mixture.

        Returns
        -------
        Self
            The maximum-likelihood model.

        Raises
        ------
        DataError
            If an interval is empty or outside the support, or the likelihood has no maximum.

        Examples
        --------
        >>> from lecture_lib import Exponential
        >>> model = Exponential.fit_censored([1, 3, 4], [1, 3, np.inf])  # 2 events in 8 hours
        >>> round(model.rate, 6)
        0.25
        """
        return fit_intervals(cls, IntervalData(lower, upper, counts), **fixed)

    @property
    @abstractmethod
    def support(self) -> tuple[float, float]:
        """The lower and upper bounds of the values."""

    @property
    def estimates(self) -> dict[str, float]:
        """The free parameters by name."""
        return {name: getattr(self, name) for name in self.links}

    @property
    def is_degenerate(self) -> bool:
        """Whether one value has all the probability, as with a rate of 0 or a p of 0 or 1."""
        return False

    def cdf(self, x: ArrayLike) -> Floats:
        """Evaluate the cumulative distribution function, Pr(X ≤ x).

        Parameters
        ----------
        x : float or array_like
            The points at which to evaluate it.

        Returns
        -------
        float or ndarray
            Probabilities, in the shape of `x`.

        Raises
        ------
        DataError
            If an entry of `x` is missing or is not a number.

        Examples
        --------
        >>> from lecture_lib import Normal
        >>> Normal(0, 1).cdf([0, 1.96]).round(3).tolist()
        [0.5, 0.975]
        """
        return _evaluate_formula(self._cdf, x)

    def sf(self, x: ArrayLike) -> Floats:
        """Evaluate the survival function Pr(X > x), which stays accurate where 1 − cdf is 0.

        Parameters
        ----------
        x : float or array_like
            The points at which to evaluate it.

        Returns
        -------
        float or ndarray
            Probabilities, in the shape of `x`.

        Raises
        ------
        DataError
            If an entry of `x` is missing or is not a number.

        Examples
        --------
        >>> from lecture_lib import Normal
        >>> print(f"{Normal(0, 1).sf(10):.2e}")
        7.62e-24
        """
        return _evaluate_formula(self._sf, x)

    def log_likelihood(self, data: NumericData, counts: NumericData | None = None) -> float:
        """Sum the log-density, or the log-probability, over the observations.

        Parameters
        ----------
        data : array_like
            The observations.
        counts : array_like, optional
            The frequency of each value.

        Returns
        -------
        float
            The sum, constants included. It is −∞ if an observation is impossible.

        Raises
        ------
        DataError
            If there are no observations, or a value or a count is invalid.

        Examples
        --------
        >>> from lecture_lib import Poisson
        >>> Poisson(2).log_likelihood([0], counts=[3])
        -6.0
        """
        observations = Observations(data, counts)
        return observations.sum_logs(_evaluate_formula(self._log_density, observations.values))

    def sample(self, size: int | tuple[int, ...], rng: np.random.Generator) -> NDArray[Any]:
        """Draw independent random values.

        Parameters
        ----------
        size : int or tuple of int
            The number of draws, or the shape of the result.
        rng : numpy.random.Generator
            The source of randomness, such as ``np.random.default_rng(0)``.

        Returns
        -------
        ndarray
            Integers for a discrete family, and floats for a continuous one.

        Raises
        ------
        DataError
            If `size` or `rng` is invalid, or the counts would be too large to draw accurately.

        Examples
        --------
        >>> from lecture_lib import Poisson
        >>> Poisson(4).sample((2, 3), np.random.default_rng(0)).shape
        (2, 3)
        """
        return self._sample(validation.validate_sample_arguments(size, rng), rng)

    def standard_errors(self, n: float) -> dict[str, float]:
        """Compute the large-sample standard errors from the inverse Fisher information.

        Parameters
        ----------
        n : float
            The number of observations, all known exactly.

        Returns
        -------
        dict of str to float
            The standard error of each estimate.

        Raises
        ------
        DataError
            If `n` is not above 0.

        Examples
        --------
        >>> from lecture_lib import Poisson
        >>> Poisson(4).standard_errors(100)
        {'rate': 0.2}
        """
        root_n = validation.validate_positive(n, "n") ** 0.5
        errors = np.divide(self._compute_unit_errors(), root_n).tolist()
        return dict(zip(self.estimates, errors, strict=True))

    def perturb_parameters(self, offsets: ArrayLike) -> Self:
        """Move the parameters in unconstrained local coordinates whose origin is this model.

        Parameters
        ----------
        offsets : array_like
            One number for each estimate. An offset of 1 is a moderate change, in any units.

        Returns
        -------
        Self
            The model at those coordinates.

        Raises
        ------
        DataError
            If a parameter overflows or underflows.

        Examples
        --------
        >>> from lecture_lib import Normal
        >>> Normal(10, 4).perturb_parameters([1, 0])
        Normal(mean=12.0, variance=4.0)
        """
        return self._shift_coordinates(self._get_basis() @ np.asarray(offsets, float))

    def compute_bin_probabilities(self, edges: ArrayLike) -> Floats:
        """Compute Pr(edges[i] < X ≤ edges[i + 1]) for each i, accurately in both tails.

        Parameters
        ----------
        edges : array_like
            Bin edges in ascending order.

        Returns
        -------
        ndarray
            One probability for each bin.

        Raises
        ------
        DataError
            If an edge is missing or is not a number.

        Examples
        --------
        >>> from lecture_lib import Normal
        >>> Normal(0, 1).compute_bin_probabilities([-1, 1, np.inf]).round(3).tolist()
        [0.683, 0.159]
        """
        below, above = self.cdf(edges), self.sf(edges)
        return np.where(below[1:] < 0.5, np.diff(below), above[:-1] - above[1:])

    @classmethod
    def _select_fixed_parameters(cls, given: Mapping[str, int | None]) -> dict[str, Any]:
        for name in cls.fixed_parameters:
            if given.get(name) is None:
                raise DataError(f"The {cls.__name__} needs the number of {name}. Give `{name}`.")
        return {name: given[name] for name in cls.fixed_parameters}

    @classmethod
    def _get_support(cls, **fixed: Any) -> tuple[float, float]:
        """Return the support before there is a model."""
        if "trials" in fixed:
            return 0, float(validation.validate_integer(fixed["trials"], "trials", low=1))
        return cls.support  # type: ignore[return-value]

    @classmethod
    def _estimate_start(cls, observations: Observations, **fixed: Any) -> Self:
        """Validate `observations`, and return a model from which to search for the maximum."""
        return cls.fit_sample(observations.listed, observations.listed_counts, **fixed)

    def _get_fixed_parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.fixed_parameters}

    def _get_link(self, name: str) -> Link:
        """Return the link of an estimate. "mean_2" has the link of "mean"."""
        return self.links[name.rstrip("_0123456789")]

    def _shift_coordinates(self, changes: Floats) -> Self:
        """Add `changes` to the link-transformed estimates."""
        pairs = zip(self.estimates.items(), changes.tolist(), strict=True)
        return self._replace_estimates([self._get_link(n).shift(x, dx) for (n, x), dx in pairs])

    def _replace_estimates(self, values: list[float]) -> Self:
        return type(self)(*self._get_fixed_parameters().values(), *values)

    def _get_basis(self) -> Floats:
        """Return the change of the link-transformed estimates (rows) for each unit offset."""
        return np.eye(len(self.links))

    def _compute_unit_errors(self) -> ArrayLike:
        """Return the standard errors for n = 1."""
        return compute_expected_errors(self, self._get_fine_edges())

    def _compute_exact_intervals(self, n: float, tail: float) -> list[tuple[float, float]] | None:
        """Return exact confidence intervals, where they exist, for this fit to n exact values.

        Each interval misses on either side with a probability of at most `tail`.
        """
        return None

    @abstractmethod
    def _get_fine_edges(self) -> Floats:
        """Return edges of bins so narrow that binning loses under 0.01% of the information."""

    @abstractmethod
    def _log_density(self, x: Floats) -> Floats:
        """Return the logarithm of the pdf or the pmf: −∞ outside the support."""

    @abstractmethod
    def _cdf(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _sf(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> NDArray[Any]: ...


class Continuous(Univariate):
    """A family with a density."""

    def log_pdf(self, x: ArrayLike) -> Floats:
        """Evaluate the natural logarithm of the density.

        Parameters
        ----------
        x : float or array_like
            The points at which to evaluate it.

        Returns
        -------
        float or ndarray
            Log-densities, in the shape of `x`: −∞ outside the support.

        Raises
        ------
        DataError
            If an entry of `x` is missing or is not a number.

        Examples
        --------
        >>> from lecture_lib import Normal
        >>> Normal(0, 1).log_pdf([0, 100]).round(2).tolist()
        [-0.92, -5000.92]
        """
        return _evaluate_formula(self._log_density, x)

    def pdf(self, x: ArrayLike) -> Floats:
        """Evaluate the probability density function.

        Parameters
        ----------
        x : float or array_like
            The points at which to evaluate it.

        Returns
        -------
        float or ndarray
            Densities, in the shape of `x`: 0 outside the support.

        Raises
        ------
        DataError
            If an entry of `x` is missing or is not a number.

        Examples
        --------
        >>> from lecture_lib import Normal
        >>> Normal(0, 1).pdf([0, 1]).round(3).tolist()
        [0.399, 0.242]
        """
        return _evaluate_formula(lambda points: np.exp(self._log_density(points)), x)

    def quantile(self, q: ArrayLike) -> Floats:
        """Invert the cdf: find the x with Pr(X ≤ x) = q.

        Parameters
        ----------
        q : float or array_like
            Probabilities from 0 to 1.

        Returns
        -------
        float or ndarray
            Quantiles, in the shape of `q`.

        Raises
        ------
        DataError
            If an entry of `q` is not a number from 0 to 1.

        Examples
        --------
        >>> from lecture_lib import Normal
        >>> Normal(0, 1).quantile([0.5, 0.975]).round(2).tolist()
        [0.0, 1.96]
        """
        levels = coerce_argument(q)
        invalid = levels[(levels < 0) | (levels > 1)]
        if invalid.size:
            raise DataError(
                f"q is {format_number(invalid[0])}, but must lie from 0 to 1: write 0.95 for 95%."
            )
        return _evaluate_formula(self._quantile, levels)

    @abstractmethod
    def _quantile(self, q: Floats) -> Floats: ...

    def _get_fine_edges(self) -> Floats:
        return np.unique(self.quantile([0, *special.ndtr(np.linspace(-7, 7, 2801)), 1]))

    def _bisect_quantile(self, q: Floats, low: Floats | float, high: Floats | float) -> Floats:
        """Find the quantiles, given that they lie from `low` to `high`."""
        for _ in range(1100):  # Enough halvings to reach the smallest float from 1.
            middle = np.add(low, high) / 2
            if not np.any((low < middle) & (middle < high) & (q > 0) & (q < 1)):
                break
            is_below = np.where(q < 0.5, self._cdf(middle) < q, self._sf(middle) > 1 - q)
            low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
        return np.asarray(high)


class Discrete(Univariate):
    """A family on 0, 1, 2, …"""

    is_discrete = True

    @property
    def is_degenerate(self) -> bool:
        """Whether one value has all the probability, as with a rate of 0 or a p of 0 or 1."""
        return self.variance == 0

    def log_pmf(self, k: ArrayLike) -> Floats:
        """Evaluate ln Pr(X = k).

        Parameters
        ----------
        k : int or array_like
            The counts at which to evaluate it.

        Returns
        -------
        float or ndarray
            Log-probabilities, in the shape of `k`: −∞ outside the support.

        Raises
        ------
        DataError
            If an entry of `k` is missing or is not a number.

        Examples
        --------
        >>> from lecture_lib import Poisson
        >>> Poisson(2).log_pmf([0, 0.5]).tolist()
        [-2.0, -inf]
        """
        return _evaluate_formula(self._log_density, k)

    def pmf(self, k: ArrayLike) -> Floats:
        """Evaluate the probability mass function, Pr(X = k).

        Parameters
        ----------
        k : int or array_like
            The counts at which to evaluate it.

        Returns
        -------
        float or ndarray
            Probabilities, in the shape of `k`: 0 outside the support.

        Raises
        ------
        DataError
            If an entry of `k` is missing or is not a number.

        Examples
        --------
        >>> from lecture_lib import Binomial
        >>> Binomial(2, 0.5).pmf([0, 1, 2, 3]).round(3).tolist()
        [0.25, 0.5, 0.25, 0.0]
        """
        return np.exp(self.log_pmf(k))

    def cell_probabilities(self, last: int) -> Floats:
        """Compute the probabilities of a table whose last cell means "`last` or more".

        Parameters
        ----------
        last : int
            The count at which the open cell starts.

        Returns
        -------
        ndarray
            Pr(0), …, Pr(last − 1) and Pr(last or more), which sum to 1.

        Raises
        ------
        DataError
            If `last` is not one of 0, 1, 2, …

        Examples
        --------
        >>> from lecture_lib import Poisson
        >>> Poisson(1).cell_probabilities(2).round(3).tolist()
        [0.368, 0.368, 0.264]
        """
        last = validation.validate_integer(last, "last")
        return np.append(self.pmf(np.arange(last)), self.sf(last - 1))

    def _get_fine_edges(self) -> Floats:
        radius = 40 * (self.variance**0.5 + self.variance / self.mean)
        low, high = np.clip([self.mean - radius, self.mean + radius], *self.support)
        near_bounds = np.geomspace(1, high + 1, 2000) - 1
        edges = [np.linspace(low, high, 4000), near_bounds, high - near_bounds, [-1, np.inf]]
        return np.unique(np.floor(np.concatenate(edges)))

    def _log_density(self, x: Floats) -> Floats:
        return np.where(is_count(x) & (x <= self.support[1]), self._log_pmf(x), -np.inf)

    def _cdf(self, x: Floats) -> Floats:
        is_outside = (x < 0) | (x >= self.support[1])
        return np.where(is_outside, x >= 0, self._compute_lower_tail(np.floor(x)))

    def _sf(self, x: Floats) -> Floats:
        is_outside = (x < 0) | (x >= self.support[1])
        return np.where(is_outside, x < 0, self._compute_upper_tail(np.floor(x)))

    @abstractmethod
    def _log_pmf(self, k: Floats) -> Floats:
        """Return ln Pr(X = k). Here and in the tails, a result outside the support is ignored."""

    @abstractmethod
    def _compute_lower_tail(self, k: Floats) -> Floats:
        """Return Pr(X ≤ k)."""

    @abstractmethod
    def _compute_upper_tail(self, k: Floats) -> Floats:
        """Return Pr(X > k)."""
