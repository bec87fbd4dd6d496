"""Fit one family to a sample and assess its goodness of fit."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import inference, validation
from lecture_lib.stats.distributions.base import Univariate
from lecture_lib.stats.distributions.inputs import MAX_EXACT_INTEGER, NumericData
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.likelihood import fit_intervals
from lecture_lib.stats.distributions.observations import Observations
from lecture_lib.stats.distributions.special import Floats
from lecture_lib.stats.verdict import messages
from lecture_lib.stats.verdict.diagnosis import Diagnosis, diagnose_rejection
from lecture_lib.stats.verdict.goodness_of_fit import (
    FitTestResult,
    Outcome,
    list_recordings,
    run_fit_tests,
)
from lecture_lib.stats.verdict.intervals import ConfidenceIntervals, compute_rounded_intervals
from lecture_lib.stats.verdict.rounding import (
    EXACT_COUNTS,
    RoundingGrid,
    detect_grid,
    make_count_grid,
)
from lecture_lib.stats.verdict.sample import SortedSample


@dataclass(frozen=True)
class Assessment:
    """A fit and its goodness of fit, as `assess` returns them.

    Attributes
    ----------
    model : Univariate
        The maximum-likelihood fit to the values as recorded.
    n : int
        The number of observations.
    estimates : dict of str to float
        The fitted parameters by name.
    log_likelihood : float
        The log-likelihood at the estimates.
    step : float or None
        The rounding step, detected or given. None for exact values and exact counts.
    p_value : float or None
        The p-value of the goodness-of-fit test, or None if the test could not be run.
    outcome : {"consistent", "rejected", "too few", "not tested"}
        The decision at the 5% level. "not tested" is for censored values that overlap.
    verdict : str
        The outcome in a few sentences, with the way in which the data depart from the model.

    Examples
    --------
    >>> from lecture_lib import Poisson
    >>> result = assess(Poisson, [0, 1, 2, 3, 4], [109, 65, 22, 3, 1])
    >>> result.family, result.estimates, round(result.aic, 1)
    ('Poisson', {'rate': 0.61}, 414.2)
    """

    model: Univariate
    n: int
    estimates: dict[str, float]
    log_likelihood: float
    step: float | None
    p_value: float | None
    outcome: Outcome
    verdict: str
    data: IntervalData = field(repr=False, compare=False)
    sample: SortedSample = field(repr=False, compare=False)
    grid: RoundingGrid | None = field(repr=False, compare=False)
    test: FitTestResult = field(repr=False, compare=False)
    diagnosis: Diagnosis = field(repr=False, compare=False)

    @property
    def family(self) -> str:
        """The name of the family."""
        return type(self.model).__name__

    @property
    def open_from(self) -> float | None:
        """The k of a last row that means "k or more", if no other row is censored."""
        lower, upper, _ = self.sample.censored
        is_last = lower.size == 1 and np.isinf(upper[0]) and np.all(self.sample.values < lower)
        return float(lower[0]) if is_last and self.sample.values.size else None

    @property
    def aic(self) -> float:
        """Akaike's information criterion, 2k − 2 ln L for k estimates. Lower is better."""
        return 2 * len(self.estimates) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, k ln n − 2 ln L. Lower is better."""
        return len(self.estimates) * float(np.log(self.n)) - 2 * self.log_likelihood

    @cached_property
    def standard_errors(self) -> dict[str, float | None]:
        """The standard error of each estimate, or None for an estimate on the boundary."""
        if self.model.is_degenerate:
            return dict.fromkeys(self.estimates)
        if self._has_expected_information:
            first = max(0, self.model.mean - 10 * self.model.variance**0.5)
            edges = np.unique(np.linspace(first, self.sample.censored[0, 0], 10_000) // 1) - 0.5
            (error,) = inference.compute_expected_errors(self.model, np.r_[-np.inf, edges, np.inf])
            return dict.fromkeys(self.estimates, error / self.n**0.5)
        return {**inference.compute_standard_errors(self.model, self.data)}

    @cached_property
    def covariance(self) -> Floats:
        """The covariance matrix of the estimates, in their order: the inverse information."""
        if self._has_expected_information:
            return np.asarray(np.array([list(self.standard_errors.values())], float) ** 2)
        return inference.compute_covariance(self.model, self.data)

    @property
    def _has_expected_information(self) -> bool:
        """Whether the design is known, as for a one-parameter table with an open last row."""
        is_regular = len(self.estimates) == 1 and not self.model.is_degenerate
        return is_regular and self.model.is_discrete and self.open_from is not None

    def compute_confidence_intervals(self, level: float = 0.95) -> ConfidenceIntervals:
        """Compute an interval for each parameter: exact if one exists, else by profile likelihood.

        Where rounding biases the estimates, the intervals are for the values before rounding.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level, strictly between 0 and 1.

        Returns
        -------
        ConfidenceIntervals
            A dict from parameter name to `(low, high)`. An end that the data do not bound is 0, 1
            or ±inf. Its attribute `reliable` is False if the test rejects the model.

        Raises
        ------
        DataError
            If `level` is not between 0 and 1.

        Examples
        --------
        >>> from lecture_lib import Poisson
        >>> result = assess(Poisson, [0, 1, 2, 3, 4], [109, 65, 22, 3, 1])
        >>> [round(end, 3) for end in result.compute_confidence_intervals()["rate"]]
        [0.507, 0.728]
        """
        recordings = list_recordings(self.model, self.sample, self.grid)
        intervals = compute_rounded_intervals(self.model, self.data, recordings, level)
        intervals.reliable = self.outcome != "rejected"
        return intervals


@dataclass(frozen=True)
class PreparedData:
    """Validated data, with the work that does not depend on the family."""

    data: IntervalData
    sample: SortedSample
    grid: RoundingGrid | None


def assess(
    family: type[Univariate],
    values: NumericData,
    counts: NumericData | None = None,
    *,
    upper: NumericData | None = None,
    open_ended: bool = False,
    trials: int | None = None,
    components: int = 2,
    step: float | None = None,
) -> Assessment:
    """Fit a family by maximum likelihood, and test its goodness of fit at the 5% level.

    Parameters
    ----------
    family : type
        A one-dimensional family such as `Normal` or `Poisson`, or `NormalMixture`.
    values : array_like
        The observations or, with `upper`, the lower end of each.
    counts : array_like, optional
        The frequency of each value.
    upper : array_like, optional
        For censored data, the upper end of each observation. Both ends are included: ±inf is an
        open end, and equal ends are an exact value.
    open_ended : bool, default False
        Whether the largest value means "this or more".
    trials : int, optional
        The number of trials, which `Binomial` and `BetaBinomial` need.
    components : int, default 2
        The number of components of a `NormalMixture`.
    step : float, optional
        The step that the values were rounded to. By default it is detected.

    Returns
    -------
    Assessment
        The estimates, their uncertainty, the p-value and a verdict in words.

    Raises
    ------
    DataError
        If the data are invalid, or the family has no best fit to them.
    TypeError
        If `family` is not a one-dimensional family.

    Examples
    --------
    >>> from lecture_lib import Poisson
    >>> assess(Poisson, [0, 1, 2, 3, 4], [109, 65, 22, 3, 1]).outcome
    'consistent'
    """
    if not (isinstance(family, type) and issubclass(family, Univariate)):
        raise TypeError(f"`family` must be one-dimensional, such as Normal, not {family!r}.")
    prepared = prepare_data(values, counts, upper, open_ended, step)
    return assess_prepared(family, prepared, trials=trials, components=components)


def prepare_data(
    values: NumericData,
    counts: NumericData | None,
    upper: NumericData | None,
    open_ended: bool,
    step: float | None,
) -> PreparedData:
    """Validate and sort the arguments of `assess`, and detect their rounding."""
    step = None if step is None else validation.validate_positive(step, "step")
    counts = None if counts is None else validation.validate_counts(counts)
    if upper is None:
        observations = Observations(values, counts)
        if observations.exact_integers is not None:
            raise DataError("The values have too many digits to test. Subtract a round number.")
        values = observations.listed
        upper = np.where(values == values.max(), np.inf, values) if open_ended else None
    elif open_ended:
        raise DataError('Give `upper` or `open_ended`, not both. In `upper`, "or more" is np.inf.')
    data = IntervalData(values, upper, counts)
    if data.size >= MAX_EXACT_INTEGER:
        raise DataError(f"The counts total {data.size:.3g}, too many to test. Check them.")
    sample = SortedSample.from_intervals(data)
    return PreparedData(data, sample, detect_grid(sample, step))


def assess_prepared(
    family: type[Univariate], prepared: PreparedData, **fixed: int | None
) -> Assessment:
    """Fit and test one family. `fixed` holds `trials` and `components`."""
    data, sample, grid = prepared.data, prepared.sample, prepared.grid
    model = fit_intervals(family, data, **fixed)
    if model.is_discrete:
        sample = sample.round_intervals_inward()
        grid = make_count_grid(model, sample, grid)
    recordings = list_recordings(model, sample, grid)
    result = run_fit_tests(model, recordings)
    is_rejected = result.outcome == "rejected"
    diagnosis = diagnose_rejection(model, recordings[0], result) if is_rejected else Diagnosis()
    return Assessment(
        model=model,
        n=sample.n,
        estimates=model.estimates,
        log_likelihood=data.compute_log_likelihood(model),
        step=None if grid is None or grid is EXACT_COUNTS else grid.step,
        p_value=result.p_value,
        outcome=result.outcome,
        verdict=messages.write_verdict(model, recordings, result, diagnosis),
        data=data,
        sample=sample,
        grid=grid,
        test=result,
        diagnosis=diagnosis,
    )
