"""Blitting: record the axes once as a background, and for each frame only the artists that it adds.

A `BlitManager` can undo new artists, limits, labels and titles, and keep a grid that every frame
requests. If a drawing changes anything else, the manager reports it and is discarded, so a frame
never depends on the frames before it.
"""

from collections.abc import Callable
from operator import is_
from typing import Any, cast

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from lecture_lib.widgets.batches import Definitions, RecordedFrame, encode_json, make_definition
from lecture_lib.widgets.layout import (
    PALETTE,
    PanelAxes,
    exceeds_figure_bounds,
    list_axis_artists,
    measure_viewports,
)
from lecture_lib.widgets.recorder import RecordingCanvas

MAX_BACKGROUNDS = 32

# Attributes that ordinary plotting sets, and that `restore_axes` undoes or no picture
# depends on. Should matplotlib rename one, frames get slower but stay right.
RESTORED_ATTRIBUTES = {
    "_autoscale_on",
    "_current_image",
    "_stale",
    "_tight",
    "ignore_existing_data_limits",
    "isDefault_label",
    "legend_",
    "titleOffsetTrans",
}

Background = tuple[str, Definitions]
"""The key of a background, and the definitions of it and of its text."""


def record_background(figure: Figure, is_stackable: bool) -> Background:
    """Record the visible artists of `figure`. A page may rearrange panels that are stackable."""
    recorder = cast(RecordingCanvas, figure.canvas).recorder
    recorder.start_layer(-1)
    figure.draw(recorder)
    layers, definitions = recorder.take_display_list()
    viewports = measure_viewports(figure) if is_stackable else {}
    size = recorder.get_canvas_width_height()
    key, content = make_definition({"layers": layers, "size": size, **viewports})
    return key, {**definitions, key: content}


def make_frame(
    readout: str, background: Background, layers: list[Any], definitions: Definitions
) -> RecordedFrame:
    """Return the frame that draws `layers` over `background`."""
    content = encode_json({"readout": readout, "background": background[0], "layers": layers})
    return RecordedFrame(content, background[1] | definitions)


class AxesSnapshot:
    """The state of one panel before any frame is drawn on it."""

    def __init__(self, ax: PanelAxes) -> None:
        self.ax = ax
        self.static_artists = set(ax.get_children())
        self.containers = list(ax.containers)
        self.limits = ax.get_xlim(), ax.get_ylim()
        self.autoscale = ax.get_autoscalex_on(), ax.get_autoscaley_on()
        self.data_limits = ax.dataLim.frozen()
        self.has_no_data = ax.ignore_existing_data_limits
        self.labels = {text: text.get_text() for text in (ax.xaxis.label, ax.yaxis.label, ax.title)}
        self.grid_calls: str | None = None

    def list_added_artists(self) -> list[Artist]:
        return [artist for artist in self.ax.get_children() if artist not in self.static_artists]

    def list_frame_artists(self) -> list[Artist]:
        """Return the artists that are not part of the background, in drawing order."""
        title = [self.ax.title] if self.ax.get_title() else []
        return sorted(self.list_added_artists() + title, key=Artist.get_zorder)

    def restore_axes(self) -> None:
        ax = self.ax
        for artist in self.list_added_artists():
            artist.remove()
        ax.containers[:] = self.containers
        ax.set_prop_cycle(color=PALETTE)
        ax.dataLim = self.data_limits.frozen()
        ax.ignore_existing_data_limits = self.has_no_data
        # Setting the limits invalidates every transform, so it is skipped where it has no effect.
        autoscale = ax.get_autoscalex_on(), ax.get_autoscaley_on()
        if any(autoscale + self.autoscale) or (ax.get_xlim(), ax.get_ylim()) != self.limits:
            ax.set_xlim(self.limits[0], auto=self.autoscale[0])
            ax.set_ylim(self.limits[1], auto=self.autoscale[1])
        for text, label in self.labels.items():
            text.set_text(label)
        ax.deferred_grid_calls = []

    def apply_grid(self) -> bool:
        """Apply the grid that the first frame requests. Return whether this frame's is the same."""
        calls, self.ax.deferred_grid_calls = self.ax.deferred_grid_calls or [], None
        if self.grid_calls is None:
            self.grid_calls = repr(calls)
            for args, kwargs in calls:
                self.ax.grid(*args, **kwargs)
        return self.grid_calls == repr(calls)

    def get_background_state(self) -> tuple[Any, ...]:
        """Return all that a frame may change and that shows in the background."""
        ax = self.ax
        return ax.get_xlim(), ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel()


class BlitManager:
    """A figure of `PanelAxes` that is reused from frame to frame."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.recorder = cast(RecordingCanvas, figure.canvas).recorder
        self.snapshots = [AxesSnapshot(cast(PanelAxes, ax)) for ax in figure.axes]
        self.backgrounds: dict[tuple[Any, ...], Background] = {}
        self.leaf_artists = self._list_leaf_artists()

    def record_frame(self, draw: Callable[[Figure], str]) -> RecordedFrame | None:
        """Record what `draw` adds to the figure, or return None if it needs a figure of its own."""
        readout = self._draw_reversibly(draw)
        if readout is None:
            return None
        artists = [snapshot.list_frame_artists() for snapshot in self.snapshots]
        state = tuple(snapshot.get_background_state() for snapshot in self.snapshots)
        if state not in self.backgrounds:
            if len(self.backgrounds) >= MAX_BACKGROUNDS:
                del self.backgrounds[next(iter(self.backgrounds))]
            self.backgrounds[state] = self._record_without([a for row in artists for a in row])
            if exceeds_figure_bounds(self.figure, list_axis_artists(self.figure)):
                return None
        for index, snapshot in enumerate(self.snapshots):
            if snapshot.ax.get_aspect() != "auto":
                snapshot.ax.apply_aspect()
            self.recorder.start_layer(index)
            for artist in artists[index]:
                artist.draw(self.recorder)
        frame = make_frame(readout, self.backgrounds[state], *self.recorder.take_display_list())
        legends = [snapshot.ax.get_legend() for snapshot in self.snapshots]
        return None if exceeds_figure_bounds(self.figure, legends) else frame

    def _draw_reversibly(self, draw: Callable[[Figure], str]) -> str | None:
        """Return the readout of `draw`, or None if it made a change that cannot be undone."""
        for snapshot in self.snapshots:
            snapshot.restore_axes()
        for artist in self.leaf_artists:
            artist.stale = False
        attributes, structure = self._copy_attributes(), self._get_structure()
        readout = draw(self.figure)
        is_irreversible = (
            any(artist.stale for artist in self.leaf_artists)
            or structure != self._get_structure()
            or any(_has_changed(owner, before) for owner, before in attributes)
            or not all(snapshot.apply_grid() for snapshot in self.snapshots)
        )
        return None if is_irreversible else readout

    def _record_without(self, artists: list[Artist]) -> Background:
        visible = [artist for artist in artists if artist.get_visible()]
        for artist in visible:
            artist.set_visible(False)
        background = record_background(self.figure, is_stackable=True)
        for artist in visible:
            artist.set_visible(True)
        self.leaf_artists = self._list_leaf_artists()
        return background

    def _list_leaf_artists(self) -> list[Artist]:
        """Return each part of the background. matplotlib marks one stale when it is restyled."""
        leaves: list[Artist] = [self.figure.patch]
        for snapshot in self.snapshots:
            for artist in snapshot.static_artists:
                leaves += artist.findobj(lambda part: not part.get_children())
        return leaves

    def _copy_attributes(self) -> list[tuple[object, dict[str, Any]]]:
        """Copy the attributes of every object that positions a part of the background."""
        owners: list[object] = [self.figure]
        for snapshot in self.snapshots:
            owners.append(snapshot.ax)
            for axis in (snapshot.ax.xaxis, snapshot.ax.yaxis):
                owners += [axis, axis.major, axis.minor, axis.major.locator, axis.major.formatter]
        return [(owner, vars(owner).copy()) for owner in owners]

    def _get_structure(self) -> list[object]:
        panels = [(s.ax.get_position(True).bounds, len(s.ax.child_axes)) for s in self.snapshots]
        return [self.figure.get_children(), self.figure.bbox.bounds, panels]


def _has_changed(owner: object, before: dict[str, Any]) -> bool:
    if len(vars(owner)) == len(before) and all(map(is_, vars(owner).values(), before.values())):
        return False
    changed = [name for name, value in vars(owner).items() if value is not before.get(name)]
    return not RESTORED_ATTRIBUTES.issuperset(changed)
