"""Estimating the probability of heads: the likelihood, goodness of fit, and smoothing."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lecture_lib import (
    Beta,
    Binomial,
    Choice,
    Explorer,
    Panel,
    Slider,
    Toggle,
    chi_square,
    load_table,
    pool,
)
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.readouts import format_count, format_probability
from lecture_lib.formatting import format_p_value
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, draw_points, make_legend_handle

BAND_FILL: style.Style = {"facecolor": "#EEEEEE"}


def likelihood(**initial_values: Any) -> Explorer:
    """Explore the binomial likelihood and log-likelihood, each relative to its maximum.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `n` (tosses, 1 to 1,000), `share` (the proportion of
        heads, rounded to a whole count) and `p` (the candidate probability of heads).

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
    >>> explorer = likelihood(n=10)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    The probability of 6 heads in 10 tosses is 0.238 at p = 0.55; ...
    """
    y_min = -30
    grid = np.sin(np.linspace(0, np.pi / 2, 401)) ** 2  # Denser at the ends, where peaks narrow.
    toss_counts = [1, 2, 3, 5, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000]

    @define_demo(
        initial_values,
        n=Slider.over("tosses n", toss_counts, 1000, play=True),
        share=Slider("proportion k/n", 0, 1, step=0.01, value=0.6),
        p=Slider("Pr(heads) p", 0, 1, step=0.005, value=0.55),
        panels=[
            Panel((-0.02, 1.02), (0, 1.05), "p", "likelihood / its peak"),
            Panel((-0.02, 1.02), (y_min, 1.5), "p", "log-likelihood − its peak"),
        ],
        legend=[
            make_legend_handle("every p", style.DATA_LINE),
            make_legend_handle("your p", style.MODEL_DOTS),
            make_legend_handle("the MLE", style.TRUTH_DOTS),
        ],
        presets={"Sushi": {"p": 0.6}, "Ten people": {"n": 10}, "All heads": {"n": 10, "share": 1}},
    )
    def draw_likelihood(axes: list[Axes], n: int, share: float, p: float) -> str:
        k = round(n * share)
        # As a function of p, the likelihood is this density divided by n + 1.
        logs = Beta(k + 1, n - k + 1).log_pdf(np.append(grid, [p, k / n])) - math.log(n + 1)
        log_ratios = np.maximum(logs - logs[-1], 10 * y_min)
        for ax, y in zip(axes, (np.exp(log_ratios), log_ratios), strict=True):
            draw_line(ax, grid, y[:-2], style.DATA_LINE)
            draw_line(ax, k / n, y[-1], style.TRUTH_DOTS | {"clip_on": False})
            draw_points(ax, p, y[-2], style.MODEL_DOTS)
        return (
            f"The probability of {format_count(k, 'head')} in {format_count(n, 'toss', 'tosses')} "
            f"is {format_probability(logs[-2])} at p = {p:g}; it is greatest, "
            f"{format_probability(logs[-1])}, at p = {k}/{n} = {k / n:.3g}."
        )

    return draw_likelihood


@dataclass(frozen=True)
class BinomialTable:
    """The frequencies of 0 to 12 heads in 12 trials. The tails beyond `pooled_ends` are pooled."""

    observed: NDArray[np.int64]
    fair_p: float
    pooled_ends: tuple[int, int]
    xlabel: str
    unit: str


def observed_and_expected(**initial_values: Any) -> Explorer:
    """Test Weldon's dice and Saxony's families against a fair binomial and the fitted one.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `data` ("Weldon's dice" or "Saxony's families") and
        `fitted` (whether p is estimated from the data).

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
    >>> explorer = observed_and_expected(fitted=True)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    With the fitted p = 0.3377, the 26,306 throws give X² = 8.2 on 9 degrees ...
    """
    k = np.arange(13)
    dice, families = "Weldon's dice", "Saxony's families"
    fives, boys = (load_table(name).to_numpy()[:, 1] for name in ("weldon_dice", "saxony_families"))
    tables = {
        dice: BinomialTable(fives, 1 / 3, (0, 10), "fives and sixes in 12 dice", "throws"),
        families: BinomialTable(boys, 1 / 2, (1, 11), "boys in 12 children", "families"),
    }

    def draw_observed(ax: Axes, data: BinomialTable) -> None:
        draw_bars(ax, k, data.observed, style.DATA_FILL)
        ax.set(xlabel=data.xlabel, ylabel=data.unit, xticks=k[::2])
        ax.set_ylim(0, 1.12 * data.observed.max())

    def draw_residual_axes(ax: Axes, data: BinomialTable) -> None:
        first, last = data.pooled_ends
        ticks = range(first, last + 1, 2)
        ax.set_xticks(ticks, [f"≤{first}" if first else "0", *map(str, ticks[1:-1]), f"{last}+"])
        ax.set(xlabel=data.xlabel, xlim=(first - 0.7, last + 0.7), yticks=range(-4, 9, 2))
        ax.axhspan(-2, 2, **BAND_FILL)
        ax.axhline(0, **style.GUIDE_LINE)

    @define_demo(
        initial_values,
        data=Choice("data", tables),
        fitted=Toggle("fit p to the data"),
        panels=[
            Panel((-0.7, 12.7), setup=draw_observed),
            Panel(ylim=(-5, 9), ylabel="Pearson residual", setup=draw_residual_axes),
        ],
        legend=[
            make_legend_handle("observed", style.DATA_FILL),
            make_legend_handle("expected", style.MODEL_DOTS),
            make_legend_handle("usual range of chance", BAND_FILL),
        ],
        presets={
            "Fair dice": {"data": dice},
            "Fitted dice": {"data": dice, "fitted": True},
            "Fitted families": {"data": families, "fitted": True},
        },
    )
    def draw_observed_and_expected(axes: list[Axes], data: BinomialTable, fitted: bool) -> str:
        model = Binomial.fit(k, 12, data.observed) if fitted else Binomial(12, data.fair_p)
        frequencies, (first, last) = data.observed.sum() * model.pmf(k), data.pooled_ends
        draw_line(axes[0], k, frequencies, style.MODEL_DOTS)
        observed, expected = pool(data.observed, first, last), pool(frequencies, first, last)
        residuals = (observed - expected) / np.sqrt(expected)
        draw_bars(axes[1], k[first : last + 1], residuals, style.DATA_FILL)
        test = chi_square(observed, expected, fitted=int(fitted))
        return (
            f"With the {'fitted' if fitted else 'fair'} p = {model.p:.4f}, the "
            f"{data.observed.sum():,} {data.unit} give X² = {test.statistic:.1f} on {test.df} "
            f"degrees of freedom ({format_p_value(test.p_value).replace('p', 'p-value')})."
        )

    return draw_observed_and_expected


def two_coins(**initial_values: Any) -> Explorer:
    """Fit two coins to ten tosses each, and compare their likelihoods for twenty more.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `first` and `second` (each coin's heads in ten tosses),
        `smoothing` (the pseudo-count, 0 to 5) and `new` (heads in the twenty new tosses).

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
    >>> explorer = two_coins(smoothing=1)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    The probability of 19 heads in 20 is 0.319 for coin 1 ... picks coin 1.
    """
    k, zero_y = np.arange(21), -37  # Probability 0 has no logarithm, and is drawn at zero_y.
    styles = style.MODEL_DOTS, style.MODEL_DOTS | {"color": style.PURPLE, "marker": "x", "mew": 1.8}

    def draw_log_axis(ax: Axes) -> None:
        ax.set_xticks(k[::2])
        ax.set_yticks([0, -10, -20, -30, zero_y], ["1", "1e-10", "1e-20", "1e-30", "0"])
        ax.axhspan(zero_y - 3, zero_y + 3, **BAND_FILL)

    @define_demo(
        initial_values,
        first=Slider("coin 1 heads", 0, 10, value=10),
        second=Slider("coin 2 heads", 0, 10, value=1),
        smoothing=Slider("pseudo-count s", 0, 5, step=0.25, value=0),
        new=Slider("new heads", 0, 20, value=19),
        panels=[
            Panel(
                (-0.7, 20.7),
                (zero_y - 3, 2),
                "heads in 20 new tosses",
                "probability (log scale)",
                setup=draw_log_axis,
            )
        ],
        legend=[
            make_legend_handle("coin 1", styles[0]),
            make_legend_handle("coin 2", styles[1]),
            make_legend_handle("observed", style.DATA_LINE),
        ],
        presets={"No smoothing": {"smoothing": 0}, "Laplace": {"smoothing": 1}},
    )
    def draw_two_coins(ax: Axes, first: int, second: int, smoothing: float, new: int) -> str:
        estimates = [Binomial.fit(heads, 10, smoothing=smoothing).p for heads in (first, second)]
        log_pmfs = np.array([Binomial(20, p).log_pmf(k) for p in estimates])
        draw_line(ax, [new, new], [zero_y - 3, 2], style.DATA_LINE)
        for log_pmf, dots in zip(log_pmfs, styles, strict=True):
            draw_line(ax, k, np.maximum(log_pmf / math.log(10), zero_y), dots)
        logs = log_pmfs[:, new]
        conclusion = (
            "nothing tells them apart"
            if math.isclose(logs[0], logs[1], abs_tol=1e-9)
            else f"the likelihood picks coin {logs.argmax() + 1}"
        )
        return (
            f"The probability of {format_count(new, 'head')} in 20 is "
            f"{format_probability(logs[0])} for coin 1 (estimated p = {estimates[0]:.3g}) and "
            f"{format_probability(logs[1])} for coin 2 ({estimates[1]:.3g}), so {conclusion}."
        )

    return draw_two_coins
