"""The projection of the 3-D surface's box."""

import numpy as np
from matplotlib.figure import Figure

from lecture_lib.demos.likelihood.projection import X_LIMITS, Y_LIMITS, ParallelProjection
from lecture_lib.demos.likelihood.surfaces import HEIGHT_AXIS, MEAN_AXIS, SD_AXIS


def test_projection_at_angle_zero_sends_mean_right_and_sd_away():
    projection, point = (
        ParallelProjection(MEAN_AXIS, SD_AXIS, HEIGHT_AXIS, 0),
        np.array([40, 2, -9]),
    )
    offsets = projection.project_points(point + np.eye(3)) - projection.project_points(point)
    assert np.sign(offsets).tolist() == [[1, 0], [0, 1], [0, 1]]


def test_box_at_every_angle_fits_axes_beside_height_label():
    ax = Figure().add_subplot()
    for angle in range(0, 361, 5):
        ParallelProjection(MEAN_AXIS, SD_AXIS, HEIGHT_AXIS, angle).draw_box(ax)
    x, y = np.vstack([patch.get_path().vertices for patch in ax.patches]).T
    label_right = -277
    assert label_right < x.min() and x.max() < X_LIMITS[1]
    assert Y_LIMITS[0] < y.min() and y.max() < Y_LIMITS[1]
