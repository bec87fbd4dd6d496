"""Bayesian estimates of the probability of heads."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from lecture_lib import Beta, Choice, Explorer, Panel, Slider, load_table
from lecture_lib.demos.common import define_demo
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, draw_polygon, make_legend_handle
from lecture_lib.stats.distributions.special import Floats

MEAN_MARKER: style.Style = style.MODEL_DOTS | {"marker": "^", "markersize": 9, "color": style.GREY}
INTERVAL_LINE: style.Style = {"color": "black", "linewidth": 1.8, "marker": "|", "markersize": 10}


def _compute_beta_kernel(p: Floats, alpha: float, beta: float) -> Floats:
    """Return p^(alpha − 1) (1 − p)^(beta − 1), scaled to a maximum of 1."""
    logs = special.xlogy(alpha - 1, p) + special.xlog1py(beta - 1, -p)
    return np.asarray(np.exp(logs - logs.max()))


def prior_to_posterior(**initial_values: Any) -> Explorer:
    """Explore a Beta prior, the likelihood of k heads in n tosses, and the posterior.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `prior` (a caption of its menu), `n` (tosses, 1 to 500)
        and `share` (the proportion of heads, rounded to a whole count).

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
    >>> explorer = prior_to_posterior(prior="Uniform: Beta(1, 1)")
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    With k = 8 of n = 10, the MLE is 0.800; the posterior is Beta(9, 3), ...
    """
    p = np.sin(np.linspace(0, np.pi / 2, 401)) ** 2  # Denser at the ends, where peaks narrow.
    priors = {
        "Uniform: Beta(1, 1)": Beta(1, 1),
        "Mild: Beta(2, 2)": Beta(2, 2),
        "Near fair: Beta(20, 20)": Beta(20, 20),
        "Low: Beta(3, 9)": Beta(3, 9),
    }

    @define_demo(
        initial_values,
        prior=Choice("prior", priors, "Mild: Beta(2, 2)"),
        n=Slider.over(
            "tosses n", [*range(1, 20), *range(20, 100, 5), *range(100, 501, 50)], 10, play=True
        ),
        share=Slider("proportion k/n", 0, 1, step=0.01, value=0.8),
        xlim=(-0.02, 1.02),
        ylim=(0, 1.08),
        xlabel="probability of heads p",
        ylabel="height, peak = 1",
        legend=[
            make_legend_handle("prior", style.RIVAL_LINE),
            make_legend_handle("likelihood", style.DATA_LINE),
            make_legend_handle("posterior", style.MODEL_FILL),
            make_legend_handle("MAP", style.MODEL_DOTS),
            make_legend_handle("mean", MEAN_MARKER),
            make_legend_handle("95% interval", INTERVAL_LINE | {"marker": ""}),
        ],
        presets={
            "Laplace as mean": {"prior": "Uniform: Beta(1, 1)", "n": 10, "share": 1},
            "Laplace as MAP": {"prior": "Mild: Beta(2, 2)", "n": 10, "share": 1},
            "Firm prior": {"prior": "Near fair: Beta(20, 20)", "n": 10, "share": 0.8},
        },
    )
    def draw_prior_to_posterior(ax: Axes, prior: Beta, n: int, share: float) -> str:
        k = round(n * share)
        alpha, beta = prior.alpha + k, prior.beta + n - k
        posterior, mode = Beta(alpha, beta), (alpha - 1) / (alpha + beta - 2)
        heights = np.r_[0, _compute_beta_kernel(p, alpha, beta), 0]
        draw_polygon(ax, np.r_[0, p, 1], heights, style.MODEL_FILL)
        draw_line(ax, p, _compute_beta_kernel(p, prior.alpha, prior.beta), style.RIVAL_LINE)
        draw_line(ax, p, _compute_beta_kernel(p, k + 1, n - k + 1), style.DATA_LINE)
        draw_line(ax, mode, 1, style.LARGE_MODEL_DOTS)
        low, high = posterior.quantile([0.025, 0.975])
        draw_line(ax, [low, high], [0.1, 0.1], INTERVAL_LINE)
        draw_line(ax, posterior.mean, 0.03, MEAN_MARKER)
        return (
            f"With k = {k} of n = {n}, the MLE is {k / n:.3f}; the posterior is "
            f"Beta({alpha:g}, {beta:g}), with MAP {mode:.3f}, mean {posterior.mean:.3f} and "
            f"95% credible interval {low:.3f} to {high:.3f}."
        )

    return draw_prior_to_posterior


def batting_season(**initial_values: Any) -> Explorer:
    """Shrink eighteen early batting averages of 1970 towards their pooled average.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `strength` (the prior's weight in at-bats, 0 to 1,000).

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
    >>> explorer = batting_season(strength=100)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    At s = 100 the estimates run from 0.231 to 0.307, ...
    """
    table = load_table("efron_morris_batting")
    hits, at_bats = table["first_hits"].to_numpy(), table["first_at_bats"].to_numpy()
    later_averages = (table["rest_hits"] / table["rest_at_bats"]).to_numpy()
    pooled, ranks = hits.sum() / at_bats.sum(), np.arange(1, hits.size + 1)

    def draw_averages(ax: Axes) -> None:
        draw_bars(ax, ranks, hits / at_bats, style.DATA_FILL)
        ax.axhline(pooled, **style.GUIDE_LINE)
        draw_line(ax, ranks, later_averages, style.TRUTH_DOTS)
        ax.set_xticks(ranks[::2])

    @define_demo(
        initial_values,
        strength=Slider.over(
            "strength s", [*range(10), *range(10, 100, 5), *range(100, 1001, 50)], 0
        ),
        panels=[
            Panel(
                (0.3, 18.7),
                (0, 0.43),
                "player, best start first",
                "hits per at-bat",
                setup=draw_averages,
            )
        ],
        legend=[
            make_legend_handle("first 45 at-bats", style.DATA_FILL),
            make_legend_handle("pooled", style.GUIDE_LINE),
            make_legend_handle("estimate", style.MODEL_DOTS),
            make_legend_handle("rest of the season", style.TRUTH_DOTS),
        ],
        presets={"No prior": {"strength": 0}, "Worth 100 at-bats": {"strength": 100}},
    )
    def draw_batting_season(ax: Axes, strength: int) -> str:
        estimates = (hits + strength * pooled) / (at_bats + strength)
        draw_line(ax, ranks, estimates, style.MODEL_DOTS)
        return (
            f"At s = {strength} the estimates run from {estimates.min():.3f} to "
            f"{estimates.max():.3f}, and their squared errors against the rest of the season add "
            f"up to {((estimates - later_averages) ** 2).sum():.4f}."
        )

    return draw_batting_season
