"""Selection of the notebooks that `lecture export` and `lecture site` publish."""

import re
from pathlib import Path

from lecture_lib.launch.lessons import LaunchError, find_user_copy, list_lessons, read_lesson

SCRATCH_NAME = re.compile(r"\..*|Untitled\d*|.*-Copy\d+")


def select_notebooks(source_directory: Path | None) -> tuple[list[Path], dict[Path, str]]:
    """Select the notebooks to publish.

    Parameters
    ----------
    source_directory
        A directory whose notebooks are published in the order of their names. With None they are
        the course's lessons, each replaced by its copy in the working directory or `./lessons`.

    Returns
    -------
    selected : list of Path
    omitted : dict
        The reason for each other notebook in the directories that were searched.

    Raises
    ------
    LaunchError
        If `source_directory` has no notebook to publish.
    """
    if source_directory is None:
        selected = [find_user_copy(lesson) for lesson in list_lessons()]
        names = {path.name for path in selected}
        return selected, {
            path: "the current directory has a copy too"
            if path.name in names
            else "not a lesson of the course; --source publishes a whole directory"
            for directory in (".", "lessons")
            for path in _list_notebooks(Path(directory).resolve())
            if path.resolve() not in selected
        }
    paths = _list_notebooks(source_directory)
    omitted = {path: reason for path in paths if (reason := _get_omission_reason(path))}
    if len(omitted) == len(paths):
        reasons = "".join(f" {path.name} is {reason}." for path, reason in omitted.items())
        raise LaunchError(
            f"--source {source_directory} is not a directory with notebooks to publish.{reasons}"
        )
    return [path for path in paths if path not in omitted], omitted


def _get_omission_reason(path: Path) -> str | None:
    if SCRATCH_NAME.fullmatch(path.stem):
        return "an untitled, duplicated or hidden notebook; rename it to publish it"
    if any("nbgrader" in cell.get("metadata", {}) for cell in read_lesson(path).cells):
        return "homework with nbgrader cells, which can hold solutions or a student's work"
    return None


def _list_notebooks(directory: Path) -> list[Path]:
    """List the notebooks by name, with numbers in numeric order: week2 precedes week10."""
    paths = (path for path in directory.glob("*") if path.suffix.lower() == ".ipynb")
    return sorted(
        filter(Path.is_file, paths),
        key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()),
    )
