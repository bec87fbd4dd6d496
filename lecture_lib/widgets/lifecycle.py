"""A widget's life in a notebook: displayed by a cell, and closed when that cell runs again."""

import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from lecture_lib.formatting import WIDGET_VIEW_MIME_TYPE

if TYPE_CHECKING:
    from ipywidgets import Widget

_close_callbacks: defaultdict[str | None, list[Callable[[], None]]] = defaultdict(list)


def get_shell() -> Any:
    """Return the shell of the running kernel, or None outside Jupyter."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def _get_request() -> dict[str, Any]:
    return dict(shell.get_parent()) if (shell := get_shell()) else {}


def get_execution_id() -> str | None:
    """Return an identifier of this run of this cell, or None outside Jupyter."""
    execution_id: str | None = _get_request().get("header", {}).get("msg_id")
    return execution_id


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when the cell that is running now is run again, or has been deleted."""
    if shell := get_shell():
        _close_callbacks[_get_request().get("metadata", {}).get("cellId")].append(close)
        shell.events.register("pre_run_cell", _run_close_callbacks)  # has no effect a second time


def _run_close_callbacks(_info: object) -> None:
    metadata = _get_request().get("metadata", {})
    for cell_id in filter(None, [metadata.get("cellId"), *metadata.get("deletedCells", [])]):
        for close in _close_callbacks.pop(cell_id, []):
            close()


def publish(
    data: Mapping[str, Any], widget: "Widget | None", metadata: Mapping[str, Any] | None = None
) -> None:
    """Publish one output of the MIME bundle `data`, with a view of `widget` that is never saved."""
    if widget is not None:
        view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
        data = {**data, WIDGET_VIEW_MIME_TYPE: view}
    get_shell().display_pub.publish(dict(data), {"lecture_lib": {}, **(metadata or {})})
