"""The sentences of a verdict."""

import math
from collections.abc import Sequence

import numpy as np

from lecture_lib.formatting import format_p_value
from lecture_lib.stats.distributions.base import Continuous, Univariate
from lecture_lib.stats.distributions.inputs import format_number
from lecture_lib.stats.verdict.diagnosis import Departure, Diagnosis
from lecture_lib.stats.verdict.goodness_of_fit import (
    MIN_SAMPLE_SIZE,
    SIGNIFICANCE_LEVEL,
    FitTestResult,
    Recording,
    RoundingRule,
    is_testable,
)
from lecture_lib.stats.verdict.intervals import compute_bias, fit_rounded
from lecture_lib.stats.verdict.rounding import EXACT_COUNTS
from lecture_lib.stats.verdict.sample import SortedSample

MISSED_DEPARTURES = ((40, "most"), (80, "about half of"), (150, "about a quarter of"))
"""Below each sample size, the fraction missed in the power table of benchmarks/calibration.py."""

DEPARTURE_SENTENCES: dict[Departure, str] = {
    "two values": "The data take only two values. If they are rounded measurements, give `step`.",
    "multimodal": "The data have two humps or more, with a dip that it lacks. Look for groups.",
    "overdispersed": "The data are more spread out than it allows (overdispersion).",
    "underdispersed": "The data are less spread out than it requires (underdispersion).",
    "right skew": "Compared with it, the data are skewed to the right.",
    "left skew": "Compared with it, the data are skewed to the left.",
    "heavy tails": "The data have heavier tails than it allows, or a sharper peak.",
    "light tails": "The data are flatter than it is, with lighter tails.",
}
RULE_CONDITIONS: dict[RoundingRule, str] = {
    "truncated": "values that rounded onto a bound of its range were left out",
    "up": "the values were rounded up",
    "down": "the values were rounded down",
}


def join_words(words: Sequence[str]) -> str:
    """Join `words` as in "a, b and c"."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def write_verdict(
    model: Univariate, recordings: list[Recording], result: FitTestResult, diagnosis: Diagnosis
) -> str:
    """Describe the test `result` for `model`, which is the fit to the first recording."""
    sample, grid = recordings[0].sample, recordings[0].grid
    if result.p_value is None:
        return " ".join(_describe_missing_test(model, sample))
    if result.outcome == "rejected":
        sentences = _describe_rejection(model, result.p_value, diagnosis, sample.n)
    else:
        sentences = _describe_consistency(result, result.p_value)
    if grid is not None and grid is not EXACT_COUNTS:
        mixed = ", with some values recorded more finely" if grid.fraction < 1 else ""
        sentences.append(f"The test allows for rounding to steps of {grid.step:.6g}{mixed}.")
        # The fit to the bins is already at hand, and shows whether a full refit can matter.
        if result.outcome == "consistent" and compute_bias(model, result.model, sample.n) > 1:
            sentences += _describe_rounding_bias(model, recordings)
    if result.outcome == "rejected":
        sentences.append("The standard errors and confidence intervals are unreliable.")
    return " ".join(sentences)


def describe_power(sample: SortedSample) -> list[str]:
    """Say how much the test misses, if the sample is small. An open-ended value tells little."""
    lower, upper, counts = sample.censored
    n = int(sample.n - counts @ np.isinf(upper - lower))
    amount = next((words for limit, words in MISSED_DEPARTURES if n < limit), None)
    values = f"{n} values" if n == sample.n else f"{n} uncensored values"
    return [f"With {values}, the test misses {amount} moderate departures."] if amount else []


def _describe_consistency(result: FitTestResult, p_value: float) -> list[str]:
    sentences = [
        f"The data are consistent with the {type(result.model).__name__} "
        f"({format_p_value(p_value)}), which does not prove it."
    ]
    if result.required_rules:
        sentences.append(f"That holds only {describe_conditions(result)}.")
    return sentences + describe_power(result.recording.sample)


def _describe_rejection(
    model: Univariate, p_value: float, diagnosis: Diagnosis, n: int
) -> list[str]:
    sentences = [f"The {type(model).__name__} does not fit ({format_p_value(p_value)})."]
    sentences += [DEPARTURE_SENTENCES[departure] for departure in diagnosis.departures]
    if diagnosis.outliers:
        listed = join_words([f"{value:.15g}" for value in diagnosis.outliers])
        subject, noun = f"value {listed} lies", "it is an outlier"
        if len(diagnosis.outliers) > 1:
            subject, noun = f"values {listed} lie", "they are outliers"
        sentences.append(
            f"The {subject} too far out for a sample of {n:,}: "
            f"{noun}, or the tail is longer than the model's."
        )
    elif diagnosis.worst_range is not None and not diagnosis.departures:
        low, high, observed, expected = diagnosis.worst_range
        sentences.append(
            f"The largest misfit is {_describe_range(model, low, high)}, "
            f"with {observed:,.0f} observed and {expected:,.1f} expected."
        )
    return sentences + describe_distance(diagnosis, n)


def describe_distance(diagnosis: Diagnosis, n: int) -> list[str]:
    """Give the size of a departure, if the sample is large enough to expose a small one."""
    if diagnosis.distance is None or n < 1000:
        return []
    sentences = [
        "The model's proportion of values below a given point is off by up to about "
        f"{100 * diagnosis.distance:.2g} percentage points."
    ]
    if diagnosis.distance < 0.02 and not diagnosis.outliers:
        sentences.append(f"{n:,} values expose even a small flaw; the model may still serve.")
    return sentences


def describe_conditions(result: FitTestResult) -> str:
    """Name the rounding rules that the model needs in order to pass, as in "if a, or if b"."""
    return ", or ".join(f"if {RULE_CONDITIONS[rule]}" for rule in result.required_rules)


def _describe_range(model: Univariate, low: float, high: float) -> str:
    if isinstance(model, Continuous):
        width = high - low if math.isfinite(high - low) else model.quantile([0.25, 0.75]) @ [-1, 1]
        decimals = 2 - math.floor(math.log10(width))
        low, high = round(float(low), decimals), round(float(high), decimals)
    else:
        low, high = low + 0.5, high - 0.5
    if low == high:
        return f"at {low:z.15g}"
    if math.isinf(high):
        return f"from {low:z.15g} upwards"
    return f"up to {high:z.15g}" if math.isinf(low) else f"from {low:z.15g} to {high:z.15g}"


def _describe_rounding_bias(model: Univariate, recordings: list[Recording]) -> list[str]:
    if len(recordings) > 1:
        return [
            "The estimates describe the values as recorded. Those before rounding depend on how "
            "values near the bound were recorded, which the confidence intervals allow for."
        ]
    fit = fit_rounded(model, recordings[0], min_bias=1)
    if fit is None:
        return []
    errors = model.standard_errors(recordings[0].sample.n)
    listed = [
        f"{name} {round(value, 1 - math.floor(math.log10(errors[name]))):.12g}"
        for name, value in fit[0].estimates.items()
    ]
    return [f"Rounding biases the estimates: allowing for it gives {join_words(listed)}."]


def _describe_missing_test(model: Univariate, sample: SortedSample) -> list[str]:
    name, n = type(model).__name__, sample.n
    if not is_testable(sample):
        return [
            f"The {name} is fitted, but the goodness-of-fit test cannot be run on these censored "
            "data: most of them overlap, so they cannot be sorted into separate bins.",
            "Judge the fit by its picture, and by AIC against other families.",
        ]
    if model.is_degenerate:
        reason = _describe_boundary(model, sample)
    elif getattr(model, "trials", None) == 1:
        reason = "With one trial, any mix of 0 and 1 fits exactly, so no sample can test it."
    elif n < MIN_SAMPLE_SIZE:
        reason = f"The test needs at least {MIN_SAMPLE_SIZE} values, not {n}."
    else:
        reason = "They fall on so few different values that the fit leaves nothing to test."
    return [f"There are too few data to tell whether the {name} fits.", reason]


def _describe_boundary(model: Univariate, sample: SortedSample) -> str:
    value = format_number(model.mean)
    boundary = f"{value}, so the estimate is on the boundary and has no standard error."
    if sample.censored[2].any():
        return f"Every value may be {boundary}"
    # The exact one-sided 95% bound: the parameter at which such a sample has probability 5%.
    limit = -math.log(SIGNIFICANCE_LEVEL) / sample.n
    bound = f"the rate is below {limit:.3g}"
    if math.isfinite(trials := model.support[1]):
        bound = f"p is within {-math.expm1(-limit / trials):.3g} of {model.mean / trials:g}"
    return f"Every value is {boundary} With 95% confidence, {bound}."
