"""The artists that the course's figures share."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_off_scale_markers, draw_points


@pytest.fixture
def ax():
    return Figure().add_subplot(xlim=(0, 10), ylim=(0, 1))


def get_markers(ax):
    return {line.get_marker(): line.get_xydata().tolist() for line in ax.lines}


@pytest.mark.parametrize("horizontal", [False, True])
def test_draw_bars_matches_matplotlib_rectangles(ax, horizontal):
    draw_bars(ax, [1, 4], [0.5, 0.2], style.DATA_FILL, 0.6, 0.1, horizontal=horizontal)
    polygons = ax.patches[0].get_path().to_polygons()
    rectangles = (ax.barh if horizontal else ax.bar)([1, 4], [0.5, 0.2], 0.6, 0.1)
    for polygon, rectangle in zip(polygons, rectangles, strict=True):
        bounds = np.array([polygon.min(0), polygon.max(0)])
        assert bounds == pytest.approx(rectangle.get_bbox().get_points())


def test_draw_points_beyond_y_limits_become_arrowheads(ax):
    draw_points(ax, [1, 2, 3, 4], [-np.inf, 0.5, 1, 7], style.MODEL_DOTS)
    assert get_markers(ax) == {"v": [[1, 0]], "o": [[2, 0.5], [3, 1]], "^": [[4, 1]]}


def test_draw_off_scale_markers_horizontal_uses_x_limits(ax):
    draw_off_scale_markers(ax, [-1, 5, 12], 0.5, style.MODEL_DOTS, horizontal=True)
    assert get_markers(ax) == {"<": [[0, 0.5]], ">": [[10, 0.5]]}
