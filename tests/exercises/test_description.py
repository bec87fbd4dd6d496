"""The description of an exercise for the static site, and its agreement with `Exercise.mark`."""

import json
from importlib import import_module

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_lib import Exercise, check
from lecture_lib.exercises import checker
from lecture_lib.exercises.answers import parse_numbers

NUMERIC_EXERCISES = {
    name: exercise
    for module in checker.LESSONS.values()
    for name, exercise in import_module(f"lecture_lib.exercises.lessons.{module}").EXERCISES.items()
    if exercise.describe()["kind"] == "numbers"
}


def mark_by_comparison(description, numbers):
    """Mark as the page does."""
    for rule in description["rules"]:
        pairs = zip(numbers, rule["intervals"], strict=True)
        if all(any(low <= x <= high for low, high in intervals) for x, intervals in pairs):
            return rule["outcome"], rule["message"]
    return "wrong", description["fallback"]


def assert_agreement(exercise, answers):
    description = json.loads(json.dumps(exercise.describe(), allow_nan=False))
    for numbers in answers:
        outcome, message = mark_by_comparison(description, numbers)
        mark = exercise.mark(numbers)
        assert (mark.outcome, mark.message.split(" You gave <")[0]) == (outcome, message)


def round_digits(values, digit_count):
    return [float(f"{value:.{digit_count}g}") for value in values]


@pytest.mark.parametrize("name", NUMERIC_EXERCISES)
def test_description_of_course_exercise_agrees_with_mark(name):
    exercise, rng = NUMERIC_EXERCISES[name], np.random.default_rng(0)
    known = [*map(parse_numbers, [exercise.answer, *exercise.mistakes.values()])]
    answers = [
        round_digits(values * (1 + rng.normal(0, scale, values.size)), digit_count)
        for values in known
        for scale, digit_count in [(0, 1), (0, 2), (0, 3), (0, 17), (0.002, 4), (0.05, 3)]
        if np.isfinite(values).all()
    ]
    assert_agreement(exercise, answers)


@st.composite
def generate_exercises(draw):
    """Generate exercises whose mistakes lie close to the answer."""
    value = st.floats(1e-9, 1e9) | st.floats(-100, -0.01) | st.integers(-2000, 2000)
    answer = np.array(draw(st.lists(value, min_size=1, max_size=2)), dtype=float)
    factors = st.sampled_from([1.0001, 0.999, 1.003, 0.99, 1.04, -1, 0, 2])
    mistakes = {
        f"mistake {index}": round_digits(answer * draw(factors), draw(st.integers(2, 17)))
        for index in range(draw(st.integers(0, 3)))
    }
    tolerance = draw(st.sampled_from([None, None, 0, 0.005, 50]))
    return Exercise(answer=answer, mistakes=mistakes, tolerance=tolerance, hint="", solution="")


@settings(derandomize=True, deadline=None, max_examples=100)
@given(generate_exercises(), st.floats(0.98, 1.02), st.integers(1, 6))
def test_description_of_any_exercise_agrees_with_mark(exercise, factor, digit_count):
    boundary = [intervals[0][1] for intervals in exercise.describe()["rules"][-1]["intervals"]]
    answers = [round_digits(exercise.answer * f, digit_count) for f in (1, factor)]
    assert_agreement(exercise, [*answers, boundary, np.nextafter(boundary, np.inf)])


@settings(derandomize=True, deadline=None, max_examples=100)
@given(generate_exercises())
def test_mark_of_any_exercise_passes_answer_and_no_mistake(exercise):
    assert exercise.mark(exercise.answer).outcome == "right"
    for mistake in exercise.mistakes.values():
        if not np.allclose(mistake, exercise.answer, rtol=1e-9, atol=0):
            assert exercise.mark(mistake).outcome == "wrong"


@pytest.fixture
def displayed_metadata(monkeypatch):
    outputs = []
    monkeypatch.setattr(checker, "display", lambda _, metadata, raw: outputs.append(metadata))
    return outputs


def test_check_attaches_description_only_in_site_build(monkeypatch, displayed_metadata):
    monkeypatch.delenv(checker.DESCRIBE_VARIABLE, raising=False)
    check("P1", ...)
    monkeypatch.setenv(checker.DESCRIBE_VARIABLE, "1")
    check("P1", ...)
    check(Exercise(answer=5, hint="h", solution="s"), 25)
    check("C3", lambda *_: ...)
    assert displayed_metadata[0] == {}
    pair, own, function = (metadata[checker.METADATA_KEY] for metadata in displayed_metadata[1:])
    assert (pair["name"], pair["labels"], pair["given"]) == ("P1", ["shape", "rate"], None)
    assert (own["name"], own["labels"], own["given"], own["hint"]) == (None, [""], [25], "h")
    assert function["kind"] == "function" and "rules" not in function


def test_check_unknown_name_lists_known_names():
    with pytest.raises(ValueError, match="B1, B2"):
        check("B99", 1)
