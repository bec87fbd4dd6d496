"""Consistency of the maximum-likelihood estimator."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from lecture_lib import Explorer, Panel, Poisson, Seed, Slider
from lecture_lib.demos.common import define_demo
from lecture_lib.formatting import format_minus_signs
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_line, make_legend_handle, set_log_ticks


def consistency_of_the_rate(**initial_values: Any) -> Explorer:
    """Explore how the average log-likelihood of simulated Poisson counts converges.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `n` (the sample size, 1 to 10,000), `true_rate` (1 to 6)
        and `seed`.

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
    >>> explorer = consistency_of_the_rate(n=10_000)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    At n = 10,000 ... its limit peaks at the true rate, 4, with height −2.087.
    """
    sizes = np.unique([round(float(f"{n:.2g}")) for n in np.geomspace(1, 10_000, 61)])
    k = np.arange(50)
    rates = np.linspace(0.005**0.5, 14**0.5, 120) ** 2  # Denser near 0, where ln λ bends.
    log_factorial = special.gammaln(k + 1)

    def set_estimate_ticks(ax: Axes) -> None:
        set_log_ticks(ax.xaxis, [1, 100, 10_000])
        ax.set_yticks(k[:15:2])

    @define_demo(
        initial_values,
        n=Slider.over("counts n", {f"{n:,}": n for n in sizes}, 3, play=True),
        true_rate=Slider("true rate λ*", 1, 6, step=0.1, value=4),
        seed=Seed(),
        panels=[
            Panel(
                (-0.2, 14),
                (-5, 0.15),
                "candidate λ",
                "average log-likelihood",
                width=1.3,
                setup=lambda ax: ax.set_xticks(k[:15:2]),
            ),
            Panel((-0.1, 4.1), (-0.2, 14), "n", "estimate of λ", setup=set_estimate_ticks),
        ],
        legend=[
            make_legend_handle("simulated sample", style.DATA_LINE),
            make_legend_handle("estimate", style.MODEL_DOTS),
            make_legend_handle("limit", style.TRUTH_LINE),
            make_legend_handle("E ln P*(X)", style.GUIDE_LINE),
        ],
        presets={"One count": {"n": 1}, "Ten thousand": {"n": 10_000}},
    )
    def draw_consistency_of_the_rate(axes: list[Axes], n: int, true_rate: float, seed: int) -> str:
        pmf = Poisson(true_rate).pmf(k)
        # Inverse transform sampling gives every true_rate the same random numbers.
        x = pmf.cumsum().searchsorted(np.random.default_rng(seed).random(n))
        estimate, constant = x.mean(), log_factorial[x].mean()
        maximum = special.xlogy(estimate, estimate) - estimate - constant
        limit_maximum = -special.entr(pmf).sum()
        limit = true_rate * np.log(rates) - rates - pmf @ log_factorial
        draw_line(axes[0], [-1, 14], [limit_maximum] * 2, style.GUIDE_LINE)
        draw_line(axes[0], rates, estimate * np.log(rates) - rates - constant, style.DATA_LINE)
        draw_line(axes[0], rates, limit, style.TRUTH_LINE)
        draw_line(axes[0], estimate, maximum, style.LARGE_MODEL_DOTS)

        counts, line = sizes[sizes <= n], style.MODEL_LINE | {"marker": "o", "markevery": [-1]}
        draw_line(axes[1], [-1, 5], [true_rate] * 2, style.TRUTH_LINE)
        draw_line(axes[1], np.log10(counts), x.cumsum()[counts - 1] / counts, line)
        return format_minus_signs(
            f"At n = {n:,} the average log-likelihood peaks at λ = {estimate:.3f}, with height "
            f"{maximum:.3f}; its limit peaks at the true rate, {true_rate:g}, with height "
            f"{limit_maximum:.3f}."
        )

    return draw_consistency_of_the_rate
