import errno
import io
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from lecture_lib.launch import lessons
from lecture_lib.launch.lessons import (
    LaunchError,
    copy_lessons,
    find_lesson,
    list_lessons,
    read_lesson,
)
from lecture_lib.launch.revisions import stamp_revision

NAMES = ["00_start_here.ipynb", "03_C_maximum_likelihood.ipynb", "07_postscript.ipynb"]


@pytest.fixture
def source(tmp_path, monkeypatch):
    directory = tmp_path / "source"
    directory.mkdir()
    for name in [*NAMES, "Untitled.ipynb", "07_postscript-Copy1.ipynb"]:
        nbformat.write(new_notebook(cells=[new_markdown_cell(f"{name}\nλ")]), directory / name)
    monkeypatch.setattr(lessons, "SOURCE", directory)
    return directory


def test_find_lesson_by_number_finds_every_lesson():
    assert [find_lesson(lesson.name[:2]) for lesson in list_lessons()] == list_lessons()


def test_list_lessons_ignores_other_notebooks(source):
    assert [lesson.name for lesson in list_lessons()] == NAMES


@pytest.mark.parametrize(
    ("name", "index"),
    [
        *[(name, 1) for name in ("C", "c", "03", "3", "Maximum likelihood", NAMES[1][:-6])],
        *[("0", 0), ("start-here", 0), ("postscript", 2)],
    ],
)
def test_find_lesson_accepts_letter_number_or_topic(source, name, index):
    assert find_lesson(name) == source / NAMES[index]


def test_find_lesson_with_path_returns_that_file(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(NAMES[1]).write_text("edited")
    assert find_lesson(NAMES[1]).read_text() == "edited"


@pytest.mark.parametrize("name", ["Z", "", "42", "two\nlines", "notes.txt"])
def test_find_lesson_with_unknown_name_lists_choices(source, name):
    with pytest.raises(LaunchError, match="one of start_here, C, postscript,") as caught:
        find_lesson(name)
    assert "\n" not in str(caught.value)


def test_find_lesson_with_missing_path_raises(source):
    with pytest.raises(LaunchError, match="no notebook at"):
        find_lesson(f"nowhere/{NAMES[1]}")


def edit_notebook(path, text):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[0].source = text
    nbformat.write(notebook, path)


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.mark.parametrize("content", ["my work", "[]", '{"cells": [1], "metadata": {}}'])
def test_copy_lessons_keeps_existing_files_and_adds_the_rest(source, tmp_path, content):
    directory = tmp_path / "new" / "my course"
    assert copy_lessons(directory) == []
    (directory / NAMES[0]).write_text(content)
    (directory / NAMES[1]).unlink()
    assert copy_lessons(directory) == [f"Kept your {NAMES[0]}", f"Kept your {NAMES[2]}"]
    assert sorted(read_files(directory)) == NAMES
    assert (directory / NAMES[0]).read_text() == content
    assert read_lesson(directory / NAMES[1]).cells == read_lesson(source / NAMES[1]).cells


def test_copy_lessons_with_edited_current_copy_adds_nothing(source, tmp_path):
    copy_lessons(tmp_path / "mine")
    edit_notebook(tmp_path / "mine" / NAMES[0], "my answer")
    before = read_files(tmp_path / "mine")
    assert copy_lessons(tmp_path / "mine") == [f"Kept your {name}" for name in NAMES]
    assert read_files(tmp_path / "mine") == before


def test_copy_lessons_with_unmarked_copies_revises_only_changed_lessons(source, tmp_path):
    directory = shutil.copytree(source, tmp_path / "mine")  # as version 0.1.0 copied them
    edit_notebook(source / NAMES[2], "corrected")
    before = read_files(directory)
    messages = copy_lessons(directory)
    assert messages == [
        f"Kept your {NAMES[0]}",
        f"Kept your {NAMES[1]}",
        f"Kept your {NAMES[2]}, which is older than the course's. "
        "The new one is 07_postscript-revised.ipynb",
    ]
    after = read_files(directory)
    assert copy_lessons(directory) == messages
    assert read_files(directory) == after
    assert b"corrected" in after.pop("07_postscript-revised.ipynb")
    assert after == before


def test_copy_lessons_after_second_revision_keeps_edited_first_revision(source, tmp_path):
    directory = tmp_path / "mine"
    copy_lessons(directory)
    edit_notebook(source / NAMES[2], "corrected")
    copy_lessons(directory)
    edit_notebook(directory / "07_postscript-revised.ipynb", "my answer")
    before = read_files(directory)
    assert copy_lessons(directory)[2].endswith("07_postscript-revised.ipynb")
    edit_notebook(source / NAMES[2], "corrected again")
    assert copy_lessons(directory)[2].endswith("07_postscript-revised-2.ipynb")
    after = read_files(directory)
    assert b"corrected again" in after.pop("07_postscript-revised-2.ipynb")
    assert after == before


def test_copy_lessons_with_newer_copy_adds_nothing(source, tmp_path):
    copy_lessons(tmp_path / "mine")
    notebook = read_lesson(tmp_path / "mine" / NAMES[0])
    notebook.cells[0].source = "from a later version of the course"
    stamp_revision(notebook)
    nbformat.write(notebook, tmp_path / "mine" / NAMES[0])
    assert copy_lessons(tmp_path / "mine")[0] == f"Kept your {NAMES[0]}"


def test_copy_lessons_on_full_disk_leaves_no_partial_file(source, tmp_path, monkeypatch):
    class FullDiskFile(io.FileIO):
        def write(self, content):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "open", lambda path, mode="r", **_: FullDiskFile(path, mode))
    with pytest.raises(LaunchError, match="No space left"):
        copy_lessons(tmp_path / "course")
    assert list((tmp_path / "course").iterdir()) == []
