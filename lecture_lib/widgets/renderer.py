"""Turns the indices of an explorer's controls into a display list, a PNG or a figure."""

import sys
import traceback
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib._pylab_helpers import Gcf
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from lecture_lib.widgets.batches import RecordedFrame, make_error_frame
from lecture_lib.widgets.blitting import BlitManager, make_frame, record_background
from lecture_lib.widgets.controls import Control, Index
from lecture_lib.widgets.layout import FigureLayout, fit_margins
from lecture_lib.widgets.recorder import RecordingCanvas, encode_png

Indices = Mapping[str, Index]
"""The index of each control, by name."""

HIGH_DENSITY = 2  # figure pixels to a CSS pixel, in display lists and saved pictures
MAX_BLIT_MANAGERS = 24  # for all explorers together
PYPLOT_NUMBER = -1

_blit_managers: OrderedDict[tuple[Any, ...], BlitManager] = OrderedDict()


@dataclass(frozen=True, eq=False)
class Frame:
    """What an explorer shows at one setting: its `readout`, and its picture as `png`."""

    figure: Figure = field(repr=False)
    readout: str

    @cached_property
    def png(self) -> bytes:
        """The picture, as the contents of a PNG file."""
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()
        return encode_png(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frame) and (self.readout, self.png) == (other.readout, other.png)


@dataclass(eq=False)
class FrameRenderer:
    """A drawing function with its controls and its layout."""

    draw: Callable[..., object]
    controls: Mapping[str, Control]
    layout: FigureLayout
    can_blit: bool = True

    def record_frame(self, indices: Indices) -> RecordedFrame:
        """Record the frame as a display list, by blitting for as long as that is exact."""
        if self.can_blit and not any(panel.projection for panel in self.layout.panels):
            names = [name for panel in self.layout.panels for name in panel.setup_controls]
            key = (self, *(indices[name] for name in names))
            # The manager is put back only after a clean frame: an error leaves it half drawn.
            manager = _blit_managers.pop(key, None) or BlitManager(self._build_panels(indices))
            if frame := manager.record_frame(lambda figure: self._draw_on(figure, indices)):
                _blit_managers[key] = manager
                if len(_blit_managers) > MAX_BLIT_MANAGERS:
                    _blit_managers.popitem(last=False)
                return frame
        self.can_blit = False
        figure, readout = self.build_figure(indices, HIGH_DENSITY)
        is_stackable = len(figure.axes) == len(self.layout.panels) and not figure.texts
        return make_frame(readout, record_background(figure, is_stackable), [], {})

    def record_frame_or_error(self, indices: Indices) -> RecordedFrame:
        """Record the frame, or one with no picture whose readout describes the exception."""
        try:
            return self.record_frame(indices)
        except Exception as error:
            return make_error_frame(describe_error(error))

    def frame(self, indices: Indices, density: float = 1) -> Frame:
        """Draw the frame on a new figure."""
        return Frame(*self.build_figure(indices, density))

    def build_figure(self, indices: Indices, density: float = 1) -> tuple[Figure, str]:
        """Return a new figure with the frame drawn on it, and the readout."""
        figure = self._build_panels(indices, density)
        readout = self._draw_on(figure, indices)
        fit_margins(figure)
        return figure, readout

    def export_frame(self, indices: Indices, file_format: str) -> bytes:
        """Return the frame as the contents of a file in `file_format`: png, svg or pdf."""
        file = BytesIO()
        self.build_figure(indices, HIGH_DENSITY)[0].savefig(file, format=file_format, dpi="figure")
        return file.getvalue()

    def clear_cache(self) -> None:
        """Free the figures that this renderer reuses."""
        for key in [key for key in _blit_managers if key[0] is self]:
            del _blit_managers[key]
        self.can_blit = True

    def get_values(self, indices: Indices) -> dict[str, Any]:
        """Return the value of each control at `indices`."""
        return {name: control.get_value(indices[name]) for name, control in self.controls.items()}

    def _build_panels(self, indices: Indices, density: float = HIGH_DENSITY) -> Figure:
        figure = self.layout.create_figure(density)
        RecordingCanvas(figure)
        self.layout.add_panels(figure, self.get_values(indices))
        return figure

    def _draw_on(self, figure: Figure, indices: Indices) -> str:
        axes = figure.axes[: len(self.layout.panels)]
        figure.sca(axes[0])
        with _redirect_pyplot(figure):
            readout = self.draw(axes[0] if len(axes) == 1 else axes, **self.get_values(indices))
        if isinstance(readout, str):
            return readout
        controls = self.controls.items()
        return ", ".join(f"{c.label}: {c.get_caption(indices[name])}" for name, c in controls)


def describe_error(error: BaseException) -> str:
    """Describe an exception from a drawing function, with the last line of the author's code."""
    steps = traceback.extract_tb(error.__traceback__)
    excluded = ("-packages", str(Path(__file__).parent), "contextlib")
    own = [step for step in steps if not any(part in step.filename for part in excluded)]
    location = f" (line {own[-1].lineno}: {own[-1].line})" if own else ""
    return f"{type(error).__name__}: {error}{location}"


@contextmanager
def _redirect_pyplot(figure: Figure) -> Iterator[None]:
    """Make `figure` pyplot's current figure, which pandas' `hist(ax=ax)` requires."""
    if figure.canvas.manager is None:
        FigureManagerBase(figure.canvas, PYPLOT_NUMBER)
    Gcf.set_active(figure.canvas.manager)  # type: ignore[arg-type]
    numbers = set(Gcf.figs)
    pyplot = vars(sys.modules["matplotlib.pyplot"]) if "matplotlib.pyplot" in sys.modules else {}
    show, pyplot["show"] = pyplot.get("show"), lambda *_, **__: None
    try:
        yield
    finally:
        pyplot["show"] = show
        new_numbers = set(Gcf.figs) - numbers
        for number in new_numbers:
            Gcf.destroy(number)
        Gcf.figs.pop(PYPLOT_NUMBER, None)
    if new_numbers:
        raise TypeError(
            "The function opened a new figure, outside the explorer. Draw on its first argument: "
            "remove plt.figure and plt.subplots, and pass ax=ax to pandas."
        )
