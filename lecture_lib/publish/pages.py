"""The page building that `lecture export` and `lecture site` share."""

import re
import sys
from base64 import b64decode
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from PIL import Image

from lecture_lib.launch.lessons import PACKAGE, LaunchError
from lecture_lib.publish.markup import (
    Attachments,
    embed_images,
    format_code,
    format_text,
    render_markdown,
)

COURSE_TITLE = "Fitting probability distributions to data"
CREDITS_PATH = PACKAGE / "data" / "tables" / "CREDITS.md"
PUBLISH_DIRECTORY = Path(__file__).parent
RASTER_MIME_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
ABSOLUTE_URL = re.compile(r"[a-z][a-z\d+.-]*:|/|#", re.IGNORECASE)

TEMPLATES = Environment(
    loader=FileSystemLoader([PUBLISH_DIRECTORY / "templates", PUBLISH_DIRECTORY / "static"]),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class Block:
    """The HTML of a cell's source or of one output, with the cell and the output themselves."""

    kind: Literal["prose", "code", "output"]
    html: str
    cell: Any
    output: Any = field(default_factory=dict)

    @property
    def tags(self) -> list[str]:
        """The cell's tags."""
        return list(self.cell.get("metadata", {}).get("tags", []))

    @property
    def metadata(self) -> dict[str, Any]:
        """The output's metadata, or an empty dictionary for a cell's source."""
        return dict(self.output.get("metadata", {}))


class Lesson:
    """A notebook converted to blocks of HTML.

    Parameters
    ----------
    path
        The notebook's file. Relative image URLs are resolved against its directory.
    cells
        Its cells. Those tagged `jupyter-only` are left out.
    notebook_paths
        All the published notebooks. A link to one of them becomes a link to its page.
    """

    def __init__(self, path: Path, cells: list[Any], notebook_paths: Collection[Path]) -> None:
        self.path = path
        self.url = f"{quote(path.stem)}.html"
        self.headings: list[dict[str, str]] = []
        self._page_stems = {each.name: each.stem for each in notebook_paths}
        self.blocks = [block for cell in cells for block in self._convert_cell(cell)]
        self.title = next((h["text"] for h in self.headings if h["tag"] == "h1"), path.stem)

    def _convert_cell(self, cell: Any) -> Iterator[Block]:
        source = cell.get("source", "")
        if not source.strip() or "jupyter-only" in cell.get("metadata", {}).get("tags", []):
            return
        if cell.get("cell_type") == "markdown":
            document = self._parse_html(render_markdown(source), cell.get("attachments"))
            self._register_headings(document)
            yield Block("prose", str(document), cell)
        elif cell.get("cell_type") == "code":
            yield Block("code", format_code(source), cell)
            for output in cell.get("outputs", []):
                yield Block("output", str(self._parse_html(format_output(output))), cell, output)

    def _parse_html(self, html: str, attachments: Attachments | None = None) -> BeautifulSoup:
        """Parse `html`, with its images embedded, its links resolved and its tables scrollable."""
        document = BeautifulSoup(embed_images(html, self.path.parent, attachments), "html.parser")
        add_scrolling(document)
        for media in document.select(":is(iframe, video, audio)[src]:not([src^='data:'])"):
            media.string = str(media["src"])  # The page would refuse to load it, and show nothing.
            media.name, media.attrs = "a", {"href": media["src"]}
        for link in document.select("a[href]"):
            if ABSOLUTE_URL.match(url := str(link["href"])):
                continue
            target, separator, fragment = url.partition("#")
            if stem := self._page_stems.get(Path(unquote(target)).name):
                link["href"] = f"{quote(stem)}.html{separator}{fragment}"
            else:
                print(f"{self.path.name} links to {url}, which is not published", file=sys.stderr)
                if target.endswith(".ipynb"):
                    link.unwrap()
        return document

    def _register_headings(self, document: BeautifulSoup) -> None:
        """Give each heading the id that JupyterLab gives it, made unique, and list it."""
        for heading in document.select("h1, h2, h3, h4, h5, h6"):
            text = heading.get_text()
            anchor = str(heading.get("id") or text.replace(" ", "-"))
            while any(other["id"] == anchor for other in self.headings):
                anchor += "-"
            heading["id"] = anchor
            self.headings.append({"tag": heading.name, "id": anchor, "text": text})


def add_scrolling(document: BeautifulSoup) -> BeautifulSoup:
    """Make the tables and preformatted text of `document` scroll sideways, and return it."""
    for text in document.select("pre:not(.wrap, .scroll)"):
        text["class"] = " ".join([*text.get_attribute_list("class"), "scroll"])
    for table in document.select("table"):
        table.wrap(document.new_tag("div", attrs={"class": "table scroll"}))
    return document


def format_output(output: Any) -> str:
    """Format a cell's `output` as HTML, from its richest MIME type that needs no script."""
    data = output.get("data", {})
    if output.get("output_type") == "error":
        return format_text(f"{output['ename']}: {output['evalue']}", "error")
    for mime_type in RASTER_MIME_TYPES:
        if mime_type in data:
            return _format_image(output, mime_type)
    for mime_type in ("text/html", "image/svg+xml"):
        if mime_type in data:
            return str(data[mime_type])
    if markdown := data.get("text/markdown") or data.get("text/latex"):
        # An unanswered exercise keeps its hint and solution, less the request to run the cell.
        return render_markdown(re.sub(r"\A\*\*Not attempted yet.*", "", markdown))
    text = output.get("text") or data.get("text/plain")
    return format_text(text) if text else ""


def _format_image(output: Any, mime_type: str) -> str:
    """Format an image with its size, so that the text does not move when it loads."""
    content = output["data"][mime_type]
    width, height = Image.open(BytesIO(b64decode(content))).size
    display_width = output.get("metadata", {}).get(mime_type, {}).get("width", width)
    return (
        f'<img src="data:{mime_type};base64,{"".join(content.split())}" width="{display_width}" '
        f'height="{round(height * display_width / width)}" '
        f'alt="{escape(output["data"].get("text/plain", "Figure"))}">'
    )


def render_credits() -> str:
    """Render the credits of the bundled data tables."""
    html = render_markdown(CREDITS_PATH.read_text("utf-8"))
    return str(add_scrolling(BeautifulSoup(html, "html.parser")))


def check_page_names(names: list[str]) -> None:
    """Raise `LaunchError` if two of the file `names` are equal when case is ignored."""
    counts = Counter(name.casefold() for name in names)
    for name in names:
        if counts[name.casefold()] > 1:
            raise LaunchError(f"Two pages would be called {name}. Rename that notebook.")
