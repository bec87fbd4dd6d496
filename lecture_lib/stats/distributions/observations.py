"""Validated observations with their frequencies, and the statistics that the fits use."""

import math
from functools import cached_property
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.inputs import (
    MAX_EXACT_INTEGER,
    NumericData,
    coerce_column,
    coerce_floats,
    format_number,
    raise_if_invalid,
)
from lecture_lib.stats.distributions.special import Floats, compute_log1p_remainder

# Floats that agree within this relative tolerance, about 15 digits, differ only by rounding.
ROUNDING_TOLERANCE = 1.4e-15


class Observations:
    """`listed` is every value given; `values` are those whose `counts` are above 0."""

    def __init__(self, data: NumericData, counts: NumericData | None = None) -> None:
        self._entries = coerce_column(data, "value")
        self.listed = coerce_floats(self._entries, "value")
        if self.listed.size == 0:
            raise DataError("There are no observations. Check the column or filter that gave them.")
        self._observed: NDArray[np.bool_] | slice = slice(None)
        self.counts = None if counts is None else validation.validate_counts(counts)
        self.listed_counts = self.counts
        if self.counts is not None:
            if self.counts.size != self.listed.size:
                raise DataError(
                    f"The lengths differ: {self.listed.size:,} for the values and "
                    f"{self.counts.size:,} for the counts. Give exactly one count for each value."
                )
            if not self.counts.any():
                raise DataError("The counts total zero, so there are no observations. Check them.")
            if not self.counts.all():
                self._observed = self.counts > 0
                self.counts = self.counts[self._observed]
        self.values = self.listed[self._observed]
        self.size = float(self.values.size if self.counts is None else self.counts.sum())
        self.low, self.high = float(self.values.min()), float(self.values.max())

    def raise_if_invalid(self, is_invalid: NDArray[np.bool_], reason: str) -> None:
        """Raise a DataError about the first invalid entry of `values`, by its index in `listed`."""
        flags = np.zeros(self.listed.size, bool)
        flags[self._observed] = is_invalid
        raise_if_invalid(flags, self.listed, "value", reason)

    def require_counts(self) -> None:
        """Raise a DataError unless every value is one of 0, 1, 2, …"""
        if self.low < 0 or self._entries.dtype.kind not in "biu":
            validation.require_counts(self.listed, "value")

    def require_positive(self, family_name: str) -> None:
        """Raise a DataError unless the values are above 0 and not all equal."""
        if self.low <= 0:
            rule = f"{family_name} data must be above 0"
            reason = f", which is negative. {rule}: correct it, or try the normal."
            self.raise_if_invalid(self.values < 0, reason)
            self.raise_if_invalid(
                self.values == 0,
                f", where the {family_name} density is 0 or infinite, so there is no best fit. "
                f"{rule}: if it was rounded to 0, give more digits or use `fit_censored`; "
                "otherwise count the zeros separately and fit the rest.",
            )
        self.require_spread()

    def require_at_most(self, trials: int) -> None:
        """Raise a DataError unless every value is one of 0, 1, …, `trials`."""
        self.require_counts()
        exact = self.exact_integers
        self.raise_if_invalid(
            self.values > trials if exact is None else np.array(exact, object) > trials,
            f", which is more heads than the {trials:,} trials. Check it, and `trials`.",
        )

    def require_spread(self) -> None:
        """Raise a DataError if the values are equal, so that no continuous family has a fit."""
        if self.size == 1:
            raise DataError(
                f"There is only one observation, {format_number(self.low)}, and one value "
                "says nothing about spread. Give at least two different values."
            )
        if self.is_constant:
            rounding = "" if self.low == self.high else ", apart from rounding in the last digit"
            raise DataError(
                f"All values are equal to {self.low:.15g}{rounding}, so the likelihood grows "
                "without limit as the spread shrinks. Give at least two different values."
            )

    @property
    def is_constant(self) -> bool:
        """Whether the values are all equal, as 0.3 and 0.1 + 0.2 are. Integers must be exactly."""
        if self.exact_integers is not None:
            return len(set(self.exact_integers)) == 1
        tolerance = 0 if self._entries.dtype.kind in "iu" else ROUNDING_TOLERANCE
        return self.high - self.low <= tolerance * max(-self.low, self.high)

    @cached_property
    def exact_integers(self) -> list[int] | None:
        """The values as ints, if they are integers so large that floats have rounded them."""
        if max(-self.low, self.high) < MAX_EXACT_INTEGER or self._entries.dtype.kind == "f":
            return None
        entries = self._entries[self._observed].tolist()
        return [*map(int, entries)] if all(isinstance(x, Integral) for x in entries) else None

    @np.errstate(all="ignore")
    def sum_terms(self, terms: Floats | NDArray[np.bool_]) -> float:
        """Σ count × term, given one term for each of `values`."""
        return float(np.sum(terms if self.counts is None else terms * self.counts))

    def sum_logs(self, logs: Floats) -> float:
        """Σ count × log. One impossible observation makes it −∞, even if another is +∞."""
        return -math.inf if logs.min() == -math.inf else self.sum_terms(logs)

    def average_terms(self, terms: Floats | NDArray[np.bool_]) -> float:
        """The mean of the terms, even where their total overflows."""
        total = self.sum_terms(terms)
        return total / self.size if math.isfinite(total) else self.sum_terms(terms / self.size)

    @cached_property
    def mean(self) -> float:
        """The mean of the values, which rounding may not carry outside their range."""
        return min(max(self.average_terms(self.values), self.low), self.high)

    @cached_property
    @np.errstate(all="ignore")
    def deviations(self) -> Floats:
        """x − mean, with the rounding error of the mean taken out in a second pass."""
        if self.exact_integers is None:
            deviations = self.values - self.mean
        else:
            center = int(self.mean)
            deviations = np.array([(x - center) / 2 for x in self.exact_integers]) * 2
        deviations -= self.average_terms(deviations)
        return deviations

    @np.errstate(all="ignore")
    def compute_variance(self, unit: float = 1.0) -> float:
        """The variance of x / unit, with divisor n."""
        # A power of two scales exactly, and keeps the squares from overflowing or underflowing.
        scale = math.ldexp(0.5, math.frexp(max(-self.low, self.high))[1])
        scaled = self.deviations / scale
        variance = (
            self.average_terms(np.square(scaled, out=scaled)) * (scale / unit) * (scale / unit)
        )
        return math.inf if math.isnan(variance) else variance

    @np.errstate(all="ignore")
    def compute_log_mean_ratio(self, values: Floats, mean: float, sign: int = 1) -> float:
        """ln(mean of y) − mean of ln y, for positive `values` y = x or (sign −1) y = 1 − x."""
        spread = math.log(mean) - self.average_terms(np.log(values))
        if spread > 1e-4 * (1 + abs(math.log(mean))):
            return spread
        # The two logarithms have cancelled. Average d − ln(1 + d) for d = y / mean − 1 instead.
        d = self.deviations / (sign * mean)
        remainders = compute_log1p_remainder(d)
        is_far = d < -0.99
        remainders[is_far] = d[is_far] - np.log(values[is_far]) + math.log(mean)
        return self.average_terms(remainders)

    def compute_centered_logs(self) -> tuple[float, Floats]:
        """Return the mean of ln x for positive values, and ln x minus that mean."""
        if self.high < 2 * self.low:  # The differences of ln x would cancel.
            offset, logs = math.log(self.mean), np.log1p(self.deviations / self.mean)
        else:
            offset, logs = 0.0, np.log(self.values)
        center = self.average_terms(logs)
        logs -= center
        return offset + center, logs

    def compute_saturated_fraction(self, limit: float) -> float:
        """Return the fraction of the values that are tied at `limit`, the last float of a support.

        They stand for values that no float can hold, so a fit treats them as censored. If x below
        ε has a density proportional to x^(a − 1), then E ln x = ln ε − 1/a, so the fraction f
        adds −f/a to the mean of ln x in the likelihood equations.
        """
        count = self.sum_terms(self.values == limit) if limit in (self.low, self.high) else 0
        is_power_law = abs(self.mean - limit) > 1e4 * math.ulp(limit)
        return count / self.size if count >= 2 and is_power_law else 0.0


def sum_row_logs(logs: Floats, counts: NumericData | None) -> float:
    """Σ count × log for a table, given one logarithm and one count for each row."""
    rows = Observations(np.arange(logs.size), counts)
    return rows.sum_logs(logs[rows.values.astype(int)])
