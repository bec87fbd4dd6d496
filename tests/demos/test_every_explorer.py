"""What must hold for every explorer of the course, at every corner of its controls."""

import json
import random
import re

import pytest

from lecture_lib.widgets.layout import exceeds_figure_bounds
from tests.support.assertions import assert_equals_full_redraw
from tests.support.course import find_explorers, list_corners, sample_indices

pytestmark = pytest.mark.filterwarnings("error")
EXPLORERS = find_explorers()


@pytest.mark.parametrize("name", EXPLORERS)
def test_every_corner_and_preset_has_valid_readout(name):
    explorer = EXPLORERS[name]()
    for indices in [*list_corners(explorer), *explorer.presets.values()]:
        readout = json.loads(explorer.renderer.record_frame(indices).content)["readout"]
        assert readout.endswith("."), indices
        assert not re.search(r"\b(nan|inf|None)\b|np\.|[-−]0\.0+\b", readout), (indices, readout)
    assert explorer.renderer.can_blit, "a frame restyled the axes, or a label exceeded its margin"


@pytest.mark.parametrize("name", EXPLORERS)
def test_frames_equal_full_redraws_and_nothing_is_clipped(name):
    explorer = EXPLORERS[name]()
    corners = list_corners(explorer)
    for indices in [corners[0], sample_indices(explorer, random.Random(0)), corners[-1]]:
        assert_equals_full_redraw(explorer, indices)
    figure, _ = explorer.renderer.build_figure(corners[-1])
    assert not exceeds_figure_bounds(figure, [*figure.axes, *figure.legends])


@pytest.mark.parametrize("name", EXPLORERS)
def test_keyword_sets_opening_value(name):
    controls = EXPLORERS[name]().controls
    explorer = EXPLORERS[name](**{key: control.captions[-1] for key, control in controls.items()})
    assert explorer.values == {key: c.values[-1] for key, c in explorer.controls.items()}
