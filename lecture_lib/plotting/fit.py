"""The picture of a fit: the models over the data, beside a Q-Q plot or a rootogram."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast, overload

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import findfont, get_font

from lecture_lib.formatting import format_minus_signs
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_polygon, make_legend_handle
from lecture_lib.stats.distributions.base import Continuous
from lecture_lib.stats.distributions.special import Floats
from lecture_lib.stats.verdict.assessment import Assessment
from lecture_lib.stats.verdict.comparison import Comparison
from lecture_lib.stats.verdict.messages import join_words
from lecture_lib.stats.verdict.pictures import compute_cdf_bounds, histogram, qq_points, rootogram
from lecture_lib.widgets.explorer import Explorer, make_picture
from lecture_lib.widgets.layout import Panel

MAX_LABEL_LENGTH = 26
LINE_STYLES: tuple[style.Style, ...] = (
    style.MODEL_LINE,
    style.RIVAL_LINE,
    {"color": "#222222", "linewidth": 1.4, "linestyle": "-."},
)
MARKER_STYLES: tuple[style.Style, ...] = (
    style.MODEL_DOTS,
    style.RIVAL_DOTS | {"markersize": 5.5},
    {"color": "#222222", "marker": "x", "markersize": 5, "linestyle": ""},
)

AxesT = TypeVar("AxesT", bound=Axes | Sequence[Axes])
DrawPanel = Callable[[Axes, Sequence[Assessment], str], str]
"""Draws the fits on one axes with a label for the values, and returns its part of the caption."""


@overload
def picture(result: Assessment | Comparison, label: str = ..., *, ax: None = ...) -> Explorer: ...
@overload
def picture(result: Assessment | Comparison, label: str = ..., *, ax: AxesT) -> AxesT: ...
def picture(result: Assessment | Comparison, label: str = "value", *, ax: Any = None) -> Any:
    """Draw a fit over its data, beside a Q-Q plot or, for counts, a rootogram.

    Censored data are drawn as their cumulative distribution, with a band where it is uncertain.

    Parameters
    ----------
    result : Assessment or Comparison
        What `assess` or `compare` returned. Of a comparison, the three families with the lowest
        AIC are drawn: those for counts, unless only a family for measurements fits.
    label : str, default "value"
        The label of the axis of the values.
    ax : matplotlib.axes.Axes or a pair of them, optional
        Where to draw. One axes gets the fit over the data; a second gets the other panel.

    Returns
    -------
    Explorer or Axes
        A picture that a notebook displays and whose `save(path)` writes a file, or else `ax`.

    Raises
    ------
    TypeError
        If `result` is not from `assess` or `compare`, or `ax` is not one or two axes.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lecture_lib import Normal, assess
    >>> picture(assess(Normal, [1, 2, 6]), "mass (kg)", ax=Figure().subplots()).get_xlabel()
    'mass (kg)'
    """
    fits = _select_fits(result)
    draw_panels = _select_panels(fits[0])
    styles = MARKER_STYLES if draw_panels[0] is _draw_frequencies else LINE_STYLES
    prefix = "fitted " if len(fits) == 1 else ""
    legend: list[Artist] = [make_legend_handle("data", style.DATA_FILL)]
    legend += map(make_legend_handle, (prefix + fit.family for fit in fits), styles)

    def draw(axes: Axes | Sequence[Axes]) -> str:
        pairs = zip(draw_panels, np.ravel(np.array(axes, object)), strict=False)
        captions = (draw_panel(panel_ax, fits, label) for draw_panel, panel_ax in pairs)
        names = join_words([fit.family for fit in fits])
        return format_minus_signs(f"The fitted {names} " + "".join(captions))

    if ax is None:
        return make_picture(draw, [Panel(title="The fit") for _ in draw_panels], legend, 350)
    axes = np.ravel(np.array(ax, object))
    if not 1 <= axes.size <= 2 or not all(isinstance(each, Axes) for each in axes):
        raise TypeError(f"`ax` must be one matplotlib Axes or a pair of them, not {ax!r:.80}.")
    draw(ax)
    axes[0].legend(handles=legend, frameon=False)
    return ax


def _select_fits(result: Assessment | Comparison) -> Sequence[Assessment]:
    if isinstance(result, Assessment):
        return [result]
    if not isinstance(result, Comparison):
        raise TypeError(f"`result` must come from assess() or compare(), not be {result!r:.80}.")
    rankings = [ranking for ranking in (result.as_counts, result.as_measurements) if ranking]
    best = max(rankings, key=lambda ranking: any(fit.outcome == "consistent" for fit in ranking))
    return best[: len(LINE_STYLES)]


def _select_panels(fit: Assessment) -> list[DrawPanel]:
    is_censored = bool(fit.sample.censored.size)
    if fit.model.is_discrete:
        has_bars = not is_censored or fit.open_from is not None
        return [_draw_frequencies, _draw_rootogram] if has_bars else [_draw_cdf]
    if not is_censored:
        return [_draw_histogram, _draw_qq_plot]
    has_ranks = fit.outcome != "not tested" and np.unique(qq_points(fit)[1]).size > 2
    return [_draw_cdf, _draw_qq_plot] if has_ranks else [_draw_cdf]


def _draw_frequencies(ax: Axes, fits: Sequence[Assessment], label: str) -> str:
    bars = rootogram(fits[0])
    centers, width = _get_bar_geometry(bars.edges)
    draw_bars(ax, centers, bars.observed, style.DATA_FILL, 0.85 * width)
    edges = np.append(bars.edges[:-1], np.inf) if bars.open_ended else bars.edges
    expected = [fit.n * fit.model.compute_bin_probabilities(edges) for fit in fits]
    for heights, marker in zip(expected, MARKER_STYLES, strict=False):
        ax.plot(centers, heights, clip_on=False, **marker)
    title = f"Last bar: {fits[0].open_from:.15g} or more" if bars.open_ended else "The fit"
    ax.set(title=title, ylabel="frequency", ylim=(0, 1.08 * np.max([bars.observed, *expected])))
    _format_value_axis(ax, bars.edges, label, is_integer=True)
    return "over the counts"


def _draw_rootogram(ax: Axes, fits: Sequence[Assessment], label: str) -> str:
    bars = rootogram(fits[0])
    centers, width = _get_bar_geometry(bars.edges)
    observed, expected = np.sqrt(bars.observed), np.sqrt(bars.expected)
    draw_bars(ax, centers, observed, style.DATA_FILL, 0.85 * width, bottom=expected - observed)
    ax.axhline(0, **style.GUIDE_LINE)
    ax.plot(centers, expected, **style.MODEL_DOTS)
    low, high = min(0, (expected - observed).min()), expected.max()
    ax.set_ylim(low - 0.06 * (high - low), high + 0.06 * (high - low))
    ax.set(title="Rootogram", ylabel="√frequency")
    _format_value_axis(ax, bars.edges, label, is_integer=True)
    index = np.abs(observed - expected).argmax()
    first, last = np.ceil(bars.edges[index]), np.floor(bars.edges[index + 1])
    location = f"{first:z.15g}" if first == last else f"{first:z.15g} to {last:.15g}"
    if bars.open_ended and index == observed.size - 1:
        location = f"{first:z.15g} or more"
    return (
        f", and a rootogram{_name_first_fit(fits)}. The bar that ends farthest from the line is at "
        f"{location}, with {bars.observed[index]:,.0f} seen and "
        f"{bars.expected[index]:,.1f} expected."
    )


def _draw_histogram(ax: Axes, fits: Sequence[Assessment], label: str) -> str:
    bars = histogram(fits[0])
    centers, width = _get_bar_geometry(bars.edges)
    draw_bars(ax, centers, bars.observed, style.DATA_FILL, 0.94 * width)
    top = tallest = max(bars.observed.max(), bars.expected.max())
    for fit, line in zip(fits, LINE_STYLES, strict=False):
        # The model's own quantiles keep its peak in the curve when an outlier stretches the axis.
        x = np.union1d(np.linspace(bars.edges[0], bars.edges[-1], 300), qq_points(fit)[0])
        heights = fit.n * width * cast(Continuous, fit.model).pdf(x)
        ax.plot(x, heights, **line)
        top = max(top, heights.max()) if heights.max() < 2 * tallest else top
    ax.set(title="The fit", ylabel="frequency", ylim=(0, 1.1 * top))
    _format_value_axis(ax, bars.edges, label)
    return "over a histogram"


def _draw_qq_plot(ax: Axes, fits: Sequence[Assessment], label: str) -> str:
    expected, observed = qq_points(fits[0])
    ends = expected[[0, -1]]
    if len(fits) == 1:
        ax.plot(ends, ends, **style.MODEL_LINE)
        ax.plot(expected, observed, **style.DATA_DOTS)
    else:
        ax.plot(ends, ends, **style.GUIDE_LINE)
        for fit, line in zip(fits, LINE_STYLES, strict=False):
            ax.plot(*qq_points(fit), **line)
    ax.set(title="Q-Q plot", xlabel="model's quantile", ylabel="data's quantile")
    magnitude = np.abs(observed).max()
    ax.locator_params(axis="x", nbins=_choose_tick_count(magnitude))
    index = np.abs(observed - expected).argmax()
    digits = 3 + max(
        0, int(np.log10(magnitude / (np.ptp(observed) or magnitude or 1) + 1e-9) + 0.5)
    )
    value, quantile = (float(f"{side[index]:.{digits}g}") for side in (observed, expected))
    return (
        f", and a Q-Q plot. The point{_name_first_fit(fits)} farthest from the line is a value of "
        f"about {value:.15g}, where the model expects {quantile:.15g}."
    )


def _draw_cdf(ax: Axes, fits: Sequence[Assessment], label: str) -> str:
    x, low, high = compute_cdf_bounds(fits[0])
    margin = 0.08 * (x[-1] - x[1]) or 0.5 * abs(x[1]) or 1
    edges = np.concatenate([[x[1] - margin], x[1:], [x[-1] + margin]])
    # Concentrations often span orders of magnitude, and a linear axis would hide the small ones.
    is_logarithmic = x[1] > 0 and x[-1] > max(100 * x[1], 10 * np.median(x[1:]))
    if is_logarithmic:
        edges[[0, -1]] = x[1] / 3, 2 * x[-1]
        ax.set_xscale("log")
    steps = np.repeat(edges, 2)[1:-1]
    band = np.append(np.repeat(low, 2), np.repeat(high, 2)[::-1])
    outlined = style.DATA_FILL | {"edgecolor": style.BLUE, "linewidth": 1.2}
    draw_polygon(ax, np.append(steps, steps[::-1]), band, outlined)
    points = (np.geomspace if is_logarithmic else np.linspace)(edges[0], edges[-1], 500)
    for fit, line in zip(fits, LINE_STYLES, strict=False):
        ax.plot(points, fit.model.cdf(points), **line)
    ax.set(title="The fit", ylabel="cumulative probability", ylim=(-0.02, 1.02))
    _format_value_axis(ax, edges, label, fits[0].model.is_discrete)
    ending = "" if len(_select_panels(fits[0])) > 1 else "."
    return f"over the data's cumulative distribution, a band where values are censored{ending}"


def _name_first_fit(fits: Sequence[Assessment]) -> str:
    return f" of the {fits[0].family}" if len(fits) > 1 else ""


def _get_bar_geometry(edges: Floats) -> tuple[Floats, float]:
    """Return the centres of the bars, and their width."""
    return (edges[:-1] + edges[1:]) / 2, edges[1] - edges[0]


def _choose_tick_count(magnitude: float) -> int:
    """Return how many ticks an axis has room for: very large and very small numbers are long."""
    return 5 if 0.1 <= magnitude < 1000 else 3


def _format_value_axis(ax: Axes, edges: Floats, label: str, is_integer: bool = False) -> None:
    ax.set_xlim(edges[0], edges[-1])
    if ax.get_xscale() == "linear":
        tick_count = _choose_tick_count(np.abs(edges).max())
        ax.locator_params(
            axis="x", nbins=tick_count, integer=is_integer, min_n_ticks=2 - is_integer
        )
    text = " ".join(str(label).split())
    if len(text) > MAX_LABEL_LENGTH:
        text = text[: MAX_LABEL_LENGTH - 1] + "…"
    font = get_font(findfont(ax.xaxis.label.get_fontproperties()))
    has_glyphs = all(font.get_char_index(ord(character)) for character in text)
    ax.set_xlabel(text if has_glyphs else "value", parse_math=False)
