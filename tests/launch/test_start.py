"""start.py with the real venv and pip, on a tiny project that installs without the network."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

START = Path(__file__).parents[2] / "start.py"

BACKEND = """
import os, signal, zipfile

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    if os.environ["INJECTED_FAULT"] == "failure":
        raise SystemExit("no route to the index")
    if os.environ["INJECTED_FAULT"] == "ctrl-c":
        os.killpg(0, signal.SIGINT)
    name, info = "lecture_lib-1-py3-none-any.whl", "lecture_lib-1.dist-info/"
    with zipfile.ZipFile(os.path.join(wheel_directory, name), "w") as wheel:
        wheel.writestr("course.pth", os.getcwd())
        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: lecture-lib\\nVersion: 1")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr(info + "RECORD", "")
    return name
"""
ECHO = "import json, sys; print(json.dumps([sys.prefix, *sys.argv[1:]]))"
FILES = {
    "pyproject.toml": '[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]\n',
    "backend.py": BACKEND,
    "lecture_lib/__main__.py": ECHO,
    "lecture_lib/__init__.py": "",
    "pytest.py": ECHO + "; sys.exit(3)",
    "matplotlib/font_manager.py": "",
    "jupyterlab-1.dist-info/METADATA": "Name: jupyterlab\nVersion: 1",
}


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "my course"
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    shutil.copy(START, root)
    return root


def run_start(root, *arguments, fault="", prelude="pass"):
    run = "import runpy; sys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
    return subprocess.run(
        [sys.executable, "-c", f"import sys; {prelude}; {run}", root / "start.py", *arguments],
        cwd=root.parent,
        env=os.environ | {"INJECTED_FAULT": fault, "PIP_NO_INDEX": "1"},
        capture_output=True,
        text=True,
        start_new_session=True,
    )


def parse_exec_arguments(result):
    assert "Traceback" not in result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def test_start_reinstalls_only_after_a_change(project):
    expected = [str(project / ".venv"), "lab", str(project / "notebooks"), "--port", "9000"]
    assert parse_exec_arguments(run_start(project, "--port", "9000")) == expected
    assert list((project / "lecture_lib" / "__pycache__").glob("__main__*.pyc"))

    # Offline, the test tools cannot be added, and the course still starts without pip.
    failed = run_start(project, "test", fault="failure")
    assert failed.returncode == 1
    assert "no route to the index" in failed.stdout + failed.stderr
    assert "The install failed" in failed.stderr
    again = run_start(project, "--port", "9000", fault="failure")
    assert again.stdout == json.dumps(expected) + "\n"

    tested = run_start(project, "test", "-k", "a or b")
    assert tested.returncode == 3
    assert "--nbval" in parse_exec_arguments(tested)
    assert parse_exec_arguments(tested)[-2:] == ["-k", "a or b"]

    (project / ".venv" / "added by the user").touch()
    with (project / "pyproject.toml").open("a") as file:
        file.write("# changed\n")
    assert "Installing" in run_start(project).stdout
    assert (project / ".venv" / "added by the user").exists()

    moved = project.rename(project.with_name("elsewhere"))
    assert parse_exec_arguments(run_start(moved, "--version")) == [
        str(moved / ".venv"),
        "--version",
    ]
    assert (moved / ".venv" / "added by the user").exists()


@pytest.mark.parametrize(
    "files",
    [
        {"conda-meta/history": "", "bin/tool": "", "thesis.txt": "my work"},
        {"pyvenv.cfg": "home = /removed/python", "lib/mine.py": "my work"},
        # Version 0.1.0 installed into this environment, but did not create it.
        {"pyvenv.cfg": "command = python -m venv .venv", "installed.json": '{"folder": "/old"}'},
        {"": "the name of a pyenv environment"},
    ],
    ids=["conda prefix", "broken venv", "adopted venv", "file"],
)
def test_start_with_unusable_foreign_venv_changes_nothing(project, files):
    for name, text in files.items():
        (project / ".venv" / name).parent.mkdir(parents=True, exist_ok=True)
        (project / ".venv" / name).write_text(text)
    before = sorted(project.rglob("*"))
    result = run_start(project)
    assert result.returncode == 1
    assert "was not made by start.py" in result.stderr
    assert sorted(project.rglob("*")) == before
    assert {name: (project / ".venv" / name).read_text() for name in files} == files


@pytest.mark.parametrize("is_own", [True, False], ids=["made by 0.1.0", "made by the user"])
def test_start_after_move_recreates_only_its_own_environment(project, is_own):
    venv.create(project / ".venv", clear=is_own, symlinks=sys.platform != "win32")
    (project / ".venv" / "installed.json").write_text('{"folder": "/old"}')
    (project / ".venv" / "lib" / "old package").touch()
    assert parse_exec_arguments(run_start(project))[1] == "lab"
    assert (project / ".venv" / "lib" / "old package").exists() != is_own


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups to signal")
def test_start_after_interrupted_install_recreates_environment(project):
    # Tests that a script runs in the background inherit an ignored SIGINT.
    restore_sigint = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    interrupted = run_start(project, fault="ctrl-c", prelude=restore_sigint)
    assert interrupted.returncode == 1
    assert "The set-up was interrupted" in interrupted.stderr
    (project / ".venv" / "lib" / "partial package").touch()
    repaired = run_start(project)
    assert "did not finish" in repaired.stdout
    assert parse_exec_arguments(repaired)[1] == "lab"
    assert not (project / ".venv" / "lib" / "partial package").exists()


@pytest.mark.parametrize(
    ("prelude", "message"),
    [
        ("import runpy, pkgutil; sys.version_info = (3, 10, 0)", "needs Python 3.11 or newer"),
        ("sys.modules['ensurepip'] = None", "sudo apt install python3."),
    ],
)
def test_start_with_unsupported_python_prints_one_line(project, prelude, message):
    [line] = run_start(project, prelude=prelude).stderr.splitlines()
    assert message in line
    assert not (project / ".venv").exists()


def test_start_help_installs_nothing(project):
    assert "start.py test" in run_start(project, "--help").stdout
    assert not (project / ".venv").exists()
