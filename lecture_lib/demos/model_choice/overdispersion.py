"""Overdispersed counts: a Poisson whose rate varies, and a binomial whose p varies."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import (
    Beta,
    BetaBinomial,
    Binomial,
    Explorer,
    Gamma,
    NegativeBinomial,
    Panel,
    Poisson,
    Slider,
    load_table,
)
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.readouts import format_log_likelihood
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import (
    draw_bars,
    draw_line,
    draw_points,
    make_legend_handle,
)

SIZES = [0.2, 0.3, 0.5, 0.7, 1, 1.2, 1.5, 2, 3, 5, 10, 20, 50, 100, 1000]


def mix_poissons(**initial_values: Any) -> Explorer:
    """Fit a negative binomial by eye to Madison's "may", beside the Gamma of its rate.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `mean` (0.3 to 1.2) and `size` (0.2 to 1000).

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
    >>> print(mix_poissons(size=1.2).frame().readout)  # doctest: +ELLIPSIS
    With mean 0.66 and size 1.2 the variance is 1.02 ...
    """
    k, blocks = load_table("federalist_may").to_numpy().T
    poisson, block_count = Poisson.fit(k, blocks), blocks.sum()
    poisson_maximum = format_log_likelihood(poisson.log_likelihood(k, blocks))
    rates = np.linspace(0.002, 3, 400)

    def set_up_counts(ax: Axes) -> None:
        draw_bars(ax, k, blocks, style.DATA_FILL)
        draw_line(ax, k, block_count * poisson.pmf(k), style.RIVAL_DOTS)
        ax.set_xticks(k)

    @define_demo(
        initial_values,
        mean=Slider("mean μ", 0.3, 1.2, step=0.02, value=0.66),
        size=Slider.over("size r", SIZES, 20),
        panels=[
            Panel((0, 3), (0, 3), "rate λ of a block", "Gamma density"),
            Panel((-0.6, 6.6), (0, 230), "uses of “may”", "blocks", setup=set_up_counts),
        ],
        legend=[
            make_legend_handle("observed", style.DATA_FILL),
            make_legend_handle("your model", style.MODEL_LINE | {"marker": "o"}),
            make_legend_handle("best Poisson", style.RIVAL_DOTS),
        ],
        presets={"Nearly Poisson": {"size": 1000}, "Best": {"size": 1.2}},
    )
    def draw_mixed_poisson(axes: list[Axes], mean: float, size: float) -> str:
        model = NegativeBinomial(mean, size)
        draw_line(axes[0], rates, Gamma(size, size / mean).pdf(rates), style.MODEL_LINE)
        draw_points(axes[1], k, block_count * model.pmf(k), style.MODEL_DOTS)
        return (
            f"With mean {mean:g} and size {size:g} the variance is {model.variance:.2f} and the "
            f"log-likelihood {format_log_likelihood(model.log_likelihood(k, blocks))}, against "
            f"{poisson_maximum} for the best Poisson."
        )

    return draw_mixed_poisson


def mix_binomials(**initial_values: Any) -> Explorer:
    """Fit a beta-binomial by eye to Saxony's families, beside the Beta of its p.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `alpha` and `beta` (2 to 60).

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
    >>> print(mix_binomials(alpha=34.1, beta=31.58).frame().readout)  # doctest: +ELLIPSIS
    Among families p has mean 0.519 and standard deviation 0.061...
    """
    boys, families = load_table("saxony_families").to_numpy().T
    binomial, family_count = Binomial.fit(boys, 12, families), families.sum()
    binomial_maximum = format_log_likelihood(binomial.log_likelihood(boys, families))
    best = BetaBinomial.fit(boys, 12, families)
    best_values = {"alpha": round(best.alpha, 2), "beta": round(best.beta, 2)}
    p = np.linspace(0, 1, 201)

    def compute_residuals(model: Binomial | BetaBinomial) -> Any:
        expected = family_count * model.pmf(boys)
        return (families - expected) / np.sqrt(expected)

    def set_up_residuals(ax: Axes) -> None:
        ax.axhspan(-2, 2, color="#EEEEEE")
        ax.axhline(0, **style.GUIDE_LINE)
        draw_line(ax, boys, compute_residuals(binomial), style.RIVAL_DOTS)
        ax.set_xticks(boys[::2])

    @define_demo(
        initial_values,
        alpha=Slider.over("α", sorted([*range(2, 61, 2), best_values["alpha"]]), 14),
        beta=Slider.over("β", sorted([*range(2, 61, 2), best_values["beta"]]), 12),
        panels=[
            Panel((0, 1), (0, 12), "Pr(boy) p of a family", "Beta density"),
            Panel(
                (-0.6, 12.6), (-8, 8), "boys among 12", "Pearson residual", setup=set_up_residuals
            ),
        ],
        legend=[
            make_legend_handle("your model", style.MODEL_LINE | {"marker": "o"}),
            make_legend_handle("best binomial", style.RIVAL_DOTS),
        ],
        presets={"Families differ widely": {"alpha": 4, "beta": 4}, "Best": best_values},
    )
    def draw_mixed_binomial(axes: list[Axes], alpha: float, beta: float) -> str:
        model, mixing = BetaBinomial(12, alpha, beta), Beta(alpha, beta)
        draw_line(axes[0], p, mixing.pdf(p), style.MODEL_LINE)
        draw_points(axes[1], boys, compute_residuals(model), style.MODEL_DOTS)
        return (
            f"Among families p has mean {mixing.mean:.3f} and standard deviation "
            f"{np.sqrt(mixing.variance):.3f}. The log-likelihood is "
            f"{format_log_likelihood(model.log_likelihood(boys, families))}, against "
            f"{binomial_maximum} for the best binomial."
        )

    return draw_mixed_binomial
