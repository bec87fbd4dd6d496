"""The figure that an explorer draws on: its panels, margins and legend, before any frame."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.offsetbox import DrawingArea, HPacker
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform, Transform

WIDTH = 800
"""The width of every picture, in CSS pixels. Heights and margins are in the same unit."""

# A high resolution makes matplotlib's default type large, with no change to the global style.
DPI = 115
LEFT, RIGHT, TOP, BOTTOM, GAP, LEGEND_ROW = 84, 26, 28, 56, 92, 24
BACKGROUND_ZORDER = -1e6

# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")


@dataclass(frozen=True)
class Panel:
    """One set of axes in an explorer.

    Parameters
    ----------
    xlim, ylim : (float, float), optional
        Fixed axis limits. Without them the axes follow each frame's data, which is slower.
    xlabel, ylabel, title : str, optional
        The labels of the axes, and the title above them.
    width : float, default 1
        The width, relative to the other panels.
    setup : callable, optional
        `setup(ax)` draws what is the same in every frame, such as ticks or the data. It may name
        controls as further arguments, and then runs once for each of their settings.
    projection : str, optional
        A matplotlib projection, such as "3d" or "polar".

    Examples
    --------
    >>> Panel(xlim=(0, 10), xlabel="count", width=2).xlim
    (0, 10)
    """

    xlim: tuple[float, float] | None = None
    ylim: tuple[float, float] | None = None
    xlabel: str = ""
    ylabel: str = ""
    title: str = ""
    width: float = 1
    setup: Callable[..., object] | None = None
    projection: str | None = None

    @cached_property
    def setup_controls(self) -> list[str]:
        """The names of the controls that `setup` takes."""
        if self.setup is None:
            return []
        parameters = list(signature(self.setup).parameters.values())[1:]
        return [p.name for p in parameters if p.default is p.empty]


class UnitSquare(Rectangle):
    """The patch of a `PanelAxes`. Every new artist asks for its transform, so that is trivial."""

    def get_patch_transform(self) -> Transform:
        return IdentityTransform()


class PanelAxes(Axes):
    """Axes on which a new text for a title or label does not count as a change of style.

    While `deferred_grid_calls` is a list, each call of `grid` is appended to it and not applied.
    """

    deferred_grid_calls: list[tuple[tuple[Any, ...], dict[str, Any]]] | None = None

    def _gen_axes_patch(self) -> Rectangle:
        return UnitSquare((0, 0), 1, 1)

    def grid(self, *args: Any, **kwargs: Any) -> None:
        if self.deferred_grid_calls is None:
            super().grid(*args, **kwargs)
        else:
            self.deferred_grid_calls.append((args, kwargs))

    def _set_text(self, setter: Callable[..., Text], text: str, *args: Any, **kwargs: Any) -> Text:
        before = [(artist, artist.stale) for artist in self._label_artists]
        changed = setter(text, *args, **kwargs)
        if not args and not kwargs:
            for artist, stale in before:
                artist.stale = stale
        return changed

    @cached_property
    def _label_artists(self) -> list[Artist]:
        titles = [a for a in self.get_children() if isinstance(a, Text) and a not in self.texts]
        return [*titles, self.xaxis.label, self.yaxis.label]

    def _set_title(self, label: str, *args: Any, **kwargs: Any) -> Text:
        # A fixed height spares matplotlib a search for one, which a blitted frame would skip.
        title = super().set_title(label, *args, **{"y": 1.0, **kwargs})
        if not args and not kwargs.keys() & {"size", "fontsize", "fontdict"}:
            title.set_fontsize("medium")
        return title

    def set_title(self, label: str, *args: Any, **kwargs: Any) -> Text:
        return self._set_text(self._set_title, label, *args, **kwargs)

    def set_xlabel(self, xlabel: str, *args: Any, **kwargs: Any) -> Text:
        return self._set_text(super().set_xlabel, xlabel, *args, **kwargs)

    def set_ylabel(self, ylabel: str, *args: Any, **kwargs: Any) -> Text:
        return self._set_text(super().set_ylabel, ylabel, *args, **kwargs)


@dataclass(frozen=True, eq=False)
class FigureLayout:
    """Panels side by side, under an optional legend."""

    panels: Sequence[Panel]
    legend: Sequence[Artist]
    height: int

    def create_figure(self, density: float) -> Figure:
        """Return an empty figure with `density` pixels to a CSS pixel."""
        dpi = DPI * density
        # The small excess keeps rounding from costing a row or column of pixels.
        size = (WIDTH * density + 0.01) / dpi, (self.height * density + 0.01) / dpi
        figure = Figure(size, dpi=dpi, facecolor="white")
        figure.set_layout_engine("none")
        return figure

    def add_panels(self, figure: Figure, values: Mapping[str, Any]) -> None:
        """Add the panels and the legend, and run each panel's `setup` with `values`."""
        count = len(self.panels)
        top = TOP + LEGEND_ROW * bool(self.legend and any(p.title for p in self.panels))
        figure.subplots_adjust(
            left=LEFT / WIDTH,
            right=1 - RIGHT / WIDTH,
            top=1 - (top + 8 * bool(self.legend)) / self.height,
            bottom=BOTTOM / self.height,
            wspace=GAP * count / (WIDTH - LEFT - RIGHT - GAP * (count - 1)),
        )
        grid = figure.add_gridspec(1, count, width_ratios=[p.width for p in self.panels])
        for index, panel in enumerate(self.panels):
            if panel.projection:
                ax = figure.add_subplot(grid[index], projection=panel.projection)
            else:
                ax = figure.add_subplot(grid[index], axes_class=PanelAxes)
                ax.spines[["top", "right"]].set_visible(False)
            _set_up_panel(ax, panel, values)
        if self.legend:
            figure.legend(
                handles=self.legend,
                loc="upper center",
                ncols=len(self.legend),
                frameon=False,
                borderaxespad=0,
                columnspacing=1.2,
                handlelength=1.6,
                handletextpad=0.5,
            )


def _set_up_panel(ax: Axes, panel: Panel, values: Mapping[str, Any]) -> None:
    ax.set(xlabel=panel.xlabel, ylabel=panel.ylabel, title=panel.title)
    if panel.xlim is not None:
        ax.set_xlim(panel.xlim)
    if panel.ylim is not None:
        ax.set_ylim(panel.ylim)
    ax.set_prop_cycle(color=PALETTE)
    if panel.setup:
        panel.setup(ax, **{name: values[name] for name in panel.setup_controls})
        ax.set_prop_cycle(color=PALETTE)
    if isinstance(ax, PanelAxes):
        # A blitted frame lies on top of all this, so a full redraw must put it there too.
        for artist in ax.get_children():
            if artist is not ax.title:
                artist.set_zorder(artist.get_zorder() + BACKGROUND_ZORDER)


def exceeds_figure_bounds(figure: Figure, artists: Sequence[Artist | None]) -> bool:
    """Return whether any of `artists` extends past the edge of `figure`."""
    boxes = [a.get_tightbbox() for a in artists if a is not None and a.get_visible()]
    corners = [corner for box in boxes if box is not None for corner in (box.min, box.max)]
    return not all(figure.bbox.padded(figure.dpi / DPI).contains(*corner) for corner in corners)


def list_axis_artists(figure: Figure) -> list[Artist]:
    """Return the x and y axis, with ticks and label, of each panel that shows them."""
    shown = [ax for ax in figure.axes if ax.axison and ax.name != "3d"]
    return [axis for ax in shown for axis in (ax.xaxis, ax.yaxis)]


def fit_margins(figure: Figure) -> None:
    """Replace the fixed margins by a tight layout if they would clip a label or a legend."""
    if exceeds_figure_bounds(
        figure, [*list_axis_artists(figure), *(ax.get_legend() for ax in figure.axes)]
    ):
        figure.set_layout_engine("tight", pad=0.4)


def measure_viewports(figure: Figure) -> dict[str, list[Any]]:
    """Return the boxes, in pixels, by which a narrow page stacks the panels and wraps the legend.

    A panel's box ends with whether it may be compressed horizontally, as a plot with ticks may.
    """
    panels = [
        [*map(round, ax.bbox.extents), _is_compressible(ax)]
        for ax in sorted(figure.axes, key=Artist.get_zorder)
    ]
    # A legend packs each entry, a handle beside its text, into a box of its own.
    entries = [
        [*map(round, box.get_window_extent().extents)]
        for legend in figure.legends
        for box in legend.findobj(HPacker)
        if any(isinstance(child, DrawingArea) for child in box.get_children())
    ]
    return {"panels": panels, "legend": entries}


def _is_compressible(ax: Axes) -> bool:
    has_axis = ax.axison and ax.spines.get("bottom") and ax.spines["bottom"].get_visible()
    return isinstance(ax, PanelAxes) and ax.get_aspect() == "auto" and bool(has_axis)
