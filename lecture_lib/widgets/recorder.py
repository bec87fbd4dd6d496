"""A matplotlib renderer that records a display list, which `static/replay.js` draws on a canvas.

A display list is a list of layers, `[axes index or -1, operations]`. An operation is one of

    ["path", clip, style, path]
    ["markers", clip, style, marker path, positions]
    ["text", clip, colour, key of the outline, x, y, angle, size, anchor x]
    ["image", null, data URL, x, y, width, height]

A path is `[commands, coordinates]`, with one letter for each vertex. Coordinates are delta-coded
integers, `UNITS_PER_PIXEL` to a pixel of the figure, with y upwards. What a canvas cannot draw, or
would draw slowly, goes to Agg and becomes an image.
"""

from base64 import b64encode
from functools import lru_cache
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase, GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Transform
from PIL import Image

from lecture_lib.widgets.batches import Definitions, make_definition

UNITS_PER_PIXEL = 4
UNITS_PER_EM = 200
MARKER_PRECISION = 8  # a marker is small, so its outline has this many times the units
MAX_COORDINATE = 4e6  # pixels; a canvas computes in single precision
MAX_VERTICES = 30_000
MAX_MARKERS = 5_000
MAX_COLLECTION_PATHS = 600

_COMMANDS = bytes.maketrans(bytes([1, 2, 3, 4, 79]), b"MLQCZ")


def encode_png(image: Image.Image) -> bytes:
    """Return `image` as the contents of a PNG file."""
    file = BytesIO()
    image.save(file, "png", compress_level=4)
    return file.getvalue()


def _encode_points(points: Any, scale: float = UNITS_PER_PIXEL) -> list[int]:
    bounded = np.minimum(np.maximum(points, -MAX_COORDINATE), MAX_COORDINATE)
    units = np.rint(bounded * scale).astype(np.int32)
    units[1:] -= units[:-1].copy()
    coordinates: list[int] = units.ravel().tolist()
    return coordinates


def _encode_path(path: Path, scale: float = UNITS_PER_PIXEL) -> list[Any]:
    """Encode the result of `Path.cleaned`, which ends in a STOP vertex."""
    commands = np.asarray(path.codes)[:-1].tobytes().translate(_COMMANDS).decode()
    vertices = np.asarray(path.vertices)[:-1]
    if "Z" in commands:  # The vertex of a CLOSEPOLY is arbitrary, and may be NaN.
        vertices = vertices[np.asarray(path.codes)[:-1] != Path.CLOSEPOLY]
    return [commands, _encode_points(vertices, scale)]


def _encode_color(rgba: Any) -> str | None:
    channels = bytes([int(255 * channel + 0.5) for channel in rgba])
    return f"#{channels.hex()}" if channels[3] else None


@lru_cache(maxsize=2048)
def _define_text_outline(
    text: str, font: FontProperties, ismath: Any, dpi: float
) -> tuple[str, str]:
    vertices, codes = text_to_path.get_text_path(font, text, ismath)
    # The layout has Agg's hinted width, which differs from the outline's by up to a few pixels.
    width = text_to_path.get_text_width_height_descent(text, font, ismath)[0] * dpi / 72
    stretch = _measure_text(text, font, ismath, dpi)[0] / width if width else 1
    outline = Path(np.reshape(vertices, (-1, 2)) * [stretch, 1], codes).cleaned(curves=True)
    return make_definition(_encode_path(outline, UNITS_PER_EM / text_to_path.FONT_SCALE))


@lru_cache(maxsize=2048)
def _measure_text(text: str, font: FontProperties, ismath: Any, dpi: float) -> Any:
    """Measure with Agg, so that the page and a saved picture have the same layout."""
    return RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, ismath)


class DisplayListRecorder(RendererBase):
    """Records what artists draw, until `take_display_list` is called."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.figure = figure
        self._layers: list[tuple[int, list[Any]]] = []
        self._definitions: Definitions = {}
        self._agg: RendererAgg | None = None
        self._axes_count = self._axes_depth = self._filter_depth = 0

    def start_layer(self, axes_index: int) -> None:
        """Assign the next operations to the axes of this index, or to the figure for -1."""
        self._flush_image()
        self._layers.append((axes_index, []))

    def take_display_list(self) -> tuple[list[Any], Definitions]:
        """Return the recorded layers with the text outlines that they use, and start again."""
        self._flush_image()
        result = [layer for layer in self._layers if layer[1]], self._definitions
        self._layers, self._definitions, self._axes_count = [], {}, 0
        return result

    def _append_operation(self, operation: list[Any]) -> None:
        self._flush_image()
        self._layers[-1][1].append(operation)

    def _get_agg(self) -> RendererAgg:
        if self._agg is None:
            self._agg = RendererAgg(*self.get_canvas_width_height(), self.figure.dpi)
        return self._agg

    def _flush_image(self) -> None:
        """Append what Agg has drawn since the last vector operation."""
        if self._agg is None:
            return
        image, self._agg = Image.fromarray(np.asarray(self._agg.buffer_rgba())), None
        if box := image.getbbox():
            left, top, right, bottom = box
            url = "data:image/png;base64," + b64encode(encode_png(image.crop(box))).decode()
            bounds = left, image.height - bottom, right - left, bottom - top
            self._append_operation(
                ["image", None, url, *(UNITS_PER_PIXEL * side for side in bounds)]
            )

    def _encode_clip(self, gc: Any) -> list[Any] | None:
        box, (path, transform) = gc.get_clip_rectangle(), gc.get_clip_path()
        if box is None and path is None:
            return None
        corners = (self.figure.bbox if box is None else box).get_points().ravel().tolist()
        outline = path and _encode_path(path.cleaned(transform, remove_nans=True, curves=True))
        return [[round(UNITS_PER_PIXEL * corner) for corner in corners], outline]

    def _encode_style(self, gc: Any, face: Any) -> list[Any]:
        if face is not None and (len(face) == 3 or gc.get_forced_alpha()):
            face = (*face[:3], gc.get_alpha())
        units_per_point = UNITS_PER_PIXEL * self.figure.dpi / 72
        dash_offset, dashes = gc.get_dashes()
        lengths = [gc.get_linewidth(), dash_offset or 0, *(() if dashes is None else dashes)]
        return [
            None if face is None else _encode_color(face),
            _encode_color(gc.get_rgb()) if lengths[0] > 0 else None,
            gc.get_capstyle().replace("projecting", "square"),
            gc.get_joinstyle(),
            gc.get_snap(),
            bool(gc.get_antialiased()),
            *(round(float(length) * units_per_point, 1) for length in lengths),
        ]

    # The methods below are matplotlib's interface for a renderer.

    def open_group(self, s: str, gid: Any = None) -> None:
        if s == "axes":
            self._axes_depth += 1
            if self._axes_depth == 1:
                self.start_layer(self._axes_count)
                self._axes_count += 1

    def close_group(self, s: str) -> None:
        if s == "axes":
            self._axes_depth -= 1
            if self._axes_depth == 0:
                self.start_layer(-1)

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        width, height = self.get_canvas_width_height()
        is_line = rgbFace is None
        cleaned = path.cleaned(
            transform,
            remove_nans=True,
            clip=(0, 0, width, height) if is_line else None,
            simplify=is_line and path.should_simplify,
            curves=True,
            sketch=gc.get_sketch_params(),
        )
        if self._filter_depth or gc.get_hatch() or len(cleaned) > MAX_VERTICES:
            self._get_agg().draw_path(gc, path, transform, rgbFace)
        elif len(cleaned) > 1:
            style = self._encode_style(gc, rgbFace)
            self._append_operation(["path", self._encode_clip(gc), style, _encode_path(cleaned)])

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        if self._filter_depth or gc.get_hatch() or len(path) > MAX_MARKERS:
            self._get_agg().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
            return
        points = trans.transform(path.vertices)
        points = points[(np.abs(points) < MAX_COORDINATE).all(axis=1)]
        outline = marker_path.cleaned(marker_trans, remove_nans=True, curves=True)
        marker = _encode_path(outline, UNITS_PER_PIXEL * MARKER_PRECISION)
        style = self._encode_style(gc, rgbFace)
        self._append_operation(
            ["markers", self._encode_clip(gc), style, marker, _encode_points(points)]
        )

    def draw_path_collection(self, gc: GraphicsContextBase, *args: Any, **kwargs: Any) -> None:
        transform, paths, transforms, offsets, offset_transform, faces, edges, *strokes = args[:9]
        # Opaque lines of one style, as from `vlines`, look the same when merged into one path.
        if (
            len(paths) > 1
            and len(transforms) == len(faces) == 0
            and all(len(values) == 1 for values in (offsets, edges, *strokes))
            and edges[0][3] == 1
            and not offset_transform.transform(offsets).any()
        ):
            args = (transform, [Path.make_compound_path(*paths)], *args[2:])
        if max(len(args[1]), len(offsets)) > MAX_COLLECTION_PATHS:
            self._get_agg().draw_path_collection(gc, *args, **kwargs)
        else:
            super().draw_path_collection(gc, *args, **kwargs)

    def draw_quad_mesh(self, *args: Any, **kwargs: Any) -> None:
        self._get_agg().draw_quad_mesh(*args, **kwargs)

    def draw_gouraud_triangles(self, *args: Any, **kwargs: Any) -> None:
        self._get_agg().draw_gouraud_triangles(*args, **kwargs)

    def draw_image(self, *args: Any, **kwargs: Any) -> None:
        self._get_agg().draw_image(*args, **kwargs)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if self._filter_depth:
            self._get_agg().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        key, outline = _define_text_outline(s, prop.copy(), ismath, self.figure.dpi)
        self._definitions[key] = outline
        # On a narrow screen text keeps its size, and moves with the point that it is aligned to.
        if mtext is None:
            width = self.get_text_width_height_descent(s, prop, ismath)[0]
            anchor = x + np.cos(np.radians(angle)) * width / 2
        else:
            anchor = mtext.get_transform().transform(mtext.get_unitless_position())[0]
        size = self.points_to_pixels(prop.get_size_in_points()) * UNITS_PER_PIXEL / UNITS_PER_EM
        y = self.get_canvas_width_height()[1] - y
        x, y, anchor = (round(UNITS_PER_PIXEL * float(value)) for value in (x, y, anchor))
        geometry = x, y, float(angle), round(size, 4), anchor
        self._append_operation(
            ["text", self._encode_clip(gc), _encode_color(gc.get_rgb()), key, *geometry]
        )

    def start_filter(self) -> None:
        self._filter_depth += 1
        self._get_agg().start_filter()

    def stop_filter(self, filter_func: Any) -> None:
        self._filter_depth -= 1
        self._get_agg().stop_filter(filter_func)

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measure_text(s, prop.copy(), ismath, self.figure.dpi)

    def get_canvas_width_height(self) -> tuple[int, int]:
        return int(self.figure.bbox.width), int(self.figure.bbox.height)

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.figure.dpi / 72

    def option_image_nocomposite(self) -> bool:
        return True


class RecordingCanvas(FigureCanvasBase):
    """A canvas with no pixel buffer, whose figure is measured and drawn by a recorder."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self.recorder = DisplayListRecorder(figure)

    def get_renderer(self) -> DisplayListRecorder:
        return self.recorder
