"""The normal log-likelihood over (μ, σ): as a contour map, and as a surface in three dimensions."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap

from lecture_lib import Explorer, Normal, Panel, Seed, Slider
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.likelihood.contours import compute_contours, compute_drop
from lecture_lib.demos.likelihood.curves import CURRENT_DOT
from lecture_lib.demos.likelihood.projection import X_LIMITS, Y_LIMITS, BoxAxis, ParallelProjection
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, make_legend_handle
from lecture_lib.stats.distributions.special import Floats
from lecture_lib.widgets.layout import WIDTH

TRUTH = Normal(40, 2**2)
SIZES = [10, 12, 15, 20, 25, 30, 40, 50, 65, 80, 100, 125, 160, 200]
MEAN_AXIS = BoxAxis("mean μ", (37, 43), [38, 40, 42])
SD_AXIS = BoxAxis("sd σ", (0.5, 4.5), [1, 2, 3, 4])
HEIGHT_AXIS = BoxAxis("log-likelihood − maximum", (-32, 0), [-30, -20, -10, 0])

# Near its maximum the log-likelihood drops by z²/2 at z standard errors: a contour for each z.
DROPS = np.arange(9) ** 2 / 2
COLOURS = LinearSegmentedColormap.from_list(
    "drop", ["#FFF6C2", "#C4E6B4", "#6CC3BE", "#2F95C0", "#2560A5", "#1B3570"]
)(np.linspace(0, 1, DROPS.size))
TRUTH_CROSS: style.Style = style.TRUTH_DOTS | {"color": "black", "marker": "+", "markersize": 9}
LEVEL_LINE: style.Style = style.TRUTH_DOTS | {"linestyle": "--", "linewidth": 0.8, "markevery": [0]}


@lru_cache(maxsize=64)
def _simulate_sample(n: int, seed: int) -> tuple[Floats, Normal]:
    """Return the first `n` values of the stream `seed`, and their fit."""
    x = TRUTH.sample(n, np.random.default_rng(seed))
    return x, Normal.fit(x)


@lru_cache(maxsize=64)
def _compute_map_contours(n: int, seed: int) -> Floats:
    """Return (μ, σ) along each contour, outermost first, clipped beyond the limits of the axes."""
    mle = _simulate_sample(n, seed)[1]
    return np.stack(compute_contours(mle, n, DROPS[:0:-1], (35, 45), (0.1, 6), 72), axis=-1)


def _compute_surface_contours(n: int) -> Floats:
    """Return (μ, σ, height) along each contour of the first sample, innermost first."""
    mle = _simulate_sample(n, 0)[1]
    mean, sd = compute_contours(mle, n, DROPS, MEAN_AXIS.limits, SD_AXIS.limits, 36)
    return np.stack([mean, sd, -compute_drop(mle, n, mean, sd)], axis=-1)


def _draw_colour_bar(ax: Axes) -> None:
    """Draw the drop that each colour stands for, to the right of `ax`."""
    bar = ax.inset_axes((1.04, 0, 0.046, 1))
    bar.pcolormesh(COLOURS[:, None])
    bar.set(xticks=[], ylim=(len(COLOURS), 0), ylabel="drop from the maximum")
    bar.set_yticks(range(DROPS.size), [f"{level:g}" for level in DROPS])
    bar.yaxis.tick_right()
    bar.yaxis.set_label_position("right")


def contour_map(**initial_values: Any) -> Explorer:
    """Show a normal density over a simulated sample, beside the contours of the log-likelihood.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `mean` (37.5 to 42.5), `sd` (0.8 to 4.2), the sample size
        `n` (10 to 200) and `seed`.

    Returns
    -------
    Explorer
        The live figure.

    Raises
    ------
    TypeError, ValueError
        If a keyword is not a control, or its value is not one of that control's.

    Examples
    --------
    >>> contour_map(n=50).frame().readout
    'For 50 simulated chests the log-likelihood peaks at μ = 40.26, σ = 1.82; ...'
    """
    grid, largest_fit = np.linspace(31, 49, 121), _simulate_sample(SIZES[-1], 0)[1]

    def set_up_sample(ax: Axes) -> None:
        ax.set(position=(0.085, 0.15, 0.31, 0.75), xticks=[32, 36, 40, 44, 48])

    def set_up_map(ax: Axes) -> None:
        ax.set(position=(0.475, 0.15, 0.39, 0.75), facecolor=COLOURS[-1], yticks=SD_AXIS.ticks)
        _draw_colour_bar(ax)

    @define_demo(
        initial_values,
        mean=Slider(MEAN_AXIS.label, 37.5, 42.5, step=0.05, value=38.5),
        sd=Slider(SD_AXIS.label, 0.8, 4.2, step=0.05, value=3),
        n=Slider.over("sample n", SIZES, 20, play=True),
        seed=Seed(),
        panels=[
            Panel((31, 49), (0, 0.52), "simulated chest (inches)", "density", setup=set_up_sample),
            Panel(
                MEAN_AXIS.limits,
                SD_AXIS.limits,
                "mean μ (inches)",
                "sd σ (inches)",
                setup=set_up_map,
            ),
        ],
        legend=[
            make_legend_handle("sample", style.DATA_FILL),
            make_legend_handle("your μ, σ", style.MODEL_LINE | {"marker": "o"}),
            make_legend_handle("maximum", style.TRUTH_DOTS | style.TRUTH_LINE),
            make_legend_handle("truth", TRUTH_CROSS),
        ],
        figure_height=380,
        presets={
            "Too narrow": {"mean": 39.65, "sd": 0.85, "n": 20, "seed": 0},
            "Too wide": {"mean": 39.65, "sd": 3.4, "n": 20, "seed": 0},
            "Summit of 200": {
                "mean": round(largest_fit.mean * 20) / 20,
                "sd": round(largest_fit.sd * 20) / 20,
                "n": 200,
                "seed": 0,
            },
        },
    )
    def draw_contour_map(axes: list[Axes], mean: float, sd: float, n: int, seed: int) -> str:
        sample_ax, map_ax = axes
        x, mle = _simulate_sample(n, seed)
        width = 2 if n < 50 else 1
        bins, counts = np.unique(x // width, return_counts=True)
        draw_bars(
            sample_ax, (bins + 0.5) * width, counts / n / width, style.DATA_FILL, 0.94 * width
        )
        draw_line(sample_ax, grid, mle.pdf(grid), style.TRUTH_LINE)
        draw_line(sample_ax, grid, Normal(mean, sd**2).pdf(grid), style.MODEL_LINE)

        bands = PolyCollection(
            list(_compute_map_contours(n, seed)),
            facecolors=COLOURS[-2::-1],
            edgecolors="#FFFFFF80",
            linewidths=0.5,
        )
        map_ax.add_collection(bands, autolim=False)
        draw_line(map_ax, TRUTH.mean, TRUTH.sd, TRUTH_CROSS)
        draw_line(map_ax, mle.mean, mle.sd, style.TRUTH_DOTS)
        draw_line(map_ax, mean, sd, CURRENT_DOT)
        return (
            f"For {n} simulated chests the log-likelihood peaks at μ = {mle.mean:.2f}, "
            f"σ = {mle.sd:.2f}; at your μ = {mean:g}, σ = {sd:g} it is "
            f"{abs(compute_drop(mle, n, mean, sd)):,.2f} below the peak."
        )

    return draw_contour_map


def hill(**initial_values: Any) -> Explorer:
    """Show the normal log-likelihood of a simulated sample as a surface in three dimensions.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: the sample size `n` (10 to 200) and the viewing `angle` (0
        to 360 degrees, in steps of 5).

    Returns
    -------
    Explorer
        The live figure.

    Raises
    ------
    TypeError, ValueError
        If a keyword is not a control, or its value is not one of that control's.

    Examples
    --------
    >>> hill(n=100, angle=80).frame().readout
    'Seen from 80°, the hill for 100 simulated chests peaks at μ = 40.16, σ = 1.92; ...'
    """
    contours = {n: _compute_surface_contours(n) for n in SIZES}

    def set_up_axes(ax: Axes) -> None:
        # One data unit is one pixel. A phone crops the figure to the axes, so they are narrow.
        width = np.ptp(X_LIMITS) / WIDTH
        ax.set(position=((1 - width) / 2, 0, width, 1), xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
        ax.text(-287, 90, HEIGHT_AXIS.label, size=11.5, rotation=90, ha="center", va="center")

    @define_demo(
        initial_values,
        n=Slider.over("sample n", SIZES, 40, play=True),
        angle=Slider.over("view angle", {f"{a}°": a for a in range(0, 361, 5)}, 35),
        panels=[Panel(X_LIMITS, Y_LIMITS, setup=set_up_axes)],
        figure_height=380,
        presets={
            "μ in front": {"n": 65, "angle": 0},
            "σ in front": {"n": 65, "angle": 80},
            "A spire": {"n": 200, "angle": 35},
        },
    )
    def draw_log_likelihood_surface(ax: Axes, n: int, angle: int) -> str:
        mle = _simulate_sample(n, 0)[1]
        projection = ParallelProjection(MEAN_AXIS, SD_AXIS, HEIGHT_AXIS, angle)
        axis_top = projection.draw_box(ax)
        projection.draw_surface(ax, contours[n], COLOURS[:-1])
        # Heights are hard to judge in an oblique view, so a level line joins the maximum to 0.
        maximum = projection.project_points(np.array([mle.mean, mle.sd, 0]))
        draw_line(ax, [maximum[0], axis_top[0]], [maximum[1], axis_top[1]], LEVEL_LINE)
        halved, doubled = compute_drop(mle, n, mle.mean, mle.sd * np.array([0.5, 2]))
        return (
            f"Seen from {angle}°, the hill for {n} simulated chests peaks at μ = {mle.mean:.2f}, "
            f"σ = {mle.sd:.2f}; halving that σ costs {halved:.1f} in log-likelihood and doubling "
            f"it costs {doubled:.1f}."
        )

    return draw_log_likelihood_surface
