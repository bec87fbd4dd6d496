#!/usr/bin/env python3
"""Set the course up in .venv, beside this file, and start it.

  python3 start.py [OPTIONS]          open JupyterLab; OPTIONS such as --no-browser, --port 9000
  python3 start.py test [ARGUMENTS]   run every test; ARGUMENTS go to pytest
  python3 start.py COMMAND ...        run any command of `lecture`

The first start needs the network. Later ones do not.
"""

# Old Pythons must get as far as the check below, so this file keeps to the syntax of 3.6.
import contextlib
import hashlib
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}. "
        "Install one from https://www.python.org/downloads/ and run start.py with it."
    )

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
# Where, and from which pyproject.toml, the last install finished. Empty during the first.
RECORD = VENV / "installed.json"
# Written before anything else. Without it, .venv is the user's: installed into, but never deleted.
MARKER = VENV / "created-by-start-py"
# What venv and pip create. The record is first, so that an interrupted deletion is repeated.
ENVIRONMENT_ENTRIES = [RECORD.name, "pyvenv.cfg", "bin", "etc", "include", "lib", "lib64", "share"]
if sys.platform == "win32":
    ENVIRONMENT_ENTRIES.append("Scripts")

IS_USABLE = "import sys; assert sys.version_info >= (3, 11) and sys.prefix != sys.base_prefix"
HAS_COURSE = "from importlib.metadata import version as v; v('lecture-lib'), v('jupyterlab')"
PYTEST_COMMAND = ["pytest", "--nbval", "--nbval-current-env", "--doctest-modules"]
XDIST_OPTIONS = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
RETRY_ADVICE = "Run start.py again, and it will repair the set-up."


def get_environment_variables() -> dict[str, str]:
    """Return the variables of an activated .venv, without PYTHONHOME and PYTHONPATH."""
    variables = {k: v for k, v in os.environ.items() if k not in ("PYTHONHOME", "PYTHONPATH")}
    path = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    return {**variables, "PATH": path, "VIRTUAL_ENV": str(VENV)}


def can_run_code(code: str) -> bool:
    """Return whether the environment's Python runs `code` with exit status 0."""
    try:
        return subprocess.run([PYTHON, "-I", "-c", code], capture_output=True).returncode == 0
    except OSError:
        return False


def run_setup_step(error_message: str, *arguments: str) -> None:
    """Run the environment's Python with `arguments`. On failure, exit with `error_message`."""
    if subprocess.run([PYTHON, *arguments], cwd=ROOT, env=get_environment_variables()).returncode:
        sys.exit(f"\n{error_message} {RETRY_ADVICE}")


def read_record() -> dict[str, str]:
    """Return the contents of RECORD, which are empty if no install has finished."""
    try:
        return dict(json.loads(RECORD.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def is_own_environment() -> bool:
    """Return whether start.py created .venv, or can because it is missing or empty."""
    if not VENV.is_dir():
        return not os.path.lexists(VENV)
    if MARKER.exists() or not any(VENV.iterdir()):
        return True
    # Version 0.1.0 wrote no MARKER, and wrote RECORD into a user's environment too. The options
    # that it gave to venv, which records them, tell the two apart.
    config = VENV / "pyvenv.cfg"
    return RECORD.exists() and config.exists() and b" --without-pip --clear " in config.read_bytes()


def create_environment() -> None:
    """Create an empty environment in .venv, deleting only the entries of an earlier one."""
    if not (importlib.util.find_spec("venv") and importlib.util.find_spec("ensurepip")):
        sys.exit(
            "This Python lacks the venv or ensurepip module. On Debian and Ubuntu, run "
            f"`sudo apt install python3.{sys.version_info.minor}-venv`, then start.py again."
        )
    import venv

    if RECORD.exists():
        print("The last set-up did not finish, or its directory or Python has moved.")
    print(f"Making a private environment in {VENV}", flush=True)
    VENV.mkdir(exist_ok=True)
    MARKER.touch()
    for path in (VENV / name for name in ENVIRONMENT_ENTRIES):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    venv.create(VENV, symlinks=sys.platform != "win32")
    RECORD.touch()


def install_project(target: str) -> None:
    """Install the project, then build the bytecode and font caches for the first lesson."""
    print("Installing the course. This needs the network, and can take a few minutes.", flush=True)
    if not can_run_code("import pip"):
        run_setup_step("Python could not install pip.", "-m", "ensurepip", "--default-pip")
    run_setup_step(
        "The install failed, and pip's message above says why. The usual causes are no network, "
        "a proxy that is not set, and a full disk.",
        *("-m", "pip", "install", "--disable-pip-version-check", "--no-user", "--compile"),
        *("--editable", target),
    )
    run_setup_step("The course's code did not compile.", "-m", "compileall", "-q", "lecture_lib")
    run_setup_step("matplotlib could not list the fonts.", "-c", "import matplotlib.font_manager")


def update_environment(target: str) -> None:
    """Bring .venv up to date for a pip target, "." or ".[test]". Does nothing if it is."""
    record = read_record()
    project_hash = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    is_installed_here = record.get("folder") == str(ROOT)
    if is_installed_here and record.get(target) == project_hash and can_run_code(HAS_COURSE):
        return
    is_own, is_usable = is_own_environment(), can_run_code(IS_USABLE)
    if not (is_own or is_usable):
        sys.exit(
            f"{VENV} was not made by start.py, and is not a working virtual environment of Python "
            "3.11 or newer. Nothing was changed. Move or rename it and run start.py again, or "
            "install the course with conda or pip as docs/install.md describes."
        )
    if is_own and not (is_installed_here and is_usable):
        create_environment()
    # The old record stands meanwhile: failing to add the test tools leaves the course working.
    install_project(target)
    RECORD.write_text(json.dumps({"folder": str(ROOT), ".": project_hash, target: project_hash}))


def update_environment_with_lock(target: str) -> None:
    """Update .venv under a file lock, and report an interruption or an I/O error in one line."""
    try:
        with open(__file__, "rb") as lock:
            if sys.platform != "win32":  # Windows itself refuses to delete a Python in use.
                import fcntl

                with contextlib.suppress(OSError):  # Some network drives have no locks.
                    fcntl.flock(lock, fcntl.LOCK_EX)
            update_environment(target)
    except KeyboardInterrupt:
        sys.exit(f"\nThe set-up was interrupted. {RETRY_ADVICE}")
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot set the course up in {ROOT}: {error}")


def exec_module(arguments: list[str]) -> None:
    """Replace this process by `python -m ...`, which then gets Ctrl-C and sets the exit status."""
    command = [str(PYTHON), "-m", *arguments]
    sys.stdout.flush()
    if sys.platform == "win32":  # There exec would give the prompt back while the server runs.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command, env=get_environment_variables()))
    os.execve(PYTHON, command, get_environment_variables())


def main(arguments: list[str]) -> None:
    """Choose what to run, set up for it, and run it."""
    first = arguments[0] if arguments else ""
    if first in ("-h", "--help"):
        print(__doc__)
    elif first == "test":
        update_environment_with_lock(".[test]")
        os.chdir(ROOT)
        exec_module([*PYTEST_COMMAND, *XDIST_OPTIONS, *arguments[1:]])
    else:
        update_environment_with_lock(".")
        has_command = first.isalpha() or first == "--version"
        command = [] if has_command else ["lab", str(ROOT / "notebooks")]
        exec_module(["lecture_lib", *command, *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
