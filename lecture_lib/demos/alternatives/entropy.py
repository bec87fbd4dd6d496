"""The maximum-entropy distribution of a die with a given mean."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from lecture_lib import Explorer, Panel, Slider
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.readouts import format_numbers
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, make_legend_handle
from lecture_lib.stats.distributions.special import Floats

FACES = np.arange(1, 7)


def maximize_entropy(mean: float) -> Floats:
    """Return the pmf on 1 to 6 that has this `mean` and the greatest entropy: pⱼ ∝ rʲ.

    >>> maximize_entropy(4.5).round(3).tolist()
    [0.054, 0.079, 0.114, 0.165, 0.24, 0.347]
    """
    if mean > 3.5:
        return maximize_entropy(7 - mean)[::-1]
    # The coefficients of Σ (j − mean) rʲ⁻¹ change sign once, so it has just one root r ≥ 0.
    roots = np.roots((FACES - mean)[::-1])
    weights: Floats = roots[roots.imag == 0].real.max() ** (FACES - 1)
    return weights / float(weights.sum())


def loaded_die(**initial_values: Any) -> Explorer:
    """Explore the die of greatest entropy among those with a required mean.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `mean` (1 to 6).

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
    >>> explorer = loaded_die(mean=3.5)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    With mean 3.5, the faces 1 to 6 get 0.167, 0.167, ...
    """
    means = Slider("required mean", 1, 6, step=0.05, value=4.5)

    def draw_entropy_curve(ax: Axes) -> None:
        entropies = [special.entr(maximize_entropy(mean)).sum() for mean in means.values]
        draw_line(ax, means.values, entropies, style.GUIDE_LINE)
        ax.set_xticks(FACES)

    @define_demo(
        initial_values,
        mean=means,
        panels=[
            Panel(
                (0.4, 6.6),
                (0, 1.04),
                "face",
                "probability",
                width=1.3,
                setup=lambda ax: ax.set_xticks(FACES),
            ),
            Panel(
                (0.8, 6.2),
                (-0.06, 1.9),
                "required mean",
                "greatest entropy, nats",
                setup=draw_entropy_curve,
            ),
        ],
        legend=[
            make_legend_handle("maximum-entropy die", style.MODEL_FILL),
            make_legend_handle("fair die", style.TRUTH_LINE),
        ],
        presets={"Fair": {"mean": 3.5}, "Loaded": {"mean": 4.5}, "No freedom": {"mean": 6}},
    )
    def draw_loaded_die(axes: list[Axes], mean: float) -> str:
        p = maximize_entropy(mean)
        entropy = special.entr(p).sum()
        draw_bars(axes[0], FACES, p, style.MODEL_FILL)
        draw_line(axes[0], [0, 7], [1 / 6, 1 / 6], style.TRUTH_LINE)
        draw_line(axes[1], mean, entropy, style.LARGE_MODEL_DOTS)
        return (
            f"With mean {mean:g}, the faces 1 to 6 get {format_numbers(p, 3)}; the "
            f"entropy is {entropy:z.3f} nats, against a fair die's {np.log(6):.3f}."
        )

    return draw_loaded_die
