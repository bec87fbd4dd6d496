"""Makes a saved lesson readable without its kernel.

Reopened without the kernel, JupyterLab shows "model not found" for a widget. The course's widgets
are followed by stills, so they are left out of the file.
"""

from typing import Any

from lecture_lib.formatting import WIDGET_VIEW_MIME_TYPE


def strip_widget_views(notebook: dict[str, Any]) -> None:
    """Remove the widget from each output whose metadata has the key "lecture_lib", in place.

    An output that shows nothing else is removed. Saved widget state stays: it is there only if the
    reader asked for it, and their own widgets need it.
    """
    for cell in notebook.get("cells", []):
        for output in list(cell.get("outputs", [])):
            if "lecture_lib" in output.get("metadata", {}):
                output["data"].pop(WIDGET_VIEW_MIME_TYPE, None)
                if not any(output["data"].values()):
                    cell["outputs"].remove(output)


def before_save(model: dict[str, Any], **_: Any) -> None:
    """The hook that Jupyter calls with each file that it is about to write."""
    if model.get("type") == "notebook" and model.get("content"):
        strip_widget_views(model["content"])
