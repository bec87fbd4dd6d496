"""`lecture export`: a still handout, one file a page, from the outputs saved in the notebooks."""

import os
from hashlib import sha256
from pathlib import Path

from lecture_lib.launch.lessons import LaunchError, open_output_directory, read_lesson
from lecture_lib.publish.pages import (
    COURSE_TITLE,
    TEMPLATES,
    Lesson,
    check_page_names,
    render_credits,
)


def export_handout(notebook_paths: list[Path], output_directory: Path) -> None:
    """Write the handout of the notebooks at `notebook_paths` into `output_directory`.

    Raises
    ------
    LaunchError
        If a page would replace anything but an unmodified earlier export. Nothing is written.
    """
    with open_output_directory(output_directory):
        rendered = render_pages(notebook_paths)
        pages = {output_directory / name: html for name, html in rendered.items()}
        for path in pages:
            if os.path.lexists(path) and not _is_unmodified_export(path):
                raise LaunchError(
                    f"Nothing was written: {path} is not an export, or has been edited. "
                    "Move it, or name another directory."
                )
        for path, html in pages.items():
            path.write_bytes(html.encode() + _format_checksum(html.encode()))


def render_pages(notebook_paths: list[Path]) -> dict[str, str]:
    """Return the HTML of the index, the credits and each lesson, by file name."""
    check_page_names(["index.html", "credits.html", *(f"{p.stem}.html" for p in notebook_paths)])
    lessons = [Lesson(path, read_lesson(path).cells, notebook_paths) for path in notebook_paths]
    render = TEMPLATES.get_template("handout.html").render
    return {
        "index.html": render(title=COURSE_TITLE, lessons=lessons),
        "credits.html": render(title="Data credits", credits=render_credits()),
        **{f"{each.path.stem}.html": render(title=each.title, lesson=each) for each in lessons},
    }


def _format_checksum(page: bytes) -> bytes:
    return f"\n<!-- lecture export {sha256(page).hexdigest()} -->\n".encode()


def _is_unmodified_export(path: Path) -> bool:
    content = path.read_bytes() if path.is_file() else b""
    page = content[: -len(_format_checksum(b""))]
    return content == page + _format_checksum(page)
