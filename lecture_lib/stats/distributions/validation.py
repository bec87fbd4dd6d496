"""Validation of parameters, counts and rows of proportions."""

import math
from numbers import Integral
from typing import Any

import numpy as np

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions.inputs import (
    MAX_EXACT_INTEGER,
    NumericData,
    coerce_array,
    coerce_column,
    coerce_floats,
    format_number,
    raise_if_invalid,
)
from lecture_lib.stats.distributions.special import Floats

# Proportions in single precision, or with seven decimals, sum to 1 within this tolerance.
SUM_TOLERANCE = 1e-6
SMALLEST_NORMAL = float(np.finfo(float).tiny)


def validate_number(value: Any, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value` as a finite float from `low` to `high`."""
    try:
        is_scalar = isinstance(value, float) or (np.ndim(value) == 0 and not isinstance(value, str))
        number = float(value) if is_scalar else math.nan
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise DataError(f"{name} must be one finite number, but it is {value!s:.60}.")
    if not low <= number <= high:
        allowed = (
            f"at least {format_number(low)}" if high == math.inf else f"from {low:g} to {high:g}"
        )
        raise DataError(f"{name} must be {allowed}, but it is {format_number(number)}.")
    return number


def validate_positive(value: Any, name: str) -> float:
    """Return `value` as a finite float above 0."""
    number = validate_number(value, name)
    if number <= 0:
        raise DataError(f"{name} must be above 0, but it is {format_number(number)}.")
    return number


def validate_integer(value: Any, name: str, low: int = 0) -> int:
    """Return `value` as an int of at least `low`."""
    number = validate_number(value, name, low)
    if not number.is_integer():
        raise DataError(f"{name} must be a whole number, but it is {format_number(number)}.")
    return int(value) if isinstance(value, Integral) else int(number)


def require_representable(estimate: float, name: str) -> float:
    """Return a positive estimate, unless it has overflowed or lost digits to underflow."""
    if not SMALLEST_NORMAL <= estimate < math.inf:
        raise DataError(
            f"The {name} of these data is too {'small' if estimate < 1 else 'large'} for a "
            "floating-point number. Express the data in units that bring them nearer to 1."
        )
    return estimate


def validate_column(data: NumericData, name: str) -> Floats:
    """Return `data` as a one-dimensional array of finite floats."""
    return coerce_floats(coerce_column(data, name), name)


def require_counts(values: Floats, name: str) -> None:
    """Raise a DataError unless every value is one of 0, 1, 2, …"""
    raise_if_invalid(
        values < 0, values, name, ", which is negative. A count is 0 or more: correct it."
    )
    reason = ", which is not a whole number. Give counts, not rates, shares or averages."
    raise_if_invalid(values != np.floor(values), values, name, reason)


def validate_counts(data: NumericData) -> Floats:
    """Return `data` as an array of counts whose total is finite."""
    counts = validate_column(data, "count")
    require_counts(counts, "count")
    with np.errstate(over="ignore"):
        if np.isinf(counts.sum()):
            raise DataError("The counts total more than a floating-point number holds. Check them.")
    return counts


def validate_probabilities(data: NumericData, name: str) -> Floats:
    """Return `data` as an array of floats from 0 to 1."""
    p = validate_column(data, name)
    raise_if_invalid(p < 0, p, name, ", which is negative. A probability lies from 0 to 1.")
    raise_if_invalid(
        p > 1, p, name, ", which is above 1. If these are percentages, divide them by 100."
    )
    return p


def validate_probability_vector(data: NumericData, name: str) -> tuple[float, ...]:
    """Return `data` as a tuple of probabilities that sum to 1."""
    p = validate_probabilities(data, name)
    if abs(p.sum() - 1) > SUM_TOLERANCE:
        raise DataError(f"The {name} list sums to {p.sum():.10g}, not 1. Divide it by its sum.")
    return tuple(p.tolist())


def validate_table(data: NumericData, name: str) -> Floats:
    """Return `data` as rows of finite floats. A flat list is one row."""
    entries = np.atleast_2d(coerce_array(data, name))
    if entries.size == 0:
        raise DataError("There are no observations. Give at least one row of numbers.")
    if entries.ndim > 2:
        raise DataError(
            f"The data have shape {entries.shape}. Give a table with one row an observation."
        )
    return coerce_floats(entries, name)


def require_width(rows: Floats, width: int) -> None:
    """Raise a DataError unless each row has one entry for each category of the model."""
    actual = rows.shape[-1] if rows.ndim else 1
    if actual != width:
        raise DataError(
            f"The model has {width} categories, but a row of the data has {actual}. "
            "Give one number for each category, in the model's order."
        )


def validate_sample_arguments(size: Any, rng: object) -> tuple[int, ...]:
    """Validate the arguments of `sample`, and return `size` as a shape."""
    if not isinstance(rng, np.random.Generator):
        raise DataError(
            f"rng must be a numpy.random.Generator, but it is {rng!r:.60}. "
            "Pass np.random.default_rng(0), with any seed in place of 0."
        )
    lengths = size if isinstance(size, tuple | list) else [size]
    return tuple(validate_integer(length, "size") for length in lengths)


def require_samplable(count: float, name: str, limit: float = MAX_EXACT_INTEGER) -> None:
    """Raise a DataError if `count` is above the `limit` up to which NumPy samples accurately."""
    if count > limit:
        raise DataError(
            f"{name} is {count:.3g}, but `sample` needs it to be at most {limit:.3g}. "
            "For larger counts, sample a Normal with the same mean and variance."
        )
