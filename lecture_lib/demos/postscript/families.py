"""The Gamma, the Beta and the Dirichlet, each over a real data set."""

from collections.abc import Callable
from dataclasses import astuple
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from lecture_lib import Beta, Dirichlet, Explorer, Gamma, Panel, Slider, Toggle, load_table
from lecture_lib.demos import triangle
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.readouts import format_log_likelihood, format_numbers
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, make_legend_handle
from lecture_lib.stats.distributions.special import Floats

# Points strictly between 0 and 1, denser at the ends, where a density may be unbounded.
UNIT_GRID = (1 - np.cos(np.linspace(0, np.pi, 302)[1:-1])) / 2
SAMPLE_SIZE = 300
# A marker without an edge is filled once, where one with an edge is filled and then stroked.
SAMPLE_DOTS: style.Style = style.MODEL_DOTS | {"color": "#E89A5F", "markersize": 3, "mew": 0}
LAVA_DOTS: style.Style = style.DATA_DOTS | {"markersize": 5.5, "mew": 0}


def make_histogram_setup(
    x: Floats, edges: Floats, *, horizontal: bool = False
) -> Callable[[Axes], None]:
    """Return a panel's `setup` that draws the density histogram of `x` on equal bins."""

    def draw_histogram(ax: Axes) -> None:
        width, density = edges[1] - edges[0], np.histogram(x, edges, density=True)[0]
        centres = edges[:-1] + width / 2
        draw_bars(ax, centres, density, style.DATA_FILL, 0.94 * width, horizontal=horizontal)
        ax.locator_params("x" if horizontal else "y", nbins=3)

    return draw_histogram


def _draw_densities(
    ax: Axes, x: Floats, model: Gamma | Beta, best: Gamma | Beta | None, decimals: int
) -> str:
    """Draw `model`, and `best` if it is given, and return the readout for the data `x`."""
    grid = UNIT_GRID * ax.get_xlim()[1]
    draw_line(ax, grid, model.pdf(grid), style.MODEL_LINE)
    readout = (
        f"{_format_model(model)} has mean {model.mean:.{decimals}f} and standard deviation "
        f"{np.sqrt(model.variance):.{decimals}f}; its log-likelihood is "
        f"{format_log_likelihood(model.log_likelihood(x))}"
    )
    if best is None:
        return f"{readout}."
    draw_line(ax, grid, best.pdf(grid), style.TRUTH_LINE)
    maximum = format_log_likelihood(best.log_likelihood(x))
    return f"{readout}, against {maximum} for the best, {_format_model(best)}."


def _format_model(model: Gamma | Beta) -> str:
    return f"{type(model).__name__}({', '.join(f'{value:.3g}' for value in astuple(model))})"


def _make_legend(data_label: str, family: str) -> list[Line2D | Patch]:
    return [
        make_legend_handle(data_label, style.DATA_FILL),
        make_legend_handle(f"your {family}", style.MODEL_LINE),
        make_legend_handle("best fit", style.TRUTH_LINE),
    ]


def gamma_ozone(**initial_values: Any) -> Explorer:
    """Fit Gamma(a, b) by eye to New York's ozone levels.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `shape` (0.5 to 8), `rate` (0.01 to 0.15) and `show_best`
        (whether to draw the maximum-likelihood fit).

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
    >>> explorer = gamma_ozone(show_best=True)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    Gamma(4, 0.06) ... against −541.5 for the best, Gamma(1.7, 0.0403).
    """
    ozone = load_table("new_york_ozone")["ozone_ppb"].to_numpy(float)
    best, setup = Gamma.fit(ozone), make_histogram_setup(ozone, np.arange(0.5, 171, 10))

    @define_demo(
        initial_values,
        shape=Slider("shape a", 0.5, 8, step=0.05, value=4),
        rate=Slider("rate b", 0.01, 0.15, step=0.001, value=0.06),
        show_best=Toggle("show the best fit"),
        panels=[Panel((0, 180), (0, 0.03), "ozone (parts per billion)", "density", setup=setup)],
        legend=_make_legend(f"{ozone.size} days", "Gamma"),
        presets={
            "Exponential": {"shape": 1, "rate": 0.024},
            "Nearly a bell": {"shape": 8, "rate": 0.1},
            "Best": {"shape": round(best.shape, 1), "rate": round(best.rate, 3), "show_best": True},
        },
    )
    def draw_gamma_ozone(ax: Axes, shape: float, rate: float, show_best: bool) -> str:
        return _draw_densities(ax, ozone, Gamma(shape, rate), best if show_best else None, 1)

    return draw_gamma_ozone


def beta_gasoline(**initial_values: Any) -> Explorer:
    """Fit Beta(α, β) by eye to Prater's gasoline yields.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `alpha` and `beta` (0.3 to 15), and `show_best` (whether
        to draw the maximum-likelihood fit).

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
    >>> explorer = beta_gasoline(alpha=1, beta=4)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    Beta(1, 4) has mean 0.200 ...
    """
    yields = load_table("prater_gasoline")["yield_fraction"].to_numpy(float)
    best, setup = Beta.fit(yields), make_histogram_setup(yields, np.linspace(0, 1, 21))

    @define_demo(
        initial_values,
        alpha=Slider("α", 0.3, 15, step=0.1, value=3),
        beta=Slider("β", 0.3, 15, step=0.1, value=3),
        show_best=Toggle("show the best fit"),
        panels=[
            Panel(
                (0, 1),
                (0, 6),
                "proportion of the crude that became gasoline",
                "density",
                setup=setup,
            )
        ],
        legend=_make_legend(f"{yields.size} distillations", "Beta"),
        presets={
            "Flat": {"alpha": 1, "beta": 1},
            "U-shaped": {"alpha": 0.5, "beta": 0.5},
            "Best": {"alpha": round(best.alpha, 1), "beta": round(best.beta, 1), "show_best": True},
        },
    )
    def draw_beta_gasoline(ax: Axes, alpha: float, beta: float, show_best: bool) -> str:
        return _draw_densities(ax, yields, Beta(alpha, beta), best if show_best else None, 3)

    return draw_beta_gasoline


@lru_cache(maxsize=6)
def _sample_gamma(seed: int, shape: float) -> Floats:
    """Sample Gamma(`shape`, 1) by inverse transform, so each draw is continuous in `shape`."""
    return Gamma(shape, 1).quantile(np.random.default_rng(seed).random(SAMPLE_SIZE))


def sample_dirichlet(alpha: tuple[float, ...]) -> Floats:
    """Return `SAMPLE_SIZE` rows from Dirichlet(`alpha`), as normalised independent Gamma draws."""
    draws = np.column_stack([_sample_gamma(seed, shape) for seed, shape in enumerate(alpha)])
    return np.asarray(draws / draws.sum(axis=1, keepdims=True))


def dirichlet_lavas(**initial_values: Any) -> Explorer:
    """Compare draws from Dirichlet(α) with the Skye lavas, beside the marginal of the iron.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `alkali`, `iron` and `magnesium` (the three α, 0.3 to 20).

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
    >>> explorer = dirichlet_lavas(iron=4)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    Dirichlet(2, 4, 2) has mean (0.25, 0.50, 0.25); ...
    """
    lavas = load_table("skye_lavas").to_numpy() / 100
    best, parts = Dirichlet.fit(lavas), ["alkali", "iron", "magnesium"]
    maximum = format_log_likelihood(best.log_likelihood(lavas))
    setup = make_histogram_setup(lavas[:, 1], np.arange(0.025, 1, 0.05), horizontal=True)

    @define_demo(
        initial_values,
        alkali=Slider("alkali α₁", 0.3, 20, step=0.1, value=2),
        iron=Slider("iron α₂", 0.3, 20, step=0.1, value=2),
        magnesium=Slider("magnesium α₃", 0.3, 20, step=0.1, value=2),
        panels=[
            triangle.make_panel(parts),
            Panel((0, 10), triangle.Y_LIMITS, "density", "proportion of iron", setup=setup),
        ],
        legend=[
            make_legend_handle("lava", LAVA_DOTS),
            make_legend_handle("simulated", SAMPLE_DOTS | {"markersize": 5}),
            make_legend_handle("mean", triangle.MEAN_MARKER),
            make_legend_handle("the model's iron", style.MODEL_LINE),
        ],
        figure_height=370,
        presets={
            "Flat": dict.fromkeys(parts, 1),
            "Corners": dict.fromkeys(parts, 0.3),
            "Tight": dict.fromkeys(parts, 20),
            "Best": {part: round(a, 1) for part, a in zip(parts, best.alpha, strict=True)},
        },
    )
    def draw_dirichlet_lavas(axes: list[Axes], alkali: float, iron: float, magnesium: float) -> str:
        model = Dirichlet([alkali, iron, magnesium])
        for proportions, dots in [
            (sample_dirichlet(model.alpha), SAMPLE_DOTS),
            (lavas, LAVA_DOTS),
            (np.array(model.mean), triangle.MEAN_MARKER),
        ]:
            draw_line(axes[0], *triangle.project_proportions(proportions), dots)
        marginal = Beta(iron, alkali + magnesium)
        draw_line(axes[1], marginal.pdf(UNIT_GRID), UNIT_GRID, style.MODEL_LINE)
        return (
            f"Dirichlet({alkali:g}, {iron:g}, {magnesium:g}) has mean "
            f"({format_numbers(model.mean, 2)}); the {len(lavas)} lavas give it a log-likelihood "
            f"of {format_log_likelihood(model.log_likelihood(lavas))}, and the best is {maximum}."
        )

    return draw_dirichlet_lavas
