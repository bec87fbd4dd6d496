"""The biased-variance simulation."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Explorer, Panel, Seed, Slider
from lecture_lib.demos.common import define_demo
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import (
    draw_bars,
    draw_line,
    draw_off_scale_markers,
    draw_polygon,
    make_legend_handle,
    set_log_ticks,
)
from lecture_lib.stats.distributions.special import Floats
from lecture_lib.widgets.layout import WIDTH

MAX_SAMPLE_SIZE, MAX_ESTIMATE = 20, 13
REPETITIONS = [
    round(step * 10**power) for power in (1, 2, 3) for step in (1, 1.5, 2, 3, 4, 5, 7)
] + [10_000]
# The running means are drawn evenly along the logarithmic axis, and at each value of the slider.
CHECKPOINTS = np.union1d(np.geomspace(10, REPETITIONS[-1], 120).round().astype(int), REPETITIONS)
MEAN_LINE: style.Style = {"color": "black", "linewidth": 2.2, "solid_capstyle": "butt"}
FILLS = [style.MODEL_FILL, style.RIVAL_FILL]
LINES = [style.MODEL_LINE, style.RIVAL_LINE | {"linestyle": (0, (1, 0.6))}]


@lru_cache(maxsize=MAX_SAMPLE_SIZE)
def simulate_sample_statistics(n: int, seed: int) -> tuple[Floats, Floats]:
    """Return x̄ and Σ (x − x̄)² for each of 10,000 samples of size `n` from N(0, 1).

    Welford's update extends the samples of size `n` − 1, so adjacent sizes share their draws.
    """
    x = np.random.default_rng([seed, n]).standard_normal(REPETITIONS[-1])
    if n == 1:
        return x, np.zeros_like(x)
    mean, sum_of_squares = simulate_sample_statistics(n - 1, seed)
    return mean + (x - mean) / n, sum_of_squares + (x - mean) ** 2 * (n - 1) / n


def _set_position(ax: Axes, left: int, width: int) -> None:
    """Set `left` and `width` in pixels: the default spacing leaves three panels too narrow."""
    box = ax.get_position()
    ax.set_position((left / WIDTH, box.y0, width / WIDTH, box.height))


def _configure_histogram_axes(ax: Axes) -> None:
    _set_position(ax, 40, 250)
    ax.set(xticks=[0, 4, 8, 12], yticks=[])


def _configure_mean_axes(ax: Axes) -> None:
    _set_position(ax, 366, 240)
    set_log_ticks(ax.xaxis, [10, 100, 1000, 10_000])
    ax.set_yticks([0, 0.5, 1, 1.5, 2])
    ax.axhline(1, **style.TRUTH_LINE)


def _configure_mse_axes(ax: Axes) -> None:
    _set_position(ax, 690, 100)
    ax.set(xticks=[0, 1], xticklabels=["n", "n − 1"], yticks=[0, 0.5, 1, 1.5])


def _draw_histograms(ax: Axes, estimates: Floats, bin_width: float, variance: float) -> None:
    """Draw the rows of `estimates` as back-to-back histograms, with means and overflow markers."""
    histograms = [np.bincount((row / bin_width).astype(int)) for row in estimates]
    max_count = max(counts.max() for counts in histograms)
    for row, counts, sign, fill, line in zip(
        estimates, histograms, (1, -1), FILLS, LINES, strict=True
    ):
        edges = np.arange(counts.size + 1).repeat(2) * bin_width
        draw_polygon(ax, edges, np.r_[0, sign * counts.repeat(2) / max_count, 0], fill)
        draw_off_scale_markers(
            ax, row.max(), 0.15 * sign, line | {"markersize": 9}, horizontal=True
        )
    draw_line(ax, [variance] * 2, [-1.1, 1.1], style.TRUTH_LINE)
    draw_line(ax, estimates.mean(axis=1).repeat(3), [0, 0.45, np.nan, 0, -0.45, np.nan], MEAN_LINE)


def _draw_running_means(ax: Axes, ratios: Floats, means: Floats, sds: Floats) -> None:
    """Draw each row's running mean, in a band of two Monte Carlo standard errors about `means`."""
    x, counts = np.log10(CHECKPOINTS), CHECKPOINTS[ratios.shape[1] >= CHECKPOINTS]
    for row, mean, sd, fill, line in zip(ratios, means, sds, FILLS, LINES, strict=True):
        margin, running_mean = 2 * sd / np.sqrt(CHECKPOINTS), row.cumsum()[counts - 1] / counts
        outline = np.append(mean + margin, mean - margin[::-1])
        draw_polygon(ax, np.append(x, x[::-1]), outline, fill | {"alpha": 0.6})
        draw_line(ax, x[: counts.size], running_mean, line | {"marker": "o", "markevery": [-1]})
        draw_off_scale_markers(ax, x[counts.size - 1], running_mean[-1], line)


def _draw_mean_squared_errors(ax: Axes, simulated: Floats, exact: Floats) -> None:
    """Draw `simulated` and `exact` as multiples of the unbiased estimator's exact value."""
    for index, height in enumerate(simulated / exact[1]):
        draw_bars(ax, [index], height, FILLS[index])
        draw_off_scale_markers(ax, index, height, LINES[index])
    draw_line(ax, [0, 1], exact / exact[1], style.TRUTH_DOTS)


def biased_variance(**initial_values: Any) -> Explorer:
    """Compare the variance estimators with divisors n and n − 1 on simulated normal samples.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `n` (the sample size, 2 to 20), `sd` (the true σ, 1 to
        2.5), `repetitions` (10 to 10,000) and `seed`.

    Returns
    -------
    Explorer
        The live figure, which a notebook displays.

    Raises
    ------
    TypeError
        If a keyword is not the name of a control.
    ValueError
        If a value is not one of its control's values.

    Examples
    --------
    >>> explorer = biased_variance(n=2, sd=1)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    In 2,000 samples of 2, divisor n averages ... (theory 0.500 ± 0.032) ...
    """

    @define_demo(
        initial_values,
        n=Slider("size n", 2, MAX_SAMPLE_SIZE, value=5),
        sd=Slider("true σ", 1, 2.5, step=0.05, value=2),
        repetitions=Slider.over("repetitions", {f"{r:,}": r for r in REPETITIONS}, 2000, play=True),
        seed=Seed(),
        panels=[
            Panel(
                (0, MAX_ESTIMATE),
                (-1.05, 1.05),
                "estimate of σ²",
                "frequency",
                setup=_configure_histogram_axes,
            ),
            Panel(
                (0.92, 4.08),
                (0, 2.05),
                "repetitions",
                "running mean / σ²",
                setup=_configure_mean_axes,
            ),
            Panel((-0.6, 1.6), (0, 1.5), "divisor", "relative MSE", setup=_configure_mse_axes),
        ],
        legend=[
            make_legend_handle("divisor n", style.MODEL_FILL),
            make_legend_handle("divisor n − 1", style.RIVAL_FILL),
            make_legend_handle("mean", MEAN_LINE),
            make_legend_handle("true σ²", style.TRUTH_LINE),
            make_legend_handle("MSE in theory", style.TRUTH_DOTS),
        ],
        figure_height=380,
        presets={
            "Too few to tell": {"n": 5, "repetitions": 10},
            "No doubt": {"n": 5, "repetitions": 10_000},
            "Pairs": {"n": 2, "repetitions": 10_000},
            "Fading": {"n": 20, "repetitions": 10_000},
        },
    )
    def draw_biased_variance(
        axes: list[Axes], n: int, sd: float, repetitions: int, seed: int
    ) -> str:
        divisors, variance = np.array([n, n - 1]), sd**2
        # `ratios` holds estimate / σ², and `means` and `sds` are its exact moments.
        ratios = simulate_sample_statistics(n, seed)[1][:repetitions] / divisors[:, None]
        means, sds = (n - 1) / divisors, np.sqrt(2 * (n - 1)) / divisors
        estimates, relative_mse = variance * ratios, ((ratios - 1) ** 2).mean(axis=1)
        _draw_histograms(axes[0], estimates, variance * sds[1] / 5, variance)
        _draw_running_means(axes[1], ratios, means, sds)
        _draw_mean_squared_errors(axes[2], relative_mse, (means - 1) ** 2 + sds**2)

        averages, mse = estimates.mean(axis=1), variance**2 * relative_mse
        margins = 2 * variance * sds / np.sqrt(repetitions)
        overflow = (estimates > MAX_ESTIMATE).sum(axis=1)
        note = f" Estimates beyond the axis (▸): {overflow[0]:,} and {overflow[1]:,}."
        return (
            f"In {repetitions:,} samples of {n}, divisor n averages {averages[0]:.3f} (theory "
            f"{variance * means[0]:.3f} ± {margins[0]:.3f}) and n − 1 averages {averages[1]:.3f} "
            f"(theory {variance:.3f} ± {margins[1]:.3f}); their mean squared errors are "
            f"{mse[0]:.3f} and {mse[1]:.3f}.{note if overflow.any() else ''}"
        )

    return draw_biased_variance
