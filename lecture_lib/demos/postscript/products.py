"""Whether two heights are independent: observed pairs beside permuted ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lecture_lib import Choice, Explorer, Normal, Panel, Seed, load_table
from lecture_lib.demos.common import define_demo
from lecture_lib.formatting import format_minus_signs
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_line, make_legend_handle
from lecture_lib.stats.distributions.special import Floats

PAIR_DOTS: style.Style = style.DATA_DOTS | {"markersize": 3, "mew": 0}


@dataclass(frozen=True, eq=False)
class HeightPairs:
    """The heights of fathers and of a `relative`, in two rows. `jittered` separates tied values."""

    heights: Floats
    jittered: Floats
    relative: str


def _select_pairs(table: pd.DataFrame, column: str, relative: str) -> HeightPairs:
    heights = table[["father_in", column]].to_numpy().T
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, heights.shape)
    return HeightPairs(heights, heights + jitter, relative)


def _draw_contours(ax: Axes, pairs: HeightPairs) -> None:
    """Draw the contours that hold 50% and 95% of the fitted product of normals."""
    x, y = map(Normal.fit, pairs.heights)
    unit_circle = np.exp(1j * np.linspace(0, 2 * np.pi, 100))[:, None]
    z = unit_circle * np.sqrt(-2 * np.log([0.5, 0.05]))
    ax.plot(x.mean + x.sd * z.real, y.mean + y.sd * z.imag, **style.MODEL_LINE)
    ax.set(ylim=(y.mean - 11, y.mean + 11), ylabel=f"{pairs.relative} (inches)")


def _draw_observed_pairs(ax: Axes, pairs: HeightPairs) -> None:
    _draw_contours(ax, pairs)
    ax.plot(*pairs.jittered, **PAIR_DOTS)


def shuffled_pairs(**initial_values: Any) -> Explorer:
    """Compare Galton's pairs of heights with the same heights paired at random.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `pairs` ("Fathers and mothers" or "Fathers and sons") and
        `seed`.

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
    >>> explorer = shuffled_pairs(pairs="Fathers and sons")
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    The 481 real pairs of father and son have correlation 0.39; ...
    """
    children = load_table("galton_heights")
    couples, sons = children.drop_duplicates("family"), children[children["sex"] == "male"]
    choices = {
        "Fathers and mothers": _select_pairs(couples, "mother_in", "mother"),
        "Fathers and sons": _select_pairs(sons, "height_in", "son"),
    }

    @define_demo(
        initial_values,
        pairs=Choice("pairs", choices),
        seed=Seed("Shuffle again"),
        panels=[
            Panel(
                (59, 80), None, "father (inches)", title="real pairs", setup=_draw_observed_pairs
            ),
            Panel((59, 80), None, "father (inches)", title="shuffled pairs", setup=_draw_contours),
        ],
        legend=[
            make_legend_handle("a pair", PAIR_DOTS),
            make_legend_handle("50% and 95% of the fitted product", style.MODEL_LINE),
        ],
        figure_height=380,
        presets={
            "Couples": {"pairs": "Fathers and mothers"},
            "Sons": {"pairs": "Fathers and sons"},
        },
    )
    def draw_shuffled_pairs(axes: list[Axes], pairs: HeightPairs, seed: int) -> str:
        fathers, relatives = pairs.heights
        order = np.random.default_rng(seed).permutation(relatives.size)
        draw_line(axes[1], pairs.jittered[0], pairs.jittered[1, order], PAIR_DOTS)
        observed, shuffled = np.corrcoef([fathers, relatives, relatives[order]])[0, 1:]
        return format_minus_signs(
            f"The {fathers.size} real pairs of father and {pairs.relative} have correlation "
            f"{observed:.2f}; this shuffle has {shuffled:z.2f}, and 95% of shuffles stay within "
            f"about ±{1.96 / np.sqrt(fathers.size - 1):.2f}."
        )

    return draw_shuffled_pairs
