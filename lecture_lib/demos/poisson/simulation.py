"""The sampling distribution of Pearson's statistic, simulated under a Poisson null hypothesis."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from lecture_lib import Choice, Explorer, Gamma, Panel, Seed, Slider, Toggle
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.poisson.fitting import TABLES, CountTable
from lecture_lib.formatting import format_p_value
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import (
    draw_bars,
    draw_line,
    draw_off_scale_markers,
    make_legend_handle,
)
from lecture_lib.stats.distributions.special import Floats

TABLE_COUNTS = [10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000]
MAX_COUNT = 24  # at the highest rate in TABLES, a larger count has probability under 1e-12
TIE_TOLERANCE = 1e-9  # a simulated copy of the real table reaches its X², whatever the rounding
OBSERVED_LINE: style.Style = {"color": "black", "linewidth": 1.5}
ARROWHEAD: style.Style = style.DATA_DOTS | {"markersize": 7}


@lru_cache(maxsize=32)
def simulate_tables(table: CountTable, refit: bool, seed: int) -> tuple[Floats, Floats, Floats]:
    """Return the observed counts, expected counts and X² of tables drawn from `table.best_fit`.

    With `refit`, each table's expected counts are at its own sample mean, as for the real one.
    """
    probabilities = table.best_fit.cell_probabilities(MAX_COUNT)
    counts = np.random.default_rng(seed).multinomial(table.size, probabilities, TABLE_COUNTS[-1])
    rates = np.where(refit, counts @ np.arange(MAX_COUNT + 1) / table.size, table.best_fit.rate)
    cdf = special.pdtr(np.arange(table.last), rates[:, None])
    observed = np.add.reduceat(counts, range(table.last + 1), axis=1)
    expected = table.size * np.diff(cdf, prepend=0, append=1)
    return observed, expected, ((observed - expected) ** 2 / expected).sum(axis=1)


def _set_up_table_axes(ax: Axes, data: CountTable) -> None:
    data.set_up_axes(ax)
    ax.set_ylabel(f"{data.unit} in the last table")


def _set_up_statistic_axes(ax: Axes, data: CountTable) -> None:
    x_max, y_max = (30, 0.22) if data.test.df > 4 else (18, 0.6)
    ax.set(xlim=(0, x_max), ylim=(0, y_max))
    ax.locator_params(nbins=6, steps=[1, 2, 5, 10])


def simulate_chi_square(**initial_values: Any) -> Explorer:
    """Show X² for tables simulated from a fitted Poisson, beside the χ² distribution.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `data` (a name in its menu), `table_count` (10 to 2,000),
        whether to `refit` λ to each simulated table, and `seed`.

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
    >>> simulate_chi_square(table_count=2000).frame().readout
    '... of 2,000 simulated tables ... on 8 degrees of freedom gives p = 0.116.'
    """

    @define_demo(
        initial_values,
        data=Choice("data", TABLES),
        table_count=Slider.over("tables", TABLE_COUNTS, 100, play=True),
        refit=Toggle("refit λ to each table", True),
        seed=Seed(),
        panels=[
            Panel(setup=_set_up_table_axes),
            Panel(
                None, None, "X² of each simulated table", "density", setup=_set_up_statistic_axes
            ),
        ],
        legend=[
            make_legend_handle("simulated", style.DATA_FILL),
            make_legend_handle("expected", style.MODEL_DOTS),
            make_legend_handle("real X²", OBSERVED_LINE),
            make_legend_handle("p-value", style.MODEL_FILL),
            make_legend_handle("χ² density", style.TRUTH_LINE),
        ],
        presets={
            "Ten tables": {"table_count": 10},
            "Many tables": {"table_count": 2000},
            "No refit": {"table_count": 2000, "refit": False},
            "Madison": {"table_count": 2000, "data": "Madison's “may”"},
        },
    )
    def draw_sampling_distribution(
        axes: list[Axes], data: CountTable, table_count: int, refit: bool, seed: int
    ) -> str:
        table_ax, statistic_ax = axes
        observed, expected, statistics = (
            a[:table_count] for a in simulate_tables(data, refit, seed)
        )
        draw_bars(table_ax, np.arange(data.last + 1), observed[-1], style.DATA_FILL)
        draw_line(table_ax, np.arange(data.last + 1), expected[-1], style.MODEL_DOTS)

        # A bin edge lies on the real statistic, so the area of the shaded bars is the p-value.
        real, x_max = data.test.statistic, statistic_ax.get_xlim()[1]
        first_tail_bin = max(1, round(30 * real / x_max))
        width = real / first_tail_bin
        bins, counts = np.unique((statistics + TIE_TOLERANCE) // width, return_counts=True)
        centres, heights = (bins + 0.5) * width, counts / (table_count * width)
        in_tail = bins >= first_tail_bin
        for mask, fill in ((~in_tail, style.DATA_FILL), (in_tail, style.MODEL_FILL)):
            draw_bars(statistic_ax, centres[mask], heights[mask], fill, width)
        draw_off_scale_markers(statistic_ax, centres, heights, ARROWHEAD)
        draw_off_scale_markers(statistic_ax, statistics.max(), 0, ARROWHEAD, horizontal=True)
        df, x = data.last - refit, x_max * np.linspace(0.001, 1, 80) ** 2
        draw_line(statistic_ax, x, Gamma(df / 2, 1 / 2).pdf(x), style.TRUTH_LINE)
        draw_line(statistic_ax, [real, real], [0, 1], OBSERVED_LINE)
        tail_count = counts[in_tail].sum()
        return (
            f"{tail_count:,} of {table_count:,} simulated tables ({tail_count / table_count:.1%}) "
            f"reach the real X² = {real:.2f}; {'' if refit else 'had λ been known in advance, '}"
            f"the χ² distribution on {df} degrees of freedom {'gives' if refit else 'would give'} "
            f"{format_p_value(float(special.chdtrc(df, real)))}."
        )

    return draw_sampling_distribution
