"""Running a notebook for the site, with its explorers and exercises captured."""

import os
import sys
from pathlib import Path
from typing import Any

import nbformat
import zmq
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from lecture_lib.exercises.checker import DESCRIBE_VARIABLE
from lecture_lib.formatting import WIDGET_VIEW_MIME_TYPE
from lecture_lib.launch.kernel import CurrentPythonKernelSpecManager
from lecture_lib.launch.lessons import LaunchError, read_lesson


def read_without_outputs(path: Path) -> Any:
    """Read the notebook at `path`, with no outputs, and with defaults for missing cell fields."""
    notebook = read_lesson(path)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.setdefault("source", "")
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def run_notebook(path: Path, pickle_directory: Path) -> list[Any]:
    """Run the notebook at `path` in its own directory, and return its cells with their outputs.

    Raises
    ------
    LaunchError
        If a cell fails, unless it is tagged `raises-exception`, or if the kernel dies.
    """
    notebook = read_without_outputs(path)
    setup = "__import__('lecture_lib.publish.capture').publish.capture.install_capture({!r})"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(setup.format(str(pickle_directory))))
    started_indices = [0]
    client = NotebookClient(
        notebook,
        km=AsyncKernelManager(
            kernel_name="python3",
            kernel_spec_manager=CurrentPythonKernelSpecManager(),
            transport_encryption="auto" if zmq.has("curve") else "disabled",
        ),
        resources={"metadata": {"path": str(path.parent)}},
        coalesce_streams=True,
        store_widget_state=False,
        shutdown_kernel="immediate",
        on_cell_start=lambda cell, cell_index: started_indices.append(cell_index),
    )
    # A fixed hash seed gives sets the same order, and so pickles the same bytes, in every build.
    environment = os.environ | {DESCRIBE_VARIABLE: "1", "PYTHONHASHSEED": "0"}
    try:
        client.execute(cleanup_kc=True, env=environment)
    except (CellExecutionError, DeadKernelError) as error:
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        raise LaunchError(
            f"Nothing was written: cell {started_indices[-1]} of {path} failed with {cause}"
        ) from None
    for number, cell in enumerate(cells := notebook.cells[1:], start=1):
        if cell.cell_type == "code":
            _prepare_outputs(cell, f"Cell {number} of {path.name}")
    return list(cells)


def _prepare_outputs(cell: Any, location: str) -> None:
    """Mark the first live widget of `cell`, and move its warnings from the page to stderr."""
    for output in [each for each in cell.outputs if each.get("name") == "stderr"]:
        cell.outputs.remove(output)  # A warning has the paths of this computer in it.
        print(f"{location} warned: {output.text.strip()}", file=sys.stderr)
    widgets = [each for each in cell.outputs if WIDGET_VIEW_MIME_TYPE in each.get("data", {})]
    for output in widgets:
        output.metadata["needs_python"] = output is widgets[0]
        if output.data.keys() <= {WIDGET_VIEW_MIME_TYPE, "text/plain"}:
            output.data.clear()  # The text is only the widget's repr.
