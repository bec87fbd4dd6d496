"""The marking of a numeric answer, as an ordered table of intervals.

`Exercise.mark` and the static site both take the first rule that matches, so they cannot disagree.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lecture_lib.exercises.answers import Numbers, list_roundings
from lecture_lib.exercises.feedback import Mark

Interval = tuple[float, float]
Region = list[list[Interval]]
"""For each number of an answer, a union of closed intervals."""

FLOAT_TOLERANCE = 1e-12
MAX_RELATIVE_MISTAKE_TOLERANCE = 0.05
"""Caps an absolute tolerance that suits the answer but dwarfs a much smaller mistake."""

ROUND_LESS = Mark("wrong", "That has too few digits to be marked. Round less, and only at the end.")
NEAR_MISS = Mark("wrong", "That is not the answer: it is off in the last digit asked for.")
AMBIGUITY_NOTE = "(If instead you shortened the right value, give more digits.)"


@dataclass(frozen=True)
class IntervalRule:
    """The `mark` that an answer gets if it lies in `region`."""

    region: Region
    mark: Mark

    def matches(self, numbers: Iterable[float]) -> bool:
        """Return whether there is one number for each union of intervals, and it lies there."""
        numbers = list(numbers)
        return len(numbers) == len(self.region) and all(
            any(low <= number <= high for low, high in intervals)
            for number, intervals in zip(numbers, self.region, strict=True)
        )


@dataclass(frozen=True)
class _Candidate:
    """The right answer or a mistake, with its regions from the narrowest to the widest."""

    values: Numbers
    mark: Mark
    exact: Region
    accepted: Region
    rounded: Region
    nearby: Region


def build_rules(
    answers: Sequence[tuple[Numbers, Mark]], tolerance: float | None
) -> list[IntervalRule]:
    """Build the rules for the right `answers` and the mistakes, in order of precedence.

    A mistake precedes the roundings of a right answer, so that it never passes as one of them.
    """
    all_values = [values for values, _ in answers]
    candidates = [_make_candidate(values, mark, tolerance, all_values) for values, mark in answers]
    solutions = [candidate for candidate in candidates if candidate.mark.outcome == "right"]
    mistakes = [candidate for candidate in candidates if candidate.mark.outcome == "wrong"]
    rules = [
        *((solution.exact, solution.mark) for solution in solutions),
        *((mistake.exact, _note_ambiguity(mistake, solutions)) for mistake in mistakes),
        *(
            (_intersect_roundings(solution, mistake), ROUND_LESS)
            for solution in solutions
            for mistake in mistakes
            if mistake.values.shape == solution.values.shape
        ),
        *((candidate.accepted, candidate.mark) for candidate in solutions + mistakes),
        *((solution.rounded, ROUND_LESS) for solution in solutions),
        *((solution.nearby, NEAR_MISS) for solution in solutions),
    ]
    return [IntervalRule(region, mark) for region, mark in rules if all(region)]


def _make_candidate(
    values: Numbers, mark: Mark, tolerance: float | None, all_values: Sequence[Numbers]
) -> _Candidate:
    magnitudes = np.where(np.isfinite(values) & (values != 0), np.abs(values), 1)
    float_error = FLOAT_TOLERANCE * magnitudes
    # A count is exact: 120 is not a rounding of 119.
    is_count = np.isclose(values, values.round(), rtol=FLOAT_TOLERANCE, atol=0)
    is_count &= tolerance is None
    if tolerance is None:
        radius = np.where(is_count, 0, 0.5 * 10 ** (np.floor(np.log10(magnitudes)) - 2))
    elif mark.outcome == "wrong":
        radius = np.minimum(tolerance, MAX_RELATIVE_MISTAKE_TOLERANCE * magnitudes)
    else:
        radius = np.full(values.shape, tolerance)
    accepted = _make_region(values, radius + float_error, all_values)
    rounded: Region = [[] for _ in values]
    for index in np.flatnonzero(~is_count):
        roundings = [list(map(_make_point, ties)) for ties in list_roundings(values[index])]
        rounded[index] = sorted({point for ties in roundings for point in ties})
        if tolerance is None or mark.outcome == "wrong":
            accepted[index] += roundings[1]
    is_partial = values.size > 1  # One number may be accepted while another is too short.
    return _Candidate(
        values,
        mark,
        exact=_make_region(values, float_error, all_values),
        accepted=accepted,
        rounded=[r + a * is_partial for r, a in zip(rounded, accepted, strict=True)],
        nearby=_make_region(values, 3 * radius + float_error, all_values),
    )


def _make_point(value: float) -> Interval:
    return value - FLOAT_TOLERANCE * abs(value), value + FLOAT_TOLERANCE * abs(value)


def _make_region(values: Numbers, radius: Numbers, all_values: Sequence[Numbers]) -> Region:
    """Make the box `values` ± `radius`, cut off halfway to each other answer of `all_values`."""
    low, high = values - radius, values + radius
    for other in all_values:
        if other.shape == values.shape and np.isfinite([values, other]).all():
            index = np.argmax(np.abs(other - values) / radius)
            midpoint = (values[index] + other[index]) / 2
            if other[index] > values[index]:
                high[index] = min(high[index], midpoint)
            elif other[index] < values[index]:
                low[index] = max(low[index], midpoint)
    return [[bounds] for bounds in zip(low.tolist(), high.tolist(), strict=True)]


def _intersect_roundings(solution: _Candidate, mistake: _Candidate) -> Region:
    """Find the roundings that `solution` and `mistake` have in common."""
    if np.array_equal(solution.values, mistake.values):
        return [[]]
    return [
        own if is_equal else [point for point in own if point in other]
        for own, other, is_equal in zip(
            solution.rounded, mistake.rounded, solution.values == mistake.values, strict=True
        )
    ]


def _note_ambiguity(mistake: _Candidate, solutions: Sequence[_Candidate]) -> Mark:
    """Return the mark of `mistake`, with a note if it is also a rounding of a right answer."""
    rules = (IntervalRule(solution.rounded, solution.mark) for solution in solutions)
    if any(rule.matches(mistake.values) for rule in rules):
        return Mark("wrong", f"{mistake.mark.message} {AMBIGUITY_NOTE}")
    return mistake.mark
