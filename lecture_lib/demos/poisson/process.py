"""The Poisson mass function, and the Poisson process as a limit of Bernoulli trials."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Binomial, Explorer, Panel, Poisson, Seed, Slider
from lecture_lib.demos.common import define_demo
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, make_legend_handle

SPREAD_LINE: style.Style = style.GUIDE_LINE | {"marker": "|", "markersize": 9}
BOUNDARY_LINE: style.Style = {"color": "#BBBBBB", "linewidth": 0.5}


def mass_function(**initial_values: Any) -> Explorer:
    """Show Poisson(λ), with its mean and its standard deviation.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `rate` (0.5 to 20).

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
    >>> mass_function(rate=4).frame().readout
    'Poisson(4) has mean 4.00 and variance 4.00, so its standard deviation is 2.00; ...'
    """
    k = np.arange(100)

    @define_demo(
        initial_values,
        rate=Slider("rate λ", 0.5, 20, step=0.25, value=5),
        xlim=(-1, 36),
        ylim=(0, 0.7),
        xlabel="count k",
        ylabel="Pr(X = k)",
        legend=[
            make_legend_handle("Poisson(λ)", style.MODEL_FILL),
            make_legend_handle("mean ± 1 sd", style.GUIDE_LINE),
        ],
        presets={"Rare": {"rate": 0.5}, "Frequent": {"rate": 20}},
    )
    def draw_poisson_mass_function(ax: Axes, rate: float) -> str:
        pmf = Poisson(rate).pmf(k)
        mean = k @ pmf
        sd = np.sqrt((k - mean) ** 2 @ pmf)
        draw_bars(ax, k[:36], pmf[:36], style.MODEL_FILL)
        draw_line(ax, [mean - sd, mean, mean + sd], [pmf.max() + 0.05] * 3, SPREAD_LINE)
        return (
            f"Poisson({rate:g}) has mean {mean:.2f} and variance {sd**2:.2f}, so its standard "
            f"deviation is {sd:.2f}; the chance of no event is {pmf[0]:.3g}."
        )

    return draw_poisson_mass_function


def pieces_of_time(**initial_values: Any) -> Explorer:
    """Show events in an interval cut into n pieces, and Binomial(n, λ/n) beside Poisson(λ).

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `rate` (0.5 to 6), the number of pieces `n` (8 to 100) and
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
    >>> pieces_of_time(n=100).frame().readout
    'With 100 pieces, ... differs from Poisson(4) by at most 0.0040 at any count.'
    """
    row_count, k = 5, np.arange(15)

    def set_up_time_lines(ax: Axes) -> None:
        ax.set_yticks(range(1, row_count + 1))
        ax.set_xticks([0, 0.5, 1], ["start", "middle", "end"])

    @define_demo(
        initial_values,
        rate=Slider("rate λ", 0.5, 6, step=0.25, value=4),
        n=Slider.over("pieces n", [8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100], 8, play=True),
        seed=Seed(),
        panels=[
            Panel(
                (0, 1),
                (row_count + 0.5, 0.5),
                "time",
                "simulated interval",
                setup=set_up_time_lines,
            ),
            Panel(
                (-0.7, 14.7),
                (0, 0.65),
                "count k",
                "probability",
                setup=lambda ax: ax.set_xticks(k[::2]),
            ),
        ],
        legend=[
            make_legend_handle("event", style.DATA_DOTS),
            make_legend_handle("shared piece", style.DATA_FILL),
            make_legend_handle("Binomial(n, λ/n)", style.MODEL_FILL),
            make_legend_handle("Poisson(λ)", style.TRUTH_DOTS),
        ],
        presets={"Coarse": {"n": 8}, "Fine": {"n": 100}, "Rare events": {"rate": 0.5, "n": 8}},
    )
    def draw_poisson_process(axes: list[Axes], rate: float, n: int, seed: int) -> str:
        time_ax, pmf_ax = axes
        # Thinning one set of events keeps them in position as the rate changes.
        rng, shape = np.random.default_rng(seed), (row_count, 40)
        times, thresholds = rng.random(shape), rng.exponential(size=shape).cumsum(1)
        rows, times = np.nonzero(thresholds < rate)[0], times[thresholds < rate]
        pieces, counts = np.unique(rows * n + (times * n).astype(int), return_counts=True)
        shared_rows, shared_columns = np.divmod(pieces[counts > 1], n)
        centres = (shared_columns + 0.5) / n
        draw_bars(time_ax, centres, 0.8, style.DATA_FILL, width=1 / n, bottom=shared_rows + 0.6)
        boundaries = np.repeat(np.arange(1, n + 1) / n, 3)
        draw_line(time_ax, boundaries, np.tile([0, row_count + 1, np.nan], n), BOUNDARY_LINE)
        draw_line(time_ax, times, rows + 1, style.DATA_DOTS)

        binomial, poisson = Binomial(n, rate / n).pmf(k), Poisson(rate).pmf(k)
        draw_bars(pmf_ax, k, binomial, style.MODEL_FILL)
        draw_line(pmf_ax, k, poisson, style.TRUTH_DOTS)
        return (
            f"With {n} pieces, {-np.expm1(-rate / n):.1%} of events share a piece in the long run "
            f"(here {counts[counts > 1].sum()} of {times.size}), and Binomial({n}, {rate:g}/{n}) "
            f"differs from Poisson({rate:g}) by at most {np.abs(binomial - poisson).max():.4f} "
            "at any count."
        )

    return draw_poisson_process
