"""Tables of counts beside the counts that a Poisson expects."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import (
    Choice,
    Explorer,
    Panel,
    Poisson,
    Seed,
    Slider,
    Toggle,
    chi_square,
    load_table,
    pool,
)
from lecture_lib.demos.common import define_demo
from lecture_lib.formatting import format_p_value
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, draw_points, make_legend_handle
from lecture_lib.stats.distributions.special import Floats


def _label_cells(ax: Axes, last: int) -> None:
    ax.set_xticks(range(last + 1), [*map(str, range(last)), f"{last}+"])
    ax.set_xlim(-0.6, last + 0.6)


class CountTable:
    """A bundled table pooled from `last` on, with the rate fitted to the unpooled counts."""

    def __init__(self, name: str, last: int, x_label: str, unit: str) -> None:
        k, counts = load_table(name).to_numpy().T
        self.last, self.x_label, self.unit, self.size = last, x_label, unit, int(counts.sum())
        self.observed, self.best_fit = pool(counts, last=last), Poisson.fit(k, counts)
        self.test = chi_square(self.observed, self.compute_expected_counts(self.best_fit), fitted=1)

    def compute_expected_counts(self, model: Poisson) -> Floats:
        """Return the count that `model` expects in each cell."""
        return self.size * model.cell_probabilities(self.last)

    def set_up_axes(self, ax: Axes) -> None:
        """Set the ticks, limits and labels of `ax` for a bar chart of this table."""
        _label_cells(ax, self.last)
        ax.set(xlabel=self.x_label, ylabel=self.unit, ylim=(0, 1.35 * self.observed.max()))


TABLES = {
    "Rutherford's particles": CountTable("rutherford_geiger", 9, "particles in 7.5 s", "intervals"),
    "Flying bombs": CountTable("flying_bombs", 4, "hits on a square", "squares"),
    "Horse kicks": CountTable("horse_kicks", 3, "deaths in a corps in a year", "corps-years"),
    "Madison's “may”": CountTable("federalist_may", 3, "uses of “may” in a block", "blocks"),
}


def observed_and_expected(**initial_values: Any) -> Explorer:
    """Show four published tables beside the counts that Poisson(λ) expects.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `data` (a name in its menu), `rate` (0.2 to 6) and
        `show_best`.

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
    >>> observed_and_expected(data="Horse kicks", rate=0.61).frame().readout
    'At λ = 0.61 the mismatch is X² = 0.3, over 200 corps-years in 4 cells.'
    """

    def draw_observed(ax: Axes, data: CountTable) -> None:
        draw_bars(ax, np.arange(data.last + 1), data.observed, style.DATA_FILL)
        data.set_up_axes(ax)

    @define_demo(
        initial_values,
        data=Choice("data", TABLES),
        rate=Slider("rate λ", 0.2, 6, step=0.01, value=2.5),
        show_best=Toggle("show the best fit"),
        panels=[Panel(setup=draw_observed)],
        legend=[
            make_legend_handle("observed", style.DATA_FILL),
            make_legend_handle("expected at your λ", style.MODEL_DOTS),
            make_legend_handle("expected at the best λ", style.TRUTH_DOTS),
        ],
        presets={
            label: {"data": name, "rate": round(table.best_fit.rate, 2), "show_best": True}
            for label, (name, table) in zip(
                ["Rutherford", "Bombs", "Kicks", "Madison"], TABLES.items(), strict=True
            )
        },
    )
    def draw_poisson_fit(ax: Axes, data: CountTable, rate: float, show_best: bool) -> str:
        k, expected = np.arange(data.last + 1), data.compute_expected_counts(Poisson(rate))
        draw_points(ax, k, expected, style.MODEL_DOTS)
        statistic = chi_square(data.observed, expected).statistic
        readout = f"At λ = {rate:g} the mismatch is X² = {statistic:,.1f}"
        if not show_best:
            return f"{readout}, over {data.size:,} {data.unit} in {k.size} cells."
        draw_line(ax, k, data.compute_expected_counts(data.best_fit), style.TRUTH_DOTS)
        return (
            f"{readout}; at the mean, λ = {data.best_fit.rate:.3f}, it is "
            f"{data.test.statistic:.1f} on {data.test.df} degrees of freedom "
            f"({format_p_value(data.test.p_value)})."
        )

    return draw_poisson_fit


def random_hits(**initial_values: Any) -> Explorer:
    """Show uniformly random hits on Clarke's 24 × 24 grid, which look clustered.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: the number of `hits` (100 to 1,500) and `seed`.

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
    >>> random_hits(hits=1500).frame().readout
    '1,500 simulated hits, aimed at nothing, leave ... untouched (Poisson expects 43) ...'
    """
    side, last, max_hits = 24, 6, 1500
    k = np.arange(last + 1)

    def draw_grid(ax: Axes) -> None:
        ax.set(aspect="equal", xticks=[0, 12, 24], yticks=[0, 12, 24])
        for draw_lines in (ax.hlines, ax.vlines):
            draw_lines(range(side + 1), 0, side, color="#CCCCCC", linewidth=0.5, clip_on=False)

    @define_demo(
        initial_values,
        hits=Slider("hits", 100, max_hits, step=50, value=537),
        seed=Seed(),
        panels=[
            Panel((0, side), (0, side), "squares east", "squares north", setup=draw_grid),
            Panel(
                ylim=(0, 520),
                xlabel="hits on a square",
                ylabel="squares",
                setup=lambda ax: _label_cells(ax, last),
            ),
        ],
        legend=[
            make_legend_handle("simulated", style.DATA_FILL),
            make_legend_handle("Poisson expects", style.MODEL_DOTS),
        ],
        figure_height=380,
    )
    def draw_random_hits(axes: list[Axes], hits: int, seed: int) -> str:
        map_ax, count_ax = axes
        east, north = np.random.default_rng(seed).uniform(0, side, (hits, 2)).T
        draw_line(map_ax, east, north, style.DATA_DOTS | {"markersize": 1.8})
        per_square = np.bincount(east.astype(int) * side + north.astype(int), minlength=side**2)
        observed = np.bincount(np.minimum(per_square, last), minlength=last + 1)
        expected = side**2 * Poisson(hits / side**2).cell_probabilities(last)
        draw_bars(count_ax, k, observed, style.DATA_FILL)
        draw_line(count_ax, k, expected, style.MODEL_DOTS)
        return (
            f"{hits:,} simulated hits, aimed at nothing, leave {observed[0]} of {side**2} squares "
            f"untouched (Poisson expects {expected[0]:.0f}) and strike one square "
            f"{per_square.max()} times."
        )

    return draw_random_hits
