"""Time nbgrader on a class's submissions of one assignment: python -m benchmarks.homework

Every submission is the reference solution under its own ID. CPU time needs Linux or macOS.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from tests.support.homework import Course, get_reference_answers

FULL_AUTOMATIC_SCORE = 16


def get_child_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=250)
    parser.add_argument("--assignment", choices=list("ABCDEF"), default="C")
    arguments = parser.parse_args()
    assignment = arguments.assignment

    with tempfile.TemporaryDirectory() as directory:
        course = Course(Path(directory))
        course.run_nbgrader("generate_assignment", assignment)
        for student_id in (f"s{index:03}" for index in range(arguments.submissions)):
            answers = get_reference_answers(assignment, student_id)
            course.submit_answers(assignment, student_id, answers, is_download=True)
        for command in ("zip_collect", "autograde", "generate_feedback"):
            wall_start, cpu_start = time.perf_counter(), get_child_cpu_seconds()
            course.run_nbgrader(command, assignment)
            wall, cpu = time.perf_counter() - wall_start, get_child_cpu_seconds() - cpu_start
            print(f"{command}: {wall:.0f} s, {cpu:.0f} s of CPU", flush=True)
        full_score_count = list(course.export_scores().values()).count(FULL_AUTOMATIC_SCORE)
    print(f"{full_score_count} of {arguments.submissions} submissions have full automatic marks")


if __name__ == "__main__":
    main()
