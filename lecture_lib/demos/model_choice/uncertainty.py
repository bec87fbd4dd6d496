"""Two intervals for the shape of the ozone's Gamma: the profile likelihood and the bootstrap."""

from dataclasses import astuple
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from lecture_lib import Explorer, Gamma, Panel, Seed, Slider, load_table
from lecture_lib.demos.common import define_demo
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import (
    draw_bars,
    draw_line,
    draw_off_scale_markers,
    draw_polygon,
    make_legend_handle,
)
from lecture_lib.stats.distributions.inference import compute_confidence_intervals
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.special import Floats

LEVELS = [50, 68, 80, 90, 95, 99]
RESAMPLE_COUNTS = [50, 100, 150, 200, 300, 400, 500, 700, 1000]
BLOCK_SIZE = 50  # resamples that are fitted and cached together
INTERVAL_LINE: style.Style = {"color": "black", "linewidth": 2, "marker": "|", "markersize": 12}


@cache
def _load_ozone() -> Floats:
    """Return the readings in a fixed random order, so that the first n are a random sample."""
    ozone = load_table("new_york_ozone")["ozone_ppb"].to_numpy(float)
    return np.random.default_rng(0).permutation(ozone)


def _compute_drop(x: Floats, best: Gamma, shape: Floats, rate: Floats | float) -> Floats:
    """Return how far the Gamma's log-likelihood at (`shape`, `rate`) is below its maximum."""
    terms = shape * np.log(rate) - special.gammaln(shape) + (shape - 1) * np.log(x).mean()
    return np.asarray(best.log_likelihood(x) - x.size * (terms - rate * x.mean()))


@cache
def _compute_region(n: int, level: int) -> tuple[float, float, float, Floats, Floats]:
    """Return the cutoff and the shape's interval at `level`%, and the contour at that cutoff."""
    x = _load_ozone()[:n]
    best, cutoff = Gamma.fit(x), float(special.chdtri(1, 1 - level / 100)) / 2
    low, high = compute_confidence_intervals(best, IntervalData(x), level / 100)["shape"]
    shapes = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, 40))) / 2
    # At u times its best rate, shape a drops a further n·a·(u − 1 − ln u). Lambert's W inverts it.
    remaining = np.maximum(cutoff - _compute_drop(x, best, shapes, shapes / x.mean()), 1e-6)
    argument = -np.exp(-1 - remaining / (n * shapes))
    lower, upper = (-special.lambertw(argument, k).real * shapes / x.mean() for k in (0, -1))
    return cutoff, low, high, np.append(shapes, shapes[::-1]), np.append(lower, upper[::-1])


def profile_gamma_shape(**initial_values: Any) -> Explorer:
    """Show the contours of the Gamma's log-likelihood, beside the profile of its shape.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: the confidence `level` (50 to 99) and the number of days `n`
        (20 to 116).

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
    >>> print(profile_gamma_shape(level=95).frame().readout)  # doctest: +ELLIPSIS
    From 116 days the shape is 1.70, with 95% interval 1.33 to 2.14...
    """
    shapes = np.linspace(0.4, 4.2, 190)

    @define_demo(
        initial_values,
        level=Slider.over("level", {f"{level}%": level for level in LEVELS}, 95),
        n=Slider.over("days n", [20, 30, 40, 60, 80, 116], 116),
        panels=[
            Panel((0.4, 4.2), (0, 0.12), "shape a", "rate b"),
            Panel((0.4, 4.2), (-5, 0.4), "shape a", "log-likelihood − maximum"),
        ],
        legend=[
            make_legend_handle("within the cutoff", style.MODEL_FILL),
            make_legend_handle("rate refitted", style.MODEL_LINE),
            make_legend_handle("rate held fixed", style.RIVAL_LINE),
            make_legend_handle("interval", INTERVAL_LINE),
        ],
        presets={"Few days": {"n": 20}},
    )
    def draw_profile_likelihood(axes: list[Axes], level: int, n: int) -> str:
        surface, curves = axes
        x = _load_ozone()[:n]
        best = Gamma.fit(x)
        cutoff, low, high, *contour = _compute_region(n, level)
        draw_polygon(surface, contour[0], contour[1], style.MODEL_FILL)
        contours = [_compute_region(n, each)[3:] for each in LEVELS]
        outlines = np.hstack([np.column_stack([pair, [np.nan, np.nan]]) for pair in contours])
        draw_line(surface, outlines[0], outlines[1], style.GUIDE_LINE | {"linewidth": 0.5})
        paths = [(shapes / x.mean(), style.MODEL_LINE), (best.rate + 0 * shapes, style.RIVAL_LINE)]
        for rates, line in paths:
            draw_line(surface, shapes, rates, line | {"linewidth": 1.5})
            draw_line(curves, shapes, -_compute_drop(x, best, shapes, rates), line)
        draw_line(surface, [low, high], [0.004, 0.004], INTERVAL_LINE)
        draw_line(curves, [low, high], [-cutoff, -cutoff], INTERVAL_LINE)
        return (
            f"From {n} days the shape is {best.shape:.2f}, with {level}% interval {low:.2f} to "
            f"{high:.2f}: there the profile has dropped by {cutoff:.2f}."
        )

    return draw_profile_likelihood


@lru_cache(maxsize=200)
def _fit_resamples(seed: int, block: int) -> Floats:
    """Return a row of (shape, rate) for each resample in one block."""
    ozone = _load_ozone()
    resamples = np.random.default_rng([seed, block]).choice(ozone, (BLOCK_SIZE, ozone.size))
    return np.array([astuple(Gamma.fit(resample)) for resample in resamples])


def bootstrap_gamma(**initial_values: Any) -> Explorer:
    """Refit the ozone's Gamma to resamples of the days, and show the spread of its shape.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: the number of `resamples` (50 to 1000) and the `seed`.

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
    >>> print(bootstrap_gamma(resamples=50).frame().readout)  # doctest: +ELLIPSIS
    Over 50 resamples the shape has standard deviation ...
    """
    best, edges = Gamma.fit(_load_ozone()), np.linspace(1, 2.8, 25)
    width = edges[1] - edges[0]

    @define_demo(
        initial_values,
        resamples=Slider.over("resamples", RESAMPLE_COUNTS, 200, play=True),
        seed=Seed(),
        panels=[
            Panel((1, 2.8), (0.02, 0.07), "shape a", "rate b"),
            Panel((1, 2.8), (0, 4), "shape a", "density"),
        ],
        legend=[
            make_legend_handle("fits to resamples", style.DATA_DOTS),
            make_legend_handle("fit to the data", style.LARGE_MODEL_DOTS),
            make_legend_handle("middle 95%", INTERVAL_LINE),
        ],
    )
    def draw_bootstrap(axes: list[Axes], resamples: int, seed: int) -> str:
        cloud, histogram = axes
        blocks = [_fit_resamples(seed, block) for block in range(resamples // BLOCK_SIZE)]
        shapes, rates = np.vstack(blocks).T
        low, high = np.quantile(shapes, [0.025, 0.975])
        draw_line(cloud, shapes, rates, style.DATA_DOTS | {"markersize": 3, "mew": 0})
        draw_line(cloud, best.shape, best.rate, style.LARGE_MODEL_DOTS)
        density = np.histogram(shapes, edges)[0] / (resamples * width)
        draw_bars(histogram, edges[:-1] + width / 2, density, style.DATA_FILL, 0.94 * width)
        draw_off_scale_markers(
            histogram, shapes, 0.1, style.DATA_DOTS | {"markersize": 8}, horizontal=True
        )
        draw_line(histogram, [low, high], [3.7, 3.7], INTERVAL_LINE)
        draw_line(histogram, best.shape, 3.7, style.LARGE_MODEL_DOTS)
        return (
            f"Over {resamples:,} resamples the shape has standard deviation "
            f"{shapes.std(ddof=1):.3f}, and its middle 95% runs from {low:.2f} to {high:.2f}."
        )

    return draw_bootstrap
