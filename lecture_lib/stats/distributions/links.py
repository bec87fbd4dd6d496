"""Link functions, which map the range of a parameter onto the real line."""

import math
from collections.abc import Callable
from typing import NamedTuple

from lecture_lib.stats.distributions import validation

MAX_EXPONENT = 700.0


class Link(NamedTuple):
    """How a parameter is validated, and how it depends on its unconstrained coordinate."""

    validate: Callable[[object, str], float]
    shift: Callable[[float, float], float]
    """The value after a change of the coordinate. Exact for a change of 0, in any units."""
    derivative: Callable[[float], float]
    """d(value) / d(coordinate), as a function of the value."""
    bounds: tuple[float, float]


def _shift_log(value: float, change: float) -> float:
    return value * math.exp(min(change, MAX_EXPONENT))


def _shift_logit(value: float, change: float) -> float:
    odds = _shift_log(value, change)
    return odds / (odds + (1 - value))


IDENTITY = Link(
    validation.validate_number, lambda x, dx: x + dx, lambda _: 1, (-math.inf, math.inf)
)
LOG = Link(validation.validate_positive, _shift_log, lambda x: x, (0.0, math.inf))
LOGIT = Link(
    lambda value, name: validation.validate_number(value, name, 0, 1),
    _shift_logit,
    lambda x: x * (1 - x),
    (0.0, 1.0),
)
