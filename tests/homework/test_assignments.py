"""Each assignment's solutions and hidden tests, run without a kernel for many student IDs.

The solutions use `lecture_lib` and the hidden tests SciPy, so each checks the other.
"""

import re
from functools import cache

import pytest

from lecture_lib.exercises import homework
from lecture_lib.exercises.homework import HomeworkError, assert_correct
from tests.support.homework import COURSE_DIRECTORY, get_reference_answers, read_assignment

ASSIGNMENTS = "ABCDEF"
STUDENT_IDS = ["ada", "12345678", "s.müller@example.org", *(f"s{index}" for index in range(5))]


@cache
def collect_assertions(assignment, student_id):
    """Run the reference solution, and return the arguments of each hidden assertion."""
    answers, namespace, assertions = get_reference_answers(assignment, student_id), {}, []
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(homework, "assert_correct", lambda *values: assertions.append(values))
        for cell in read_assignment(COURSE_DIRECTORY / "source", assignment).cells:
            if cell.cell_type == "code":
                exec(answers.get(cell.id, cell.source), namespace)
    return assertions


def get_failure(*arguments):
    """Return the message with which `assert_correct` fails, or None."""
    try:
        assert_correct(*arguments)
    except HomeworkError as error:
        return str(error)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_assignment_has_five_problems_one_written_and_no_outputs(assignment):
    cells = read_assignment(COURSE_DIRECTORY / "source", assignment).cells
    graded = [cell for cell in cells if cell.metadata.nbgrader.grade]
    assert sum(bool(re.match("## Problem", cell.source)) for cell in cells) == 5
    assert [(cell.cell_type, cell.metadata.nbgrader.points) for cell in graded] == [
        *[("code", 2)] * 8,
        ("markdown", 4),
    ]
    assert not any(cell.get("outputs") for cell in cells)


@pytest.mark.parametrize("student_id", STUDENT_IDS)
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_reference_solution_passes_exactly_and_to_four_digits(assignment, student_id):
    assertions = collect_assertions(assignment, student_id)
    assert len(assertions) == 8
    for answer, *arguments in assertions:
        assert get_failure(answer, *arguments) is None
        assert callable(answer) or get_failure(f"{answer:.4g}", *arguments) is None


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_listed_mistake_fails_with_its_own_message(assignment):
    for _, expected, mistakes, *cases in collect_assertions(assignment, STUDENT_IDS[0]):
        assert len(mistakes) >= 2
        for message, mistake in mistakes.items():
            assert get_failure(mistake, expected, mistakes, *cases).startswith(message)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_numbers_copied_from_another_student_fail(assignment):
    original, copier = (
        collect_assertions(assignment, student_id) for student_id in STUDENT_IDS[:2]
    )
    failures = [
        get_failure(answer, *arguments)
        for (answer, *_), (_, *arguments) in zip(original, copier, strict=True)
        if not callable(answer)
    ]
    assert len(failures) >= 4 and all(failures)
