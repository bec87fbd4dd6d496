"""`explore`, and the `Explorer` widget that it makes."""

from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from pathlib import Path
from typing import Any
from uuid import uuid4

import ipywidgets
import traitlets
from matplotlib.artist import Artist

from lecture_lib.widgets.controls import MAX_CHARACTERS, Index, make_control
from lecture_lib.widgets.host import attach_view, publish_live_output
from lecture_lib.widgets.layout import WIDTH, FigureLayout, Panel
from lecture_lib.widgets.lifecycle import close_on_rerun, get_execution_id, get_shell
from lecture_lib.widgets.renderer import Frame, FrameRenderer, Indices
from lecture_lib.widgets.stills import STILL_OUTPUT_COUNT, publish_still
from lecture_lib.widgets.view import ExplorerView

displayed_explorers: dict[str, "Explorer"] = {}
"""Each open explorer that has an output of its own, by the model id in that output."""


class Explorer(ipywidgets.Box):  # type: ignore[misc]
    """An interactive figure, made by `explore`. It is a widget, and also works outside a notebook.

    Parameters
    ----------
    renderer : FrameRenderer
        The drawing function with its controls and layout.
    presets, pure, initial_values
        As in `explore`.

    Attributes
    ----------
    values : dict
        The current value of each control. Assign a dict to move the controls that it names, and
        call ``observe(callback, "values")`` to follow them.

    Examples
    --------
    >>> line = explore(slope=(0, 5))(lambda ax, slope: ax.plot([0, slope]))
    >>> line.values = {"slope": 3}
    >>> line.values
    {'slope': 3}
    """

    values = traitlets.Dict()
    children: tuple[ExplorerView, ...]

    def __init__(
        self,
        renderer: FrameRenderer,
        presets: Mapping[str, Mapping[str, Any]],
        pure: bool,
        initial_values: Mapping[str, Any],
    ) -> None:
        self.renderer, self.controls, self.pure = renderer, renderer.controls, pure
        self._initial_indices = {name: c.initial_index for name, c in self.controls.items()}
        # Presets complete the author's opening values, so `initial_values` does not alter them.
        self.presets = {name: self.get_indices(**values) for name, values in presets.items()}
        self._indices = self._initial_indices = self.get_indices(**initial_values)
        self._execution_id: str | None = None
        self._display_id = uuid4().hex
        self._still_indices: Indices | None = None
        self._is_connected = False
        super().__init__(values=renderer.get_values(self._indices))

    def frame(self, /, **values: Any) -> Frame:
        """Draw one frame.

        Parameters
        ----------
        **values
            Values of controls. The others take their opening values.

        Returns
        -------
        Frame
            Its `png` is the picture, and its `readout` the sentence.

        Raises
        ------
        TypeError, ValueError
            If a name is not a control, or a value is not one of that control's.

        Examples
        --------
        >>> explore(n=(1, 5))(lambda ax, n: f"{n} squared is {n * n}.").frame(n=3).readout
        '3 squared is 9.'
        """
        return self.renderer.frame(self.get_indices(**values))

    def save(self, path: str | Path, /, **values: Any) -> None:
        """Write one frame to a file.

        Parameters
        ----------
        path : str or Path
            The file. Its suffix, .png, .svg or .pdf, selects the format.
        **values
            Values of controls. The others take their opening values.

        Raises
        ------
        TypeError, ValueError
            If a name is not a control, a value is not one of that control's, or the format is
            unknown.

        Examples
        --------
        >>> line = explore(slope=(0, 5))(lambda ax, slope: ax.plot([0, slope]))
        >>> line.save("line.pdf", slope=2)  # doctest: +SKIP
        """
        file_format = Path(path).suffix.lower().removeprefix(".")
        Path(path).write_bytes(self.renderer.export_frame(self.get_indices(**values), file_format))

    def get_indices(self, /, **values: Any) -> dict[str, Index]:
        """Find the index of each control for one setting.

        Parameters
        ----------
        **values
            Values of controls. The others take their opening values.

        Returns
        -------
        dict
            From the name of each control to an index into its values, or to a text box's text.

        Raises
        ------
        TypeError, ValueError
            If a name is not a control, or a value is not one of that control's.

        Examples
        --------
        >>> explore(n=(10, 50, 10))(lambda ax, n: None).get_indices(n=30)
        {'n': 2}
        """
        if unknown := values.keys() - self.controls.keys():
            names = ", ".join(self.controls)
            raise TypeError(f"There is no control {min(unknown)!r}, only {names}.")
        indices = {name: self.controls[name].find_index(value) for name, value in values.items()}
        return self._initial_indices | indices

    @property
    def spec(self) -> dict[str, Any]:
        """The description from which `static/explorer.js` builds the controls."""
        controls = [
            {
                "name": name,
                "kind": control.kind,
                "label": control.label,
                "count": len(control.values),
                "captions": control.captions if control.kind in ("slider", "choice") else None,
                "play": control.play,
            }
            for name, control in self.controls.items()
        ]
        return {
            "name": getattr(self.renderer.draw, "__name__", "figure").removeprefix("draw_"),
            "controls": controls,
            "initialIndices": list(self._initial_indices.values()),
            "presets": [[name, list(indices.values())] for name, indices in self.presets.items()],
            "size": [WIDTH, self.renderer.layout.height],
            "maxCharacters": MAX_CHARACTERS,
        }

    @traitlets.validate("values")
    def _validate_values(self, proposal: Any) -> dict[str, Any]:
        indices = self.get_indices(**proposal.value)
        self._set_indices(self._indices | {name: indices[name] for name in proposal.value})
        self._update_still()
        return self.renderer.get_values(self._indices)

    def _set_indices(self, indices: Indices) -> None:
        self._indices = dict(indices)
        for view in self.children:
            view.indices = list(indices.values())

    def _receive_indices(self, change: Any) -> None:
        indices = dict(zip(self.controls, change.new, strict=True))
        if indices != self._indices:
            self._indices = indices
            # The page chose these indices, so they need no validation, and it asks for the still.
            with self.cross_validation_lock:
                self.values = self.renderer.get_values(indices)

    def open(self) -> None:
        """Connect to the page. ipywidgets calls this, and it waits for a use of `model_id`."""
        # ipywidgets keeps every connected widget alive, which would leak explorers in a script.
        if self._is_connected:
            super().open()

    @property
    def model_id(self) -> Any:
        """The identifier by which an output or a container refers to this widget."""
        if not self._is_connected:
            self._is_connected = True
            self.layout.width = "100%"
            attach_view(self, self._create_view)
            self.open()
            close_on_rerun(self._close_widgets)
            if not self.pure and (shell := get_shell()):
                shell.events.register("post_run_cell", self._invalidate_cache)
        return super().model_id

    def _create_view(self) -> ExplorerView:
        view = ExplorerView(
            self.renderer, self._indices, self._update_still, spec=self.spec, layout=self.layout
        )
        view.observe(self._receive_indices, "indices")
        return view

    def _close_widgets(self) -> None:
        """Close the widgets. The explorer connects anew if it is displayed again."""
        if not self.pure:
            get_shell().events.unregister("post_run_cell", self._invalidate_cache)
        widgets: list[ipywidgets.Widget] = [*self.children, self, self.layout]
        for widget in widgets:
            widget.close()
        self._is_connected, self._still_indices = False, None
        self._model_id, self.children = None, ()
        self._trait_values.pop("layout")
        self.renderer.clear_cache()

    def _invalidate_cache(self, _result: object) -> None:
        self.renderer.clear_cache()
        for view in self.children:
            view.cache_version += 1
        # The cell that drew the still cannot have outdated it.
        if self._still_indices is not None and get_execution_id() != self._execution_id:
            self._still_indices = {}

    def _update_still(self) -> None:
        if self._still_indices not in (None, self._indices):
            self._still_indices = self._indices
            publish_still(self.renderer, self._indices, self._display_id, update=True)

    def _ipython_display_(self) -> None:
        # `explore` displays an explorer, which may then be the value of the same cell as well.
        if get_execution_id() == self._execution_id:
            return
        self._execution_id = get_execution_id()
        if self.controls:
            container = publish_live_output(self, STILL_OUTPUT_COUNT)
            model_id = container.model_id
            displayed_explorers[model_id] = self
            close_on_rerun(lambda: (displayed_explorers.pop(model_id), container.close())[1])
        self._still_indices = self._indices
        publish_still(self.renderer, self._indices, self._display_id, update=False)


def explore(
    *,
    xlim: tuple[float, float] | None = None,
    ylim: tuple[float, float] | None = None,
    xlabel: str = "",
    ylabel: str = "",
    panels: Sequence[Panel] | int = (),
    legend: Sequence[Artist] = (),
    figure_height: int = 340,
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    pure: bool = False,
    initial_values: Mapping[str, Any] | None = None,
    auto_display: bool = True,
    **controls: Any,
) -> Callable[[Callable[..., object]], Explorer]:
    """Make an interactive figure from `draw(ax, **values)`, which returns a one-sentence readout.

    Frames are prefetched in any order, so `draw` must give the same picture for the same values.

    Parameters
    ----------
    xlim, ylim : (float, float), optional
        Fixed limits, for a single set of axes.
    xlabel, ylabel : str, optional
        Axis labels, for a single set of axes.
    panels : list of Panel, or int, optional
        Several sets of axes, side by side. `ax` is then a list.
    legend : list of labelled artists, optional
        The entries of one legend above all the panels.
    figure_height : int, default 340
        In pixels. The width is 800.
    presets : dict, optional
        From the name of a button to the values that it sets.
    pure : bool, default False
        True promises that `draw` reads nothing that a cell can change, so frames stay cached when
        cells run.
    initial_values : dict, optional
        Opening values that replace those of the controls.
    auto_display : bool, default True
        False leaves the explorer undisplayed, for use in a container such as `VBox`.
    **controls
        A control, or a short form such as ``(low, high)``, for each argument of `draw`.

    Returns
    -------
    callable
        A decorator that turns `draw` into an `Explorer`.

    Raises
    ------
    TypeError, ValueError
        If an option or a control is invalid, or `draw` does not take the controls.

    Examples
    --------
    >>> @explore(power=(1, 5), xlim=(0, 2))
    ... def curve(ax, power):
    ...     ax.plot([0, 1, 2], [0, 1, 2**power])
    ...     return f"Two to the power {power} is {2**power}."
    >>> curve.frame(power=3).readout
    'Two to the power 3 is 8.'
    """
    shared_panel = Panel(xlim, ylim, xlabel, ylabel)
    layout = FigureLayout(_list_panels(panels, shared_panel), legend, figure_height)
    if not isinstance(legend, Sequence) or not all(isinstance(a, Artist) for a in legend):
        raise TypeError(
            f"`legend` must be a list of labelled artists, such as [Line2D([], [], label='data')], "
            f"not {legend!r}. For the usual legend, call ax.legend() in the function."
        )
    if unknown := {name for p in layout.panels for name in p.setup_controls} - controls.keys():
        raise TypeError(f"A panel's setup takes {min(unknown)!r}, which is not a control.")

    def build_explorer(draw: Callable[..., object]) -> Explorer:
        try:
            signature(draw).bind(None, **controls)
        except TypeError as error:
            raise TypeError(
                f"The function must take the axes and then each control, as in "
                f"def draw({', '.join(['ax', *controls])}). Here: {error}."
            ) from None
        parameters = signature(draw).parameters.values()
        defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        made = {name: make_control(name, c, defaults.get(name)) for name, c in controls.items()}
        renderer = FrameRenderer(draw, made, layout)
        explorer = Explorer(renderer, presets or {}, pure, initial_values or {})
        if auto_display:
            explorer._ipython_display_()
        return explorer

    return build_explorer


def _list_panels(panels: object, shared_panel: Panel) -> Sequence[Panel]:
    if isinstance(panels, int) and 0 < panels <= 6:
        return [shared_panel] * panels
    if not isinstance(panels, Sequence) or not all(isinstance(p, Panel) for p in panels):
        raise TypeError(f"`panels` must be a list of Panel or a count from 1 to 6, not {panels!r}.")
    if panels and shared_panel != Panel():
        raise TypeError("With a list of `panels`, give the limits and labels to each Panel.")
    return panels or [shared_panel]


def make_picture(
    draw: Callable[..., object], panels: Sequence[Panel], legend: Sequence[Artist], height: int
) -> Explorer:
    """Return an explorer with no controls, which is not displayed until it is a cell's value."""
    return explore(
        panels=panels, legend=legend, figure_height=height, pure=True, auto_display=False
    )(draw)
