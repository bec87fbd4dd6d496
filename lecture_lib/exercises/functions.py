"""The marking of an answer that is a function, by calling it on test cases."""

import io
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from lecture_lib.exercises.answers import (
    PARSE_ERRORS,
    Numbers,
    get_named_values,
    is_blank,
    list_roundings,
    parse_numbers,
)
from lecture_lib.exercises.feedback import (
    NOT_ATTEMPTED,
    Mark,
    format_value,
    quote_text,
    quote_value,
)

Case = tuple[Any, ...]
RELATIVE_TOLERANCE = 1e-6
INTERMEDIATE_ROUNDING_TOLERANCE = 0.02
MAX_OUTPUT_LINES = 10
MAX_OUTPUT_CHARACTERS = 4000
ROUND_LESS = "Round less: your function is right but for its rounding. Return the unrounded value."


class _OutputBuffer(io.StringIO):
    """A text stream that counts every line and stores only the first `MAX_OUTPUT_CHARACTERS`."""

    line_count = 0

    def write(self, text: str) -> int:
        self.line_count += text.count("\n")
        super().write(text[: max(0, MAX_OUTPUT_CHARACTERS - self.tell())])
        return len(text)

    def format_excerpt(self) -> str:
        lines = self.getvalue().splitlines()[:MAX_OUTPUT_LINES]
        if not lines:
            return ""
        suffix = [f"… {self.line_count:,} lines in all"] if self.line_count > len(lines) else []
        return "\n\nIt printed:<br>" + "<br>".join([*map(quote_text, lines), *suffix])


@dataclass(frozen=True)
class _Call:
    """What one call returned or raised, and what it printed."""

    result: Any
    output: str


def mark_function(
    function: Any,
    solution: Callable[..., Any],
    cases: Sequence[Case],
    mistakes: Mapping[str, Any],
    success_message: str,
) -> Mark:
    """Compare `function` with `solution` on `cases`, and report the first case that fails."""
    if not callable(function):
        return Mark("wrong", "Give the function itself: its name, with no brackets after it.")
    calls = [_call_function(function, case) for case in cases]
    results = [call.result for call in calls]
    if all(map(is_blank, results)):
        return Mark(NOT_ATTEMPTED.outcome, NOT_ATTEMPTED.message + calls[0].output)
    expected = [solution(*deepcopy(case)) for case in cases]
    passed = list(map(_is_close, results, expected))
    if all(passed):
        message = f"It works on all {len(cases)} test inputs. {success_message}"
        return Mark("right", message + calls[0].output)
    index = passed.index(False)
    diagnosis = _find_mistake(mistakes, cases, results, index)
    if not diagnosis and _is_rounded(function, results, expected):
        diagnosis = ROUND_LESS
    arguments = ", ".join(map(format_value, cases[index]))
    call_text = quote_text(f"{getattr(function, '__name__', 'f')}({arguments})")
    failure = _describe_failure(results[index], expected[index])
    return Mark("wrong", f"{diagnosis} {call_text} {failure}{calls[index].output}".strip())


def _call_function(function: Callable[..., Any], case: Case) -> _Call:
    """Call `function` on a copy of `case`, with its output captured and its displays dropped."""
    buffer = _OutputBuffer()
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        capture_output(stdout=False, stderr=False),
        redirect_stdout(buffer),
        redirect_stderr(buffer),
    ):
        try:
            result = function(*deepcopy(case))
        except Exception as error:
            result = error
    return _Call(result, buffer.format_excerpt())


def _parse_pair(result: Any, expected: Any) -> tuple[Numbers, Numbers] | None:
    """Parse both values, or return None if they are not equally many numbers."""
    names = list(get_named_values(expected))
    try:
        pair = parse_numbers(result, names), parse_numbers(expected)
    except PARSE_ERRORS:
        return None
    return pair if pair[0].shape == pair[1].shape else None


def _is_close(result: Any, expected: Any, tolerance: float = RELATIVE_TOLERANCE) -> bool:
    if isinstance(expected, Exception):
        # The class alone says too little: most errors of arithmetic are a ValueError.
        return type(result) is type(expected) and str(result) == str(expected)
    if (pair := _parse_pair(result, expected)) is None:
        return False
    # An exact zero may come out as a rounding error, but a tiny probability must not pass as zero.
    zero_tolerance = np.where(pair[1] == 0, 1e-12, 0)
    return bool(np.isclose(*pair, rtol=tolerance, atol=zero_tolerance, equal_nan=True).all())


def _find_mistake(
    mistakes: Mapping[str, Any], cases: Sequence[Case], results: list[Any], failure_index: int
) -> str:
    """Return the message of the first mistake that explains every result, or ""."""
    for message, mistake in mistakes.items():
        if isinstance(mistake, type):
            if isinstance(results[failure_index], mistake):
                return message
        elif all(map(_is_close, results, (_call_function(mistake, c).result for c in cases))):
            return message
    return ""


def _is_rounded(function: Any, results: list[Any], expected: list[Any]) -> bool:
    """Return whether `results` differ from `expected` by rounding alone.

    Either all are rounded to one number of decimals or of significant digits, or `function` calls
    `round` and all are close.
    """
    pairs = [pair for pair in map(_parse_pair, results, expected) if pair is not None]
    if len(pairs) < len(results):
        return False
    actual, exact = np.concatenate(pairs, axis=1)
    if (actual == actual[0]).all():  # A constant, such as `return 0`, is no rounded formula.
        return False
    by_decimals = [np.abs(actual - exact.round(decimals)) < 1e-12 for decimals in range(13)]
    by_digits = np.transpose(
        [[a in ties for ties in list_roundings(e)] for a, e in zip(actual, exact, strict=True)]
    )
    called_names = getattr(getattr(function, "__code__", None), "co_names", ())
    return any(matches.all() for matches in [*by_decimals, *by_digits]) or (
        not {"round", "around"}.isdisjoint(called_names)
        and _is_close(actual, exact, INTERMEDIATE_ROUNDING_TOLERANCE)
    )


def _describe_failure(result: Any, expected: Any) -> str:
    if isinstance(result, Exception):
        frames = traceback.extract_tb(result.__traceback__)[1:2]
        lines = [f" Look at the line {quote_text(frame.line)}." for frame in frames if frame.line]
        return f"stopped with {quote_text(f'{type(result).__name__}: {result}')}.{''.join(lines)}"
    if result is None:
        return "returned nothing. Does it end with a `return`?"
    return f"gave {quote_value(result)}, and should give {quote_value(expected)}."
