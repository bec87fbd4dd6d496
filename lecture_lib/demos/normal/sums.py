"""The central limit theorem, and a sum to which it does not apply."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Choice, Explorer, Panel, Slider
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.kolmogorov import compute_cdf_corners, compute_kolmogorov_distance
from lecture_lib.demos.normal.density import STANDARD_NORMAL, compute_density_curve
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, draw_polygon, make_legend_handle
from lecture_lib.stats.distributions.special import Floats

DISTANCE_LINE: style.Style = {"color": "black", "linewidth": 2, "marker": "_", "markersize": 9}
STEP_LINE: style.Style = style.MODEL_LINE | {"snap": False, "solid_joinstyle": "miter"}
MAX_STEP_COUNT = 400  # more steps than this across a panel are each under one pixel wide


@dataclass(frozen=True)
class Summands:
    """`count` independent counts. The i-th has probabilities proportional to `get_weights(i)`."""

    singular: str
    plural: str
    get_weights: Callable[[int], list[int]]
    count: int = 100

    @cached_property
    def _sum_pmfs(self) -> list[Floats]:
        weights = (np.array(self.get_weights(i)) for i in range(1, self.count + 1))
        return list(accumulate((w / w.sum() for w in weights), np.convolve))

    def standardize_sum(self, n: int) -> tuple[Floats, Floats]:
        """Return the values and probabilities of (S − E[S]) / sd(S), for the sum S of the first n.

        >>> [a.tolist() for a in Summands("coin", "coins", lambda i: [1, 1]).standardize_sum(1)]
        [[-1.0, 1.0], [0.5, 0.5]]
        """
        pmf = self._sum_pmfs[n - 1]
        deviations = np.arange(pmf.size) - np.arange(pmf.size) @ pmf
        return deviations / np.sqrt(deviations**2 @ pmf), pmf


def _draw_normal_cdf(ax: Axes) -> None:
    z = np.linspace(-3, 3, 121)
    draw_line(ax, z, STANDARD_NORMAL.cdf(z), style.TRUTH_LINE)


LAYOUT: dict[str, Any] = {
    "panels": [
        Panel((-4, 4), (0, 0.75), "standardised sum z", "density"),
        Panel((-3, 3), (-0.02, 1.02), "standardised sum z", "Pr(Z ≤ z)", setup=_draw_normal_cdf),
    ],
    "legend": [
        make_legend_handle("the sum, exactly", style.MODEL_FILL),
        make_legend_handle("its CDF", style.MODEL_LINE),
        make_legend_handle("N(0, 1)", style.TRUTH_LINE),
        make_legend_handle("Kolmogorov distance", DISTANCE_LINE | {"marker": "|"}),
    ],
}


def _draw_sum(axes: list[Axes], summands: Summands, n: int) -> str:
    """Draw the standardised sum of `n` summands beside N(0, 1), and describe their distance."""
    density_ax, cdf_ax = axes
    z, pmf = summands.standardize_sum(n)
    result = compute_kolmogorov_distance(z, pmf, STANDARD_NORMAL)
    step, visible = z[1] - z[0], np.abs(z) < 4.2
    z, pmf = z[visible], pmf[visible]
    stride = 1 + z.size // MAX_STEP_COUNT
    x, cdf = compute_cdf_corners(z[::stride], np.add.reduceat(pmf, range(0, z.size, stride)))
    if step > 0.2:
        draw_bars(density_ax, z, pmf / step, style.MODEL_FILL, width=0.92 * step)
    else:  # Bars this narrow cannot be told apart, so one outline replaces them.
        edges = np.append(z[::stride], z[-1] + step).repeat(2) - step / 2
        heights = np.r_[0, pmf[::stride].repeat(2) / step, 0]
        draw_polygon(density_ax, edges, heights, style.MODEL_FILL | {"snap": False})
    draw_line(density_ax, *compute_density_curve(STANDARD_NORMAL, -4, 4), style.TRUTH_LINE)
    draw_line(cdf_ax, np.r_[-5, x, 5], np.r_[0, cdf, 1], STEP_LINE)
    draw_line(cdf_ax, [result.location] * 2, [result.step_cdf, result.model_cdf], DISTANCE_LINE)
    subject = f"one {summands.singular}" if n == 1 else f"the sum of {n} {summands.plural}"
    return f"For {subject}, the Kolmogorov distance from the normal is {result.distance:.4f}"


def central_limit(**initial_values: Any) -> Explorer:
    """Show the exact distribution of a standardised sum as it converges to N(0, 1).

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `summand` ("Coin", "Die", "Skewed", "Two humps" or "Unequal
        dice") and the number of terms `n` (1 to 100).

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
    >>> central_limit(summand="Coin", n=100).frame().readout
    'For the sum of 100 coins, the Kolmogorov distance from the normal is 0.0398.'
    """
    hump = [1, 2, 3, 2, 1]
    summands = {
        "Coin": Summands("coin", "coins", lambda i: [1, 1]),
        "Die": Summands("die", "dice", lambda i: [1] * 6),
        "Skewed": Summands("skewed count", "skewed counts", lambda i: [32, 16, 8, 4, 2, 1]),
        "Two humps": Summands(
            "two-humped count", "two-humped counts", lambda i: [*hump, 0, 0, 0, *hump]
        ),
        "Unequal dice": Summands("die with 2 faces", "ever larger dice", lambda i: [1] * (i + 1)),
    }

    @define_demo(
        initial_values,
        summand=Choice("summand", summands, "Die"),
        n=Slider("terms n", 1, 100, value=2, play=True),
        presets={
            "One die": {"n": 1},
            "Ten dice": {"n": 10},
            "Two humps": {"summand": "Two humps", "n": 1},
            "Still skewed": {"summand": "Skewed", "n": 10},
        },
        **LAYOUT,
    )
    def draw_central_limit(axes: list[Axes], summand: Summands, n: int) -> str:
        return f"{_draw_sum(axes, summand, n)}."

    return draw_central_limit


def halving_steps(**initial_values: Any) -> Explorer:
    """Show the sum of the steps ±2⁻ⁱ, which converges to a uniform and not to a normal.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: the number of steps `n` (1 to 10).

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
    >>> halving_steps(n=10).frame().readout
    'For the sum of 10 halving steps, ...; the first step carries 75.0% of the variance.'
    """
    # Standardising removes origin and scale, so steps of 0 or 1, 2, 4, … give the same result.
    steps = Summands("step", "halving steps", lambda i: [1, *[0] * (2 ** (i - 1) - 1), 1], 10)

    @define_demo(
        initial_values,
        n=Slider("steps n", 1, steps.count, value=1, play=True),
        presets={"Three steps": {"n": 3}, "Ten steps": {"n": 10}},
        **LAYOUT,
    )
    def draw_halving_steps(axes: list[Axes], n: int) -> str:
        variances = 4.0 ** -np.arange(1, n + 1)
        return (
            f"{_draw_sum(axes, steps, n)}; the first step carries "
            f"{variances[0] / variances.sum():.1%} of the variance."
        )

    return draw_halving_steps
