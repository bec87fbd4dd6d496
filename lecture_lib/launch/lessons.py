"""Finding the lessons, by name or all at once, and copying them for a user."""

import errno
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import Any

from lecture_lib.launch.revisions import (
    Notebook,
    get_revision,
    hash_sources,
    is_outdated,
    stamp_revision,
)

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the lessons inside the package, and a checkout keeps them beside it.
SOURCE = (PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent) / "notebooks"
# Number, letter and topic. JupyterLab's duplicates, such as 01_A_normal-Copy1, do not match.
FILE_NAME = re.compile(r"(\d\d)_(?:([A-Z])_)?(\w+)\.ipynb")


class LaunchError(Exception):
    """A request that cannot be carried out. The message is one line for the user."""


def list_lessons() -> list[Path]:
    """Return the course's notebooks in reading order."""
    lessons = sorted(path for path in SOURCE.glob("*.ipynb") if FILE_NAME.fullmatch(path.name))
    if not lessons:
        raise LaunchError(f"The lessons are missing from {SOURCE}. Install the course again.")
    return lessons


def find_lesson(name: str) -> Path:
    """Return the notebook for a letter (C), a number (03), a topic (postscript) or a path.

    A name gives the course's own notebook, and a path gives that file, such as an edited copy.
    """
    if name.lower().endswith(".ipynb"):
        path = os.path.expanduser(name)
        if not os.path.isfile(path):
            raise LaunchError(f"There is no notebook at {name!r}.")
        return Path(path).resolve()
    normalized_name = re.sub(r"[ -]", "_", name.strip().lower())
    choices = []
    for lesson in list_lessons():
        [(number, letter, topic)] = FILE_NAME.findall(lesson.name)
        aliases = (number, str(int(number)), letter, topic, lesson.stem)
        if normalized_name in (alias.lower() for alias in aliases if alias):
            return lesson
        choices.append(letter or topic)
    raise LaunchError(
        f"There is no lesson {name!r}. Give one of {', '.join(choices)}, "
        "or the path of an .ipynb file."
    )


def find_user_copy(lesson: Path) -> Path:
    """Return the user's copy of `lesson` in . or ./lessons, or else `lesson` itself."""
    copies = (Path(directory, lesson.name).resolve() for directory in (".", "lessons"))
    return next(filter(os.path.isfile, copies), lesson)


def read_lesson(path: Path) -> Any:
    """Read the notebook at `path`, or raise a LaunchError."""
    import nbformat  # Slow to import, and not needed for --help.

    try:
        return nbformat.read(path, as_version=4)
    except OSError as error:
        raise LaunchError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise LaunchError(f"Cannot read {path}: it is not a Jupyter notebook.") from error


def copy_lessons(directory: Path) -> list[str]:
    """Copy the lessons into `directory`, overwriting nothing. Return a message per existing file.

    If an existing copy is of an older revision, the current one is written beside it.
    """
    lessons = {path.name: _read_json(path) for path in list_lessons()}
    messages = []
    with open_output_directory(directory):
        for name, notebook in lessons.items():
            if notebook is None:
                raise LaunchError(f"Cannot read {SOURCE / name}. Install the course again.")
            stamp_revision(notebook)
            if _create_notebook(directory / name, notebook):
                continue
            copy, message = _read_json(directory / name), f"Kept your {name}"
            if copy is not None and is_outdated(copy, notebook):
                revised = _write_revised_copy(directory / name, notebook)
                message += f", which is older than the course's. The new one is {revised.name}"
            messages.append(message)
    return messages


def _write_revised_copy(outdated_path: Path, notebook: Notebook) -> Path:
    """Return the path of the current revision beside `outdated_path`, writing it if necessary."""
    suffixes = chain(["revised"], (f"revised-{number}" for number in count(2)))
    while True:
        path = outdated_path.with_stem(f"{outdated_path.stem}-{next(suffixes)}")
        if _create_notebook(path, notebook):
            return path
        if (copy := _read_json(path)) is not None and not is_outdated(copy, notebook):
            return path


def _read_json(path: Path) -> Notebook | None:
    """Return a notebook's JSON, or None if unreadable. nbformat would slow every start."""
    try:
        notebook: Notebook = json.loads(path.read_bytes())
        hash_sources(notebook), get_revision(notebook)  # These raise on any other JSON.
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return None
    return notebook


@contextmanager
def open_output_directory(directory: Path) -> Iterator[None]:
    """Create `directory`, and convert any OSError in the block to a LaunchError."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
        if not os.access(directory, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        yield
    except OSError as error:
        cause = "it is not a directory" if isinstance(error, FileExistsError) else error.strerror
        raise LaunchError(
            f"Cannot write to {directory}: {cause}. Name another directory."
        ) from error


def _create_notebook(path: Path, notebook: Notebook) -> bool:
    """Write `notebook` in Jupyter's layout and return True, or return False if `path` exists."""
    content = f"{json.dumps(notebook, ensure_ascii=False, indent=1, sort_keys=True)}\n".encode()
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # A partial file would be kept as the user's work at the next start.
        raise
    return True
