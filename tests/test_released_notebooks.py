"""Users keep their copies of the lessons, so the code of version 0.1.0 must go on running.

released_cells.json holds the source of every code cell at commit 2cade5e. Do not edit it.
"""

import json
from pathlib import Path

from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from lecture_lib.launch.kernel import CurrentPythonKernelSpecManager

RELEASED_CELLS = json.loads(Path(__file__).with_name("released_cells.json").read_bytes())


def test_released_notebooks_run_without_errors_or_warnings(tmp_path):
    # One kernel, with its namespace cleared between notebooks, saves eight start-ups.
    sources = [source for cells in RELEASED_CELLS.values() for source in ["%reset -f", *cells]]
    notebook = NotebookClient(
        new_notebook(cells=[new_code_cell(source) for source in sources]),
        km=AsyncKernelManager(
            kernel_name="python3", kernel_spec_manager=CurrentPythonKernelSpecManager()
        ),
        resources={"metadata": {"path": str(tmp_path)}},
        timeout=600,
        store_widget_state=False,
    ).execute(cleanup_kc=True)
    for cell in notebook.cells:
        assert [output for output in cell.outputs if output.get("name") == "stderr"] == []
        # An explorer catches its drawing function's exception, and then has no picture.
        if cell.source.startswith("demos."):
            assert any("image/png" in output.get("data", {}) for output in cell.outputs), (
                cell.source
            )
