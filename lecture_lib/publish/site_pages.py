"""The site's pages and their assets, from notebooks that have been run."""

import re
from base64 import b64decode
from hashlib import sha256
from io import BytesIO
from mimetypes import guess_extension
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup
from PIL import Image

from lecture_lib.exercises.checker import METADATA_KEY as EXERCISE_KEY
from lecture_lib.launch.lessons import SOURCE
from lecture_lib.publish.capture import EXPLORER_KEY
from lecture_lib.publish.markup import render_markdown
from lecture_lib.publish.pages import (
    COURSE_TITLE,
    PUBLISH_DIRECTORY,
    TEMPLATES,
    Block,
    Lesson,
    check_page_names,
    render_credits,
)
from lecture_lib.widgets.host import STATIC_DIRECTORY as VIEW_DIRECTORY
from lecture_lib.widgets.host import bundle_modules

STATIC_DIRECTORY = PUBLISH_DIRECTORY / "static"
PRESENTER_DIRECTORY = PUBLISH_DIRECTORY / "voila" / "templates" / "lecture"
THUMBNAIL_SIZE = (640, 280)
EMBEDDED_IMAGE = re.compile(r'(<img [^>]*?src=")data:(image/[\w+.-]+);base64,([^"]*)')
# A cell with nothing to read: one call that shows a figure, or an answer's stub and its check.
FIGURE_CALL = re.compile(r"demos\.\w+\(.*\)")
ANSWER_STUB = re.compile(r"([\w, ]+ = [-\d.,()\[\] ]+(#.*)?\n+)*check\(.*\)")

TEMPLATES.filters["markdown"] = render_markdown


def list_page_names(notebook_paths: list[Path]) -> list[str]:
    """List the file names of the pages that are known before the notebooks are run."""
    suffixes = (".html", ".slides.html")
    lesson_names = [path.stem + suffix for path in notebook_paths for suffix in suffixes]
    return ["index.html", "print.html", "credits.html", *lesson_names]


class PageWriter:
    """Writes the pages of `lessons`, and the assets that they use, into `directory`.

    `repository` is "OWNER/REPO" on GitHub, or None for a site with no links to Binder.
    """

    def __init__(self, lessons: list[Lesson], directory: Path, repository: str | None) -> None:
        self.lessons = lessons
        self.directory = directory
        self.page_names: list[str] = []
        self.introduction = lessons[0] if lessons[0].path.name.startswith("00") else None
        self.context: dict[str, Any] = {
            "lessons": lessons,
            "repository": repository,
            "course_title": self.introduction.title if self.introduction else COURSE_TITLE,
            "assets": self._write_bundles(),
            "credits": render_credits(),
            "get_label": lambda each: "Start here" if each is self.introduction else each.title,
            "get_slides_url": lambda lesson: f"{quote(lesson.path.stem)}.slides.html",
            "get_embed_url": lambda lesson, name: quote(f"{lesson.path.stem}.{name}.embed.html"),
            "get_download_url": lambda lesson: f"downloads/{quote(lesson.path.name)}",
            "get_binder_url": lambda lesson: format_binder_url(repository, lesson.path),
            "is_replaced": _is_replaced,
            "describe_rules": _describe_rules,
        }

    def write_pages(self) -> None:
        """Write every page."""
        title = self.context["course_title"]
        self._write_page("index.html", "index", title=title, **self._describe_front_page())
        self._write_page("print.html", "print", title=title)
        self._write_page("credits.html", "credits", title="Data credits")
        for lesson in self.lessons:
            stem, values = lesson.path.stem, {"lesson": lesson, "title": lesson.title}
            self._write_page(f"{stem}.html", "lesson", **values)
            self._write_page(f"{stem}.slides.html", "slides", **values)
            for block in _list_explorers(lesson):
                name = f"{stem}.{block.metadata[EXPLORER_KEY]['id']}.embed.html"
                self._write_page(name, "embed", block=block, **values)
        check_page_names(self.page_names)

    def _write_page(self, name: str, template: str, **values: Any) -> None:
        html = TEMPLATES.get_template(f"{template}.html").render(self.context | values)
        html = EMBEDDED_IMAGE.sub(self._extract_image, html)
        if template == "print":
            html = html.replace("<details", "<details open")
        else:  # A lazy image could be missing from a printout.
            html = html.replace("<img ", '<img loading="lazy" ')
        (self.directory / name).write_bytes(html.encode())
        self.page_names.append(name)

    def _extract_image(self, match: re.Match[str]) -> str:
        return match[1] + self._write_asset(b64decode(match[3]), guess_extension(match[2]) or "")

    def _write_asset(self, content: bytes, suffix: str) -> str:
        """Write a file named by its `content`, which no cache can serve stale. Return its URL."""
        url = f"assets/{sha256(content).hexdigest()[:16]}{suffix}"
        (self.directory / "assets").mkdir(exist_ok=True)
        (self.directory / url).write_bytes(content)
        return url

    def _write_bundles(self) -> dict[str, str]:
        """Write the style sheets and scripts, and return their URLs by name."""
        font_url = self._write_asset((STATIC_DIRECTORY / "math.woff2").read_bytes(), ".woff2")
        self._write_asset((STATIC_DIRECTORY / "math-LICENSE.txt").read_bytes(), ".font-license.txt")
        font_face = (
            '@font-face { font-family: "Course Math"; font-display: swap; '
            f"src: url({Path(font_url).name}); }}\n"
        )
        common_css = (
            font_face
            + _join_files(VIEW_DIRECTORY, "explorer.css")
            + _join_files(STATIC_DIRECTORY, "content.css")
        )
        script = bundle_modules(STATIC_DIRECTORY / "site.js")
        bundles = {
            "site_css": common_css + _join_files(STATIC_DIRECTORY, "article.css", "site.css"),
            "site_js": f'(() => {{\n"use strict";\n{script}}})();\n',
            "slides_css": common_css
            + _join_files(PRESENTER_DIRECTORY, "present.css")
            + _join_files(STATIC_DIRECTORY, "slides.css"),
            "slides_js": _join_files(PRESENTER_DIRECTORY, "pages.js", "present.js")
            + "startPresentation();\n",
        }
        return {
            name: self._write_asset(text.encode(), f".{name.split('_')[1]}")
            for name, text in bundles.items()
        }

    def _describe_front_page(self) -> dict[str, Any]:
        explorers = ((each, block) for each in self.lessons for block in _list_explorers(each))
        cards = [
            {
                "lesson": lesson,
                "summary": "".join(_list_opening_paragraphs(lesson)[:1]),
                "thumbnail": self._write_thumbnail(lesson),
            }
            for lesson in self.lessons
            if lesson is not self.introduction
        ]
        paragraphs = _list_opening_paragraphs(self.introduction) if self.introduction else []
        return {
            "page_class": "front",
            "introduction": paragraphs[:3],
            "featured": next(explorers, None),
            "cards": cards,
        }

    def _write_thumbnail(self, lesson: Lesson) -> str | None:
        """Write a small copy of the lesson's first explorer or figure, and return its URL."""
        for block in [*_list_explorers(lesson), *lesson.blocks]:
            if content := block.output.get("data", {}).get("image/png"):
                image, file = Image.open(BytesIO(b64decode(content))), BytesIO()
                image.thumbnail(THUMBNAIL_SIZE, Image.Resampling.LANCZOS)
                image.save(file, "webp", quality=85)
                return self._write_asset(file.getvalue(), ".webp")
        return None


def format_binder_url(repository: str | None, path: Path) -> str:
    """Return the URL that opens the notebook at `path` on Binder.

    Outside a Git checkout the notebook is taken to be in the repository's `notebooks/`.
    """
    root = next((parent for parent in path.parents if (parent / ".git").exists()), None)
    is_tracked = root is not None and path.parent != SOURCE
    name = path.relative_to(root).as_posix() if root and is_tracked else f"notebooks/{path.name}"
    return (
        f"https://mybinder.org/v2/gh/{repository}/HEAD?urlpath={quote(f'lab/tree/{quote(name)}')}"
    )


def _join_files(directory: Path, *names: str) -> str:
    return "".join((directory / name).read_text("utf-8") + "\n" for name in names)


def _list_explorers(lesson: Lesson) -> list[Block]:
    """List the blocks of the explorers that have controls and frames."""
    return [
        block
        for block in lesson.blocks
        if (explorer := block.metadata.get(EXPLORER_KEY, {})).get("page")
        and explorer["spec"]["controls"]
    ]


def _list_opening_paragraphs(lesson: Lesson) -> list[str]:
    """List the paragraphs of the lesson's first Markdown cell, as HTML."""
    html = next((block.html for block in lesson.blocks if block.kind == "prose"), "")
    document = BeautifulSoup(html, "html.parser")
    for link in document.select("a[href^='#']"):
        link["href"] = f"{lesson.url}{link['href']}"
    return [str(paragraph) for paragraph in document.find_all("p", recursive=False)]


def _is_replaced(cell: Any) -> bool:
    """Return whether the code of `cell` says no more than the figure or answer box below it."""
    source = cell.source.strip()
    metadata = [output.get("metadata", {}) for output in cell.outputs]
    if any(each.get(EXERCISE_KEY, {}).get("kind") == "numbers" for each in metadata):
        return bool(ANSWER_STUB.fullmatch(source))
    return any(EXPLORER_KEY in each for each in metadata) and bool(FIGURE_CALL.fullmatch(source))


def _describe_rules(exercise: dict[str, Any]) -> dict[str, Any]:
    """Return what answers.js needs of a numeric `exercise`, with each mark rendered as HTML."""

    def render_mark(outcome: str, message: str) -> dict[str, str]:
        markdown = f"**{exercise['headings'][outcome]}** {message}"
        return {"outcome": outcome, "html": render_markdown(markdown)}

    return {
        "given": exercise["given"],
        "rules": [
            {"intervals": rule["intervals"], **render_mark(rule["outcome"], rule["message"])}
            for rule in exercise["rules"]
        ],
        "fallback": render_mark("wrong", exercise["fallback"]),
    }
