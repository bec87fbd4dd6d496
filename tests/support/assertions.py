"""Assertions about an explorer's frames, in Python and on a page."""

import json
from base64 import b64decode
from io import BytesIO

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from lecture_lib.widgets.blitting import record_background
from lecture_lib.widgets.layout import WIDTH

# The largest difference in a colour channel, of 255, after a blur that hides antialiasing.
PIXEL_TOLERANCE = 65
BLUR_PIXELS = 3


def measure_difference(actual_png, expected_png):
    """Return the largest blurred difference between two pictures, at the size of the first."""
    actual = Image.open(BytesIO(actual_png)).convert("RGB")
    expected = Image.open(BytesIO(expected_png)).convert("RGB")
    assert abs(actual.height - expected.height * actual.width / expected.width) <= 1
    difference = np.asarray(actual, np.float32) - expected.resize(actual.size, Image.Resampling.BOX)
    sigma = BLUR_PIXELS * max(actual.width / (2 * WIDTH), 1)
    return float(np.abs(gaussian_filter(difference, (sigma, sigma, 0), truncate=2)).max())


def read_canvas(canvas):
    """Return the pixels of a canvas as a PNG, once it has been resized for its screen."""
    is_sharp = "(c) => Math.abs(c.width - c.clientWidth * devicePixelRatio) <= devicePixelRatio"
    canvas.page.wait_for_function(is_sharp, arg=canvas.element_handle())
    return b64decode(canvas.evaluate("(c) => c.toDataURL()").split(",")[1])


def assert_shows(driver, explorer, **values):
    """The page shows these values, with the readout of a full redraw and the picture of Agg."""
    indices = explorer.get_indices(**values)
    readout = driver.get_readout()
    assert json.loads(driver.root.get_attribute("data-shown")) == list(indices.values())
    canvas = driver.root.locator("canvas")
    expected = explorer.renderer.frame(indices, density=2)
    assert readout == expected.readout
    assert measure_difference(read_canvas(canvas), expected.png) <= PIXEL_TOLERANCE


def _group_operations(layers):
    """Return the drawing operations of each axes, in order."""
    grouped = {}
    for index, operations in layers:
        grouped.setdefault(index, []).extend(operations)
    return grouped


def assert_equals_full_redraw(explorer, indices):
    """The frame, however it was recorded, has the operations of a new figure drawn whole."""
    recorded = explorer.renderer.record_frame(indices)
    frame = json.loads(recorded.content)
    actual = json.loads(recorded.definitions[frame["background"]])["layers"] + frame["layers"]
    figure, readout = explorer.renderer.build_figure(indices, density=2)
    key, definitions = record_background(figure, is_stackable=False)
    assert frame["readout"] == readout
    assert _group_operations(actual) == _group_operations(json.loads(definitions[key])["layers"])


def find_accessibility_violations(page, selector):
    """Return the serious and critical findings of axe-core within the elements that match."""
    from axe_playwright_python.sync_playwright import Axe

    violations = Axe().run(page, context=selector).response["violations"]
    return [
        (violation["id"], [node["html"][:200] for node in violation["nodes"]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
