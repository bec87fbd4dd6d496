"""A temporary copy of the nbgrader course, for the homework's tests and its benchmark."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

COURSE_DIRECTORY = Path(__file__).parents[2] / "homework"


def read_assignment(directory, assignment):
    return nbformat.read(directory / assignment / f"homework_{assignment}.ipynb", 4)


def get_reference_answers(assignment, student_id):
    """Map the ID of each automatically marked solution cell to its reference source."""
    cells = read_assignment(COURSE_DIRECTORY / "source", assignment).cells
    answers = {
        cell.id: cell.source
        for cell in cells
        if cell.metadata.nbgrader.solution and cell.cell_type == "code"
    }
    return answers | {"student-id": f"STUDENT_ID = {student_id!r}"}


class Course:
    """The configuration and sources of `homework/`, copied to `directory`."""

    def __init__(self, directory):
        self.directory = directory
        shutil.copytree(COURSE_DIRECTORY / "source", directory / "source")
        shutil.copy(COURSE_DIRECTORY / "nbgrader_config.py", directory)

    def run_nbgrader(self, *arguments, check=True):
        variables = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        process = subprocess.run(
            [sys.executable, "-m", "nbgrader", *arguments],
            cwd=self.directory,
            env=os.environ | dict.fromkeys(variables, str(self.directory / ".jupyter")),
            capture_output=True,
            encoding="utf-8",
        )
        if check and process.returncode:
            raise RuntimeError(f"nbgrader {arguments[0]} failed:\n{process.stderr}")
        return process

    def submit_answers(self, assignment, student_id, answers, is_download=False):
        """Fill in the released notebook's cells by ID. A download needs `nbgrader zip_collect`."""
        notebook = read_assignment(self.directory / "release", assignment)
        for cell in notebook.cells:
            cell.source = answers.get(cell.id, cell.source)
        path = self.directory / (
            f"downloaded/{assignment}/archive/{student_id}_homework_{assignment}.ipynb"
            if is_download
            else f"submitted/{student_id}/{assignment}/homework_{assignment}.ipynb"
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)

    def export_scores(self):
        """Map each (assignment, student ID) to its score in the CSV of marks."""
        self.run_nbgrader("export", "--to", "marks.csv")
        with (self.directory / "marks.csv").open() as file:
            rows = list(csv.DictReader(file))
        return {(row["assignment"], row["student_id"]): float(row["score"]) for row in rows}
