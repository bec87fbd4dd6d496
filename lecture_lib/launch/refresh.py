"""Run notebooks and store their outputs in place, in the form in which lessons are committed."""

import argparse
import sys
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from lecture_lib.formatting import WIDGET_VIEW_MIME_TYPE
from lecture_lib.launch.kernel import CurrentPythonKernelSpecManager
from lecture_lib.launch.revisions import stamp_revision
from lecture_lib.launch.saving import strip_widget_views

KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


class InvalidOutputError(Exception):
    """An output that a reader should never meet in a lesson."""


def refresh_notebook(path: Path) -> None:
    """Execute the notebook in its own folder. The file changes only if every cell is clean."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        km=AsyncKernelManager(
            kernel_name="python3", kernel_spec_manager=CurrentPythonKernelSpecManager()
        ),
        resources={"metadata": {"path": str(path.parent)}},
        timeout=600,
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
    ).execute(cleanup_kc=True)
    strip_widget_views(notebook)
    for number, cell in enumerate(notebook.cells, start=1):
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise InvalidOutputError(f"cell {number} wrote to stderr:\n{output.text}")
            if output.output_type == "error":
                raise InvalidOutputError(f"cell {number} shows {output.ename}: {output.evalue}")
            if WIDGET_VIEW_MIME_TYPE in output.get("data", {}):
                raise InvalidOutputError(
                    f"cell {number} shows a widget that is lost without a kernel. Display it "
                    'beside a still, with the key "lecture_lib" in the metadata of the output.'
                )
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(kernelspec=KERNELSPEC, language_info={"name": "python"})
    stamp_revision(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def main(arguments: list[str] | None = None) -> int:
    """Refresh every notebook named, and return 1 if any of them failed."""
    parser = argparse.ArgumentParser(
        prog="python -m lecture_lib.launch.refresh", description=__doc__
    )
    parser.add_argument("notebooks", metavar="NOTEBOOK", nargs="+", type=Path)
    status = 0
    for path in parser.parse_args(arguments).notebooks:
        try:
            refresh_notebook(path)
        except (
            CellExecutionError,
            CellTimeoutError,
            DeadKernelError,
            OSError,
            InvalidOutputError,
            nbformat.reader.NotJSONError,
        ) as error:
            print(f"{path} is unchanged: {error}", file=sys.stderr)
            status = 1
        else:
            print(f"Refreshed {path}")
    return status


if __name__ == "__main__":
    sys.exit(main())
