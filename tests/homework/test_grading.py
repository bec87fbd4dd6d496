"""The documented nbgrader commands, from release to a CSV of marks."""

import html

import pytest
from nbgrader.api import Gradebook

from tests.support.homework import (
    COURSE_DIRECTORY,
    Course,
    get_reference_answers,
    read_assignment,
)

ASSIGNMENTS = "ABCDEF"
NUMBER_PARTS = {
    "answer-1a": "underfill_probability",
    "answer-1b": "margin",
    "answer-2a": "jam_probability",
    "answer-3a": "total_sd",
    "answer-3b": "premium",
    "answer-4a": "negative_count",
}
NOISY_SKEWNESS = """
def compute_skewness(x):
    np.log(np.zeros(x.size))  # A RuntimeWarning on stderr.
    return stats.skew(x)
"""
ENDLESS_SAMPLE_SIZE = """
import time
def compute_sample_size(sd, error):
    while True:
        time.sleep(0.1)
"""


def type_numbers(student_id):
    """Return the answers of `student_id` to A, with each number typed to four digits."""
    answers, namespace = get_reference_answers("A", student_id), {}
    for cell in read_assignment(COURSE_DIRECTORY / "source", "A").cells:
        if cell.cell_type == "code" and not cell.metadata.nbgrader.grade:
            exec(answers.get(cell.id, cell.source), namespace)
    return answers | {key: f"{name} = {namespace[name]:.4g}" for key, name in NUMBER_PARTS.items()}


def make_submissions():
    changes = {
        "half_right": {
            "answer-1b": "margin = stats.norm.ppf(0.995) * volumes.std()",
            "answer-2b": "def compute_sample_size(sd, error):\n    pass",
            "answer-3b": "premium = [100, 200]",
            "answer-4a": "negative_count = 0",
        },
        "copied_file": type_numbers("solved"),
        "copied_numbers": type_numbers("solved") | {"student-id": "STUDENT_ID = 'copied_numbers'"},
        "solved": type_numbers("solved")
        | {
            "student-id": "STUDENT_ID = ' Solved '",
            "answer-4b": NOISY_SKEWNESS,
            "answer-5": "The theorem is about the mean.",
        },
        "crashing": {"answer-1a": "1 / 0", "answer-2b": "def compute_sample_size(:"},
        "dead_kernel": {"answer-1a": "import os\nos._exit(1)"},
        "endless": {"answer-2b": ENDLESS_SAMPLE_SIZE},
    }
    return {"blank": {}} | {
        student_id: get_reference_answers("A", student_id) | changed_answers
        for student_id, changed_answers in changes.items()
    }


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("homework"))
    course.run_nbgrader("generate_assignment", "*")
    for student_id, answers in make_submissions().items():
        course.submit_answers("A", student_id, answers, is_download=True)
    course.run_nbgrader("zip_collect", "A")
    for assignment in ASSIGNMENTS[1:]:
        course.submit_answers(assignment, "solved", get_reference_answers(assignment, "solved"))
    course.autograde_log = course.run_nbgrader("autograde", "*", check=False).stderr
    course.run_nbgrader("generate_feedback", "A")
    course.scores = course.export_scores()
    return course


def read_feedback(course, student_id):
    path = course.directory / "feedback" / student_id / "A" / "homework_A.html"
    return html.unescape(path.read_text("utf-8"))


def test_export_gives_each_kind_of_submission_its_score(course):
    scores = {student: score for (name, student), score in course.scores.items() if name == "A"}
    assert scores == {
        "blank": 0,
        "solved": 16,
        "half_right": 8,
        "copied_file": 0,
        "copied_numbers": 4,  # The two functions do not depend on the data.
        "crashing": 12,
        "dead_kernel": 0,
        "endless": 14,
    }


def test_export_gives_every_reference_solution_full_automatic_marks(course):
    assert [course.scores[assignment, "solved"] for assignment in ASSIGNMENTS] == [16] * 6


def test_autograde_names_only_submission_whose_kernel_died(course):
    [error] = [line for line in course.autograde_log.splitlines() if "' for student '" in line]
    assert "'dead_kernel'" in error


def test_written_answer_awaits_manual_grade_unless_blank(course):
    with Gradebook(f"sqlite:///{course.directory / 'gradebook.db'}") as gradebook:
        assert gradebook.find_submission("A", "solved").needs_manual_grade
        assert not gradebook.find_submission("A", "blank").needs_manual_grade
        assert {assignment.max_score for assignment in gradebook.assignments} == {20}


def test_feedback_names_mistake_and_omits_hidden_tests(course):
    feedback = read_feedback(course, "half_right")
    assert "You split the 1% between two tails" in feedback
    assert "must be one finite number" in feedback
    assert "That is μ itself" not in feedback and "assert_correct(" not in feedback
    assert "the submission of 'copied_file'" in read_feedback(course, "copied_file")


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_release_holds_no_solution_or_hidden_test(course, assignment):
    assert len(list((course.directory / "release" / assignment).iterdir())) == 1
    for cell in read_assignment(course.directory / "release", assignment).cells:
        assert not any(text in cell.source for text in ("###", "mistakes", "Model answer"))
        if cell.id.startswith("answer-") and cell.cell_type == "code":
            assert len(cell.source.splitlines()) <= 3
