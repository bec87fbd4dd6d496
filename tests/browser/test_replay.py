"""The page's replay of a display list matches Agg, on a static page with no kernel."""

import random
from base64 import b64encode
from contextlib import closing

import pytest
from matplotlib.transforms import ScaledTranslation

from lecture_lib import Panel, explore
from lecture_lib.widgets.batches import encode_batch, make_frame_key
from lecture_lib.widgets.host import STATIC_DIRECTORY, bundle_modules
from lecture_lib.widgets.layout import DPI
from tests.support.assertions import PIXEL_TOLERANCE, measure_difference, read_canvas
from tests.support.course import find_explorers, sample_indices
from tests.support.gallery import GALLERY, X

EXPLORERS = find_explorers()
MOUNT = """async ([spec, indices, base64]) => {
  window.view?.destroy();
  const source = { requestFrames() {}, reset() {}, getStallMessage: () => "" };
  window.view = new ExplorerView(document.body, spec, source, indices);
  view.addBatch(await decodeBatch(Uint8Array.from(atob(base64), (c) => c.charCodeAt())));
}"""


def open_page(browser, width):
    page = browser.new_page(viewport={"width": width, "height": 900}, device_scale_factor=2)
    page.add_style_tag(content="body { margin: 0 }")
    page.add_style_tag(path=STATIC_DIRECTORY / "explorer.css")
    page.add_script_tag(content=bundle_modules(STATIC_DIRECTORY / "explorer.js"))
    return closing(page)


@pytest.fixture(scope="module")
def page(browser):
    with open_page(browser, 800) as page:
        yield page


def replay_frame(page, explorer, indices):
    frames = {make_frame_key(indices.values()): explorer.renderer.record_frame(indices)}
    batch = b64encode(encode_batch(frames)).decode()
    page.evaluate(MOUNT, [explorer.spec, list(indices.values()), batch])
    return read_canvas(page.locator('[data-state="current"] canvas'))


def assert_matches_agg(page, explorer, indices):
    expected = explorer.renderer.frame(indices, density=2).png
    assert measure_difference(replay_frame(page, explorer, indices), expected) <= PIXEL_TOLERANCE


@pytest.mark.parametrize("name", EXPLORERS)
def test_course_explorer_matches_agg(page, name):
    explorer = EXPLORERS[name]()
    assert_matches_agg(page, explorer, sample_indices(explorer, random.Random(name)))


@pytest.mark.parametrize("name", GALLERY)
def test_gallery_drawing_matches_agg(page, name):
    assert_matches_agg(page, explore(n=(2, 3))(GALLERY[name]), {"n": 0})


@pytest.mark.parametrize("fault", ["missing", "shifted"])
@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: ax.plot([0.2, 0.8], [0.2, 0.7], linewidth=1)[0],
        lambda ax: ax.plot(0.5, 0.5, "o", markersize=3)[0],
        lambda ax: ax.text(0.5, 0.5, "word"),
        lambda ax: ax.axvspan(0.2, 0.3, color="#8FC1E3"),
    ],
    ids=["thin line", "small marker", "text", "pale bar"],
)
def test_tolerance_fails_missing_artist_and_shift_of_three_pixels(page, draw, fault):
    @explore(is_faulty=False, xlim=(0, 1), ylim=(0, 1))
    def explorer(ax, is_faulty):
        artist = draw(ax)
        shift = ScaledTranslation(is_faulty * 3 / DPI, 0, ax.figure.dpi_scale_trans)
        artist.set_transform(artist.get_transform() + shift)
        artist.set_visible(not is_faulty or fault == "shifted")

    actual = replay_frame(page, explorer, {"is_faulty": 1})
    expected = explorer.renderer.frame({"is_faulty": 0}, density=2).png
    assert measure_difference(actual, expected) > PIXEL_TOLERANCE


def test_narrow_page_stacks_panels(browser):
    explorer = explore(panels=[Panel(), Panel()])(lambda axes: [ax.plot(X) for ax in axes])
    with open_page(browser, 360) as page:
        replay_frame(page, explorer, {})
        box = page.locator("canvas").bounding_box()
    assert box["width"] == 360
    assert box["height"] >= 2 * 0.8 * explorer.renderer.layout.height
