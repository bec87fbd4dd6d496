"""Seeded data and assertions for the notebooks of the nbgrader course directory `homework/`.

nbgrader runs the notebooks and keeps the scores. No problem or solution is in this package.
"""

import hashlib
import html
import inspect
import os
import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np

from lecture_lib.exercises.answers import PARSE_ERRORS, is_blank, parse_numbers
from lecture_lib.exercises.exercise import Exercise
from lecture_lib.exercises.feedback import format_value

RELATIVE_TOLERANCE = 5e-4
"""The largest relative error of a number that is rounded to four significant digits."""

# nbgrader starts the kernel in autograded/<student ID>/<assignment>. Later cells may change that.
_SUBMISSION_DIRECTORY = Path.cwd()


class HomeworkError(AssertionError):
    """A failed test. IPython shows only its message: a traceback would quote the hidden tests."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Homework:
    """One student's copy of an assignment.

    Parameters
    ----------
    name : str
        The assignment's name, which is part of the seed.
    student_id : str
        The ID that the student typed. Case and surrounding spaces are ignored.
    simulate_data : callable
        Maps a seeded `numpy.random.RandomState` to a dict of data. Unlike a `Generator`, that
        draws the same values in every NumPy version, so the student's data are the grader's.

    Raises
    ------
    HomeworkError
        If `student_id` is empty.

    Examples
    --------
    >>> homework = Homework("A", "s123", lambda rng: {"count": rng.poisson(20)})
    >>> homework.get_data("count")
    16
    """

    def __init__(
        self,
        name: str,
        student_id: str,
        simulate_data: Callable[[np.random.RandomState], Mapping[str, Any]],
    ) -> None:
        self._student_id = str(student_id).strip().casefold()
        if not self._student_id:
            raise HomeworkError("STUDENT_ID is empty. Type your ID there and run that cell again.")
        digest = hashlib.sha256(f"{name}/{self._student_id}".encode()).digest()
        self._data = simulate_data(np.random.RandomState(list(digest)))

    def get_data(self, name: str) -> Any:
        """Return a copy of one of the simulated values.

        Parameters
        ----------
        name : str
            A key of the dict that `simulate_data` returned.

        Returns
        -------
        object
            A copy, so that changing it does not change what the tests expect.

        Examples
        --------
        >>> Homework("A", "s123", lambda rng: {"seat_count": 180}).get_data("seat_count")
        180
        """
        return deepcopy(self._data[name])

    def run_test(self, test: Callable[..., None]) -> None:
        """Check the student's ID against the submission's, then call `test`. Use it as a decorator.

        Parameters
        ----------
        test : callable
            A hidden test. It gets the data that its parameters name.

        Raises
        ------
        HomeworkError
            If `nbgrader autograde` is running another ID's submission, or if `test` fails.

        Examples
        --------
        >>> homework = Homework("A", "s123", lambda rng: {"x": rng.normal(size=5)})
        >>> answer = homework.get_data("x").mean()
        >>> @homework.run_test
        ... def test_mean(x):
        ...     assert_correct(answer, x.mean(), {"That is the sum.": x.sum()})
        The value is right.
        """
        if os.environ.get("NBGRADER_EXECUTION") == "autograde":
            submission_id = _SUBMISSION_DIRECTORY.parent.name
            if submission_id.casefold() != self._student_id:
                raise HomeworkError(
                    f"STUDENT_ID is {self._student_id!r}, but this is the submission of "
                    f"{submission_id!r}. If that is a typing error, tell your instructor."
                )
        test(*map(self.get_data, inspect.signature(test).parameters))


def assert_numbers(answer: Any, size: int = 1) -> None:
    """Check the type and shape of an answer, as a visible test.

    Parameters
    ----------
    answer : object
        A student's value, or the result of a student's function.
    size : int, default 1
        How many numbers it must hold.

    Raises
    ------
    HomeworkError
        Unless `answer` is `size` finite numbers.

    Examples
    --------
    >>> assert_numbers((0.5, 2), size=2)
    The type and shape are right.
    """
    if is_blank(answer) or answer is None:
        raise HomeworkError("There is no answer yet. Replace the ..., or `return` a value.")
    try:
        numbers = parse_numbers(answer)
    except PARSE_ERRORS:
        numbers = np.array([np.nan])
    if numbers.size != size or not np.isfinite(numbers).all():
        form = "one finite number" if size == 1 else f"{size} finite numbers"
        raise HomeworkError(f"The answer must be {form}, and it is {format_value(answer)}.")
    print("The type and shape are right.")


def assert_correct(
    answer: Any, expected: Any, mistakes: Mapping[str, Any], cases: Sequence[tuple[Any, ...]] = ()
) -> None:
    """Check the value of an answer, as a hidden test.

    Parameters
    ----------
    answer : object
        A student's number or function.
    expected : float or callable
        The right one. Numbers must agree to four significant digits.
    mistakes, cases
        As for `Exercise`.

    Raises
    ------
    HomeworkError
        If `answer` is wrong. The message names the mistake, if it is listed.

    Examples
    --------
    >>> assert_correct(0.3333, 1 / 3, {"That is the complement.": 2 / 3})
    The value is right.
    """
    tolerance = None if callable(expected) else RELATIVE_TOLERANCE * abs(expected)
    options = {"answer": expected, "cases": cases, "tolerance": tolerance}
    # Some student's data may put a mistake within the tolerance. A right answer must still pass.
    if Exercise(hint="", solution="", **options).mark(answer).outcome != "right":
        message = Exercise(hint="", solution="", mistakes=mistakes, **options).mark(answer).message
        raise HomeworkError(html.unescape(re.sub("</?code>", "", message).replace("<br>", "\n")))
    print("The value is right.")
