"""The marking of answers, in all the forms that students give them."""

import math
import sys
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from lecture_lib import Exercise, Gamma, Poisson


def make_exercise(answer, **options):
    return Exercise(answer=answer, hint="", solution="", **options)


RATE = 10097 / 2608
SQUARE = make_exercise(lambda x: x**2, cases=[(np.array([1.0, 2]),), (3,)])
ROOT = make_exercise(math.sqrt, cases=[(2,), (300,), (0.005,)])


@pytest.mark.parametrize(
    "given",
    [
        *[RATE, 3.87, 3.9, np.float32(RATE), np.array(RATE), [RATE], pd.Series([RATE])],
        *[Fraction(10097, 2608), Decimal("3.872"), "10097 / 2608", " 3.87 ", Poisson(RATE)],
    ],
)
def test_mark_right_number_in_any_form_passes(given):
    assert make_exercise(RATE).mark(given).outcome == "right"


@pytest.mark.parametrize(
    "given", [4, 3.8, 3.86, -RATE, np.nan, np.inf, [RATE] * 2, "", "1/0", "3,87", None, 2j, {}]
)
def test_mark_other_value_fails(given):
    assert make_exercise(RATE).mark(given).outcome == "wrong"


@pytest.mark.parametrize("given", [..., (..., 1), {"shape": 9, "rate": ...}])
def test_mark_ellipsis_is_not_attempted(given):
    assert make_exercise((9, 0.75)).mark(given).outcome == "not attempted"


@pytest.mark.parametrize(
    ("answer", "given", "outcome"),
    [
        (119, 120, "wrong"),
        (10**10, 10**10 + 1, "wrong"),
        (2.7e-14, 0, "wrong"),
        (0, 0.1 + 0.2 - 0.3, "right"),
        (0.6, "60%", "right"),
        (-np.inf, -np.inf, "right"),
    ],
)
def test_mark_counts_zeros_and_extremes(answer, given, outcome):
    assert make_exercise(answer).mark(given).outcome == outcome


def test_mark_percentage_as_number_is_named():
    assert "times 100" in make_exercise(0.6).mark(60).message


def test_mark_between_answer_and_close_mistake_takes_nearer():
    exercise = make_exercise(1.2345, mistakes={"n − 1": 1.2375})
    assert [exercise.mark(given).message for given in (1.2375, 1.237)] == ["n − 1"] * 2
    assert {exercise.mark(given).outcome for given in (1.2345, 1.235, 1.23)} == {"right"}


def test_mark_rounding_shared_with_mistake_asks_for_digits():
    assert "Round less" in make_exercise(1.2301, mistakes={"n − 1": 1.226}).mark(1.23).message


def test_mark_tiny_answer_is_told_from_mistake_of_zero():
    exercise = make_exercise(2.718e-14, mistakes={"underflow": 0})
    assert exercise.mark(2.72e-14).outcome == "right"
    assert exercise.mark(0).message == "underflow"


@pytest.mark.parametrize(
    ("given", "is_rounding"),
    [(0.06, True), (0.05, False), (0.056, False), (0.0553, False), (0.0551, False), (0.1, False)],
)
def test_mark_advises_rounding_less_only_for_rounding(given, is_rounding):
    mark = make_exercise(0.05522).mark(given)
    assert mark.outcome == "wrong"
    assert ("Round less" in mark.message) == is_rounding


def test_mark_one_short_number_of_two_advises_rounding_less():
    exercise = make_exercise((64.104, 5.537), tolerance=0.005)
    assert "Round less" in exercise.mark((64.1043, 5.5)).message


@pytest.mark.parametrize(
    "given",
    [
        {"rate": 0.75, "shape": 9},
        {"Rate": 0.75, "a": 9},
        {"a": 9, "b": 0.75},
        pd.Series({"rate": 0.75, "shape": 9}),
        namedtuple("Fit", "rate shape")(0.75, 9),
        Gamma(9, 0.75),
        (9, 0.75),
    ],
)
def test_mark_named_numbers_are_matched_by_key(given):
    assert make_exercise({"shape": 9, "rate": 0.75}).mark(given).outcome == "right"
    assert make_exercise(Gamma(9, 0.75)).mark(given).outcome == "right"


@pytest.mark.parametrize("given", [{"rate": 9, "shape": 0.75}, {9, 0.75}, {"shape": 9}])
def test_mark_misassigned_or_unordered_numbers_fail(given):
    assert make_exercise({"shape": 9, "rate": 0.75}).mark(given).outcome == "wrong"


def test_mark_series_row_numbers_are_not_keys():
    given = pd.Series([4, 5, 6], index=[2, 1, 7])
    assert make_exercise(pd.Series([4, 5, 6])).mark(given).outcome == "right"


def test_mark_word_ignores_case_and_names_mistake():
    exercise = make_exercise("Madison", mistakes={"Check the sign.": "Hamilton"})
    assert exercise.mark(" madison").outcome == "right"
    assert exercise.mark("HAMILTON").message == "Check the sign."


def test_mark_function_shows_failing_case():
    message = SQUARE.mark(lambda x: x * x if np.ndim(x) else 2 * x).message
    assert "(3)</code> gave <code>6</code>, and should give <code>9</code>" in message


def test_mark_function_reports_error_missing_return_and_call():
    assert "stopped with <code>ZeroDivisionError" in SQUARE.mark(lambda x: 1 // 0).message
    assert "`return`" in SQUARE.mark(lambda x: None).message
    assert "function itself" in SQUARE.mark(4).message


def test_mark_function_mutating_its_argument_leaves_cases_unchanged():
    def mutate_argument(x):
        x **= 2
        return x

    assert [SQUARE.mark(mutate_argument).outcome for _ in range(2)] == ["right", "right"]


@pytest.mark.parametrize(
    ("function", "is_rounding"),
    [
        (lambda x: round(x**0.5, 2), True),
        (lambda x: round(x**0.5), True),
        (lambda x: np.sqrt(x).round(4), True),
        (lambda x: float(f"{x**0.5:.3g}"), True),
        (lambda x: math.exp(round(math.log(x) / 2, 2)), True),
        (lambda x: 1.001 * x**0.5, False),
        (lambda x: round(x / 2, 2), False),
        (lambda x: 0, False),
    ],
)
def test_mark_function_advises_rounding_less_only_for_rounding(function, is_rounding):
    mark = ROOT.mark(function)
    assert mark.outcome == "wrong"
    assert ("Round less" in mark.message) == is_rounding


@pytest.mark.parametrize(("power", "outcome"), [(2, "right"), (3, "wrong")])
def test_mark_function_output_is_captured_and_capped(capsys, power, outcome):
    def raise_to_power(x):
        for index in range(5000):
            print("<b>step", index)
        print("x" * 10**6, file=sys.stderr)
        return x**power

    mark = SQUARE.mark(raise_to_power)
    assert tuple(capsys.readouterr()) == ("", "")
    assert mark.outcome == outcome
    assert "step 9<" in mark.message and "step 10<" not in mark.message
    assert "5,001 lines" in mark.message and "<b>" not in mark.message


def test_mark_quotes_student_text_as_text():
    message = make_exercise(1).mark("<i>$a$ *b*").message
    assert not set("$*") & set(message)
    assert "<i>" not in message


@pytest.mark.parametrize(
    ("answer", "options", "parameter"),
    [(abs, {}, "cases"), ("word", {"alternatives": {"": "term"}}, "alternatives")],
)
def test_exercise_inconsistent_options_raise(answer, options, parameter):
    with pytest.raises(ValueError, match=parameter):
        make_exercise(answer, **options)
