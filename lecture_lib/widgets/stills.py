"""The outputs that a saved notebook shows for an explorer: a picture and a caption."""

from base64 import b64encode
from typing import Any

from lecture_lib.formatting import NO_MATHJAX_CLASSES, escape_html
from lecture_lib.widgets.layout import WIDTH
from lecture_lib.widgets.lifecycle import get_shell
from lecture_lib.widgets.renderer import HIGH_DENSITY, FrameRenderer, Indices, describe_error

STILL_OUTPUT_COUNT = 2


def publish_still(renderer: FrameRenderer, indices: Indices, display_id: str, update: bool) -> None:
    """Publish the frame at `indices`, or `update` the outputs published under `display_id`."""
    try:
        frame = renderer.frame(indices, HIGH_DENSITY)
        picture, readout = {"image/png": b64encode(frame.png).decode()}, frame.readout
    except Exception as error:
        picture, readout = {}, describe_error(error)
    # A page shows one MIME type of an output, so the readout needs an output of its own.
    caption = f'<p class="ll-caption {NO_MATHJAX_CLASSES}">{escape_html(readout)}</p>'
    outputs: list[tuple[dict[str, str], dict[str, Any]]] = [
        ({**picture, "text/plain": readout}, {"image/png": {"width": WIDTH}}),
        ({"text/html": caption}, {}),
    ]
    for number, (data, metadata) in enumerate(outputs):
        get_shell().display_pub.publish(
            data,
            {"lecture_lib": {}, **metadata},
            transient={"display_id": f"{display_id}-{number}"},
            update=update,
        )
