"""Each exercise of the course: its solution passes, and its mistakes are told apart."""

import re
from importlib import import_module
from inspect import cleandoc
from pathlib import Path

import nbformat
import numpy as np
import pytest

from lecture_lib.exercises.answers import parse_numbers
from lecture_lib.exercises.checker import LESSONS, get_exercise

NOTEBOOK_DIRECTORY = Path(__file__).parents[2] / "notebooks"
CODE_CELLS = [
    [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    for path in sorted(NOTEBOOK_DIRECTORY.glob("*.ipynb"))
]
IMPORT_AND_EXERCISE_CELLS = {
    name: (cells[0], cell)
    for cells in CODE_CELLS
    for cell in cells
    for name in re.findall(r'check\("([A-Z]\d+)"', cell)
}
NAMES = list(IMPORT_AND_EXERCISE_CELLS)
NUMERIC_NAMES = [name for name in NAMES if get_exercise(name).describe()["kind"] == "numbers"]
FUNCTION_NAMES = [name for name in NAMES if callable(get_exercise(name).answer)]


def collect_outcomes(name, code):
    """Run `code` after the lesson's import cell alone, and return the outcomes of its checks."""
    namespace, outcomes = {}, []
    exec(IMPORT_AND_EXERCISE_CELLS[name][0], namespace)
    namespace["check"] = lambda name, answer: outcomes.append(
        (name, get_exercise(name).mark(answer).outcome)
    )
    exec(code, namespace)
    return outcomes


@pytest.mark.parametrize("letter", LESSONS)
def test_lesson_asks_all_its_exercises_and_at_least_four(letter):
    exercises = import_module(f"lecture_lib.exercises.lessons.{LESSONS[letter]}").EXERCISES
    assert sorted(name for name in NAMES if name[0] == letter) == list(exercises)
    assert len(exercises) >= 4


@pytest.mark.parametrize("name", NAMES)
def test_worked_solution_passes_and_blank_is_not_attempted(name):
    [code] = re.findall(r"```python\n(.*?)```", cleandoc(get_exercise(name).solution), re.DOTALL)
    assert collect_outcomes(name, code) == [(name, "right")]
    assert collect_outcomes(name, IMPORT_AND_EXERCISE_CELLS[name][1]) == [(name, "not attempted")]


@pytest.mark.parametrize("name", NAMES)
def test_listed_mistake_gets_its_own_message(name):
    exercise = get_exercise(name)
    assert exercise.mistakes
    for message, mistake in exercise.mistakes.items():

        def raise_error(*_, error=mistake):
            raise error

        mark = exercise.mark(raise_error if isinstance(mistake, type) else mistake)
        assert mark.outcome == "wrong"
        assert mark.message.startswith(message)


@pytest.mark.parametrize("name", NAMES)
def test_unrelated_answer_fails_without_diagnosis(name):
    exercise = get_exercise(name)
    if callable(exercise.answer):
        answers = [lambda *_: -123.456, lambda *_: float("text")]
    elif isinstance(exercise.answer, str):
        answers = ["marmalade"]
    else:
        answers = [parse_numbers(exercise.answer) * 1.7391 + 0.4567]
    for mark in map(exercise.mark, answers):
        assert mark.outcome == "wrong"
        assert not any(message in mark.message for message in [*exercise.mistakes, "Round less"])


def round_digits(answer, digit_count):
    return [float(f"{value:.{digit_count}g}") for value in parse_numbers(answer)]


@pytest.mark.parametrize("name", NUMERIC_NAMES)
def test_rounded_answer_passes_or_gets_rounding_advice(name):
    exercise = get_exercise(name)
    assert exercise.mark(round_digits(exercise.answer, 4)).outcome == "right"
    for digit_count in (1, 2, 3) if name != "D2" else ():  # D2's count rounds to a mistake.
        mark = exercise.mark(round_digits(exercise.answer, digit_count))
        assert mark.outcome == "right" or re.search("Round less|more digits", mark.message)
        assert mark.outcome == "right" or digit_count < 3 or exercise.tolerance


@pytest.mark.parametrize("name", NUMERIC_NAMES)
def test_rounded_mistake_never_passes(name):
    exercise = get_exercise(name)
    expected = parse_numbers(exercise.answer)
    for mistake in exercise.mistakes.values():
        for rounded in (round_digits(mistake, digit_count) for digit_count in range(1, 6)):
            assert exercise.mark(rounded).outcome == "wrong" or np.array_equal(rounded, expected)


@pytest.mark.parametrize("name", FUNCTION_NAMES)
def test_rounded_function_passes_or_gets_rounding_advice(name):
    exercise = get_exercise(name)
    mark = exercise.mark(lambda *case: parse_numbers(exercise.answer(*case)).round(2))
    assert mark.outcome == "right" or mark.message.startswith("Round less")
