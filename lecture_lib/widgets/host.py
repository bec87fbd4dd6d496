"""The plumbing between a widget and its JavaScript: bundling, loading and reconnecting."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Any

import anywidget
import ipywidgets
import traitlets

from lecture_lib.widgets.lifecycle import publish

STATIC_DIRECTORY = Path(__file__).with_name("static")
MIN_PING_INTERVAL = 0.3  # seconds; pings that arrive closer together were queued behind a cell
MAX_UNANSWERED_PINGS = 3

_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)


@cache
def bundle_modules(entry: Path) -> str:
    """Return the ES module `entry` and its imports as one script, with no `import` or `export`.

    anywidget takes a single module, and a page on file:// can load none. The modules share one
    scope, so their top-level names must be unique.
    """
    sources: dict[Path, str] = {}

    def add_module(path: Path) -> None:
        source = path.read_text("utf-8")
        for name in _IMPORT.findall(source):
            add_module((path.parent / name).resolve())
        sources[path] = re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)

    add_module(entry)
    return "\n".join(sources.values())


class ScriptView(anywidget.AnyWidget):
    """A widget drawn by `render` in `assets["script"]`. The page frees `assets` on closing."""

    _esm = (STATIC_DIRECTORY / "loader.js").read_text("utf-8")

    assets = traitlets.Dict().tag(sync=True)


def attach_view(box: ipywidgets.Box, create_view: Callable[[], ScriptView]) -> None:
    """Make a new view the only child of `box`, and replace it if the page cannot hear it.

    anywidget drops every message to a model that took over 2 s to load, as happens in Run All on a
    slow computer. The page pings until it is answered, so pings that keep coming reveal this.
    """
    old_views, view = box.children, create_view()
    pings: dict[float, tuple[int, float]] = {}

    def answer_ping(_view: object, message: dict[str, Any], _buffers: object) -> None:
        if token := message.get("ping"):
            count, previous_time = pings.get(token, (0, -MIN_PING_INTERVAL))
            count += monotonic() - previous_time >= MIN_PING_INTERVAL
            pings[token] = count, monotonic()
            if count < MAX_UNANSWERED_PINGS:
                view.send({"pong": token})
            else:
                attach_view(box, create_view)

    view.on_msg(answer_ping)
    box.children = (view,)
    for old_view in old_views:
        old_view.close()


def publish_live_output(widget: ipywidgets.DOMWidget, still_count: int) -> ipywidgets.Box:
    """Display `widget`, whose `ScriptView` hides the next `still_count` outputs while it is live.

    Those outputs are what a saved notebook shows. Returns a container for the caller to close.
    """
    container = ipywidgets.Box([widget], layout=widget.layout)
    container.add_class(f"ll-stills-{still_count}")
    publish({}, container)
    return container
