"""The `lecture` command."""

import argparse
import os
import re
import sys
from importlib.metadata import version
from pathlib import Path

from lecture_lib.launch.lessons import (
    SOURCE,
    LaunchError,
    copy_lessons,
    find_lesson,
    find_user_copy,
    list_lessons,
)
from lecture_lib.publish.sources import select_notebooks

JUPYTER_COMMANDS = ("lab", "present")
HELP_OPTIONS = ("-h", "--help")


def run_lab(arguments: argparse.Namespace) -> None:
    """Copy the lessons into the user's directory and open the first in JupyterLab."""
    from lecture_lib.launch.server import run_server  # Slow to import, and not needed for --help.

    first_name = list_lessons()[0].name
    default = "." if os.path.exists(first_name) else "lessons"
    directory = arguments.directory or resolve_path(default)
    if directory != SOURCE:
        for message in copy_lessons(directory):
            print(message)
    run_server(directory, f"/lab/tree/{first_name}", arguments.jupyter_options)


def run_present(arguments: argparse.Namespace) -> None:
    """Serve a lesson as pages for a projector."""
    from lecture_lib.publish.present import present_notebook

    lesson = find_lesson(arguments.lesson)
    is_path = arguments.lesson.lower().endswith(".ipynb")
    present_notebook(lesson if is_path else find_user_copy(lesson), arguments.jupyter_options)


def run_export(arguments: argparse.Namespace) -> None:
    """Write the still handout."""
    from lecture_lib.publish.export import export_handout

    notebooks = report_notebooks(arguments.source)
    export_handout(notebooks, arguments.directory)
    print(f"Exported. Open {arguments.directory / 'index.html'}")


def run_site(arguments: argparse.Namespace) -> None:
    """Run the lessons and write the live site."""
    from lecture_lib.publish.site import build_site

    notebooks = report_notebooks(arguments.source)
    build_site(notebooks, arguments.directory, arguments.max_frames, arguments.repository)
    print(f"Built the site. Open {arguments.directory / 'index.html'}")


def report_notebooks(source_directory: Path | None) -> list[Path]:
    """Print each notebook that is used or left out, and return those that are used."""
    selected, omitted = select_notebooks(source_directory)
    for path in selected:
        print(f"Using the course's {path.name}" if path.parent == SOURCE else f"Using your {path}")
    for path, reason in omitted.items():
        print(f"Left out {path}: {reason}")
    return selected


def resolve_path(text: str) -> Path:
    """Return the absolute path for a command-line argument, with `~` expanded."""
    return Path(os.path.realpath(os.path.expanduser(text)))


def parse_frame_count(text: str) -> int:
    """Parse the value of `--max-frames`."""
    if not re.fullmatch(r"[1-9]\d*(,\d{3})*", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive integer, such as 10000")
    return int(text.replace(",", ""))


def parse_repository(text: str) -> str:
    """Parse the value of `--repository`, which may also be the repository's URL on GitHub."""
    match = re.fullmatch(r"(?:https://github\.com/)?([\w-]+/[\w.-]+?)(?:\.git)?/?", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a GitHub repository as OWNER/REPO")
    return match[1]


def build_parser() -> argparse.ArgumentParser:
    """Build the parser. Each command sets `run` to a function of the parsed arguments."""
    parser = argparse.ArgumentParser(
        prog="lecture", description="A course on fitting probability distributions to data."
    )
    parser.add_argument("--version", action="version", version=f"lecture {version('lecture-lib')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = commands.add_parser(
        "lab",
        help="copy the lessons into a directory and open them in JupyterLab",
        description="Copy the lessons into DIR and open them in JupyterLab. "
        "A file that is already there is never overwritten.",
        epilog="Other options go to JupyterLab, such as --no-browser and --port 9000.",
    )
    command.add_argument(
        "directory",
        metavar="DIR",
        nargs="?",
        type=resolve_path,
        help="default: the current directory if it holds the lessons, and otherwise ./lessons",
    )
    command.set_defaults(run=run_lab)

    copies = "A copy of a lesson in the current directory, or else in ./lessons, is used instead."
    command = commands.add_parser(
        "present",
        help="show a lesson as pages for a projector",
        description=f"Show a lesson as pages for a projector, with live explorers. {copies}",
        epilog="Other options go to Jupyter, such as --no-browser and --port 9000.",
    )
    command.add_argument(
        "lesson", metavar="LESSON", help="a letter (C), a number (07) or the path of an .ipynb file"
    )
    command.set_defaults(run=run_present)

    publishing = argparse.ArgumentParser(add_help=False)
    publishing.add_argument(
        "directory",
        metavar="DIR",
        type=resolve_path,
        help="only files that this command wrote are overwritten",
    )
    publishing.add_argument(
        "--source",
        type=resolve_path,
        help="publish the notebooks in this directory instead of the course's lessons",
    )

    command = commands.add_parser(
        "site",
        parents=[publishing],
        help="write the course as a website with live explorers",
        description=f"Run the lessons and write a static site that needs no Python. {copies}",
    )
    command.add_argument(
        "--max-frames",
        metavar="N",
        type=parse_frame_count,
        default=10_000,
        help="the number of settings to draw for each explorer (default: %(default)s)",
    )
    command.add_argument(
        "--repository",
        metavar="OWNER/REPO",
        type=parse_repository,
        help="the GitHub repository that holds the notebooks, for links to Binder",
    )
    command.set_defaults(run=run_site)

    command = commands.add_parser(
        "export",
        parents=[publishing],
        help="write the course as a still handout in HTML",
        description=f"Write the course as linked HTML pages, from its saved outputs. {copies}",
    )
    command.set_defaults(run=run_export)
    return parser


def split_options(argv: list[str]) -> tuple[list[str], list[str]]:
    """Split `argv` into our arguments and Jupyter's. argparse would read `--port 9000` as a DIR."""
    if not argv or argv[0] not in JUPYTER_COMMANDS:
        return argv, []
    own_arguments: list[str] = []
    jupyter_options: list[str] = []
    for previous, argument in zip(["", *argv], argv, strict=False):
        is_value = argument not in HELP_OPTIONS and _expects_value(previous)
        is_jupyter = is_value or _is_jupyter_option(argument)
        (jupyter_options if is_jupyter else own_arguments).append(argument)
    return own_arguments, jupyter_options


def _is_jupyter_option(argument: str) -> bool:
    return argument.startswith("-") and argument not in HELP_OPTIONS


def _expects_value(argument: str) -> bool:
    if not _is_jupyter_option(argument) or "=" in argument:
        return False
    from lecture_lib.launch.server import is_flag

    return not is_flag(argument)


def main(argv: list[str] | None = None) -> int:
    """Run the command line `argv`, by default the process's, and return the exit status."""
    # jsonschema would spend a second building this optional parser for the "iri" format, which
    # Jupyter's schemas do not use. None makes the import fail, and jsonschema goes on without it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        own_arguments, jupyter_options = split_options(sys.argv[1:] if argv is None else argv)
        arguments = build_parser().parse_args(own_arguments or ["--help"])
        arguments.jupyter_options = jupyter_options
        arguments.run(arguments)
    except LaunchError as error:
        print(f"lecture: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
