"""The normal and Poisson approximations to the distribution of a number of heads."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Binomial, Explorer, Normal, Panel, Poisson, Slider, Toggle, heads_pmf
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.readouts import format_count
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, make_legend_handle, set_log_ticks
from lecture_lib.stats.distributions.special import Floats

COIN_COUNTS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200]
EXCLUDED_FILL: style.Style = {"facecolor": "#E2E2E2", "edgecolor": "none"}


def normal_approximation(**initial_values: Any) -> Explorer:
    """Compare Binomial(n, p) with the normal of the same mean and variance.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `n` (tosses, 1 to 1,000), `p` (the probability of heads)
        and `corrected` (whether to apply the continuity correction).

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
    >>> explorer = normal_approximation(corrected=True)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    Binomial(50, 0.5) ... = 0.5561, and the area under N(25, 12.5) up to 25.5 is 0.5562; ...
    """
    z_max = 4.5
    z = np.linspace(-z_max, z_max, 121)
    density = Normal(0, 1).pdf(z)

    @define_demo(
        initial_values,
        n=Slider.over("tosses n", [*COIN_COUNTS, 300, 500, 700, 1000], 50, play=True),
        p=Slider("Pr(heads) p", 0.01, 0.99, step=0.01, value=0.5),
        corrected=Toggle("continuity correction"),
        xlim=(-z_max, z_max),
        ylim=(0, 0.5),
        xlabel="heads, in standard deviations from the mean",
        ylabel="probability per sd",
        legend=[
            make_legend_handle("bars counted", style.MODEL_FILL),
            make_legend_handle("other bars", EXCLUDED_FILL),
            make_legend_handle("normal", style.TRUTH_LINE),
            make_legend_handle("its area ends here", style.GUIDE_LINE),
        ],
        presets={
            "Fair": {"p": 0.5},
            "Corrected": {"corrected": True},
            "Rare heads": {"p": 0.02, "corrected": True},
        },
    )
    def draw_normal_approximation(ax: Axes, n: int, p: float, corrected: bool) -> str:
        binomial, k = Binomial(n, p), np.arange(n + 1)
        normal, pmf = Normal(binomial.mean, binomial.variance), binomial.pmf(k)
        cutoff, shift = math.floor(round(binomial.mean, 6)), 0.5 * corrected
        centres, width = (k - normal.mean) / normal.sd, 1 / normal.sd
        for mask, fill in (k <= cutoff, style.MODEL_FILL), (k > cutoff, EXCLUDED_FILL):
            visible = mask & (np.abs(centres) < z_max + width)
            outlined = fill | {"edgecolor": "white", "linewidth": 0.5}
            draw_bars(ax, centres[visible], pmf[visible] / width, outlined, width=width)
        draw_line(ax, z, density, style.TRUTH_LINE)
        draw_line(ax, [centres[cutoff] + shift * width] * 2, [0, 0.5], style.GUIDE_LINE)
        exact, area = pmf.cumsum(), normal.cdf(k + shift)
        return (
            f"Binomial({n}, {p:g}) has Pr(X ≤ {cutoff}) = {exact[cutoff]:.4f}, and the area under "
            f"N({normal.mean:g}, {normal.variance:g}) up to {cutoff + shift:g} is "
            f"{area[cutoff]:.4f}; the largest such error at any count is "
            f"{np.abs(exact - area).max():.2g}."
        )

    return draw_normal_approximation


def compute_coin_probabilities(n: int, rate: float, inequality: float) -> Floats:
    """Return `n` probabilities that sum to `rate` ≤ `n`, ∝ i^(−`inequality`) but capped at 1.

    >>> compute_coin_probabilities(3, 2, inequality=1).round(3).tolist()
    [1.0, 0.6, 0.4]
    """
    index = np.arange(n)
    weights = (index + 1.0) ** -inequality
    tail_sums = weights[::-1].cumsum()[::-1]
    # The coins before `uncapped` have probability 1, and the others divide the remaining rate.
    uncapped = np.argmax((rate - index) * weights <= tail_sums)
    return np.asarray(np.minimum(weights * (rate - uncapped) / tail_sums[uncapped], 1))


@lru_cache(maxsize=1)
def _compute_le_cam_curves(rate: float, inequality: float) -> Floats:
    """Return the rows (coin count, L¹ distance, bound), for each of `COIN_COUNTS` ≥ `rate`."""
    poisson = Poisson(rate).pmf(np.arange(COIN_COUNTS[-1] + 1))
    coins = [compute_coin_probabilities(n, rate, inequality) for n in COIN_COUNTS if n >= rate]
    # Both mass functions sum to 1, so their L¹ distance is twice the sum of the positive parts.
    excesses = [np.maximum(heads_pmf(p) - poisson[: p.size + 1], 0).sum() for p in coins]
    return np.array([(p.size, 2 * e, 2 * p @ p) for p, e in zip(coins, excesses, strict=True)]).T


def le_cam_bound(**initial_values: Any) -> Explorer:
    """Compare the number of heads among unequal coins with the Poisson of the same mean.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `n` (coins, 1 to 200), `rate` (the expected number of
        heads, 0.1 to 5) and `inequality` (0 for equal coins, up to 2).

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
    >>> explorer = le_cam_bound(n=1, rate=0.1)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    With 1 coin ... the distance from Poisson(0.1) is 0.0190, which is 95% of the bound 0.0200.
    """
    k = np.arange(13)

    def set_distance_ticks(ax: Axes) -> None:
        set_log_ticks(ax.xaxis, [1, 10, 100])
        set_log_ticks(ax.yaxis, [0.0001, 0.001, 0.01, 0.1, 1, 10])

    @define_demo(
        initial_values,
        n=Slider.over("coins n", COIN_COUNTS, 4, play=True),
        rate=Slider("rate λ", 0.1, 5, step=0.1, value=2),
        inequality=Slider("inequality a", 0, 2, step=0.1, value=0),
        panels=[
            Panel(
                (-0.7, 12.7),
                (0, 1.03),
                "heads k",
                "probability",
                setup=lambda ax: ax.set_xticks(k[::2]),
            ),
            Panel((-0.1, 2.4), (-4.3, 1.2), "coins n", "distance", setup=set_distance_ticks),
        ],
        legend=[
            make_legend_handle("exact distribution", style.MODEL_FILL),
            make_legend_handle("Poisson(λ)", style.TRUTH_DOTS),
            make_legend_handle("distance", style.MODEL_LINE),
            make_legend_handle("Le Cam's bound", style.RIVAL_LINE),
        ],
        presets={
            "One coin: the bound is nearly tight": {"n": 1, "rate": 0.1},
            "Many coins": {"n": 200},
            "One dominates": {"n": 200, "rate": 1, "inequality": 2},
        },
    )
    def draw_le_cam_bound(axes: list[Axes], n: int, rate: float, inequality: float) -> str:
        coin_counts, distances, bounds = _compute_le_cam_curves(rate, inequality)
        index = coin_counts.searchsorted(n)
        p = compute_coin_probabilities(int(coin_counts[index]), rate, inequality)
        draw_bars(axes[0], k[: p.size + 1], heads_pmf(p)[: k.size], style.MODEL_FILL)
        draw_line(axes[0], k, Poisson(rate).pmf(k), style.TRUTH_DOTS)
        for y, line in (distances, style.MODEL_LINE), (bounds, style.RIVAL_LINE):
            marked = line | {"marker": "o", "markevery": [index]}
            draw_line(axes[1], np.log10(coin_counts), np.log10(y), marked)
        note = f" (the fewest that can give λ = {rate:g})" * (p.size > n)
        return (
            f"With {format_count(p.size, 'coin')}{note} and a largest p of {p[0]:.3g}, the "
            f"distance from Poisson({rate:g}) is {distances[index]:#.3g}, which is "
            f"{distances[index] / bounds[index]:.0%} of the bound {bounds[index]:#.3g}."
        )

    return draw_le_cam_bound
