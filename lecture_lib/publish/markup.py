"""Conversion of a notebook's Markdown to HTML that needs no script and no other file."""

import mimetypes
import re
import sys
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

from bs4 import BeautifulSoup
from mistune import HTMLRenderer
from nbconvert.filters.ansi import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from lecture_lib.publish.formulas import convert_tex

Attachments = Mapping[str, Mapping[str, str]]
"""A cell's pasted images: base64 content by file name and MIME type."""

REMOTE_URL = re.compile(r"(https?:)?//", re.IGNORECASE)
INLINE_FORMULA = re.compile(r"([\w(“]{0,20})<math>.*?</math>([\w.,;:?)”-]{0,20})")
mimetypes.add_type("image/webp", ".webp")  # Python lists it from 3.13.


class _MathMLRenderer(IPythonRenderer):
    image = HTMLRenderer.image  # `embed_images` resolves the URL.
    heading = HTMLRenderer.heading

    def inline_math(self, body: str) -> str:
        return convert_tex(body, "inline")

    def block_math(self, body: str) -> str:
        return convert_tex(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def block_code(self, code: str, info: str | None = None) -> str:
        return format_code(code, info) if info else format_text(code)


def render_markdown(markdown: str) -> str:
    """Render `markdown` as JupyterLab does, with formulas as MathML."""
    html = MarkdownWithMath(renderer=_MathMLRenderer(escape=False)).render(markdown)
    return INLINE_FORMULA.sub(_prevent_line_breaks, html)


def _prevent_line_breaks(match: re.Match[str]) -> str:
    """Keep a formula on one line with the letters or punctuation that touch it."""
    return f'<span class="nowrap">{match[0]}</span>' if match[1] or match[2] else match[0]


def format_code(code: str, language: str = "ipython3") -> str:
    """Format `code` as a highlighted block, or as a plain one if Pygments lacks `language`."""
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    html = highlight(code, lexer, HtmlFormatter(nowrap=True))
    html = re.sub(r'<span class="[npow]">([^<]*)</span>', r"\1", html)  # tokens with no colour
    return f'<pre class="code scroll"><code>{html.rstrip()}</code></pre>'


def format_text(text: str, classes: str = "") -> str:
    """Format printed `text`. Sentences wrap, and text with aligned columns scrolls instead."""
    text = strip_ansi(text).rstrip()
    layout = "scroll" if "\n" in text and re.search(r"  |\t", text) else "wrap"
    return f'<pre class="{classes} {layout}">{escape(text)}</pre>'


def embed_images(html: str, directory: Path, attachments: Attachments | None = None) -> str:
    """Replace the URL of each image in `html` with a data URL.

    An image that cannot be embedded is reported on stderr and replaced by its name, which links
    to the image if it is remote.

    Parameters
    ----------
    html
        A rendered cell or output.
    directory
        The notebook's directory, against which relative URLs are resolved.
    attachments
        The cell's pasted images.

    Returns
    -------
    str
    """
    document = BeautifulSoup(html, "html.parser")
    for image in document.select("img[src]:not([src^='data:'])"):
        url = str(image["src"])
        try:
            image["src"] = _read_image(url, directory, attachments or {})
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            print(f"Left out the image {unquote(url)} ({directory}): {cause}", file=sys.stderr)
            image.string = f"[Image: {image.get('alt') or unquote(url)}]"
            image.name, image.attrs = ("a", {"href": url}) if REMOTE_URL.match(url) else ("em", {})
    return str(document)


def _read_image(url: str, directory: Path, attachments: Attachments) -> str:
    """Return the image at `url` as a data URL."""
    if REMOTE_URL.match(url):
        raise ValueError("the pages make no outside request; save it beside the notebook")
    if url.startswith("attachment:"):
        # Front ends differ in whether they percent-encode the name, in the URL and in the key.
        for name, bundle in attachments.items():
            if unquote(f"attachment:{name}") == unquote(url) and bundle:
                return "data:{};base64,{}".format(*next(iter(bundle.items())))
        raise ValueError("the cell has no such attachment; paste it again")
    name = unquote(re.split("[?#]", url)[0])
    mime_type = mimetypes.guess_type(name)[0] or ""
    if not mime_type.startswith("image/"):
        raise ValueError("its extension is not that of an image")
    # A file from macOS may spell ö as o and a combining mark, where the Markdown has one character.
    paths = [
        directory / name,
        directory / normalize("NFD", name),
        directory / normalize("NFC", name),
    ]
    content = next(filter(Path.exists, paths), paths[0]).read_bytes()
    return f"data:{mime_type};base64,{b64encode(content).decode()}"
