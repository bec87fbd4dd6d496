"""Number formatting for the explorers' readouts."""

from collections.abc import Iterable
from decimal import Decimal

from lecture_lib.formatting import format_minus_signs


def format_count(count: int, singular: str, plural: str = "") -> str:
    """Format `count` with its noun. `plural` defaults to `singular` with an "s".

    >>> format_count(1, "head"), format_count(1000, "toss", "tosses")
    ('1 head', '1,000 tosses')
    """
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def format_numbers(values: Iterable[float], decimals: int) -> str:
    """Format `values` as a comma-separated list.

    >>> format_numbers([0.5, 2], decimals=2)
    '0.50, 2.00'
    """
    return ", ".join(f"{value:.{decimals}f}" for value in values)


def format_probability(log_probability: float) -> str:
    """Format exp(`log_probability`), even where it underflows a float.

    >>> format_probability(-1), format_probability(-1000), format_probability(float("-inf"))
    ('0.368', '5.1e-435', '0')
    """
    probability = Decimal(float(log_probability)).exp()
    return f"{probability:.1e}" if 0 < probability < 1e-4 else f"{float(probability):.3g}"


def format_log_likelihood(value: float) -> str:
    """Format a log-likelihood to one decimal.

    >>> format_log_likelihood(-1034.002)
    '−1,034.0'
    """
    return format_minus_signs(f"{value:z,.1f}")
