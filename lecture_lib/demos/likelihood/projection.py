"""A shaded surface in a labelled box, projected onto 2-D axes.

mplot3d redraws the whole axes and one path for each facet, which is too slow for a slider.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from lecture_lib.formatting import format_minus_signs
from lecture_lib.plotting import style
from lecture_lib.stats.distributions.special import Floats

# Lengths are in pixels of the figure, measured from the centre of the box's floor.
X_LIMITS, Y_LIMITS = (-300, 270), (-120, 260)
BOX_SIZE = np.array([300, 300, 185])
FONT_SIZE = 18
TILT = 0.31  # the fraction of a distance into the figure that appears as height
LIGHT_DIRECTION = np.array([-0.55, -0.5, 0.67])  # from above and to the left of the viewer
BRIGHTNESS_LEVELS = np.array([0.9, 0.96, 1.02])
LIGHTING_THRESHOLDS = [0.2, 0.65]  # cosines of the angle of incidence
CROSS_SECTION_COLOUR = (0.80, 0.84, 0.89, 1)


class BoxAxis(NamedTuple):
    """One axis of the box."""

    label: str
    limits: tuple[float, float]
    ticks: Sequence[int]


@cache
def _make_text_path(text: str) -> Path:
    """Return `text` as a centred path. One patch of all the labels costs less than one `Text`."""
    path = TextPath((0, 0), format_minus_signs(text), size=FONT_SIZE)
    vertices = np.asarray(path.vertices)
    return Path(vertices - [vertices[:, 0].max() / 2, 0.36 * FONT_SIZE], path.codes)


def _draw_labels(ax: Axes, labels: Sequence[tuple[str, Floats]]) -> None:
    paths = [_make_text_path(text) for text, _ in labels]
    vertices = np.vstack([np.add(p.vertices, xy) for p, (_, xy) in zip(paths, labels, strict=True)])
    codes = np.concatenate([np.asarray(path.codes) for path in paths])
    ax.add_artist(PathPatch(Path(vertices, codes), color="black", linewidth=0))


def _draw_segments(ax: Axes, segments: Sequence[Sequence[Floats]], line_style: style.Style) -> None:
    path = Path(np.reshape(segments, (-1, 2)), [Path.MOVETO, Path.LINETO] * len(segments))
    ax.add_artist(PathPatch(path, fill=False, **line_style))


class ParallelProjection:
    """A parallel projection of the box, rotated by `angle` degrees about its vertical axis."""

    def __init__(self, x: BoxAxis, y: BoxAxis, z: BoxAxis, angle: float) -> None:
        self.box_axes = x, y, z
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        scale = BOX_SIZE / np.ptp([x.limits, y.limits, z.limits], 1)
        self.matrix = scale[:, None] * [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]
        self.origin = np.array([np.mean(x.limits), np.mean(y.limits), z.limits[0]])

    def project_points(self, points: Floats) -> Floats:
        """Return the position in the figure of each point (x, y, z)."""
        return np.asarray((points - self.origin) @ self.matrix @ [[1, 0], [0, TILT], [0, 1]])

    def draw_box(self, ax: Axes) -> Floats:
        """Draw the floor, the far walls and the three axes. Return the top of the vertical one."""
        x, y, z = self.box_axes
        floor = [
            (x.limits[i], y.limits[j], z.limits[0]) for i, j in [(0, 0), (1, 0), (1, 1), (0, 1)]
        ]
        corners = self.project_points(np.array(floor))
        heights = np.outer(np.interp(z.ticks, z.limits, (0, BOX_SIZE[2])), [0, 1])
        grid_lines, axis_lines, labels = [], [], list[tuple[str, Floats]]()
        for side in range(4):
            start, end, axis = corners[side], corners[(side + 1) % 4], self.box_axes[side % 2]
            # An edge that runs to the right faces the viewer. Of two seen end on, one is chosen.
            if (end - start) @ [1, 1e-6] < 0:
                grid_lines += [(start + dy, end + dy) for dy in [np.zeros(2), *heights]]
                grid_lines += [(point, point + heights[-1]) for point in [start, end]]
                continue
            fractions = np.interp(axis.ticks, axis.limits, (0, 1) if side < 2 else (1, 0))
            ticks, depth = start + np.outer(fractions, end - start), corners[side - 1] - start
            outward = (end - start)[::-1] * [1, -1] / np.hypot(*(end - start))
            tick_ends = ticks - 7 * depth / np.hypot(*depth)
            grid_lines += zip(ticks, ticks + depth, strict=True)
            axis_lines += [(start, end), *zip(ticks, tick_ends, strict=True)]
            labels += zip(map(str, axis.ticks), tick_ends + outward * [16, 13], strict=True)
            labels.append((axis.label, (start + end) / 2 + outward * [80, 44]))

        base = corners[np.argmin(corners @ [1, -1e-6])]
        ticks = base + heights
        axis_lines += [(base, ticks[-1]), *zip(ticks, ticks - [6, 0], strict=True)]
        labels += [
            (str(t), xy - [29 if t else 17, 0]) for t, xy in zip(z.ticks, ticks, strict=True)
        ]
        _draw_segments(ax, grid_lines, {"color": "#D5D5D5", "linewidth": 0.6})
        _draw_segments(ax, axis_lines, style.GUIDE_LINE | {"zorder": 2})
        _draw_labels(ax, labels)
        return np.asarray(ticks[-1])

    def draw_surface(self, ax: Axes, contours: Floats, colours: Floats) -> None:
        """Draw a solid from its `contours`, highest first, with a colour for each band between."""
        # Painter's algorithm: the bands from the lowest up, and then the cross-section.
        base = contours[-1:] * [1, 1, 0] + [0, 0, self.origin[2]]
        upper = np.vstack([contours[-2::-1], contours[-1:]])
        lower = np.vstack([contours[:0:-1], base])
        quads = np.stack([upper, lower, np.roll(lower, -1, 1), np.roll(upper, -1, 1)], axis=2)
        rotated = (quads - self.origin) @ self.matrix
        normals = np.cross(rotated[:, :, 2] - rotated[:, :, 0], rotated[:, :, 3] - rotated[:, :, 1])
        visible = normals @ [0, -1, TILT] > 0.1
        # The cross-section has no facet where the solid meets the floor.
        visible[-1] &= rotated[-1, :, :, 2].max(axis=1) > 0.5
        lighting = normals[visible] @ LIGHT_DIRECTION / np.linalg.norm(normals[visible], axis=1)
        # Quantised shading lets the facets of one band and brightness be one path.
        keys = np.nonzero(visible)[0] * BRIGHTNESS_LEVELS.size + np.digitize(
            lighting, LIGHTING_THRESHOLDS
        )
        facets, unique_keys = self.project_points(quads[visible]), np.unique(keys)
        bands, levels = np.divmod(unique_keys, BRIGHTNESS_LEVELS.size)
        band_colours = np.vstack([colours[::-1], CROSS_SECTION_COLOUR])[bands, :3]
        paths = [Path.make_compound_path_from_polys(facets[keys == key]) for key in unique_keys]
        shaded = (band_colours * BRIGHTNESS_LEVELS[levels, None]).clip(0, 1)
        # An outline in the face colour hides the antialiased seams between paths.
        surface = PathCollection(paths, color=shaded, linewidths=0.5, snap=False)
        ax.add_collection(surface, autolim=False)
