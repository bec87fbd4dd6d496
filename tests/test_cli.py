import subprocess
import sys

import pytest

from lecture_lib import cli
from lecture_lib.launch import server
from lecture_lib.launch.lessons import SOURCE, list_lessons, read_lesson


@pytest.fixture
def serve_calls(tmp_path, monkeypatch):
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "run_server", lambda *arguments: calls.append(arguments))
    return calls


@pytest.mark.parametrize(
    ("argv", "directory", "options"),
    [
        ([], "lessons", []),
        (["--port", "9000"], "lessons", ["--port", "9000"]),
        (["--port", "9000", "my course"], "my course", ["--port", "9000"]),
        (["--port=9000", "9000"], "9000", ["--port=9000"]),
        (["--no-browser", "here"], "here", ["--no-browser"]),
        (["here", "--browser=my browser", "-y"], "here", ["--browser=my browser", "-y"]),
        (["--ServerApp.port_retries", "0"], "lessons", ["--ServerApp.port_retries", "0"]),
    ],
)
def test_lab_separates_directory_from_jupyter_options(
    serve_calls, tmp_path, argv, directory, options
):
    assert cli.main(["lab", *argv]) == 0
    assert serve_calls == [(tmp_path / directory, f"/lab/tree/{list_lessons()[0].name}", options)]
    for lesson in list_lessons():
        assert read_lesson(tmp_path / directory / lesson.name).cells == read_lesson(lesson).cells


def test_lab_in_existing_copy_reports_kept_files(serve_calls, tmp_path, capsys):
    user_copy = tmp_path / list_lessons()[0].name
    user_copy.write_text("my work")
    cli.main(["lab"])
    assert serve_calls[0][0] == tmp_path
    assert user_copy.read_text() == "my work"
    assert capsys.readouterr().out == f"Kept your {user_copy.name}\n"


def test_lab_in_source_directory_copies_nothing(serve_calls, capsys):
    cli.main(["lab", str(SOURCE)])
    assert serve_calls[0][0] == SOURCE
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("directory", ["file", "file/below"])
def test_lab_unwritable_directory_prints_one_line(serve_calls, tmp_path, capsys, directory):
    (tmp_path / "file").touch()
    assert cli.main(["lab", directory]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith(f"lecture: Cannot write to {tmp_path / directory}: ")
    assert serve_calls == []


@pytest.mark.parametrize(
    ("argv", "prefix"),
    [
        ([], "usage: lecture"),
        (["lab", "--help"], "usage: lecture lab"),
        (["--version"], "lecture "),
    ],
)
def test_help_and_version_are_printed(argv, prefix):
    command = [sys.executable, "-m", "lecture_lib", *argv]
    assert subprocess.check_output(command, text=True).startswith(prefix)


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["export", "bad.ipynb"], "Cannot write"),
        (["export", "out", "--source", "missing"], "not a directory with notebooks"),
        (["site", "bad.ipynb"], "Cannot write"),
        (["present", "Z"], "no lesson 'Z'"),
        (["present", "bad.ipynb"], "not a Jupyter notebook"),
    ],
)
def test_invalid_arguments_print_one_line(argv, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.ipynb").write_text("notes")
    assert cli.main(argv) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_present_prefers_nearest_copy_unless_given_path(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    serve_calls = []
    monkeypatch.setenv("JUPYTER_PATH", "")
    monkeypatch.setattr(
        "lecture_lib.publish.present.run_server", lambda root, *_: serve_calls.append(root)
    )
    lesson = list_lessons()[0]
    for directory in (tmp_path / "lessons", tmp_path):
        directory.mkdir(exist_ok=True)
        (directory / lesson.name).write_bytes(lesson.read_bytes())
        cli.main(["present", "00"])
        assert f"Presenting {directory / lesson.name}" in capsys.readouterr().out
    cli.main(["present", str(lesson)])
    assert serve_calls == [tmp_path / "lessons", tmp_path, lesson.parent]


@pytest.mark.parametrize("option", ["--max-frames=0", "--max-frames=1.5", "--repository=course"])
def test_site_rejects_invalid_option(option, capsys):
    with pytest.raises(SystemExit):
        cli.main(["site", "out", option])
    assert f"argument {option.split('=')[0]}" in capsys.readouterr().err


@pytest.mark.parametrize("text", ["me/stats.101", "https://github.com/me/stats.101.git"])
def test_repository_is_parsed_from_name_or_url(text):
    assert cli.parse_repository(text) == "me/stats.101"
