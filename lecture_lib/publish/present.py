"""Serving a notebook through Voilà, with the template in voila/templates/lecture."""

import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from lecture_lib.launch.lessons import read_lesson
from lecture_lib.launch.server import run_server
from lecture_lib.publish.markup import embed_images

DATA_DIRECTORY = Path(__file__).parent
LOCAL_IMAGE_TAG = re.compile(r"""<img\b(?![^>]*\ssrc=["']?(https?:)?//)[^>]*>""", re.IGNORECASE)
# A page shuts its kernel down as it closes. This is for one that could not, as after a crash.
DISCONNECTED_KERNEL_TIMEOUT_SECONDS = 600


class _MathJaxRenderer(IPythonRenderer):
    image = HTMLRenderer.image  # `embed_images` resolves the URL.


def render_markdown_cell(cell: Any, cell_generator: Any) -> str:
    """Render a cell with its pasted and local images embedded: the template's Markdown filter.

    Voilà's own filter raises on any image, and an exception leaves the response open for ever.
    `cell_generator` is a method of Voilà's renderer, and the template's only path to the directory.
    """
    renderer = cell_generator.__self__
    directory = Path(getattr(renderer.contents_manager, "root_dir", ""), renderer.cwd)
    html = MarkdownWithMath(renderer=_MathJaxRenderer(escape=False)).render(cell.source)
    attachments = cell.get("attachments")
    return LOCAL_IMAGE_TAG.sub(lambda tag: embed_images(tag[0], directory, attachments), html)


def present_notebook(notebook: Path, options: list[str]) -> None:
    """Open `notebook` as pages for a projector, and serve it with Jupyter's `options`."""
    read_lesson(notebook)  # An invalid file gets a one-line error here, not an error page in class.
    print(f"Presenting {notebook}")
    # Voilà looks for templates only in Jupyter's data directories.
    directories = [str(DATA_DIRECTORY), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, directories))
    config = json.loads((DATA_DIRECTORY / "voila.json").read_bytes())
    config["ServerApp"] = {"jpserver_extensions": {"voila.server_extension": True}}
    config["MappingKernelManager"] = {"cull_idle_timeout": DISCONNECTED_KERNEL_TIMEOUT_SECONDS}
    run_server(notebook.parent, f"/voila/render/{quote(notebook.name)}", options, config)
