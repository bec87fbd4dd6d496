"""The likelihood of a Poisson's rate: its curve, its curvature and its standard error."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.special import kl_div

from lecture_lib import Explorer, Panel, Poisson, Seed, Slider, load_table
from lecture_lib.demos.common import define_demo
from lecture_lib.formatting import format_minus_signs
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, draw_points, make_legend_handle
from lecture_lib.plotting.style import Style
from lecture_lib.stats.distributions.special import Floats

CURRENT_DOT: Style = style.MODEL_DOTS | {"markersize": 9, "markeredgecolor": "white"}
SMALL_DOTS: Style = style.MODEL_DOTS | {"markersize": 4, "clip_on": False}
PEAK_AND_INTERVAL: Style = style.TRUTH_DOTS | {"linestyle": "-", "markevery": [0]}
COVERING_LINE: Style = style.DATA_LINE | {"linewidth": 1.2, "solid_capstyle": "butt"}
MISSING_LINE: Style = style.MODEL_LINE | {"linewidth": 3, "solid_capstyle": "butt"}


def three_counts(**initial_values: Any) -> Explorer:
    """Show the probabilities of the counts 2, 3 and 7, their product and its logarithm.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `rate` (1.5 to 8).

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
    >>> three_counts(rate=4).frame().readout
    'At λ = 4 the counts 2, 3 and 7 have likelihood 0.147 × 0.195 × 0.0595 = 0.001704, ...'
    """
    observations, k = np.array([2, 3, 7]), np.arange(13)
    rates = np.linspace(1.5, 8, 80)
    log_likelihoods = np.array([Poisson(rate).log_pmf(observations).sum() for rate in rates])

    def make_curve_panel(label: str, heights: Floats, ticks: list[float]) -> Panel:
        def draw_curve(ax: Axes) -> None:
            draw_line(ax, rates, heights, style.DATA_LINE)
            ax.set(xticks=[2, 4, 6, 8], yticks=ticks)

        return Panel((1, 8.5), (ticks[0], ticks[-1]), "rate λ", label, setup=draw_curve)

    @define_demo(
        initial_values,
        rate=Slider("rate λ", 1.5, 8, step=0.05, value=2),
        panels=[
            Panel(
                (-0.7, 12.7),
                (0, 0.35),
                "count k",
                "Pr(X = k)",
                setup=lambda ax: ax.set_xticks(k[::4]),
            ),
            make_curve_panel(
                "likelihood × 1,000", 1000 * np.exp(log_likelihoods), [0, 0.5, 1, 1.5, 2]
            ),
            make_curve_panel("log-likelihood", log_likelihoods, [-12, -10, -8, -6]),
        ],
        legend=[
            make_legend_handle("the counts seen: 2, 3, 7", style.DATA_FILL),
            make_legend_handle("your λ", style.MODEL_DOTS),
        ],
        presets={"Too low": {"rate": 2}, "Peak": {"rate": 4}, "Too high": {"rate": 7}},
    )
    def draw_three_counts(axes: list[Axes], rate: float) -> str:
        pmf_ax, likelihood_ax, log_ax = axes
        pmf = Poisson(rate).pmf(k)
        likelihood = pmf[observations].prod()
        draw_bars(pmf_ax, observations, pmf[observations], style.DATA_FILL)
        draw_line(pmf_ax, k, pmf, SMALL_DOTS)
        draw_points(likelihood_ax, rate, 1000 * likelihood, CURRENT_DOT)
        draw_points(log_ax, rate, np.log(likelihood), CURRENT_DOT)
        factors = " × ".join(f"{p:#.3g}" for p in pmf[observations])
        return format_minus_signs(
            f"At λ = {rate:g} the counts 2, 3 and 7 have likelihood {factors} = {likelihood:.6f}, "
            f"and its logarithm is {np.log(likelihood):.2f}."
        )

    return draw_three_counts


def sharpening_curve(**initial_values: Any) -> Explorer:
    """Show Poisson(λ) over n of Rutherford's intervals, beside the log-likelihood curve.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `rate` (2 to 6) and the number of intervals `n` (10 to
        2,608).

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
    >>> sharpening_curve(n=2608).frame().readout
    'For 2,608 intervals the log-likelihood peaks at λ = 3.872, with standard error 0.039; ...'
    """
    particles, intervals = load_table("rutherford_geiger").to_numpy().T
    # The table does not keep the order in time, so the intervals are drawn at random.
    counts = np.random.default_rng(1910).permutation(np.repeat(particles, intervals))
    sizes = [10, 15, 20, 30, 40, 60, 100, 160, 250, 400, 640, 1000, 1600, counts.size]
    max_drop = 13

    @define_demo(
        initial_values,
        rate=Slider("rate λ", 2, 6, step=0.01, value=3),
        n=Slider.over("intervals n", sizes, 10, play=True),
        panels=[
            Panel(
                (-0.7, 14.7),
                (0, 0.42),
                "particles in 7.5 s",
                "proportion of intervals",
                setup=lambda ax: ax.set_xticks(particles[::2]),
            ),
            Panel((1.9, 6.1), (-max_drop, 1), "rate λ", "log-likelihood − maximum"),
        ],
        legend=[
            make_legend_handle("data", style.DATA_FILL),
            make_legend_handle("your λ", style.MODEL_DOTS),
            make_legend_handle("MLE ± 2 standard errors", style.TRUTH_DOTS | {"linestyle": "-"}),
        ],
        presets={
            "Ten": {"n": 10, "rate": 3},
            "Forty": {"n": 40, "rate": 3},
            "All: the mean": {"n": counts.size, "rate": 3.87},
            "All: the variance": {"n": counts.size, "rate": 3.69},
        },
    )
    def draw_poisson_log_likelihood(axes: list[Axes], rate: float, n: int) -> str:
        data_ax, curve_ax = axes
        mle = counts[:n].mean()
        standard_error = Poisson(mle).standard_errors(n)["rate"]
        proportions = np.bincount(counts[:n], minlength=particles.size) / n
        draw_bars(data_ax, particles, proportions, style.DATA_FILL)
        draw_line(data_ax, particles, Poisson(rate).pmf(particles), style.MODEL_DOTS)

        # ℓ(λ̂) − ℓ(λ) = n (λ̂ ln(λ̂/λ) − λ̂ + λ), and kl_div is the expression in parentheses.
        rates = mle * np.exp(8 * standard_error / mle * np.linspace(-1, 1, 81))
        draw_line(curve_ax, rates, -n * kl_div(mle, rates), style.DATA_LINE)
        peak_and_ends = mle + standard_error * np.array([0, np.nan, -2, 2])
        draw_line(curve_ax, peak_and_ends, [0, np.nan, -2, -2], PEAK_AND_INTERVAL)
        drop = n * kl_div(mle, rate)
        draw_points(curve_ax, rate, -drop, CURRENT_DOT)
        return (
            f"For {n:,} intervals the log-likelihood peaks at λ = {mle:.3f}, with standard error "
            f"{standard_error:.3f}; at your λ = {rate:g} it is {drop:,.2f} below the peak"
            f"{', off the chart' if drop > max_drop else ''}."
        )

    return draw_poisson_log_likelihood


def coverage(**initial_values: Any) -> Explorer:
    """Show whether λ̂ ± 2 standard errors covers the true λ, in 100 simulated experiments.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: the number of counts `n` in each experiment (10 to 250) and
        `seed`.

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
    >>> coverage(n=40).frame().readout
    'With 40 simulated counts per experiment, ... of 100 intervals cover the true λ = 3.87; ...'
    """
    true_rate, experiment_count = 3.87, 100
    sizes = [10, 15, 20, 30, 40, 60, 100, 160, 250]

    @define_demo(
        initial_values,
        n=Slider.over("counts n", sizes, 10, play=True),
        seed=Seed(),
        panels=[
            Panel(
                (0, experiment_count + 1),
                (0, 9),
                "simulated experiment",
                "estimate ± 2 standard errors",
                setup=lambda ax: ax.axhline(true_rate, **style.TRUTH_LINE),
            )
        ],
        legend=[
            make_legend_handle("true λ", style.TRUTH_LINE),
            make_legend_handle("covers it", COVERING_LINE),
            make_legend_handle("misses it", MISSING_LINE),
        ],
        presets={"Few": {"n": 10}, "More": {"n": 40}, "Many": {"n": 250}},
    )
    def draw_confidence_intervals(ax: Axes, n: int, seed: int) -> str:
        # A sum of Poisson counts is Poisson, so one draw gives the total that a larger n adds.
        increments = np.random.default_rng(seed).poisson(
            true_rate * np.diff(sizes, prepend=0), (experiment_count, len(sizes))
        )
        estimates = increments.cumsum(1)[:, sizes.index(n)] / n
        margins = 2 * np.sqrt(estimates / n)
        covers = np.abs(estimates - true_rate) <= margins
        ends = estimates[:, None] + margins[:, None] * [-1, 1, np.nan]
        for mask, line_style in ((covers, COVERING_LINE), (~covers, MISSING_LINE)):
            draw_line(ax, np.repeat(np.flatnonzero(mask) + 1, 3), ends[mask].ravel(), line_style)
        return (
            f"With {n} simulated counts per experiment, {covers.sum()} of {experiment_count} "
            f"intervals cover the true λ = {true_rate}; on average they reach "
            f"{margins.mean():.2f} to each side."
        )

    return draw_confidence_intervals
