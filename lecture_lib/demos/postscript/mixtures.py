"""EM on Old Faithful, one step at a time."""

from functools import cache
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import Choice, Explorer, NormalMixture, Panel, Slider, load_table
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.postscript.families import make_histogram_setup
from lecture_lib.demos.readouts import format_log_likelihood
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_line, draw_points, make_legend_handle
from lecture_lib.stats.distributions.special import Floats

MAX_COMPONENTS, MAX_STEP = 5, 40
NARROW_MEAN, NARROW_SD = 78, 0.3
COMPONENT_LINE: style.Style = style.RIVAL_LINE | {"linewidth": 1.8}


def run_em(x: Floats, components: int, narrow: bool) -> list[tuple[NormalMixture, float]]:
    """Return the model and its log-likelihood at each EM step, up to `MAX_STEP` or convergence.

    The initialisation is poor on purpose: the default one leaves little convergence to see.
    With `narrow`, its last component is N(`NARROW_MEAN`, `NARROW_SD`²).
    """
    means = x.mean() + x.std() * np.linspace(-1.5, 1.5, components + 2)[1:-1]
    variances = np.full(components, x.var())
    if narrow:
        means[-1], variances[-1] = NARROW_MEAN, NARROW_SD**2
    start = NormalMixture(np.full(components, 1 / components), means, variances)
    models = islice(NormalMixture.em_steps(x, components, start), MAX_STEP + 1)
    return [(model, model.log_likelihood(x)) for model in models]


def em_old_faithful(**initial_values: Any) -> Explorer:
    """Step through EM for a mixture of normals on Old Faithful's waiting times.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `components` (1 to 5), `step` (0 to 40) and `narrow`
        (whether one component starts as a narrow peak at 78 minutes).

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
    >>> explorer = em_old_faithful(step=40)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    Step 40 has log-likelihood −1,034.0: 36% at 54.6 ± 5.9, 64% at 80.1 ± 5.9.
    """
    waits = load_table("old_faithful")["waiting_min"].to_numpy(float)
    get_steps = cache(lambda components, narrow: run_em(waits, components, narrow))
    setup = make_histogram_setup(waits, np.arange(39.5, 100, 3))
    # The extra points resolve a component that has collapsed onto NARROW_MEAN.
    grid = np.union1d(np.linspace(35, 105, 141), NARROW_MEAN + np.linspace(-1, 1, 41))

    @define_demo(
        initial_values,
        components=Slider("components", 1, MAX_COMPONENTS, value=2),
        step=Slider("EM step", 0, MAX_STEP, value=0, play=True),
        narrow=Choice("start", {"all wide": False, f"one narrow, at {NARROW_MEAN}": True}),
        panels=[
            Panel((35, 105), (0, 0.06), "wait (minutes)", "density", width=1.9, setup=setup),
            Panel((-2, MAX_STEP + 2), (-1110, -980), "EM step", "log-likelihood"),
        ],
        legend=[
            make_legend_handle(f"{waits.size} waits", style.DATA_FILL),
            make_legend_handle("mixture", style.MODEL_LINE),
            make_legend_handle("weighted component", COMPONENT_LINE),
        ],
        presets={
            "One normal": {"components": 1},
            "Two, settled": {"components": 2, "step": MAX_STEP},
            "A spike": {"components": 3, "step": MAX_STEP, "narrow": True},
        },
    )
    def draw_em_old_faithful(axes: list[Axes], components: int, step: int, narrow: bool) -> str:
        steps = get_steps(components, narrow)[: step + 1]
        # After convergence, every further step repeats the last model.
        logs = [
            log_likelihood for _, log_likelihood in steps + steps[-1:] * (step + 1 - len(steps))
        ]
        model = steps[-1][0]
        parts = sorted(zip(model.weights, model.components, strict=True), key=lambda p: p[1].mean)
        densities = [weight * normal.pdf(grid) for weight, normal in parts]
        separated = np.column_stack([densities, np.full(components, np.nan)]).ravel()
        draw_line(axes[0], np.tile(np.append(grid, np.nan), components), separated, COMPONENT_LINE)
        draw_line(axes[0], grid, np.sum(densities, axis=0), style.MODEL_LINE)
        draw_line(axes[1], np.arange(step + 1), logs, style.MODEL_LINE)
        draw_points(axes[1], step, logs[-1], style.MODEL_DOTS)
        summary = ", ".join(
            f"{weight:.0%} at {normal.mean:.1f} ± {normal.sd:.{1 if normal.sd >= 1 else 3}f}"
            for weight, normal in parts
        )
        at_floor = np.isclose(min(model.variances), model.variance_floor * waits.var())
        note = "; one variance is at its floor" if at_floor else ""
        return f"Step {step} has log-likelihood {format_log_likelihood(logs[-1])}: {summary}{note}."

    return draw_em_old_faithful
